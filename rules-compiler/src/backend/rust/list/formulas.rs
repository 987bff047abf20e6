//! The formulas of lists, and the values that they read.

use super::generator;
use crate::backend::rust::Emitter;
use crate::backend::rust::body::{Context, Role};
use crate::backend::rust::expression::{Expression, TextForm, plain};
use crate::backend::rust::function::words_type;
use crate::backend::rust::sites::Sites;
use crate::lang::{Format, Type};
use crate::program::Place;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use rules_runtime::list::record::{Method, Quantity, Run};

pub(super) fn slot(slot: usize) -> Ident {
    format_ident!("p{slot}")
}

fn formula_name(index: usize) -> Ident {
    format_ident!("formula{index}")
}

impl Emitter<'_> {
    pub(super) fn list_formulas(&self) -> TokenStream {
        let arguments = self.arguments();
        let count = self.schema.lists.formulas.len();
        let indices = (0..count).map(Literal::usize_unsuffixed);
        let calls = (0..count).map(|index| self.formula_call(index));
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
                    Ok(match formula { #(#indices => #calls,)* _ => 0 })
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

    /// The value of a formula, in a method of `Arguments` that has `_rng` and returns a `Result`.
    fn formula_call(&self, index: usize) -> TokenStream {
        let name = formula_name(index);
        let words = (self.schema.lists.formulas[index].1.draws > 0).then(|| quote!(draw::words(_rng)));
        match self.code.list_formulas[index].fast {
            Some(_) => quote!(either(#name, #name, (self, #words))?),
            None => quote!(#name(self, #words)),
        }
    }

    fn list_formula(&self, index: usize, sites: &mut Sites) -> TokenStream {
        let (list, export) = &self.schema.lists.formulas[index];
        let read = |place: Place, ty: Type| {
            let Place::Parameter(position) = place else { unreachable!("a list reads only its parameters") };
            let index = self.schema.lists.all[*list].slots[position];
            let field = slot(index);
            let (_, format) = &self.schema.lists.slots[index];
            self.from_public_type(quote!(_given.#field), *format, TextForm::Borrowed).into_type(ty)
        };
        let routine = &self.code.list_formulas[index];
        let name = formula_name(index);
        let words_type = words_type(export.draws);
        let words = words_type.as_ref().map(|_| quote!(_words));
        let comment = self.comment(|| format!("In {}: {}", export.name, self.quoted(export.formula)));
        if routine.fast.is_some() {
            let given = quote!((_given, #words): (&Arguments<'_>, #words_type));
            let function = self.routine_function(routine, &export.name, &given, Type::Whole, &read, sites);
            return quote!(#comment #[inline(always)] fn #name #function);
        }
        let context = Context { subject: &export.name, role: Role::Plain, read: &read, needs_result: true };
        let (statements, value) = self.body(&routine.general, &context, sites);
        let value = value.into_type(Type::Whole);
        let words = words.map(|words| quote!(#words: #words_type));
        quote!(#comment #[inline] fn #name(_given: &Arguments<'_>, #words) -> i64 { #statements #value })
    }

    /// If a group has formula weights, the method that picks from it, and the arm that calls that.
    fn weighed_pick(&self, index: u32) -> Option<(TokenStream, TokenStream)> {
        let data = self.list_bytes.data();
        let group = data.groups.at(index);
        let Method::Weighed(Run { start, count }) = group.method else { return None };
        let weights = data.lines.part(group.lines).iter().filter_map(|line| match line.chance {
            Quantity::Formula(formula) => Some(self.formula_call(formula as usize)),
            Quantity::Fixed(_) => None,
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
