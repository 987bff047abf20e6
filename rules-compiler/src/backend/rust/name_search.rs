//! Finding a stat, a table or a column by a name that is only known at run time.

use super::blob;
use super::perfect_hash::PerfectHash;
use proc_macro2::{Literal, TokenStream};
use quote::quote;
use rules_runtime::table::hash;
use rules_runtime::table::spelling::Spelling;

/// The `Option` of the position of `name` among a table's or column's possible `names`.
pub(super) fn pick(names: &[&str], name: &TokenStream) -> TokenStream {
    let (statics, search) = name_search(names);
    quote!(rt::Option::map({ #statics #[inline] #search position(#name) }, |position| position as i64))
}

/// The static `NAMES`, and the function `position` that searches it.
pub(super) fn name_search(names: &[&str]) -> (TokenStream, TokenStream) {
    let is_short = names.iter().all(|name| name.len() <= Spelling::<1>::LONGEST);
    let as_declared = if is_short { as_declared::<1>(names) } else { as_declared::<2>(names) };
    let respelt = respelt(names);
    let count = Literal::usize_unsuffixed(names.len());
    let search = quote! {
        fn position(name: &str) -> rt::Option<usize> {
            #[cold]
            #[inline]
            fn respelt(name: &str) -> rt::Option<usize> { #respelt }

            #as_declared
            respelt(name)
        }
    };
    (quote!(static NAMES: [&str; #count] = [#(#names),*];), search)
}

fn index(fingerprints: impl Iterator<Item = u64>) -> Option<PerfectHash> {
    Some(fingerprints.collect::<Vec<u64>>()).filter(|all| !all.is_empty()).and_then(|all| PerfectHash::new(&all))
}

/// The quick search, which returns if it finds the name.
fn as_declared<const PAIRS: usize>(names: &[&str]) -> Option<TokenStream> {
    let spellings = || names.iter().map(|name| Spelling::<PAIRS>::of(name));
    // A name that is too long gets a record that nothing matches.
    let fingerprints = spellings().zip(0..).map(|(name, position)| name.map_or(position, Spelling::fingerprint));
    let record = |name: Option<Spelling<PAIRS>>| {
        name.map_or_else(|| vec![u64::MAX; Spelling::<PAIRS>::RECORD], |name| name.record().collect())
    };
    let (statics, candidate) = index(fingerprints)?.tokens(&quote!(spelling.fingerprint()));
    let records = blob::raw("RECORDS", &spellings().flat_map(record).flat_map(u64::to_le_bytes).collect::<Vec<_>>());
    Some(quote! {
        if let rt::Some(spelling) = rt::table::spelling::Spelling::<#PAIRS>::of(name) {
            #statics #records #candidate
            if spelling.matches(&RECORDS, candidate) { return rt::Some(candidate); }
        }
    })
}

/// The search that also ignores spaces, `-`, `_` and the case of any script.
fn respelt(names: &[&str]) -> TokenStream {
    let Some(index) = index(names.iter().map(|name| hash::name(hash::EMPTY, name))) else {
        return quote!(rt::table::pick(name, &NAMES).map(|position| position as usize));
    };
    let (statics, candidate) = index.tokens(&quote!(rt::table::hash::name(rt::table::hash::EMPTY, name)));
    quote!(#statics #candidate if rt::case::same_name(NAMES[candidate], name) { rt::Some(candidate) } else { rt::None })
}
