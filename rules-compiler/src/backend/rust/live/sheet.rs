//! A live sheet: the interpreter's state, and a typed copy of its inputs.

use crate::backend::rust::Emitter;
use crate::backend::rust::sheet::Inner;
use crate::base::id::{SheetId, VariableId};
use crate::lang::Format;
use proc_macro2::TokenStream;
use quote::quote;

impl Emitter<'_> {
    pub(in crate::backend::rust) fn live_sheet(&self, id: SheetId) -> Inner {
        let checked = &self.schema.sheets[id];
        let idents = &self.idents.sheets[id];
        let index = id.index();
        let sheet = &idents.sheet;
        let inputs = &idents.inputs;
        let module = &idents.module;
        let name = &checked.name;
        let mut fields = Vec::new();
        let mut given = Vec::new();
        let mut read = Vec::new();
        let mut setters = Vec::new();
        for (position, (variable, input)) in checked.inputs().enumerate() {
            let field = &idents.variables[variable].field;
            let value = self.to_live(&quote!(value), input.format);
            fields.push(field);
            given.push(self.to_live(&quote!(inputs.#field), input.format));
            // In the private module, a name of its own may hide the handle's.
            let path = matches!(input.format, Format::Row(_)).then(|| quote!(super::));
            let typed = self.from_live(&quote!(state.typed_input(#position)), input.format);
            read.push(quote!(#path #typed));
            setters.push(quote!(self.state.set_input(#position, &#value).map(|()| self.inputs.#field = value)));
        }
        let saves = self.with_serde(
            &quote!(rt::saves!(#sheet, #inputs, #name, blank: #module::sheet(LIVE.blank(#index)), put: |sheet: &mut #sheet, inputs: &#inputs| {
 _ = inputs; sheet.state.put_inputs(&[#(#given),*]) }, #module::copy_inputs);),
        );
        let traits = quote! {
            impl rt::Sheet for #sheet {
                fn get(&self, name: &str) -> Option<Value> {
                    self.state.instance.get(name)
                }
                fn set(&mut self, name: &str, value: Value) -> Result<(), Error> {
                    self.state.instance.set(name, &value).map(|()| #module::copy_inputs(self))
                }
                fn names(&self) -> rt::Names {
                    self.state.names()
                }
                fn explain(&self, name: &str) -> Option<rt::explain::Explanation> {
                    self.state.instance.explain(name)
                }
            }

            impl sheet::Stateful for #sheet {
                type Values = live::Values;

                fn __state(&self) -> &sheet::State<live::Values> { &self.state }
                fn __state_mut(&mut self) -> &mut sheet::State<live::Values> { &mut self.state }
            }

            #saves
        };
        let private = quote! {
            pub(super) type Values = live::Values;

            pub(super) fn inputs(state: &live::Sheet) -> super::#inputs {
                _ = state;
                super::#inputs { #(#fields: #read),* }
            }

            pub(super) fn copy_inputs(sheet: &mut super::#sheet) {
                sheet.inputs = inputs(&sheet.state);
            }

            pub(super) fn sheet(state: live::Sheet) -> super::#sheet {
                super::#sheet { inputs: inputs(&state), state }
            }
        };
        Inner {
            fields: quote!(state: live::Sheet, inputs: #inputs),
            new: quote!(LIVE.instantiate(#index, &[#(#given),*]).map(|state| Self { state, inputs })),
            inputs: quote!(self.inputs),
            update: quote!(self.state.set_inputs(&[#(#given),*]).map(|()| self.inputs = inputs)),
            refresh: quote! {
                if let Some(state) = self.state.refreshed(&LIVE)? { *self = #module::sheet(state); }
                Ok(())
            },
            is_same: quote!(self.state == other.state),
            setters,
            traits,
            private,
        }
    }

    pub(in crate::backend::rust) fn live_defaults(&self, id: SheetId) -> TokenStream {
        let module = &self.idents.sheets[id].module;
        let index = id.index();
        quote!(#module::inputs(&LIVE.blank(#index)))
    }

    /// A stat of the sheet `owner`, as its getter gives it.
    pub(in crate::backend::rust) fn live_stat(
        &self,
        id: SheetId,
        variable: VariableId,
        owner: &TokenStream,
    ) -> TokenStream {
        let stat = variable.index();
        match self.schema.sheets[id].variables[variable].format {
            Format::Text => quote!(#owner.state.text_stat(#stat)),
            format => self.from_live(&quote!(#owner.state.typed_stat(#stat)), format),
        }
    }

    /// A local of the object in `row`, out of `values`.
    pub(in crate::backend::rust) fn live_local(&self, id: SheetId, scope: usize, local: usize) -> TokenStream {
        match self.schema.sheets[id].holdable.locals[scope][local].format {
            Format::Text => quote!(_values.text_local(#scope, #local, row)),
            format => self.from_live(&quote!(_values.typed_local(#scope, #local, row)), format),
        }
    }

    /// A block of single sheets, whose lanes all stray so that each is worked out alone.
    pub(in crate::backend::rust) fn live_batch(&self, id: SheetId) -> (TokenStream, TokenStream) {
        let sheet = &self.idents.sheets[id].sheet;
        let inputs = &self.idents.sheets[id].inputs;
        let types =
            self.batch_types(id, |variable| self.live_stat(id, variable, &quote!(self.block.sheets[self.lane])));
        let basics = self.block_basics(id);
        let block = quote! {
            #[derive(Clone, Debug)]
            pub struct Block {
                pub(super) sheets: [super::#sheet; rt::cpu::LANES],
                given: [super::#inputs; rt::cpu::LANES],
            }

            impl rt::batch::Block for Block {
                type Given = [super::#inputs; rt::cpu::LANES];
                #basics

                fn filled(sheet: &Self::Sheet) -> Self {
                    Self { sheets: ::core::array::repeat(Clone::clone(sheet)), given: ::core::array::repeat(Clone::clone(&sheet.inputs)) }
                }
                fn store(&mut self, lane: usize, sheet: &Self::Sheet) {
                    self.sheets[lane] = Clone::clone(sheet);
                    self.given[lane] = Clone::clone(&sheet.inputs);
                }
                fn inputs_in(given: &Self::Given, lane: usize) -> Self::Inputs {
                    Clone::clone(&given[lane])
                }
                fn set_inputs(&mut self, lane: usize, inputs: Self::Inputs) {
                    self.given[lane] = inputs;
                }
                fn stat(&self, lane: usize, name: &str) -> Option<Value> {
                    rt::Sheet::get(&self.sheets[lane], name)
                }
                fn compute(&mut self, _: &Self::Sheet, strays: &mut rt::cpu::Strays, _: Option<&Self>) {
                    strays.fill(1);
                }
            }
        };
        (types, block)
    }
}
