//! The struct that holds a sheet's values, and reading and writing them.

use crate::backend::rust::value::{self, Code, TextForm, entry_type, register_type};
use crate::backend::rust::{Emitter, fmt};
use crate::base::id::{SheetId, VariableId, with_ids};
use crate::lang::{Datum, Format, Type};
use crate::program::{Layout, Place, SheetProgram, Storage};
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};
use rules_runtime::objects::catalog::Fold;

/// The arrays that hold a sheet's numbers, in the order that `rt::sheet::Numbers` takes them.
/// In arrays they are cloned in one go, and found by name without a jump that the CPU would mispredict.
const ARRAYS: [(&str, Storage); 3] =
    [("floats", Storage::Field(Type::Number)), ("wholes", Storage::Field(Type::Whole)), ("narrow", Storage::Narrow)];

/// Where a sheet's numbers are in [`ARRAYS`].
pub(in crate::backend::rust) struct Arrays {
    /// The array and the index of each variable that is in one.
    places: Vec<Option<(usize, usize)>>,
    lengths: [usize; ARRAYS.len()],
}

impl Arrays {
    pub(in crate::backend::rust) fn new(program: &SheetProgram) -> Self {
        let mut lengths = [0; _];
        let place = |storage| {
            let array = ARRAYS.iter().position(|(_, held)| held == storage)?;
            lengths[array] += 1;
            Some((array, lengths[array] - 1))
        };
        Self { places: program.storage.iter().map(place).collect(), lengths }
    }

    /// How many numbers there are.
    pub(super) fn len(&self) -> usize {
        self.lengths.iter().sum()
    }

    /// A variable's index, counted through all arrays.
    pub(super) fn overall_index(&self, variable: VariableId) -> Option<usize> {
        self.places[variable].map(|(array, index)| self.lengths[..array].iter().sum::<usize>() + index)
    }
}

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
        let arrays = &self.arrays[sheet];
        let mut indices = Vec::new();
        let mut names = Vec::new();
        let mut types = Vec::new();
        let mut blanks = Vec::new();
        for (id, storage) in with_ids::<VariableId, _>(&self.code.sheets[sheet].storage) {
            let (ty, blank) = match (arrays.places[id], narrow_type(storage), storage) {
                (Some((_, index)), ..) => {
                    let name = self.index_name(sheet, id);
                    let index = Literal::usize_unsuffixed(index);
                    indices.push(quote!(const #name: usize = #index;));
                    continue;
                }
                (_, Some((narrow, _)), _) => (narrow, quote!(0)),
                (.., &Storage::Field(ty)) => (register_type(ty), value::constant(&ty.format().zero(), ty).owned()),
                _ => continue,
            };
            names.push(idents.variables[id].stored());
            types.push(ty);
            blanks.push(blank);
        }
        let inputs = &idents.inputs;
        let [words, cells] = Self::holdings_type(layout);
        let [floats, wholes, narrow] = arrays.lengths.map(Literal::usize_unsuffixed);
        let extras = self.schema.sheets[sheet].has_extras().then(|| quote!(extras)).into_iter().collect::<Vec<_>>();
        let blank = quote! {
            Self {
                inputs,
                holdings: rt::objects::Holdings { words: [0; _], cells: [0; _] },
                #(#extras: rt::Default::default(),)*
                floats: [0.0; _],
                wholes: [0; _],
                narrow: [0; _],
                #(#names: #blanks),*
            }
        };
        let blank =
            if layout.catalog.always.is_empty() { blank } else { quote!(rt::sheet::State::with_granted(#blank)) };
        // Only then is a clone one copy, and not one for each field.
        let has_text = self.schema.sheets[sheet].variables.iter().any(|variable| variable.format == Format::Text);
        let copy = (extras.is_empty() && !has_text).then(|| quote!(, ::core::marker::Copy));
        // Not through `rt`, which rules that lack their allocator do not have.
        let crate_path = &self.output.crate_path;
        let readers = (!self.schema.sheets[sheet].scopes.is_empty())
            .then(|| quote!(#crate_path::__runtime::holdings_readers!(Values);));
        let debug = fmt::debug(&quote!(Values), &quote!(::core::fmt::Debug::fmt(&self.inputs, f)));
        quote! {
            #[derive(::core::clone::Clone #copy)]
            pub struct Values {
                pub(super) inputs: super::#inputs,
                pub(super) holdings: rt::objects::Holdings<#words, #cells>,
                #(pub(super) #extras: rt::objects::Extras,)*
                pub(super) floats: [f64; #floats],
                pub(super) wholes: [i64; #wholes],
                pub(super) narrow: [i32; #narrow],
                #(pub(super) #names: #types,)*
            }

            #(#indices)*
            #readers

            impl Values {
                #[inline(always)]
                pub(super) fn new(inputs: super::#inputs) -> Self {
                    #blank
                }

                /// Stats follow from the rest, so they need no comparing.
                #[inline]
                pub(super) fn is_same(&self, other: &Self) -> bool {
                    self.inputs == other.inputs && self.holdings == other.holdings #(&& self.#extras == other.#extras)*
                }
            }

            #debug
        }
    }

    /// The constant that steps use for a number's index, so that people can read them.
    fn index_name(&self, sheet: SheetId, id: VariableId) -> TokenStream {
        self.idents.sheets[sheet].variables[id].getter.numbered_constant(id.index()).into_token_stream()
    }

    /// Where the struct `values` keeps a stat. Without `values`, it is the variable of that name in a step.
    fn field(&self, sheet: SheetId, id: VariableId, values: Option<&TokenStream>) -> TokenStream {
        let owner = values.cloned().unwrap_or_else(|| quote!(values));
        let Some((array, index)) = self.arrays[sheet].places[id] else {
            let field = self.idents.sheets[sheet].variables[id].stored();
            return quote!(#owner.#field);
        };
        let index = if values.is_some() { quote!(#index) } else { self.index_name(sheet, id) };
        let array = format_ident!("{}", ARRAYS[array].0);
        quote!(#owner.#array[#index])
    }

    /// A place of the sheet in the variable `values`, inside its private module.
    pub(in crate::backend::rust) fn read_place(&self, sheet: SheetId, place: Place, ty: Type) -> Code {
        let code = match place {
            Place::Stat(stat) => self.stored(sheet, stat, None),
            Place::Input(input) => self.input(sheet, input, &quote!(values)),
            Place::Accumulator(position) => match &self.code.sheets[sheet].accumulators[position] {
                accumulator if accumulator.fold == Fold::Tally => {
                    Code::atom(quote!(tally(values, #position)), Type::Whole)
                }
                accumulator => {
                    let operation = value::variant(accumulator.operation);
                    Code::atom(quote!(gathered(values, #position, rt::Operation::#operation)), Type::Number)
                }
            },
            Place::Parameter(_) | Place::Draw(_) | Place::StatOf(..) => unreachable!("a stat has no parameters"),
        };
        code.into_type(ty)
    }

    /// An input as it was set, out of the struct `values`.
    pub(super) fn input(&self, sheet: SheetId, id: VariableId, values: &TokenStream) -> Code {
        let field = &self.idents.sheets[sheet].variables[id].field;
        self.entering(quote!(#values.inputs.#field), self.schema.sheets[sheet].variables[id].format, TextForm::Place)
    }

    /// A stat in the type that it is stored as, out of the struct `values`.
    pub(in crate::backend::rust) fn stat(&self, sheet: SheetId, id: VariableId, values: &TokenStream) -> Code {
        self.stored(sheet, id, Some(values))
    }

    fn stored(&self, sheet: SheetId, id: VariableId, values: Option<&TokenStream>) -> Code {
        let storage = &self.code.sheets[sheet].storage[id];
        let field = || self.field(sheet, id, values);
        match (narrow_type(storage), storage) {
            (Some((_, ty)), _) => Code::compound(Code::atom(field(), ty).cast(&register_type(ty)), ty),
            (None, &Storage::Field(ty)) => Code::atom(field(), ty).with_text(TextForm::Place),
            (None, Storage::Constant(datum @ Datum::Text(_))) => value::constant(datum, Type::Text),
            (None, Storage::Constant(datum)) => {
                value::constant(datum, entry_type(self.schema.sheets[sheet].variables[id].format))
            }
            _ => self.input(sheet, id, values.unwrap_or(&quote!(values))),
        }
    }

    /// The statement of a step that keeps a stat in `values`, unless it needs no keeping.
    pub(super) fn store(&self, sheet: SheetId, id: VariableId, value: Code) -> Option<TokenStream> {
        let storage = &self.code.sheets[sheet].storage[id];
        let value = match (narrow_type(storage), storage) {
            (Some((narrow, ty)), _) => value.into_type(ty).cast(&narrow),
            (None, &Storage::Field(ty)) => value.into_type(ty).owned(),
            _ => return None,
        };
        let field = self.field(sheet, id, None);
        Some(quote!(#field = #value;))
    }
}
