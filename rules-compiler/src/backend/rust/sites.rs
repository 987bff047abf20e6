//! The places that can fault, which each module lists once.

use super::expression::plain;
use super::value::variant;
use proc_macro2::TokenStream;
use quote::quote;
use rules_runtime::error::{OwnedSite, Site};
use std::collections::HashMap;

#[derive(Default)]
pub(super) struct Sites {
    positions: HashMap<OwnedSite, usize>,
    definitions: Vec<TokenStream>,
}

impl Sites {
    /// The place in the static that holds `site`.
    pub(super) fn add(&mut self, site: OwnedSite) -> TokenStream {
        let position = plain(*self.positions.entry(site).or_insert_with_key(|site| {
            self.definitions.push(definition(site));
            self.definitions.len() - 1
        }));
        quote!(SITES[#position])
    }

    /// The static, unless it would be empty.
    pub(super) fn finish(self) -> Option<TokenStream> {
        let count = plain(self.definitions.len());
        let definitions = self.definitions;
        (!definitions.is_empty()).then(|| quote!(pub static SITES: [Site; #count] = [#(#definitions),*];))
    }
}

/// A site as a constant expression.
pub(super) fn definition(site: &OwnedSite) -> TokenStream {
    let Site { subject, place, names, .. } = site;
    let cause = variant(site.cause);
    quote!(site(#cause, #subject, #place, &[#(#names),*]))
}
