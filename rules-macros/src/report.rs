//! What a macro tells rustc besides its items: which files it read, and what is wrong in them.

use crate::tracking;
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use rules_compiler::{Output, Problem, Report, Sources};
use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;
use syn::LitStr;

/// The sources, and items that make cargo rebuild when one of them changes.
pub(crate) fn load(layers: &[LitStr]) -> syn::Result<(Sources, TokenStream)> {
    let base = std::env::var_os("CARGO_MANIFEST_DIR").ok_or_else(|| {
        syn::Error::new(layers[0].span(), "paths are relative to `CARGO_MANIFEST_DIR`, which is not set")
    })?;
    let layers: Vec<String> = layers.iter().map(LitStr::value).collect();
    let sources = Sources::load(Path::new(&base), &layers);
    let tracking = tracking::items(Path::new(&base), &layers, &sources);
    Ok((sources, tracking))
}

/// Prints `warnings`, for cargo to pass on. A macro has no other way on stable Rust but to trip a lint,
/// and with that a designer's note could stop a build that denies warnings.
pub(crate) fn warn(warnings: &Report) {
    _ = io::stderr().write_all(warnings.to_string().as_bytes());
}

/// One error for each problem, on the path of the layer that has it.
pub(crate) fn errors(report: &Report, layers: &[LitStr]) -> Vec<TokenStream> {
    let error = |problem: &Problem| {
        let file = Path::new(problem.place.as_ref().map_or("", |(file, ..)| file));
        let layer = layers.iter().rfind(|layer| file.starts_with(layer.value())).unwrap_or(&layers[0]);
        let message = problem.rendered.strip_prefix("error: ").unwrap_or(&problem.rendered);
        quote_spanned!(layer.span()=> ::core::compile_error! { #message })
    };
    report.problems().iter().filter(|problem| !problem.is_warning).map(error).collect()
}

/// The [`errors`], in place of the items that the rules would have declared.
pub(crate) fn failed_items(report: &Report, layers: &[LitStr], output: &Output) -> TokenStream {
    let errors = errors(report, layers);
    if report.items().is_empty() {
        return quote!(#(#errors)*);
    }
    // rustc does not report names that are missing from a module with an error in it. Importing
    // the items from such a module keeps it quiet about every use of them, even through a glob.
    let first = &errors[0];
    let rest = &errors[1..];
    let module = format_ident!(
        "failed_rules_{}",
        output.name.replace(|character: char| !character.is_ascii_alphanumeric(), "_").to_lowercase().trim_matches('_')
    );
    let items: BTreeSet<&str> =
        report.items().iter().map(String::as_str).chain(output.live.then_some("live")).collect();
    let items = items.into_iter().filter_map(|item| item.parse::<TokenStream>().ok());
    quote! {
        mod #module { #first }
        #(#rest)*
        pub use #module::{#(#items),*};
    }
}
