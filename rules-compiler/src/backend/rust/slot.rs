//! The `Slot` type, which all sheets share.

use super::expression::plain;
use super::{Emitter, ident, prose};
use crate::backend::rust::fmt;
use proc_macro2::TokenStream;
use quote::quote;

impl Emitter<'_> {
    pub(super) fn slot_type(&self) -> Option<TokenStream> {
        let slot = self.idents.slot.as_ref()?;
        let names: Vec<&str> = self.schema.slot_names.iter().collect();
        let constants = ident::constants(names.iter().copied()).map(|(number, key, name)| {
            let doc = format!(" {}", prose(key));
            let number = plain(number);
            quote!(#[doc = #doc] pub const #name: Self = Self { number: #number };)
        });
        let count = plain(names.len());
        let display = fmt::display(slot, &quote!(Self::name(*self)));
        let debug = fmt::debug(&quote!(#slot), &quote!(f.debug_tuple("Slot").field(&Self::name(*self)).finish()));
        Some(quote! {
            /// A place for equipment.
            #[derive(Clone, Copy, Hash, PartialEq, Eq, PartialOrd, Ord)]
            pub struct #slot {
                number: u32,
            }

            static SLOT_NAMES: &[&str] = &[#(#names),*];

            impl #slot {
                #(#constants)*

                /// The slot with this name, ignoring case, spaces, `-` and `_`.
                #[inline]
                pub fn get(name: &str) -> Option<Self> {
                    rt::table::pick(name, SLOT_NAMES).map(|number| Self { number: number as u32 })
                }

                /// Every slot, in the order they were declared.
                #[inline]
                pub fn iter() -> rt::Rows<Self> {
                    rt::table::rows(#count, |number| Self { number })
                }

                /// Its name as it was declared.
                #[inline]
                pub fn name(self) -> &'static str {
                    SLOT_NAMES[self.number as usize]
                }
            }

            impl rt::objects::SlotHandle for #slot {
                #[inline]
                fn number(self) -> u32 { self.number }
                #[inline]
                fn from_number(number: u32) -> Self { Self { number } }
            }

            rt::by_key!(#slot, Self::name, |name: &rt::String| Self::get(name));

            #display

            #debug
        })
    }
}
