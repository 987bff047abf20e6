//! `include_rules!`

use crate::report;
use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use rules_compiler::{Output, Rules};
use syn::parse::{Parse, ParseStream};
use syn::{LitStr, Path, Token};

const USAGE: &str = r#"expected paths and options, like `include_rules!("data/", derive(Component))`"#;

syn::custom_keyword!(derive);

pub(crate) struct Invocation {
    crate_path: TokenTree,
    layers: Vec<LitStr>,
    derives: Vec<TokenStream>,
}

impl Parse for Invocation {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let mut invocation = Self { crate_path: input.parse()?, layers: Vec::new(), derives: Vec::new() };
        while !input.is_empty() || invocation.layers.is_empty() {
            if input.peek(LitStr) {
                invocation.layers.push(input.parse()?);
            } else if input.parse::<Option<derive>>()?.is_some() {
                let paths;
                syn::parenthesized!(paths in input);
                invocation.derives.extend(
                    paths.parse_terminated(Path::parse_mod_style, Token![,])?.iter().map(Path::to_token_stream),
                );
            } else {
                return Err(input.error(USAGE));
            }
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(invocation)
    }
}

pub(crate) fn expand(Invocation { crate_path, layers, derives }: Invocation) -> syn::Result<TokenStream> {
    let (sources, tracking) = report::load(&layers)?;
    let name = layers.iter().map(LitStr::value).collect::<Vec<_>>().join("/");
    let items = match Rules::compile(sources) {
        Ok(rules) => rules.to_tokens(&Output { name, crate_path: crate_path.into(), derives }),
        Err(problems) => report::failed_items(&problems, &layers, &name),
    };
    Ok(quote!(#tracking #items))
}
