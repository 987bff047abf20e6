//! Finding a stat, a table or a column by a name that is only known at run time.

use super::blob;
use super::expression::plain;
use super::perfect_hash::PerfectHash;
use proc_macro2::TokenStream;
use quote::quote;
use rules_runtime::table::hash;
use rules_runtime::table::spelling::Spelling;

/// Up to this many stats are compared one by one, since an index would be a large part of their code.
const FEW_NAMES: usize = 8;

/// The same, for the rare name that differs from its declaration in more than case.
const FEW_RESPELT: usize = 24;

/// The `Option` of the position of `name` among a table's or column's possible `names`.
pub(super) fn pick(names: &[&str], name: &TokenStream) -> TokenStream {
    let listed = quote!(&[#(#names),*]);
    let position = if names.len() > 1 {
        let search = search(names, &listed);
        quote!({ #[inline] fn position(name: &str) -> Option<usize> { #search } position(#name) })
    } else {
        quote!(rt::table::spelling::among_few(#name, #listed))
    };
    quote!(Option::map(#position, |position| position as i64))
}

/// The body of a function that finds `name` among `names`, unless they need no index. `listed` is a slice of them.
pub(super) fn indexed(names: &[&str], listed: &TokenStream) -> Option<TokenStream> {
    (names.len() > FEW_NAMES).then(|| search(names, listed))
}

fn search(names: &[&str], listed: &TokenStream) -> TokenStream {
    let fingerprints: Vec<u64> = names.iter().map(|name| hash::name(hash::EMPTY, name)).collect();
    let respelt = match PerfectHash::new(&fingerprints).filter(|_| names.len() > FEW_RESPELT) {
        Some(index) => {
            let index = index.blob().named(&quote!(RESPELT));
            quote!(#index rt::table::spelling::respelt(name, &RESPELT, #listed))
        }
        None => quote!(rt::table::spelling::among_few(name, #listed)),
    };
    let is_short = names.iter().all(|name| name.len() <= Spelling::<1>::LONGEST);
    let as_declared = if is_short { as_declared::<1>(names) } else { as_declared::<2>(names) };
    quote!(#as_declared #respelt)
}

/// The quick search, which returns if it finds the name.
fn as_declared<const PAIRS: usize>(names: &[&str]) -> Option<TokenStream> {
    let spellings = || names.iter().map(|name| Spelling::<PAIRS>::of(name));
    // A name that is too long gets a record that nothing matches.
    let fingerprints = spellings().zip(0..).map(|(name, position)| name.map_or(position, Spelling::fingerprint));
    let record = |name: Option<Spelling<PAIRS>>| {
        name.map_or_else(|| vec![u64::MAX; Spelling::<PAIRS>::RECORD], |name| name.record().collect())
    };
    let index = PerfectHash::new(&fingerprints.collect::<Vec<_>>())?.blob().named(&quote!(INDEX));
    let records: Vec<u8> = spellings().flat_map(record).flat_map(u64::to_le_bytes).collect();
    let records = blob::raw(&quote!(RECORDS), &records);
    let pairs = plain(PAIRS);
    Some(quote! {
        #index
        #records
        if let found @ Some(_) = rt::table::spelling::as_declared::<#pairs>(name, &INDEX, &RECORDS) { return found; }
    })
}
