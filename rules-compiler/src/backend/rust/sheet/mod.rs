//! A sheet: its public types, and a private module with its values and steps.

mod batch;
mod by_name;
mod catalog;
mod contents;
mod effects;
mod explain;
mod limits;
mod objects;
mod pools;
mod saves;
mod steps;
mod storage;

pub(super) use storage::Arrays;

use super::expression::Expression;
use super::sites::Sites;
use super::value::entry_type;
use super::{Emitter, prose};
use crate::backend::rust::fmt;
use crate::base::id::{SheetId, VariableId, with_ids};
use crate::lang::Format;
use crate::program::schema::Variable;
use proc_macro2::TokenStream;
use quote::quote;

/// What every sheet implements itself.
const OWN_DERIVES: [&str; 5] = ["Clone", "Debug", "PartialEq", "Serialize", "Deserialize"];

/// The last part of a path.
fn last_name(path: &TokenStream) -> String {
    path.clone().into_iter().last().map(|name| name.to_string()).unwrap_or_default()
}

/// What is behind a sheet's public items.
pub(super) struct Inner {
    pub(super) fields: TokenStream,
    /// The bodies of the methods of these names.
    pub(super) new: TokenStream,
    pub(super) inputs: TokenStream,
    pub(super) update: TokenStream,
    pub(super) refresh: TokenStream,
    pub(super) is_same: TokenStream,
    /// The body of each input's setter.
    pub(super) setters: Vec<TokenStream>,
    pub(super) traits: TokenStream,
    /// The items of the sheet's private module.
    pub(super) private: TokenStream,
}

impl Emitter<'_> {
    /// The game's derives that sheets lack, each with its name in the module `derives`.
    pub(super) fn derives(&self) -> impl Iterator<Item = (&TokenStream, proc_macro2::Ident)> {
        let is_own = |derive: &TokenStream| OWN_DERIVES.contains(&last_name(derive).as_str());
        let derives = self.output.derives.iter().filter(move |derive| !is_own(derive));
        derives.enumerate().map(|(position, derive)| (derive, quote::format_ident!("Derive{position}")))
    }

    pub(super) fn sheet(&self, id: SheetId) -> TokenStream {
        let sheet = &self.schema.sheets[id];
        let idents = &self.idents.sheets[id];
        let name = &idents.sheet;
        let inputs_type = &idents.inputs;
        let module = &idents.module;
        let Inner { fields, new, inputs: own_inputs, update, refresh, is_same, setters, traits, private } =
            if self.is_live { self.live_sheet(id) } else { self.native_sheet(id) };
        let setters = sheet.inputs().zip(setters).map(|((input, _), body)| self.setter(id, input, &body));
        let getters = with_ids(sheet.stats()).map(|(variable, _)| self.stat_getter(id, variable));
        let derives = self.derives().map(|(_, alias)| alias);
        // Bevy would otherwise look into the fields, which are private and must only change together.
        let opaque = self
            .derives()
            .any(|(path, _)| last_name(path) == "Reflect")
            .then(|| quote!(#[reflect(opaque, Clone, Debug, PartialEq)]));
        let doc = self.doc(
            &format!("The sheet {}: its inputs, and the stats that follow from them.", prose(&sheet.name)),
            None,
            sheet.span,
        );
        let inputs = self.inputs_type(id);
        let pools = self.pool_methods(id);
        let methods = self.holder_methods(id);
        let scopes = self.scopes(id);
        let debug_name = name.as_str();
        let (batch, block) =
            self.output.batches.then(|| if self.is_live { self.live_batch(id) } else { self.batch(id) }).unzip();
        let imports = self.sheet_imports(id);
        let debug = fmt::debug(&quote!(#name), &quote!(sheet::debug(self, #debug_name, f)));
        quote! {
            #inputs

            #doc
            #[derive(Clone #(, derives::#derives)*)]
            #opaque
            pub struct #name {
                #fields
            }

            impl #name {
                /// Works out every stat. It fails if an input is outside its range, or a rule faults.
                #[inline]
                pub fn new(inputs: #inputs_type) -> Result<Self, Error> {
                    #new
                }

                /// The inputs as they were set, without their modifiers.
                #[inline]
                pub fn inputs(&self) -> &#inputs_type {
                    &#own_inputs
                }

                /// Changes any number of inputs at once. After an `Err`, the sheet is unchanged.
                #[inline]
                pub fn update(&mut self, change: impl FnOnce(&mut #inputs_type)) -> Result<(), Error> {
                    let mut inputs = Clone::clone(&#own_inputs);
                    change(&mut inputs);
                    #update
                }

                /// Applies live rules that were reloaded since the last call. After an `Err`, it keeps its old ones.
                #[inline]
                pub fn refresh(&mut self) -> Result<(), Error> {
                    #refresh
                }

                #(#getters)*
                #(#setters)*
                #pools
                #methods
            }

            impl PartialEq for #name {
                #[inline]
                fn eq(&self, other: &Self) -> bool {
                    #is_same
                }
            }

            #debug

            #traits
            #scopes
            #batch

            mod #module {
                #imports
                #private
                #block
            }
        }
    }

    fn sheet_imports(&self, id: SheetId) -> TokenStream {
        if self.is_live {
            return quote!(
                use super::{live, rt, rt::prelude::*};
            );
        }
        let sheet = &self.schema.sheets[id];
        let lanes = self.lanes.get(id.index()).into_iter().flatten().map(|(_, body)| body);
        let scopes = sheet.scopes.iter().map(|scope| Format::Row(scope.table));
        self.imports(
            self.code.sheets[id].bodies().chain(lanes),
            sheet.variables.iter().map(|variable| variable.format).chain(scopes),
        )
    }

    fn native_sheet(&self, id: SheetId) -> Inner {
        let idents = &self.idents.sheets[id];
        let layout = &self.layouts[id];
        let module = &idents.module;
        let inputs = self.schema.sheets[id].inputs().map(|(input, _)| input).collect::<Vec<_>>();
        let masks = layout.schedule.masks(&self.code.sheets[id], &inputs);
        let setters = inputs.iter().zip(masks).map(|(&input, dirty)| self.setting(id, input, &dirty));
        let mut sites = Sites::default();
        let values = self.values_type(id);
        let steps = self.steps(id, &mut sites);
        let contents = self.contents(id, &mut sites);
        let stats = self.stats(id, &mut sites);
        let generated = self.generated(id, &mut sites);
        let sites = sites.finish();
        let saves = self.saves(id);
        Inner {
            fields: quote!(state: sheet::State<#module::Values>),
            new: quote!(sheet::State::build(|| #module::Values::new(Clone::clone(&inputs)), #module::ALL, |state| Self { state })),
            inputs: quote!(self.state.values.inputs),
            update: quote!(self.state.set_all(|values| &mut values.inputs, inputs, #module::ALL)),
            refresh: quote!(Ok(())),
            is_same: self.is_same(id),
            setters: setters.collect(),
            traits: quote!(#generated #saves),
            private: quote!(#values #sites #steps #contents #stats),
        }
    }

    fn variable_doc(&self, sheet: SheetId, variable: &Variable, summary: &str) -> TokenStream {
        let summary = format!("{summary} {}.", prose(&variable.name));
        let doc =
            self.member_doc(&summary, variable.description.as_deref(), variable.span, self.schema.sheets[sheet].span);
        // A file has the formula as a comment at its step. An editor shows a macro's only where it is documentation.
        let formula = variable
            .recipe
            .start
            .filter(|_| !self.is_file)
            .map(|_| format!(" {}", prose(&self.recipe(variable))))
            .into_iter();
        quote!(#doc #(#[doc = ""] #[doc = #formula])*)
    }

    fn inputs_type(&self, id: SheetId) -> TokenStream {
        let idents = &self.idents.sheets[id];
        let name = &idents.inputs;
        let doc = format!(" What the game sets in a [`{}`].", idents.sheet.as_str());
        let fields: Vec<_> = self.schema.sheets[id].inputs().map(|(input, _)| &idents.variables[input].field).collect();
        let docs = self.schema.sheets[id].inputs().map(|(_, input)| self.variable_doc(id, input, "The input"));
        let types = self.schema.sheets[id].inputs().map(|(_, input)| self.public_type(input.format, &quote!(rt::Text)));
        let defaults = self.schema.sheets[id].inputs().filter_map(|(_, input)| {
            Some(
                self.to_public_type(
                    Expression::constant(input.input_default.as_ref()?, entry_type(input.format)),
                    input.format,
                )
                .owned(),
            )
        });
        let has_text = self.schema.sheets[id].inputs().any(|(_, input)| input.format == Format::Text);
        let copy = (!has_text).then(|| quote!(, Copy));
        let default = if self.is_live { self.live_defaults(id) } else { quote!(Self { #(#fields: #defaults),* }) };
        quote! {
            #[doc = #doc]
            #[derive(Clone, Debug, PartialEq #copy)]
            pub struct #name {
                #(#docs pub #fields: #types,)*
            }

            impl Default for #name {
                #[inline]
                fn default() -> Self {
                    #default
                }
            }
        }
    }

    fn stat_getter(&self, sheet: SheetId, id: VariableId) -> TokenStream {
        let variable = &self.schema.sheets[sheet].variables[id];
        let name = &self.idents.sheets[sheet].variables[id].getter;
        let doc = self.variable_doc(sheet, variable, "The stat");
        let ty = self.public_type(variable.format, &quote!(&str));
        let value = match self.is_live {
            true => self.live_stat(sheet, id, &quote!(self)),
            false => self
                .to_public_type(self.stat(sheet, id, &quote!(self.state.values)).unsigned(), variable.format)
                .borrowed(),
        };
        quote!(#doc #[inline] pub fn #name(&self) -> #ty { #value })
    }

    fn setter(&self, sheet: SheetId, id: VariableId, body: &TokenStream) -> TokenStream {
        let input = &self.schema.sheets[sheet].variables[id];
        let idents = &self.idents.sheets[sheet].variables[id];
        let name = &idents.setter;
        let doc = format!(" Sets {}. After an `Err`, nothing has changed.", prose(&input.name));
        let ty = self.public_type(input.format, &quote!(impl Into<rt::Text>));
        let convert = (input.format == Format::Text).then(|| quote!(let value: rt::Text = Into::into(value);));
        quote! {
            #[doc = #doc]
            #[inline]
            pub fn #name(&mut self, value: #ty) -> Result<(), Error> {
                #convert
                #body
            }
        }
    }
}
