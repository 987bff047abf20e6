//! The struct that holds a sheet's values, and reading and writing them.

use crate::backend::rust::Emitter;
use crate::backend::rust::expression::{Expression, TextForm, plain, register_type};
use crate::backend::rust::value::entry_type;
use crate::base::id::{SheetId, VariableId, with_ids};
use crate::lang::{Datum, Format, Type};
use crate::program::{Place, SheetCode, Storage};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use rules_runtime::Operation;
use rules_runtime::objects::catalog::Fold;

/// The arrays that hold a sheet's numbers, in the order that `Numbers` takes them.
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
    pub(in crate::backend::rust) fn new(program: &SheetCode) -> Self {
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

    /// Each array of `self`, as a slice.
    pub(super) fn slices(&self) -> impl Iterator<Item = TokenStream> {
        let names = ARRAYS.iter().map(|(name, _)| format_ident!("{name}"));
        names.zip(self.lengths).map(|(name, length)| if length == 0 { quote!(&[]) } else { quote!(&self.#name) })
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

/// The type of what holds a value, and what that starts as, unless nothing needs to.
fn element(storage: &Storage) -> Option<(TokenStream, TokenStream)> {
    match (narrow_type(storage), storage) {
        (Some((narrow, _)), _) => Some((narrow, quote!(0))),
        (None, &Storage::Field(ty)) => Some((register_type(ty), Expression::constant(&ty.format().zero(), ty).owned())),
        _ => None,
    }
}

/// A field of a sheet's values.
struct Field {
    name: TokenStream,
    ty: TokenStream,
    blank: TokenStream,
}

/// How code finds a number in its array.
#[derive(Clone, Copy)]
enum Index {
    /// By a constant with the stat's name, which only the sheet's own module has.
    Named,
    Plain,
}

impl Emitter<'_> {
    pub(super) fn values_type(&self, sheet: SheetId) -> TokenStream {
        let idents = &self.idents.sheets[sheet];
        let inputs = &idents.inputs;
        let fields = self.fields(sheet);
        let names: Vec<_> = fields.iter().map(|field| &field.name).collect();
        let types = fields.iter().map(|field| &field.ty);
        let blanks = fields.iter().map(|field| &field.blank);
        let mut blank = quote!(Self { inputs, #(#names: #blanks),* });
        let catalog = &self.layouts[sheet].catalog;
        if !catalog.always.is_empty() || !catalog.pools.is_empty() {
            blank = quote!(sheet::State::begun(#blank));
        }
        let indices = with_ids::<VariableId, _>(&self.arrays[sheet].places).filter_map(|(id, place)| {
            let index = plain((*place)?.1);
            let name = self.index_name(sheet, id);
            Some(quote!(const #name: usize = #index;))
        });
        // Only then is a clone one copy, and not one for each field.
        let has_text = self.schema.sheets[sheet].variables.iter().any(|variable| variable.format == Format::Text);
        let copy = (!self.schema.sheets[sheet].holds_anything() && !has_text).then(|| quote!(, Copy));
        quote! {
            #[derive(Clone #copy, Debug)]
            pub struct Values {
                pub inputs: super::#inputs,
                #(pub #names: #types,)*
            }

            #(#indices)*

            impl Values {
                #[inline(always)]
                pub fn new(inputs: super::#inputs) -> Self {
                    #blank
                }
            }
        }
    }

    /// Whether the sheets `self` and `other` are equal. Stats follow from the rest, so they need no comparing.
    pub(super) fn is_same(&self, sheet: SheetId) -> TokenStream {
        let holdings = self.schema.sheets[sheet].holds_anything().then(|| quote!(holdings));
        let additions = self.schema.sheets[sheet].takes_additions().then(|| quote!(additions));
        let fields = [quote!(inputs)].into_iter().chain(holdings).chain(additions);
        quote!(#(self.state.values.#fields == other.state.values.#fields)&&*)
    }

    /// All but the inputs.
    fn fields(&self, sheet: SheetId) -> Vec<Field> {
        let mut fields = Vec::new();
        if self.schema.sheets[sheet].holds_anything() {
            fields.push(Field {
                name: quote!(holdings),
                ty: quote!(Holdings<Self>),
                blank: quote!(Holdings::new([0; _], [0; _])),
            });
        }
        if self.schema.sheets[sheet].takes_additions() {
            fields.push(Field { name: quote!(additions), ty: quote!(Additions), blank: quote!(Default::default()) });
        }
        for ((name, storage), length) in ARRAYS.iter().zip(self.arrays[sheet].lengths).filter(|&(_, length)| length > 0)
        {
            let Some((element, zero)) = element(storage) else { continue };
            let length = plain(length);
            let name = format_ident!("{name}").into_token_stream();
            fields.push(Field { name, ty: quote!([#element; #length]), blank: quote!([#zero; _]) });
        }
        for (id, storage) in with_ids::<VariableId, _>(&self.code.sheets[sheet].storage) {
            if let (None, Some((ty, blank))) = (self.arrays[sheet].places[id], element(storage)) {
                fields.push(Field {
                    name: self.idents.sheets[sheet].variables[id].stored().into_token_stream(),
                    ty,
                    blank,
                });
            }
        }
        fields
    }

    /// The constant that steps use for a number's index, so that people can read them.
    fn index_name(&self, sheet: SheetId, id: VariableId) -> TokenStream {
        self.idents.sheets[sheet].variables[id].getter.numbered_constant(id.index(), "").into_token_stream()
    }

    /// Where the struct `values` keeps a stat.
    fn field(&self, sheet: SheetId, id: VariableId, values: &TokenStream, index: Index) -> TokenStream {
        let Some((array, position)) = self.arrays[sheet].places[id] else {
            let field = self.idents.sheets[sheet].variables[id].stored();
            return quote!(#values.#field);
        };
        let position = match index {
            Index::Named => self.index_name(sheet, id),
            Index::Plain => plain(position),
        };
        let array = format_ident!("{}", ARRAYS[array].0);
        quote!(#values.#array[#position])
    }

    /// A place of the sheet in `values`, inside its own module.
    pub(super) fn read_place(&self, sheet: SheetId, place: Place, ty: Type, values: &TokenStream) -> Expression {
        let code = match place {
            Place::Stat(stat) => self.named_stat(sheet, stat, values),
            Place::Input(input) => self.input(sheet, input, values),
            Place::Accumulator(position) => {
                let accumulator = &self.code.sheets[sheet].accumulators[position];
                let position = plain(position);
                match (accumulator.fold, accumulator.operation) {
                    (Fold::Tally, _) => Expression::atom(quote!(#values.holdings.tally(#position)), Type::Whole),
                    (_, Operation::Multiply | Operation::Divide) => {
                        Expression::atom(quote!(#values.holdings.factor(#position)), Type::Number)
                    }
                    _ => Expression::atom(quote!(#values.holdings.gathered(#position)), Type::Number),
                }
            }
            Place::Parameter(_) | Place::Draw(_) | Place::StatOf(..) | Place::Effect(_) => {
                unreachable!("a stat has no parameters")
            }
        };
        code.into_type(ty)
    }

    /// An input as it was set, out of the struct `values`.
    pub(super) fn input(&self, sheet: SheetId, id: VariableId, values: &TokenStream) -> Expression {
        let field = &self.idents.sheets[sheet].variables[id].field;
        self.from_public_type(
            quote!(#values.inputs.#field),
            self.schema.sheets[sheet].variables[id].format,
            TextForm::Place,
        )
    }

    /// A stat in the type that it is stored as, out of the struct `values`.
    pub(in crate::backend::rust) fn stat(&self, sheet: SheetId, id: VariableId, values: &TokenStream) -> Expression {
        self.stored(sheet, id, values, Index::Plain)
    }

    /// [`Emitter::stat`], inside the sheet's own module.
    pub(super) fn named_stat(&self, sheet: SheetId, id: VariableId, values: &TokenStream) -> Expression {
        self.stored(sheet, id, values, Index::Named)
    }

    fn stored(&self, sheet: SheetId, id: VariableId, values: &TokenStream, index: Index) -> Expression {
        let storage = &self.code.sheets[sheet].storage[id];
        let field = || self.field(sheet, id, values, index);
        match (narrow_type(storage), storage) {
            (Some((_, ty)), _) => Expression::widened(field(), ty),
            (None, &Storage::Field(ty)) => Expression::atom(field(), ty).with_text(TextForm::Place),
            (None, Storage::Constant(datum @ Datum::Text(_))) => Expression::constant(datum, Type::Text),
            (None, Storage::Constant(datum)) => {
                Expression::constant(datum, entry_type(self.schema.sheets[sheet].variables[id].format))
            }
            _ => self.input(sheet, id, values),
        }
    }

    /// The statement of a step that keeps a stat in `self`. The stat must have a place there.
    pub(super) fn store(&self, sheet: SheetId, id: VariableId, value: Expression) -> TokenStream {
        let storage = &self.code.sheets[sheet].storage[id];
        let value = match (narrow_type(storage), storage) {
            (Some((_, ty)), _) => value.into_type(ty).narrowed(),
            (None, &Storage::Field(ty)) => value.into_type(ty).owned(),
            _ => unreachable!("an input or a constant is not stored"),
        };
        let field = self.field(sheet, id, &quote!(self), Index::Named);
        let gate = self.schema.sheets[sheet].holdable.gate_of(id).map(plain).into_iter();
        quote!(#field = #value; #(rt::objects::set_gate(self, #gate, #field);)*)
    }
}
