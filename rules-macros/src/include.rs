//! `include_rules!`

use crate::report;
use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use rules_compiler::{Output, Rules};
use syn::parse::{Parse, ParseStream};
use syn::{LitStr, Path, Token};

const USAGE: &str = r#"expected paths and options, like `include_rules!("data/", live, batches, derive(Component))`"#;

syn::custom_keyword!(batches);
syn::custom_keyword!(derive);
syn::custom_keyword!(live);

pub(crate) struct Invocation {
    layers: Vec<LitStr>,
    output: Output,
}

impl Parse for Invocation {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let output = Output { crate_path: input.parse::<TokenTree>()?.into(), ..Output::default() };
        let mut invocation = Self { layers: Vec::new(), output };
        while !input.is_empty() || invocation.layers.is_empty() {
            if input.peek(LitStr) {
                invocation.layers.push(input.parse()?);
            } else if input.parse::<Option<derive>>()?.is_some() {
                let paths;
                syn::parenthesized!(paths in input);
                invocation.output.derives.extend(
                    paths.parse_terminated(Path::parse_mod_style, Token![,])?.iter().map(Path::to_token_stream),
                );
            } else if input.parse::<Option<batches>>()?.is_some() {
                invocation.output.batches = true;
            } else if input.parse::<Option<live>>()?.is_some() {
                invocation.output.live = true;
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

pub(crate) fn expand(Invocation { layers, output }: Invocation) -> syn::Result<TokenStream> {
    let (sources, tracking) = report::load(&layers)?;
    let name = layers.iter().map(LitStr::value).collect::<Vec<_>>().join("/");
    let output = Output { name, ..output };
    let rules = Rules::compile_for_rust(sources).inspect(|rules| report::warn(rules.warnings()));
    let items = rules.and_then(|rules| rules.to_tokens(&output));
    let items = items.unwrap_or_else(|problems| report::failed_items(&problems, &layers, &output));
    Ok(quote!(#tracking #items))
}
