//! The data that describes a sheet's objects.

use crate::backend::rust::blob::{self, Records};
use crate::backend::rust::expression::plain;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use rules_runtime::objects::catalog::{
    Catalog, Contribution, Extras, Gate, Membership, Parameter, Pool, Rivalry, Steps, Target, Traits,
};
use std::ops::Range;

pub(super) fn range(range: &Range<u32>) -> TokenStream {
    let start = plain(range.start);
    let end = plain(range.end);
    quote!(#start..#end)
}

/// The constant `CATALOG`, and its statics. What is empty is left out.
pub(super) fn catalog(catalog: &Catalog<Vec<u8>>) -> TokenStream {
    let (statics, lists) = blob::fields(&[
        Records::flat("objects", &catalog.objects),
        Records::of::<Contribution>("contributions", &catalog.contributions),
        Records::of::<Target>("targets", &catalog.targets),
        Records::of::<Steps>("steps", &catalog.steps),
        Records::of::<Traits>("traits", &catalog.traits),
        Records::of::<Rivalry>("rivalries", &catalog.rivalries),
        Records::of::<Extras>("extras", &catalog.extras),
        Records::of::<Parameter>("parameters", &catalog.parameters),
        Records::of::<Gate>("gates", &catalog.gates),
        Records::of::<Pool>("pools", &catalog.pools),
        Records::of::<Membership>("groups", &catalog.groups),
        Records::flat("links", &catalog.links),
    ]);
    let ranges = [
        ("always", &catalog.always),
        ("timers", &catalog.timers),
        ("timed", &catalog.timed),
        ("slots", &catalog.slots),
        ("open", &catalog.open),
    ];
    let ranges = ranges.into_iter().filter(|(_, part)| !part.is_empty()).map(|(name, part)| {
        let field = format_ident!("{name}");
        let part = range(part);
        quote!(#field: #part)
    });
    let object_count = plain(catalog.object_count);
    let accumulators = plain(catalog.accumulators);
    let flags = [
        ("only_tallies", catalog.only_tallies),
        ("is_sparse", catalog.is_sparse),
        ("has_immunity", catalog.has_immunity),
    ];
    let flags = flags.into_iter().filter(|&(_, holds)| holds).map(|(name, _)| format_ident!("{name}"));
    quote! {
        #statics
        const CATALOG: &Catalog<&[u8]> = &Catalog {
            #(#lists,)*
            object_count: #object_count,
            accumulators: #accumulators,
            #(#flags: true,)*
            #(#ranges,)*
            ..Catalog::EMPTY
        };
    }
}
