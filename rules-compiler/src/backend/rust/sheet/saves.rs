//! What a save needs to know of a sheet's inputs.

use crate::backend::rust::Emitter;
use crate::backend::rust::expression::{Expression, plain};
use crate::base::id::SheetId;
use proc_macro2::TokenStream;
use quote::quote;
use rules_runtime::save::{Alias, Input};

impl Emitter<'_> {
    /// Saving and loading, which only the `serde` feature keeps.
    pub(super) fn saves(&self, id: SheetId) -> TokenStream {
        let sheet = &self.schema.sheets[id];
        let idents = &self.idents.sheets[id];
        let layout = &self.layouts[id];
        let public = &idents.sheet;
        let inputs = &idents.inputs;
        let name = &sheet.name;
        let module = &idents.module;
        let declared = layout.inputs.iter().map(|Input { name, range }| {
            let name = name.as_str();
            match range.map(|ends| ends.map(Expression::float)) {
                Some([least, greatest]) => quote!(input(#name, Some([#least, #greatest]))),
                None => quote!(input(#name, None)),
            }
        });
        let aliases = (!layout.aliases.is_empty()).then(|| {
            let aliases = layout.aliases.iter().map(|Alias { context, old, present }| {
                let names = [context, old, present].map(|name| name.as_str());
                quote!(rt::save::alias(#(#names),*))
            });
            quote!(#[inline] fn aliases(&self) -> &[rt::save::Alias] { const { &[#(#aliases),*] } })
        });
        let mut reads = Vec::new();
        let mut writes = Vec::new();
        for (number, (variable, _)) in sheet.inputs().enumerate() {
            let number = plain(number);
            let field = &idents.variables[variable].field;
            let value = self.dynamic(self.input(id, variable, &quote!(self)));
            reads.push(quote!(#number => Some(#value),));
            writes.push(quote!(#number => rt::value::put(&mut self.inputs.#field, value),));
        }
        let uses_input = (!reads.is_empty()).then(|| {
            quote!(
                use rt::save::input;
            )
        });
        let value = if reads.is_empty() { quote!(_) } else { quote!(value) };
        self.with_serde(&quote! {
            rt::saves!(#public, #inputs, #name, #module::Values::new);

            impl rt::save::Inputs for #module::Values {
                #[inline]
                fn declared(&self) -> &[rt::save::Input] { #uses_input const { &[#(#declared),*] } }
                #aliases
                fn fingerprint(&self) -> u64 { FINGERPRINT }
                #[inline]
                fn input(&self, input: u32) -> Option<Value> {
                    match input { #(#reads)* _ => None }
                }
                #[inline]
                fn put_input(&mut self, input: u32, #value: &Value) -> Option<()> {
                    match input { #(#writes)* _ => None }
                }
            }
        })
    }
}
