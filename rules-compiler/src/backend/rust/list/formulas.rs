//! The formulas of lists, and the values that they read.

use super::generator;
use crate::backend::rust::Emitter;
use crate::backend::rust::body::{Context, Role};
use crate::backend::rust::expression::{Expression, TextForm, plain};
use crate::backend::rust::function::words_type;
use crate::backend::rust::routine::{Surroundings, path_parameter};
use crate::backend::rust::sites::Sites;
use crate::lang::{Format, Type};
use crate::program::Place;
use crate::program::schema::Purpose;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use rules_runtime::list::record::{Method, Quantity, Run};

pub(super) fn slot(slot: usize) -> Ident {
    format_ident!("p{slot}")
}

fn formula_name(index: usize) -> Ident {
    format_ident!("formula{index}")
}

/// The result of a formula as the runtime takes it: see [`Purpose::encode`].
fn encoded(value: Expression, purpose: Purpose) -> TokenStream {
    match value.ty {
        _ if purpose.keeps_fraction => {
            let number = value.into_type(Type::Number);
            quote!(f64::to_bits(#number) as i64)
        }
        Type::Whole => quote!(#value),
        Type::Dice => quote!(dice::pack(#value)),
        // A weight in units can be too large for the quick conversion of `into_type`.
        _ => value.cast(&quote!(i64)),
    }
}

impl Emitter<'_> {
    pub(super) fn list_formulas(&self) -> TokenStream {
        let arguments = self.arguments();
        let count = self.schema.lists.formulas.len();
        let arms = self.formula_arms(false);
        let extension = self.extension();
        let mut sites = Sites::default();
        let formulas: TokenStream = (0..count).map(|index| self.list_formula(index, &mut sites)).collect();
        let sites = sites.finish();
        let (methods, picks): (TokenStream, TokenStream) =
            (0..self.list_bytes.groups.count()).filter_map(|group| self.weighed_pick(group)).unzip();
        let methods = (!methods.is_empty()).then(|| quote!(impl Arguments<'_> { #methods }));
        quote! {
            #arguments

            impl rt::list::Formulas<'static> for Arguments<'_> {
                #[inline(always)]
                fn data(&self) -> &rt::list::ListData<'static> {
                    &DATA
                }

                #[inline]
                fn evaluate<R: rt::Generator + ?Sized>(
                    &self,
                    formula: u32,
                    _rng: &mut R,
                ) -> Result<i64, Error> {
                    Ok(match formula { #arms _ => 0 })
                }

                #[inline]
                fn weigh<R: rt::Generator + ?Sized>(
                    &self,
                    group: u32,
                    _rng: &mut R,
                ) -> Result<Option<u32>, Error> {
                    match group {
                        #picks
                        _ => Ok(None),
                    }
                }

                #extension
            }

            #methods
            #sites
            #formulas
        }
    }

    /// A struct with a field for each slot, and the function that fills it by name.
    fn arguments(&self) -> TokenStream {
        let formats = || self.schema.lists.slots.iter().map(|&(_, format)| format);
        let slots: Vec<Ident> = (0..formats().count()).map(slot).collect();
        let types = formats().map(|format| self.public_type_inside(format, &quote!(&'a str)));
        let zeros = formats().map(|format| {
            let zero = self.to_public_type(Expression::constant(&format.zero(), Type::of(format)), format);
            if matches!(format, Format::Row(_)) { quote!(super::#zero) } else { quote!(#zero) }
        });
        let stores = formats().zip(&slots).map(|(format, slot)| match format {
            Format::Text => quote!(value.as_text().map(|text| arguments.#slot = text.as_str())),
            _ => quote!(rt::value::put(&mut arguments.#slot, value)),
        });
        let indices = (0..slots.len()).map(Literal::usize_unsuffixed);
        let set = match slots.is_empty() {
            true => quote!(|_, _, _| None),
            false => quote!(|arguments, slot, value| match slot {
                #(#indices => #stores,)*
                _ => None,
            }),
        };
        quote! {
            pub struct Arguments<'a> {
                #(pub #slots: #types,)*
                pub texts: ::core::marker::PhantomData<&'a str>,
            }

            pub const BLANK: Arguments<'static> = Arguments { #(#slots: #zeros,)* texts: ::core::marker::PhantomData };

            #[inline]
            pub fn bind<'a>(list: u32, given: &'a [(&str, Value)]) -> Result<Arguments<'a>, Error> {
                DATA.bind(list, given, BLANK, #set)
            }
        }
    }

    /// An arm for each formula that takes a row, or else for each that does not.
    pub(super) fn formula_arms(&self, takes_row: bool) -> TokenStream {
        let formulas = self.schema.lists.formulas.iter().enumerate();
        let arm = |(index, _)| {
            let call = self.formula_call(index);
            let index = plain(index);
            quote!(#index => #call,)
        };
        formulas.filter(|(_, (purpose, _))| purpose.takes_row == takes_row).map(arm).collect()
    }

    /// The value of a formula, in a method of `Arguments` that has `_rng` and any `row`, and returns a `Result`.
    fn formula_call(&self, index: usize) -> TokenStream {
        let name = formula_name(index);
        let (purpose, export) = &self.schema.lists.formulas[index];
        let row = purpose.takes_row.then(|| quote!(row as usize,));
        let words = (export.draws > 0).then(|| quote!(draw::words(_rng)));
        match self.code.list_formulas[index].fast {
            Some(_) => quote!(either(#name, #name, (self, #row #words))?),
            None => quote!(#name(self, #row #words)),
        }
    }

    fn list_formula(&self, index: usize, sites: &mut Sites) -> TokenStream {
        let (purpose, export) = &self.schema.lists.formulas[index];
        let read = |place: Place, ty: Type| {
            let Place::Parameter(position) = place else { unreachable!("a list reads only its parameters") };
            let Some(index) = self.schema.lists.slot(*purpose, position) else {
                return Expression::atom(quote!(_row), ty);
            };
            let field = slot(index);
            let (_, format) = &self.schema.lists.slots[index];
            self.from_public_type(quote!(_given.#field), *format, TextForm::Borrowed).into_type(ty)
        };
        let routine = &self.code.list_formulas[index];
        let name = formula_name(index);
        let words_type = words_type(export.draws);
        let words = words_type.as_ref().map(|_| quote!(_words));
        let comment = self.comment(|| format!("In {}: {}", export.name, self.quoted(export.formula)));
        let row = purpose.takes_row.then(|| quote!(_row,));
        let row_type = purpose.takes_row.then(|| quote!(usize,));
        if routine.fast.is_some() {
            let finish = |value| {
                let value = encoded(value, *purpose);
                quote!(Ok(#value))
            };
            let around = Surroundings { subject: &export.name, read: &read, finish: Some(&finish) };
            let code = self.routine(routine, &around, sites);
            let path = path_parameter([routine].into_iter());
            let given = quote!((_given, #row #words): (&Arguments<'_>, #row_type #words_type));
            return quote!(#comment #[inline(always)] fn #name<P: Path>(#path, #given) -> Result<i64, P::Stop> { #code });
        }
        let context = Context { subject: &export.name, role: Role::Plain, read: &read, needs_result: true };
        let (statements, value) = self.body(&routine.general, &context, sites);
        let value = encoded(value, *purpose);
        let row = row.map(|_| quote!(_row: usize,));
        let words = words.map(|words| quote!(#words: #words_type));
        quote!(#comment #[inline] fn #name(_given: &Arguments<'_>, #row #words) -> i64 { #statements #value })
    }

    /// If a group has formula weights, the method that picks from it, and the arm that calls that.
    fn weighed_pick(&self, index: u32) -> Option<(TokenStream, TokenStream)> {
        let data = self.list_bytes.data();
        let group = data.groups.at(index);
        let Method::Weighed(Run { start, count }) = group.method else { return None };
        let weights = data.lines.part(group.lines).iter().filter_map(|line| match line.chance {
            Quantity::Formula(formula) => Some(self.formula_call(formula as usize)),
            Quantity::Fixed(_) | Quantity::OfRow(..) => None,
        });
        let name = format_ident!("pick{index}");
        let [index, start, count] = [index, start, count].map(plain);
        let generator = generator();
        let function = quote! {
            #[inline]
            fn #name(&self, _rng: #generator) -> Result<Option<u32>, Error> {
                let mut weights = [0, #(#weights),*];
                Ok(rt::list::pick::weighed(DATA.totals_of(#start, #count), &mut weights, _rng))
            }
        };
        Some((function, quote!(#index => self.#name(_rng),)))
    }
}
