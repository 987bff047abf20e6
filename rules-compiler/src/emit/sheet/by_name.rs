//! The `Sheet` trait.

use crate::emit::Emitter;
use crate::emit::perfect_hash::PerfectHash;
use crate::emit::value::Code;
use crate::id::{SheetId, VariableId, with_ids};
use crate::ir;
use proc_macro2::{Literal, TokenStream};
use quote::quote;
use rules_runtime::table::hash;

impl Emitter<'_> {
    /// The `Option` of the value of the stat `name`.
    pub(super) fn stat_by_name(&self, id: SheetId, read: impl Fn(VariableId) -> Code) -> TokenStream {
        let module = &self.idents.sheets[id].module;
        let arms = with_ids::<VariableId, _>(self.checked.sheets[id].declared()).map(|(variable, _)| {
            let (position, value) = (Literal::usize_unsuffixed(variable.index()), self.dynamic(read(variable)));
            quote!(rt::Some(#position) => rt::Some(#value),)
        });
        quote!(match #module::position(name) { #(#arms)* _ => rt::None })
    }

    /// The trait's implementation, and the index of names for the sheet's private module.
    pub(super) fn by_name(&self, id: SheetId) -> (TokenStream, TokenStream) {
        let (variables, idents) = (self.checked.sheets[id].declared(), &self.idents.sheets[id]);
        let (sheet, module) = (&idents.sheet, &idents.module);
        let position = |variable: VariableId| Literal::usize_unsuffixed(variable.index());
        let get = self.stat_by_name(id, |variable| self.public_stat(id, variable));
        let sets: Vec<TokenStream> = self.checked.sheets[id]
            .inputs()
            .map(|(variable, input)| {
                let (position, typed, setter) =
                    (position(variable), self.typed_value(input.format), &idents.variables[variable].setter);
                let site = ir::wrong_format_site(input, &self.checked.tables, self.sources);
                quote! {
                    rt::Some(#position) => match #typed {
                        rt::Some(typed) => #sheet::#setter(self, typed),
                        rt::None => rt::Err(rt::error::fault(rt::ErrorKind::WrongFormat, #site, &[value])),
                    },
                }
            })
            .collect();
        let breakdowns = self.program.sheets[id].breakdowns.iter().map(|(stat, body)| {
            let (position, notes) = (position(*stat), self.reading(id, &variables[*stat].name, body));
            quote!(#position => { #notes })
        });
        let value = if sets.is_empty() { quote!(_) } else { quote!(value) };
        let implementation = quote! {
            impl rt::Sheet for #sheet {
                #[inline]
                fn get(&self, name: &str) -> rt::Option<rt::Value> {
                    #get
                }

                #[inline]
                fn set(&mut self, name: &str, #value: rt::Value) -> rt::Result<(), rt::Error> {
                    match #module::position(name) {
                        #(#sets)*
                        position => rt::Err(rt::sheet::not_settable(name, position.is_some())),
                    }
                }

                #[inline]
                fn names(&self) -> rt::Names {
                    rt::sheet::names(&#module::NAMES)
                }

                rt::with_alloc! {
                    #[inline]
                    fn explain(&self, name: &str) -> rt::Option<rt::explain::Explanation> {
                        #[inline]
                        fn note(values: &#module::Values, stat: usize, notes: &mut rt::explain::Notes) -> rt::Result<(), rt::Error> {
                            match stat { #(#breakdowns)* _ => _ = (values, notes) }
                            rt::Ok(())
                        }
                        let (stat, mut notes) = (#module::position(name)?, rt::Vec::new());
                        note(self.state.values(), stat, &mut notes).ok()?;
                        let (name, value) = (rt::Text::from_static(#module::NAMES[stat]), rt::Sheet::get(self, name)?);
                        rt::Some(rt::explain::explain(self.state.values(), stat, name, value, &notes))
                    }
                }
            }
        };
        let (statics, search) =
            name_search(&variables.iter().map(|variable| variable.name.as_str()).collect::<Vec<_>>());
        (implementation, quote!(pub(super) #statics #[inline] pub(super) #search))
    }

    /// The `Option` of the position of `name` among a table's or column's possible `names`.
    pub(in crate::emit) fn pick(names: &[&str], name: &TokenStream) -> TokenStream {
        let (statics, search) = name_search(names);
        quote!(rt::Option::map({ #statics #[inline] #search position(#name) }, |position| position as i64))
    }
}

/// The static `NAMES`, and the function `position` that searches it.
///
/// Names are mostly spelt with their declared spaces, and can then be hashed a word at a time.
fn name_search(names: &[&str]) -> (TokenStream, TokenStream) {
    let attempt = |fingerprint: fn(u64, &str) -> u64, function: TokenStream, is_same: TokenStream| {
        let fingerprints: Vec<u64> = names.iter().map(|name| fingerprint(hash::EMPTY, name)).collect();
        let index = PerfectHash::new(&fingerprints).filter(|_| !names.is_empty())?;
        let (statics, candidate) = index.tokens(&quote!(rt::table::hash::#function(rt::table::hash::EMPTY, name)));
        Some(quote!({ #statics #candidate if #is_same(NAMES[candidate], name) { return rt::Some(candidate); } }))
    };
    let search = match attempt(hash::name, quote!(name), quote!(rt::case::same_name)) {
        Some(respelt) => {
            let declared = attempt(hash::text, quote!(text), quote!(rt::table::hash::same_text));
            quote!(#declared #respelt rt::None)
        }
        None => quote!(rt::table::pick(name, &NAMES).map(|position| position as usize)),
    };
    let count = Literal::usize_unsuffixed(names.len());
    (
        quote!(static NAMES: [&str; #count] = [#(#names),*];),
        quote!(fn position(name: &str) -> rt::Option<usize> { #search }),
    )
}
