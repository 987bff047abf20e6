//! The struct that holds a sheet's values, and reading and writing its fields.

use crate::datum::Datum;
use crate::emit::Emitter;
use crate::emit::value::{self, Code, TextForm, entry_type, register_type};
use crate::id::{SheetId, VariableId, with_ids};
use crate::ir::{Layout, Place, Storage, Type};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use rules_runtime::objects::catalog::Fold;

/// The type of a field, if it is narrower than that of its register.
fn narrow_type(storage: &Storage) -> Option<(TokenStream, Type)> {
    match *storage {
        Storage::Narrow => Some((quote!(i32), Type::Whole)),
        Storage::Field(ty @ (Type::Name | Type::Row(_))) => Some((quote!(u32), ty)),
        _ => None,
    }
}

impl Emitter<'_> {
    pub(super) fn values_type(&self, sheet: SheetId, layout: &Layout) -> TokenStream {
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
        let (inputs, [words, cells]) = (&idents.inputs, Self::holdings_type(layout));
        let extras = self.checked.sheets[sheet].has_extras().then(|| quote!(__extras)).into_iter().collect::<Vec<_>>();
        let blank = quote! {
            Self { inputs, __holdings: rt::objects::Holdings { words: [0; _], cells: [0; _] }, #(#extras: rt::Default::default(),)* #(#names: #blanks),* }
        };
        let blank =
            if layout.catalog.always.is_empty() { blank } else { quote!(rt::sheet::State::with_granted(#blank)) };
        quote! {
            #[derive(::core::clone::Clone)]
            pub struct Values {
                pub(super) inputs: super::#inputs,
                pub(super) __holdings: rt::objects::Holdings<#words, #cells>,
                #(pub(super) #extras: rt::objects::Extras,)*
                #(pub(super) #names: #types,)*
            }

            impl Values {
                #[inline(always)]
                pub(super) fn new(inputs: super::#inputs) -> Self {
                    #blank
                }

                /// Stats follow from the rest, so they need no comparing.
                #[inline]
                pub(super) fn is_same(&self, other: &Self) -> bool {
                    self.inputs == other.inputs && self.__holdings == other.__holdings #(&& self.#extras == other.#extras)*
                }
            }

            impl ::core::fmt::Debug for Values {
                #[inline]
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    ::core::fmt::Debug::fmt(&self.inputs, f)
                }
            }
        }
    }

    /// A place of the sheet in the variable `values`.
    pub(in crate::emit) fn read_place(&self, sheet: SheetId, place: Place, ty: Type) -> Code {
        let view = quote!(rt::objects::Contents::view(&*values));
        let code = match place {
            Place::Stat(stat) => self.stat(sheet, stat, &quote!(values)),
            Place::Input(input) => self.input(sheet, input, &quote!(values)),
            Place::Accumulator(position) => match &self.program.sheets[sheet].accumulators[position] {
                accumulator if accumulator.fold == Fold::Tally => {
                    Code::atom(quote!(#view.tally(#position)), Type::Whole)
                }
                accumulator => {
                    let operation = format_ident!("{}", format!("{:?}", accumulator.operation));
                    Code::atom(quote!(#view.gathered(#position, rt::Operation::#operation)), Type::Number)
                }
            },
            Place::Parameter(_) | Place::Draw(_) | Place::StatOf(..) => unreachable!("a stat has no parameters"),
        };
        code.into_type(ty)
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
