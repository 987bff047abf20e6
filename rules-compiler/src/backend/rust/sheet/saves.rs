//! What a save needs to know of a sheet's inputs.

use crate::backend::rust::Emitter;
use crate::backend::rust::value::TextForm;
use crate::base::id::SheetId;
use proc_macro2::TokenStream;
use quote::quote;

impl Emitter<'_> {
    /// Saving and loading, which only the `serde` feature keeps.
    pub(super) fn saves(&self, id: SheetId) -> TokenStream {
        let checked = &self.schema.sheets[id];
        let idents = &self.idents.sheets[id];
        let sheet = &idents.sheet;
        let name = &checked.name;
        let module = &idents.module;
        let mut reads = Vec::new();
        let mut writes = Vec::new();
        for (number, (variable, input)) in (0_u32..).zip(checked.inputs()) {
            let field = &idents.variables[variable].field;
            let value = self.dynamic(self.entering(quote!(self.inputs.#field), input.format, TextForm::Place));
            let typed = self.typed_value(input.format);
            reads.push(quote!(#number => rt::Some(#value),));
            writes.push(quote!(#number => #typed.map(|typed| self.inputs.#field = typed),));
        }
        quote! {
            rt::with_serde! {
                rt::saves!(#sheet, #name, Self { state: rt::sheet::State::blank(#module::Values::new(rt::Default::default())) });

                impl rt::save::Inputs for #module::Values {
                    #[inline]
                    fn input(&self, input: u32) -> rt::Option<rt::Value> {
                        match input { #(#reads)* _ => rt::None }
                    }
                    #[inline]
                    fn put_input(&mut self, input: u32, value: &rt::Value) -> rt::Option<()> {
                        match input { #(#writes)* _ => { _ = value; rt::None } }
                    }
                }
            }
        }
    }
}
