//! How a sheet tells whether its limits hold, and its slots are large enough.

use crate::backend::rust::Emitter;
use crate::backend::rust::expression::{Expression, plain};
use crate::backend::rust::sites;
use crate::base::id::{SheetId, VariableId};
use crate::lang::Type;
use crate::program::Layout;
use crate::program::schema::LimitKind;
use proc_macro2::TokenStream;
use quote::quote;

impl Emitter<'_> {
    fn size_of(&self, id: SheetId, size: VariableId) -> Expression {
        self.named_stat(id, size, &quote!(self)).into_type(Type::Whole)
    }

    /// The part of `Contents` for a sheet with slots.
    pub(super) fn slot_sizes(&self, id: SheetId) -> Option<TokenStream> {
        let slots = &self.schema.sheets[id].holdable.slots;
        let arms = (0_u32..).zip(slots).filter_map(|(slot, &size)| {
            let size = self.size_of(id, size?).argument();
            let slot = plain(slot);
            Some(quote!(#slot => #size,))
        });
        self.schema.sheets[id]
            .has_slots()
            .then(|| quote!(#[inline] fn slot_size(&self, slot: u32) -> i64 { match slot { #(#arms)* _ => 0 } }))
    }

    /// The part of `Recompute` for a sheet with ranges that move.
    fn input_and_end(&self, id: SheetId) -> Option<TokenStream> {
        let arms = self.schema.sheets[id].holdable.limits.iter().enumerate().filter_map(|(position, limit)| {
            let LimitKind::RangeEnd { input, end, .. } = limit.kind else { return None };
            let input = self.input(id, input, &quote!(self)).into_type(Type::Number);
            let end = self.named_stat(id, end, &quote!(self)).into_type(Type::Number);
            let position = plain(position);
            Some(quote!(#position => Some([#input, #end]),))
        });
        let arms: Vec<TokenStream> = arms.collect();
        (!arms.is_empty()).then(|| {
            quote!(fn input_and_end(&self, limit: usize) -> Option<[f64; 2]> { match limit { #(#arms)* _ => None } })
        })
    }

    /// The part of `Recompute` for a sheet with limits or slots.
    pub(super) fn limits(&self, id: SheetId, layout: &Layout) -> Option<TokenStream> {
        let holdings = &self.schema.sheets[id].holdable;
        let limits = holdings
            .limits
            .iter()
            .map(|limit| self.named_stat(id, limit.excess, &quote!(self)).into_type(Type::Number).borrowed());
        let kept = limits.clone();
        let sheet = &self.schema.sheets[id];
        let taken = |slot: usize| {
            let slot = plain(slot);
            Expression::atom(quote!(self.holdings.taken(#slot)), Type::Whole)
        };
        let changing = holdings.slots.iter().enumerate().filter_map(|(slot, &size)| {
            let size = self.size_of(id, size.filter(|&size| sheet.variables[size].constant_start.is_none())?);
            Some(Expression::infix(&taken(slot), "<=", &size, Type::Boolean))
        });
        let slots = holdings.slots.iter().enumerate().map(|(slot, &size)| {
            let excess = size
                .map_or(taken(slot), |size| Expression::infix(&taken(slot), "-", &self.size_of(id, size), Type::Whole));
            excess.cast(&quote!(f64))
        });
        let excesses = limits.chain(slots);
        let sites = layout.limit_sites.iter().map(sites::definition);
        let input_and_end = self.input_and_end(id);
        (!layout.limit_sites.is_empty()).then(|| {
            quote! {
                            #[inline(always)]
                            fn excesses(&self) -> impl Iterator<Item = f64> {
                                IntoIterator::into_iter([#(#excesses),*])
                            }
                            #[inline(always)]
                            fn is_within_limits(&self) -> bool { true #(& (#kept <= 0.0))* #(& (#changing))* }
                            #input_and_end
                            #[inline]
                            fn limit_sites(&self) -> rt::error::Sites<'_> {
            const LIMITS: &[Site] = &[#(#sites),*];
            rt::error::Sites::Static(LIMITS)
            }
                        }
        })
    }
}
