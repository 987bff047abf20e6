//! What breakdowns need of a sheet: their lines, and the amounts that come from formulas.

use crate::backend::rust::{Emitter, blob};
use crate::base::id::SheetId;
use proc_macro2::{Literal, TokenStream};
use quote::quote;
use rules_runtime::objects::catalog::Breakdowns;

impl Emitter<'_> {
    /// The function `explain`, for the stat at a position.
    pub(super) fn explain(&self, id: SheetId) -> TokenStream {
        let arms = self.code.sheets[id].breakdowns.iter().map(|(stat, body)| {
            let position = Literal::usize_unsuffixed(stat.index());
            let notes = self.reading(id, "", body);
            quote!(#position => { #notes })
        });
        let Breakdowns { stacks, lines, pairs } = &self.layouts[id].breakdowns;
        let stacks = blob::raw("STACKS", stacks);
        let lines = blob::raw("LINES", lines);
        let pairs = blob::raw("PAIRS", pairs);
        quote! {
            #pairs
            #stacks
            #lines

            rt::with_alloc! {
                #[inline]
                pub(super) fn explain(values: &Values, position: usize) -> rt::Option<rt::explain::Explanation> {
                    let notes: &mut rt::explain::Notes = &mut rt::Default::default();
                    match position { #(#arms)* _ => {} }
                    let breakdowns = rt::objects::catalog::Breakdowns::<&[u8]> { stacks: &STACKS, lines: &LINES, pairs: &PAIRS };
                    let name = rt::Text::from_static(NAMES[position]);
                    rt::Some(rt::explain::explain(values, &breakdowns, position, name, value(values, position), notes))
                }
            }
        }
    }
}
