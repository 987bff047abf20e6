//! Exported functions.

use super::expression::{Expression, TextForm, plain, register_type};
use super::sites::Sites;
use super::value::entry_type;
use super::{Emitter, prose};
use crate::lang::{Format, Type};
use crate::program::schema::ParameterKind;
use crate::program::{Body, Place};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

impl Emitter<'_> {
    pub(super) fn function(&self, index: usize) -> TokenStream {
        let export = &self.schema.exports[index];
        let idents = &self.idents.functions[index];
        let name = &idents.function;
        let parameters = &idents.parameters;
        let types = export.parameters.iter().map(|parameter| match parameter.kind {
            ParameterKind::Value(format) => self.public_type(format, &quote!(&str)),
            ParameterKind::Sheet(sheet) => {
                let sheet = &self.idents.sheets[sheet].sheet;
                quote!(&#sheet)
            }
        });
        let result = self.public_type(export.result, &quote!(rt::Text));

        let rng = (export.draws > 0).then(super::list::generator).map(|generator| quote!(rng: #generator,));
        let doc =
            self.doc(&format!("The function {}.", prose(&export.name)), export.description.as_deref(), export.span);
        let body = if self.is_live { self.live_call(index) } else { self.native_call(index) };
        let module = (!self.is_live).then(|| self.function_module(index));
        quote! {
            #doc
            #[inline]
            pub fn #name(#rng #(#parameters: #types),*) -> Result<#result, Error> {
                #body
            }

            #module
        }
    }

    fn native_call(&self, index: usize) -> TokenStream {
        let export = &self.schema.exports[index];
        let idents = &self.idents.functions[index];
        let module = &idents.module;
        let arguments =
            export.parameters.iter().zip(&idents.parameters).map(|(parameter, name)| match parameter.kind {
                ParameterKind::Value(format) => {
                    self.from_public_type(quote!(#name), format, TextForm::Borrowed).borrowed()
                }
                ParameterKind::Sheet(_) => quote!(&#name.state.values),
            });
        // The words are drawn once, for whichever path gives the result.
        let words = (export.draws > 0).then(|| quote!(draw::words(rng),));
        let call = quote!(rt::path::either(#module::run, #module::run, (#words #(#arguments,)*)));
        if !matches!(export.result, Format::Integer | Format::Row(_)) {
            return call;
        }
        let public = self.to_public_type(Expression::atom(quote!(result), entry_type(export.result)), export.result);
        quote!(#call.map(|result| #public))
    }

    fn function_module(&self, index: usize) -> TokenStream {
        let export = &self.schema.exports[index];
        let routine = &self.code.exports[index];
        let read = |place: Place, ty: Type| match place {
            Place::StatOf(position, sheet, stat) => {
                let parameter = parameter(position);
                self.stat(sheet, stat, &quote!(#parameter)).into_type(ty)
            }
            Place::Parameter(position) if let ParameterKind::Value(format) = export.parameters[position].kind => {
                let parameter = parameter(position);
                Expression::atom(quote!(#parameter), entry_type(format)).with_text(TextForm::Borrowed).into_type(ty)
            }
            _ => unreachable!("a function reads only its parameters"),
        };
        let is_read = |position: usize| {
            routine
                .bodies()
                .flat_map(Body::instructions)
                .any(|instruction| instruction.parameter_read() == Some(position))
        };
        let names = (0..export.parameters.len())
            .map(|position| if is_read(position) { parameter(position) } else { format_ident!("_") });
        let types = export.parameters.iter().map(|parameter| match parameter.kind {
            ParameterKind::Value(Format::Text) => quote!(&str),
            ParameterKind::Value(format) => register_type(entry_type(format)),
            ParameterKind::Sheet(sheet) => {
                let module = &self.idents.sheets[sheet].module;
                quote!(&super::#module::Values)
            }
        });
        let words_type = words_type(export.draws).map(|ty| quote!(#ty,));
        let words = words_type.as_ref().map(|_| quote!(_words,));
        let given = quote!((#words #(#names,)*): (#words_type #(#types,)*));

        let mut sites = Sites::default();
        let run = self.routine_function(routine, &export.name, &given, entry_type(export.result), &read, &mut sites);
        let sites = sites.finish();
        let module = &self.idents.functions[index].module;
        let imports = self.imports(routine.bodies(), std::iter::empty());
        let comment = self.comment(|| self.quoted(export.formula));
        quote!(mod #module { #imports #sites #comment #[inline(always)] pub fn run #run })
    }
}

/// The type of the random words that a formula with so many `draws` is given, if it takes any.
pub(super) fn words_type(draws: usize) -> Option<TokenStream> {
    let length = plain(draws);
    (draws > 0).then(|| quote!([u64; #length]))
}

/// What the code of a function calls its parameter.
pub(super) fn parameter(position: usize) -> Ident {
    format_ident!("p{position}")
}
