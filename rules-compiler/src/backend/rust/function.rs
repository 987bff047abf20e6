//! Exported functions.

use super::body::Context;
use super::value::TextForm;
use super::{Emitter, prose};
use crate::lang::Type;
use crate::program::schema::ParameterKind;
use crate::program::{Body, Instruction, Place};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

impl Emitter<'_> {
    pub(super) fn function(&self, index: usize) -> TokenStream {
        let export = &self.schema.exports[index];
        let idents = &self.idents.functions[index];
        let name = &idents.function;
        let parameters = &idents.parameters;
        let types: Vec<TokenStream> = export
            .parameters
            .iter()
            .map(|parameter| match parameter.kind {
                ParameterKind::Value(format) => self.public_type(format, &quote!(&str)),
                ParameterKind::Sheet(sheet) => {
                    let sheet = &self.idents.sheets[sheet].sheet;
                    quote!(&#sheet)
                }
            })
            .collect();
        let result = self.public_type(export.result, &quote!(rt::Text));

        let rng = (export.draws > 0).then(super::list::generator).map(|generator| quote!(rng: #generator,));
        let doc =
            self.doc(&format!("The function {}.", prose(&export.name)), export.description.as_deref(), export.span);
        let (body, code) = match self.is_live {
            true => (self.live_call(index), TokenStream::new()),
            false => self.native_function(index, &types, &result),
        };
        quote! {
            #doc
            ///
            /// # Errors
            /// If its formula faults.
            #[inline]
            pub fn #name(#rng #(#parameters: #types),*) -> rt::Result<#result, rt::Error> {
                #body
            }

            #code
        }
    }

    /// The body of a function, and the private functions of its two paths.
    fn native_function(&self, index: usize, types: &[TokenStream], result: &TokenStream) -> (TokenStream, TokenStream) {
        let export = &self.schema.exports[index];
        let routine = &self.code.exports[index];
        let idents = &self.idents.functions[index];
        let parameters = &idents.parameters;
        let format = export.result;
        // No name from the rules starts with `_` and a letter.
        let [tuned_name, general_name] = ["_tuned_", "_general_"].map(|path| idents.function.prefixed(path));
        // The words are drawn once, for whichever path gives the result.
        let draws = Some(export.draws).filter(|&draws| draws > 0);
        let [draw, words, words_parameter] = draws.map_or_else(Default::default, |draws| {
            [quote!(let rng = rt::draw::words(rng);), quote!(rng,), quote!(_words: [u64; #draws],)]
        });
        let private = |position: usize| format_ident!("p{position}");
        let read = |place: Place, ty: Type| match place {
            Place::StatOf(position, sheet, stat) => {
                let parameter = private(position);
                self.stat(sheet, stat, &quote!(#parameter.state.values())).into_type(ty)
            }
            Place::Parameter(position) if let ParameterKind::Value(format) = export.parameters[position].kind => {
                let parameter = private(position);
                self.entering(quote!(#parameter), format, TextForm::Borrowed).into_type(ty)
            }
            _ => unreachable!("a function reads only its parameters"),
        };
        let context = Context { subject: &export.name, cpu: quote!(rt::cpu::Portable), read: &read };
        let definition = |body: &Body, returns: TokenStream, wrap: TokenStream| {
            let is_read = |position: usize| {
                body.instructions().any(|read| matches!(read, Instruction::Read(Place::Parameter(read) | Place::StatOf(read, ..)) if *read == position))
            };
            let names =
                (0..types.len()).map(|position| if is_read(position) { private(position) } else { format_ident!("_") });
            let (statements, value) = self.body(body, &context);
            let value = self.leaving(value, format).owned();
            quote!((#words_parameter #(#names: #types),*) -> #returns { #statements #wrap(#value) })
        };
        let tuned =
            routine.tuned.as_ref().map(|tuned| definition(tuned, quote!(rt::Option<#result>), quote!(rt::Some)));
        let general = definition(&routine.general, quote!(rt::Result<#result, rt::Error>), quote!(rt::Ok));
        let body = quote! {
            #draw
            match #tuned_name(#words #(#parameters),*) {
                rt::Some(result) => rt::Ok(result),
                rt::None => #general_name(#words #(#parameters),*),
            }
        };
        let paths = quote! {
            #[inline(always)]
            fn #tuned_name #tuned

            #[cold]
            #[inline]
            fn #general_name #general
        };
        (body, paths)
    }
}
