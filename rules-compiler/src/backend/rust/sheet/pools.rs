//! The methods of a sheet's pools.

use crate::backend::rust::expression::{Expression, plain};
use crate::backend::rust::{Emitter, prose};
use crate::base::id::SheetId;
use crate::lang::Type;
use crate::program::schema::Quantity;
use proc_macro2::TokenStream;
use quote::quote;

impl Emitter<'_> {
    /// Those that the game calls.
    pub(super) fn pool_methods(&self, id: SheetId) -> TokenStream {
        let sheet = &self.schema.sheets[id];
        let methods = sheet.holdable.pools.iter().zip(&self.idents.sheets[id].pools).enumerate().map(|(number, (pool, names))| {
            let stat = &sheet.variables[pool.variable];
            let name = prose(&stat.name);
            let [set_doc, add_doc, spend_doc] = [
                format!(" Sets {name}, as near as its range allows. After an `Err`, nothing has changed."),
                format!(" Adds to {name}, or takes from it, and gives what its range has let through."),
                format!(" Takes all of `amount` out of {name}. If that holds less, it fails and takes nothing."),
            ];
            let [set, add, spend] = names;
            let ty = self.public_type(stat.format, &TokenStream::new());
            let position = pool.variable.index();
            let number = if self.is_live { quote!(self.state.pool_of(#position)) } else { plain(number) };
            quote! {
                #[doc = #set_doc]
                #[inline]
                pub fn #set(&mut self, level: #ty) -> Result<(), Error> { let pool = #number; self.state.set_pool(pool, Into::into(level)) }
                #[doc = #add_doc]
                #[inline]
                pub fn #add(&mut self, amount: f64) -> Result<f64, Error> { let pool = #number; self.state.add_to_pool(pool, amount) }
                #[doc = #spend_doc]
                #[inline]
                pub fn #spend(&mut self, amount: f64) -> Result<(), Error> { let pool = #number; self.state.spend_from_pool(pool, amount) }
            }
        });
        methods.collect()
    }

    /// The method `flow` of `Contents`, if the sheet has pools.
    pub(super) fn flows(&self, id: SheetId) -> Option<TokenStream> {
        let pools = &self.schema.sheets[id].holdable.pools;
        let arms = pools.iter().enumerate().map(|(number, pool)| {
            let [least, greatest, rate] = pool.flow.map(|quantity| match quantity {
                Quantity::Constant(number) => Expression::float(number),
                Quantity::Variable(variable) => self.named_stat(id, variable, &quote!(self)).into_type(Type::Number),
            });
            let number = if number + 1 == pools.len() { quote!(_) } else { plain(number) };
            quote!(#number => rt::objects::Flow { least: #least, greatest: #greatest, rate: #rate },)
        });
        (!pools.is_empty()).then(
            || quote!(#[inline(always)] fn flow(&self, pool: u32) -> rt::objects::Flow { match pool { #(#arms)* } }),
        )
    }
}
