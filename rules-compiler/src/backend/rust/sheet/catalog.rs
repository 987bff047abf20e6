//! The data that describes a sheet's objects.

use super::contents::range;
use crate::backend::rust::blob;
use crate::program::Layout;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

/// The constant `CATALOG`, and its statics.
pub(super) fn catalog(layout: &Layout) -> TokenStream {
    let catalog = &layout.catalog;
    let lists = [
        ("objects", &catalog.objects),
        ("effects", &catalog.effects),
        ("targets", &catalog.targets),
        ("steps", &catalog.steps),
        ("traits", &catalog.traits),
        ("rivalries", &catalog.rivalries),
        ("ranges", &catalog.ranges),
        ("links", &catalog.links),
    ];
    let (fields, names): (Vec<_>, Vec<_>) =
        lists.iter().map(|(name, _)| (format_ident!("{name}"), format_ident!("{}", name.to_uppercase()))).unzip();
    let statics = lists.iter().map(|(name, bytes)| blob::raw(&name.to_uppercase(), bytes));
    let object_count = catalog.object_count;
    let accumulators = catalog.accumulators;
    let only_tallies = catalog.has_only_tallies();
    let [always, timers, timed, slots, open, inputs, aliases] = [
        &catalog.always,
        &catalog.timers,
        &catalog.timed,
        &catalog.slots,
        &catalog.open,
        &catalog.inputs,
        &catalog.aliases,
    ]
    .map(range);
    quote! {
        #(#statics)*
        const CATALOG: &rt::objects::Catalog<&[u8]> = &rt::objects::Catalog {
            #(#fields: &#names,)*
            object_count: #object_count,
            accumulators: #accumulators,
            only_tallies: #only_tallies,
            always: #always,
            timers: #timers,
            timed: #timed,
            slots: #slots,
            open: #open,
            inputs: #inputs,
            aliases: #aliases,
        };
    }
}
