//! What breakdowns need of a sheet: their lines, and the amounts that come from formulas.

use crate::backend::rust::blob::Records;
use crate::backend::rust::body::{Context, Role};
use crate::backend::rust::expression::plain;
use crate::backend::rust::sites::Sites;
use crate::backend::rust::{Emitter, blob};
use crate::base::id::SheetId;
use proc_macro2::TokenStream;
use quote::quote;
use rules_runtime::Pair;
use rules_runtime::objects::catalog::{Breakdowns, Instance, Line};

impl Emitter<'_> {
    /// The constant `BREAKDOWNS` of the trait `Stats`, unless no stat has one.
    pub(super) fn breakdowns(&self, id: SheetId) -> Option<TokenStream> {
        let Breakdowns { stacks, lines, pairs, instances } = &self.layouts[id].breakdowns;
        (!lines.is_empty()).then(|| {
            let (statics, fields) = blob::fields(&[
                Records::flat("stacks", stacks),
                Records::of::<Line>("lines", lines),
                Records::of::<Pair>("pairs", pairs),
                Records::of::<Instance>("instances", instances),
            ]);
            quote! {
                const BREAKDOWNS: &Breakdowns<&[u8]> = {
                    #statics
                    &Breakdowns { #(#fields,)* ..Breakdowns::EMPTY }
                };
            }
        })
    }

    /// The method `note_amounts`, unless all amounts are constants.
    pub(super) fn notes(&self, id: SheetId) -> Option<TokenStream> {
        let bodies = &self.code.sheets[id].breakdowns;
        let read = |place, ty| self.read_place(id, place, ty, &quote!(self));
        let context = Context { subject: "", role: Role::Notes, read: &read, needs_result: false };
        let arms = bodies.iter().map(|(stat, body)| {
            let position = plain(stat.index());
            let (statements, _) = self.body(body, &context, &mut Sites::default());
            quote!(#position => { #statements })
        });
        (!bodies.is_empty()).then(|| {
            quote! {
                #[inline]
                fn note_amounts(&self, position: usize, note: &mut impl FnMut(u32, Value)) -> Option<()> {
                    match position { #(#arms)* _ => _ = note }
                    Some(())
                }
            }
        })
    }
}
