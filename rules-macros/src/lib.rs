//! The macros of `include-rules`, which are thin shims over `rules-compiler`. Use them from there.

mod include;
mod report;

/// `include_rules!`, after the path of the `include-rules` crate.
#[proc_macro]
pub fn expand(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    syn::parse(input).and_then(include::expand).unwrap_or_else(syn::Error::into_compile_error).into()
}
