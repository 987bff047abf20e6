//! The formulas of lists, and the values that they read.

use super::generator;
use crate::backend::rust::Emitter;
use crate::backend::rust::body::Context;
use crate::backend::rust::value::{self, TextForm};
use crate::lang::{Format, Type};
use crate::program::{Body, Place};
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
        let names = (0..count).map(formula_name);
        let formulas = (0..count).map(|index| self.list_formula(index));
        let (picks, pick_arms): (TokenStream, TokenStream) =
            (0..self.pages.groups.count()).filter_map(|group| self.weighed_pick(group)).unzip();
        quote! {
            #arguments

            impl rt::list::Formulas<'static> for __Arguments<'_> {
                #[inline(always)]
                fn book(&self) -> &rt::list::Book<'static> {
                    &THE_BOOK
                }

                #[inline]
                fn evaluate<__R: rt::random::Generator + ?::core::marker::Sized>(
                    &self,
                    formula: u32,
                    _rng: &mut __R,
                ) -> rt::Result<i64, rt::Error> {
                    match formula {
                        #(#indices => #names(self, _rng),)*
                        _ => rt::Ok(0),
                    }
                }

                #[inline]
                fn weigh<__R: rt::random::Generator + ?::core::marker::Sized>(
                    &self,
                    group: u32,
                    _rng: &mut __R,
                ) -> rt::Result<rt::Option<u32>, rt::Error> {
                    match group {
                        #pick_arms
                        _ => rt::Ok(rt::None),
                    }
                }
            }

            #(#formulas)*
            #picks
        }
    }

    /// A struct with a field for each slot, and the function that fills it by name.
    fn arguments(&self) -> TokenStream {
        let formats = || self.schema.lists.slots.iter().map(|&(_, format)| format);
        let slots: Vec<Ident> = (0..formats().count()).map(slot).collect();
        let types = formats().map(|format| self.public_type(format, &quote!(&'a str)));
        let zeros = formats().map(|format| self.leaving(value::constant(&format.zero(), Type::of(format)), format));
        let values = formats().map(|format| match format {
            Format::Text => quote!(value.as_text().map(rt::Text::as_str)),
            _ => self.typed_value(format),
        });
        let indices = (0..slots.len()).map(Literal::usize_unsuffixed);
        let set = match slots.is_empty() {
            true => quote!(|_, _, _| rt::None),
            false => quote!(|arguments, slot, value| match slot {
                #(#indices => #values.map(|value| arguments.#slots = value),)*
                _ => rt::None,
            }),
        };
        quote! {
            pub(super) struct __Arguments<'a> {
                #(pub(super) #slots: #types,)*
                pub(super) texts: ::core::marker::PhantomData<&'a str>,
            }

            #[inline(always)]
            pub(super) fn no_arguments() -> __Arguments<'static> {
                __Arguments { #(#slots: #zeros,)* texts: ::core::marker::PhantomData }
            }

            #[inline]
            pub(super) fn bind<'a>(list: u32, given: &'a [(&str, rt::Value)]) -> rt::Result<__Arguments<'a>, rt::Error> {
                THE_BOOK.bind::<__Arguments<'a>>(list, given, no_arguments(), #set)
            }
        }
    }

    fn list_formula(&self, index: usize) -> TokenStream {
        let (list, export) = &self.schema.lists.formulas[index];
        let read = |place: Place, ty: Type| {
            let Place::Parameter(position) = place else { unreachable!("a list reads only its parameters") };
            let index = self.schema.lists.all[*list].slots[position];
            let field = slot(index);
            let (_, format) = &self.schema.lists.slots[index];
            self.entering(quote!(_arguments.#field), *format, TextForm::Borrowed).into_type(ty)
        };
        let context = Context { subject: &export.name, cpu: quote!(rt::cpu::Portable), read: &read };
        let routine = &self.code.list_formulas[index];
        let name = formula_name(index);
        let generator = generator();
        let draws = Literal::usize_unsuffixed(export.draws);
        let code = |body: &Body, wrap: TokenStream| {
            let (statements, value) = self.body(body, &context);
            let value = value.into_type(Type::Whole);
            quote!(#statements #wrap(#value))
        };
        let mut result = code(&routine.general, quote!(rt::Ok));
        let parameters = quote!((_arguments: &__Arguments<'_>, _words: [u64; #draws]));
        if let Some(tuned) = routine.tuned.as_ref().map(|tuned| code(tuned, quote!(rt::Some))) {
            result = quote! {
                #[inline(always)]
                fn tuned #parameters -> rt::Option<i64> { #tuned }

                #[cold]
                #[inline]
                fn general #parameters -> rt::Result<i64, rt::Error> { #result }

                tuned(_arguments, _words).map_or_else(|| general(_arguments, _words), rt::Ok)
            };
        }
        quote! {
            #[inline]
            fn #name(_arguments: &__Arguments<'_>, rng: #generator) -> rt::Result<i64, rt::Error> {
                let _words = rt::draw::words::<#draws>(rng);
                #result
            }
        }
    }

    /// If `group` has formula weights, the function that picks from it, and the arm that calls that.
    fn weighed_pick(&self, index: u32) -> Option<(TokenStream, TokenStream)> {
        let book = self.pages.book();
        let name = format_ident!("pick{index}");
        let generator = generator();
        let group = book.groups.at(index);
        let Method::Weighed(Run { start, count }) = group.method else { return None };
        let weights = book.lines.part(group.lines).iter().filter_map(|line| match line.chance {
            Quantity::Formula(formula) => Some(formula_name(formula as usize)),
            Quantity::Fixed(_) => None,
        });
        let function = quote! {
            #[inline]
            fn #name(arguments: &__Arguments<'_>, rng: #generator) -> rt::Result<rt::Option<u32>, rt::Error> {
                let mut weights = [0, #(#weights(arguments, rng)?),*];
                let totals = THE_BOOK.totals.part(rt::list::record::Run { start: #start, count: #count });
                rt::Ok(rt::list::pick::weighed(totals, &mut weights, rng))
            }
        };
        Some((function, quote!(#index => #name(self, _rng),)))
    }
}
