//! What only some lists need of their formulas: rows, and arguments for nested lists.

use super::formulas::slot;
use crate::backend::rust::Emitter;
use crate::backend::rust::expression::plain;
use crate::lang::Format;
use proc_macro2::TokenStream;
use quote::quote;
use rules_runtime::list::record::{Amount, Encoding, Given, Line, Target};
use std::collections::BTreeSet;

impl Emitter<'_> {
    /// The further items of `impl Formulas`, if the lists need any.
    pub(super) fn extension(&self) -> Option<TokenStream> {
        let data = self.list_bytes.data();
        let row_arms = self.formula_arms(true);
        let evaluate_row = (!row_arms.is_empty()).then(|| {
            quote! {
                #[inline]
                fn evaluate_row<R: rt::Generator + ?Sized>(
                    &self,
                    formula: u32,
                    row: u32,
                    _rng: &mut R,
                ) -> Result<i64, Error> {
                    Ok(match formula { #row_arms _ => 0 })
                }
            }
        });
        let with = self.with_argument();
        let is_computed = |amount| matches!(amount, Amount::ComputedDice(_));
        let is_extended = |value| matches!(value, Given::Rolled(_, encoding, amount) if encoding != Encoding::Integer || is_computed(amount));
        let is_needed = evaluate_row.is_some()
            || with.is_some()
            || data.scans.count() > 0
            || data.settings.iter().any(|setting| is_extended(setting.value))
            || data.groups.iter().any(|group| is_computed(group.rolls));
        is_needed.then(|| quote!(const IS_EXTENDED: bool = true; #evaluate_row #with))
    }

    /// The method that sets a parameter, if any line gives one a value.
    fn with_argument(&self) -> Option<TokenStream> {
        let data = self.list_bytes.data();
        let is_nested = |line: &Line| matches!(line.target, Target::List(_));
        let arguments = data.lines.iter().filter(is_nested).flat_map(|line| data.settings.part(line.settings).iter());
        let slots: BTreeSet<usize> = arguments.map(|argument| argument.property as usize).collect();
        let arms: TokenStream = slots.into_iter().map(|index| self.argument_arms(index)).collect();
        (!arms.is_empty()).then(|| {
            quote! {
                #[inline]
                fn with(&self, slot: u32, value: rt::list::Property<'static>) -> Self {
                    match (slot, value) { #arms _ => Self { ..*self } }
                }
            }
        })
    }

    fn argument_arms(&self, index: usize) -> TokenStream {
        let field = slot(index);
        let (_, format) = self.schema.lists.slots[index];
        let index = plain(index);
        let arm = |variant: TokenStream, value: TokenStream| quote!((#index, rt::list::Property::#variant(value)) => Self { #field: #value, ..*self },);
        match format {
            Format::Row(table) => {
                let handle = self.public_type_inside(format, &TokenStream::new());
                arm(quote!(Integer), self.handle_of(table, &handle, &quote!(value as u32)))
            }
            Format::Number => {
                [arm(quote!(Number), quote!(value)), arm(quote!(Integer), quote!(value as f64))].into_iter().collect()
            }
            _ => arm(super::loot::variant(format), quote!(value)),
        }
    }
}
