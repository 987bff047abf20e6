//! The struct that holds a sheet's values, and reading and writing its fields.

use crate::datum::Datum;
use crate::emit::Emitter;
use crate::emit::value::{self, Code, TextForm, entry_type, register_type};
use crate::id::{SheetId, VariableId, with_ids};
use crate::ir::{Storage, Type};
use proc_macro2::TokenStream;
use quote::quote;

/// The type of a field, if it is narrower than that of its register.
fn narrow_type(storage: &Storage) -> Option<(TokenStream, Type)> {
    match *storage {
        Storage::Narrow => Some((quote!(i32), Type::Whole)),
        Storage::Field(ty @ (Type::Name | Type::Row(_))) => Some((quote!(u32), ty)),
        _ => None,
    }
}

impl Emitter<'_> {
    pub(super) fn values_type(&self, sheet: SheetId) -> TokenStream {
        let idents = &self.idents.sheets[sheet];
        let (mut names, mut types, mut blanks) = (Vec::new(), Vec::new(), Vec::new());
        for (id, storage) in with_ids::<VariableId, _>(&self.program.sheets[sheet].storage) {
            let (ty, blank) = match (narrow_type(storage), storage) {
                (Some((narrow, _)), _) => (narrow, quote!(0)),
                (None, &Storage::Field(ty)) => (register_type(ty), value::constant(&ty.format().zero(), ty).owned()),
                _ => continue,
            };
            names.push(&idents.variables[id].getter);
            types.push(ty);
            blanks.push(blank);
        }
        let inputs = &idents.inputs;
        quote! {
            #[derive(::core::clone::Clone)]
            pub(super) struct Values {
                pub(super) inputs: super::#inputs,
                #(pub(super) #names: #types,)*
            }

            impl Values {
                #[inline(always)]
                pub(super) fn new(inputs: super::#inputs) -> Self {
                    Self { inputs, #(#names: #blanks),* }
                }
            }
        }
    }

    /// An input as it was set, out of the struct `values`.
    pub(super) fn input(&self, sheet: SheetId, id: VariableId, values: &TokenStream) -> Code {
        let field = &self.idents.sheets[sheet].variables[id].field;
        self.entering(quote!(#values.inputs.#field), self.checked.sheets[sheet].variables[id].format, TextForm::Place)
    }

    /// A stat in the type that it is stored as, out of the struct `values`.
    pub(in crate::emit) fn stat(&self, sheet: SheetId, id: VariableId, values: &TokenStream) -> Code {
        let (storage, field) =
            (&self.program.sheets[sheet].storage[id], &self.idents.sheets[sheet].variables[id].getter);
        match (narrow_type(storage), storage) {
            (Some((_, ty)), _) => Code::compound(Code::atom(quote!(#values.#field), ty).cast(&register_type(ty)), ty),
            (None, &Storage::Field(ty)) => Code::atom(quote!(#values.#field), ty).with_text(TextForm::Place),
            (None, Storage::Constant(datum @ Datum::Text(_))) => value::constant(datum, Type::Text),
            (None, Storage::Constant(datum)) => {
                value::constant(datum, entry_type(self.checked.sheets[sheet].variables[id].format))
            }
            _ => self.input(sheet, id, values),
        }
    }

    /// The statement that keeps a stat in `values`, unless it needs no keeping.
    pub(super) fn store(&self, sheet: SheetId, id: VariableId, value: Code) -> Option<TokenStream> {
        let (storage, field) =
            (&self.program.sheets[sheet].storage[id], &self.idents.sheets[sheet].variables[id].getter);
        let value = match (narrow_type(storage), storage) {
            (Some((narrow, ty)), _) => value.into_type(ty).cast(&narrow),
            (None, &Storage::Field(ty)) => value.into_type(ty).owned(),
            _ => return None,
        };
        Some(quote!(values.#field = #value;))
    }
}
