//! The method that fills the game's own struct from a sheet's steps.

use super::Emitter;
use super::expression::{Expression, register_type};
use crate::base::id::{SheetId, VariableId};
use crate::lang::Type;
use crate::lang::operation::Reason;
use crate::program;
use crate::source::Report;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use rules_runtime::error::Cause;

/// One field of the game's struct.
#[derive(Clone, Debug)]
pub struct HostField {
    /// Its name, without any `r#`.
    pub name: String,
    /// Its name as Rust writes it.
    pub member: TokenStream,
    /// Its type.
    pub ty: TokenStream,
    /// Whether it takes the value of a formula. Other fields are inputs, if a formula reads them.
    pub is_marked: bool,
}

/// The code that fills the game's struct.
#[derive(Clone, Debug)]
pub struct Calculation {
    /// The body of a method that takes `&mut self` and gives `Result<(), Error>`.
    pub body: TokenStream,
    /// What the types of the fields must implement, for those that may be generic.
    pub bounds: Vec<TokenStream>,
    /// What the rules allow, but probably do not mean.
    pub warnings: Report,
}

/// The fields that give a value to a stat, and those that take one.
pub(crate) struct Binding<'h> {
    pub(crate) inputs: Vec<(&'h HostField, VariableId)>,
    pub(crate) results: Vec<(&'h HostField, VariableId)>,
}

impl HostField {
    /// The format that suits its type, if that is spelt as a primitive one.
    pub(crate) fn format(&self) -> Option<&'static str> {
        match self.ty.to_string().rsplit(':').next()?.trim() {
            "bool" => Some("BOOLEAN"),
            "i8" | "i16" | "i32" | "u8" | "u16" => Some("INTEGER"),
            "f32" | "f64" | "i64" | "i128" | "isize" | "u32" | "u64" | "u128" | "usize" => Some("NUMBER"),
            _ => None,
        }
    }
}

/// The game's constants are in scope, and would turn a plainer name into a pattern.
fn locals(kind: &str, count: usize) -> Vec<Ident> {
    (0..count).map(|position| format_ident!("__{kind}{position}")).collect()
}

impl Emitter<'_> {
    /// Every result is fitted to its field before the first is stored.
    pub(crate) fn calculation(&self, sheet: SheetId, binding: &Binding<'_>, warnings: Report) -> Calculation {
        let crate_path = &self.output.crate_path;
        let module = super::ident::module(&self.output.name);
        let inputs = locals("input", binding.inputs.len());
        let results = locals("result", binding.results.len());
        let convert = |function: TokenStream, &(field, id): &(&HostField, VariableId), value: TokenStream| {
            let ty = &field.ty;
            let stat = self.stat_type(sheet, id, field);
            let site = self.misfit_site(sheet, id, field);
            quote!(#crate_path::__runtime::field::#function::<#ty, #stat>(#value, &const { use #crate_path::__runtime::prelude::*; #site })?)
        };
        let reads = binding.inputs.iter().map(|input| {
            let member = &input.0.member;
            convert(quote!(read), input, quote!(self.#member))
        });
        let fits =
            binding.results.iter().zip(&results).map(|(result, local)| convert(quote!(fit), result, quote!(#local)));
        let members = binding.results.iter().map(|(field, _)| &field.member);
        let rules = self.module(&self.paths(sheet, binding, &inputs));
        let reads = quote!(let (#(#inputs,)*) = (#(#reads,)*););
        let results = quote!((#(#results,)*));
        let store = quote!((#(self.#members,)*) = (#(#fits,)*); ::core::result::Result::Ok(()));
        // The paths do not meet again, so that the fast one can keep its values in registers.
        let body = quote! {
            mod __rules {
                #rules
                pub(super) use #module::{__general, __fast};
            }
            #reads
            if let ::core::option::Option::Some(#results) = __rules::__fast(#(#inputs),*) {
                #store
            } else {
                #crate_path::__runtime::path::rarely(move || {
                    #reads
                    let #results = __rules::__general(#(#inputs),*)?;
                    #store
                })
            }
        };
        let unknown = binding.inputs.iter().chain(&binding.results).filter(|(field, _)| field.format().is_none());
        let bounds = unknown.map(|&(field, id)| {
            let ty = &field.ty;
            let stat = self.stat_type(sheet, id, field);
            quote!(#ty: #crate_path::__runtime::field::Field<#stat>)
        });
        Calculation { body, bounds: bounds.collect(), warnings }
    }

    /// The sheet's two paths as functions from inputs to results. With no sheet to keep, the fast
    /// one needs no memory.
    fn paths(&self, sheet: SheetId, binding: &Binding<'_>, inputs: &[Ident]) -> TokenStream {
        let idents = &self.idents.sheets[sheet];
        let module = &idents.module;
        let inputs_type = &idents.inputs;
        let fields = binding.inputs.iter().map(|&(_, id)| &idents.variables[id].field);
        let start = quote! {
            let mut values = #module::Values::new(#inputs_type { #(#fields: #inputs,)* ..Default::default() });
        };
        let [input_types, result_types] = [&binding.inputs, &binding.results]
            .map(|bound| bound.iter().map(|&(field, id)| self.stat_type(sheet, id, field)).collect::<Vec<_>>());
        let results = binding.results.iter().map(|&(field, id)| {
            let format = self.schema.sheets[sheet].variables[id].format;
            self.whole_result(sheet, id, field)
                .unwrap_or_else(|| self.to_public_type(self.stat(sheet, id, &quote!(values)).unsigned(), format))
        });
        let parameters = quote!(#(#inputs: #input_types),*);
        let results = quote!((#(#results,)*));
        quote! {
            #[inline(always)]
            pub fn __fast(#parameters) -> Option<(#(#result_types,)*)> {
                #start
                sheet::Recompute::fast(&mut values, #module::ALL)?;
                Some(#results)
            }

            #[inline(always)]
            pub fn __general(#parameters) -> Result<(#(#result_types,)*), Error> {
                #start
                sheet::Recompute::general(&mut values, #module::ALL)?;
                Ok(#results)
            }
        }
    }

    /// A result that is held as an integer, unless its field's type may be generic: the method's
    /// bounds must not depend on the optimiser.
    fn whole_result(&self, sheet: SheetId, id: VariableId, field: &HostField) -> Option<Expression> {
        let stat = self.stat(sheet, id, &quote!(values));
        (stat.ty == Type::Whole && field.is_marked && field.format().is_some()).then_some(stat)
    }

    /// The type in which a stat passes to or from its field.
    fn stat_type(&self, sheet: SheetId, id: VariableId, field: &HostField) -> TokenStream {
        match self.whole_result(sheet, id, field) {
            Some(whole) => register_type(whole.ty),
            None => self.public_type(self.schema.sheets[sheet].variables[id].format, &TokenStream::new()),
        }
    }

    fn misfit_site(&self, sheet: SheetId, id: VariableId, field: &HostField) -> TokenStream {
        let variable = &self.schema.sheets[sheet].variables[id];
        let reason = if field.is_marked {
            let ty: String = field.ty.to_string().split_whitespace().collect();
            Reason::naming(Cause::ResultMisfit, [&*field.name, &ty])
        } else {
            Reason::naming(Cause::FieldMisfit, [&*field.name, &self.schema.tables.described(variable.format)])
        };
        super::sites::definition(&program::site(&variable.name, variable.span, &reason, self.sources))
    }
}
