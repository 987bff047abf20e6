//! A sheet: its public types, and a private module with its values and steps.

mod batch;
mod by_name;
mod contents;
mod objects;
mod steps;
mod storage;

use super::value::{self, entry_type};
use super::{Emitter, prose};
use crate::check::Variable;
use crate::datum::Format;
use crate::id::{SheetId, VariableId, with_ids};
use crate::ir::{Storage, Type};
use proc_macro2::TokenStream;
use quote::quote;

/// What every sheet implements itself.
const OWN_DERIVES: [&str; 5] = ["Clone", "Debug", "PartialEq", "Serialize", "Deserialize"];

impl Emitter<'_> {
    /// The game's derives that sheets lack, each with its name in the module `derives`.
    pub(super) fn derives(&self) -> impl Iterator<Item = (&TokenStream, proc_macro2::Ident)> {
        let is_own = |derive: &TokenStream| {
            derive.clone().into_iter().last().is_some_and(|name| OWN_DERIVES.contains(&name.to_string().as_str()))
        };
        let derives = self.output.derives.iter().filter(move |derive| !is_own(derive));
        derives.enumerate().map(|(position, derive)| (derive, quote::format_ident!("Derive{position}")))
    }

    pub(super) fn sheet(&self, id: SheetId) -> TokenStream {
        let (sheet, idents) = (&self.checked.sheets[id], &self.idents.sheets[id]);
        let (name, inputs_type, module) = (&idents.sheet, &idents.inputs, &idents.module);
        let layout = &self.layouts[id];
        let inputs: Vec<VariableId> = self.checked.sheets[id].inputs().map(|(input, _)| input).collect();
        let setters = inputs
            .iter()
            .zip(layout.schedule.masks(&self.program.sheets[id], &inputs))
            .map(|(&input, mask)| self.setter(id, input, &mask));
        let getters = with_ids(sheet.declared()).map(|(variable, _)| self.stat_getter(id, variable));
        let derives = self.derives().map(|(_, alias)| alias);
        let doc = self.doc(
            &format!("The sheet {}: its inputs, and the stats that follow from them.", prose(&sheet.name)),
            None,
            sheet.span,
        );
        let (inputs, values, steps) = (self.inputs_type(id), self.values_type(id, layout), self.steps(id, layout));
        let (methods, scopes, contents, saves) =
            (self.holder_methods(id), self.scopes(id), self.contents(id, layout), self.saves(id));
        let ((by_name, name_index), debug_name) = (self.by_name(id), name.as_str());
        let (batch, block) = self.output.batches.then(|| self.batch(id)).unzip();
        quote! {
            #inputs

            #doc
            #[derive(::core::clone::Clone #(, derives::#derives)*)]
            pub struct #name {
                state: rt::sheet::State<#module::Values>,
            }

            impl #name {
                /// Works out every stat.
                ///
                /// # Errors
                /// If an input is outside its range, or a rule faults.
                #[inline]
                pub fn new(inputs: #inputs_type) -> rt::Result<Self, rt::Error> {
                    rt::sheet::State::build(|| #module::Values::new(rt::Clone::clone(&inputs)), #module::ALL, |state| Self { state })
                }

                /// The inputs as they were set, without their modifiers.
                #[inline]
                pub fn inputs(&self) -> &#inputs_type {
                    &self.state.values().inputs
                }

                /// Changes any number of inputs at once.
                ///
                /// # Errors
                /// If an input is outside its range, or a rule faults. The sheet is then unchanged.
                #[inline]
                pub fn update(&mut self, change: impl ::core::ops::FnOnce(&mut #inputs_type)) -> rt::Result<(), rt::Error> {
                    let mut inputs = rt::Clone::clone(&self.state.values().inputs);
                    change(&mut inputs);
                    self.state.set_all(|values| &mut values.inputs, inputs, #module::ALL)
                }

                /// Applies rules that were reloaded since the last call. These rules are fixed, so it does nothing.
                ///
                /// # Errors
                /// If the reloaded rules fault.
                #[inline]
                pub fn refresh(&mut self) -> rt::Result<(), rt::Error> {
                    rt::Ok(())
                }

                #(#getters)*
                #(#setters)*
                #methods
            }

            impl ::core::cmp::PartialEq for #name {
                #[inline]
                fn eq(&self, other: &Self) -> bool {
                    self.state.values().is_same(other.state.values())
                }
            }

            impl ::core::fmt::Debug for #name {
                #[inline]
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    rt::sheet::debug(self, #debug_name, f)
                }
            }

            #by_name
            #scopes
            #saves
            #batch

            mod #module {
                use super::*;
                #values
                #steps
                #contents
                #name_index
                #block
            }
        }
    }

    fn variable_doc(&self, variable: &Variable, summary: &str) -> TokenStream {
        self.doc(&format!("{summary} {}.", prose(&variable.name)), variable.description.as_deref(), variable.span)
    }

    fn inputs_type(&self, id: SheetId) -> TokenStream {
        let idents = &self.idents.sheets[id];
        let (name, doc) = (&idents.inputs, format!(" What the game sets in a [`{}`].", idents.sheet.as_str()));
        let fields: Vec<_> =
            self.checked.sheets[id].inputs().map(|(input, _)| &idents.variables[input].field).collect();
        let docs = self.checked.sheets[id].inputs().map(|(_, input)| self.variable_doc(input, "The input"));
        let types =
            self.checked.sheets[id].inputs().map(|(_, input)| self.public_type(input.format, &quote!(rt::Text)));
        let defaults = self.checked.sheets[id].inputs().filter_map(|(_, input)| {
            Some(self.leaving(value::constant(input.input_default()?, entry_type(input.format)), input.format).owned())
        });
        quote! {
            #[doc = #doc]
            #[derive(::core::clone::Clone, ::core::fmt::Debug, ::core::cmp::PartialEq)]
            pub struct #name {
                #(#docs pub #fields: #types,)*
            }

            impl rt::Default for #name {
                #[inline]
                fn default() -> Self {
                    Self { #(#fields: #defaults),* }
                }
            }
        }
    }

    /// A stat as its getter gives it.
    fn public_stat(&self, sheet: SheetId, id: VariableId) -> value::Code {
        self.as_public(sheet, id, self.stat(sheet, id, &quote!(self.state.values())))
    }

    fn as_public(&self, sheet: SheetId, id: VariableId, stat: value::Code) -> value::Code {
        match (&self.program.sheets[sheet].storage[id], stat.ty) {
            (Storage::Input, Type::Number) => value::Code::atom(quote!(rt::number::unsigned_zero(#stat)), Type::Number),
            _ => stat,
        }
    }

    fn stat_getter(&self, sheet: SheetId, id: VariableId) -> TokenStream {
        let (variable, name) =
            (&self.checked.sheets[sheet].variables[id], &self.idents.sheets[sheet].variables[id].getter);
        let (doc, ty) = (self.variable_doc(variable, "The stat"), self.public_type(variable.format, &quote!(&str)));
        let value = self.leaving(self.public_stat(sheet, id), variable.format).borrowed();
        quote!(#doc #[inline] pub fn #name(&self) -> #ty { #value })
    }

    fn setter(&self, sheet: SheetId, id: VariableId, dirty: &[u64]) -> TokenStream {
        let (input, idents) = (&self.checked.sheets[sheet].variables[id], &self.idents.sheets[sheet].variables[id]);
        let (name, field) = (&idents.setter, &idents.field);
        let doc = format!(" Sets {}, and recomputes what depends on it.", prose(&input.name));
        let ty = self.public_type(input.format, &quote!(impl ::core::convert::Into<rt::Text>));
        let value =
            if input.format == Format::Text { quote!(::core::convert::Into::into(value)) } else { quote!(value) };
        quote! {
            #[doc = #doc]
            ///
            /// # Errors
            /// If it is outside its range, or a rule faults. The sheet is then unchanged.
            #[inline]
            pub fn #name(&mut self, value: #ty) -> rt::Result<(), rt::Error> {
                self.state.set(|values| &mut values.inputs.#field, #value, &[#(#dirty),*])
            }
        }
    }
}
