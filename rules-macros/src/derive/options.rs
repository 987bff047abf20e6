//! `#[formulas(…)]`

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{DeriveInput, Ident, LitStr, Path, Token};

const USAGE: &str = r#"expected `#[formulas("data/fighter.csv")]`, or `#[formulas(fighter = "…", mage = "…")]`"#;

pub(super) struct Options {
    pub(super) crate_path: TokenStream,
    pub(super) sets: Vec<Set>,
}

/// The rules behind one method. A path or a `sheet` belongs to the set that was started last.
pub(super) struct Set {
    pub(super) name: Option<Ident>,
    pub(super) layers: Vec<LitStr>,
    pub(super) sheet: Option<LitStr>,
}

impl Set {
    pub(super) fn method(&self) -> Ident {
        self.name
            .as_ref()
            .map_or_else(|| format_ident!("calculate"), |name| format_ident!("calculate_{}", name.unraw().to_string()))
    }
}

impl Options {
    pub(super) fn of(input: &DeriveInput) -> syn::Result<Self> {
        let mut options = Self { crate_path: quote!(::include_rules), sets: Vec::new() };
        for attribute in input.attrs.iter().filter(|attribute| attribute.path().is_ident("formulas")) {
            attribute.parse_args_with(|input: ParseStream<'_>| options.read(input))?;
        }
        if options.sets.is_empty() { Err(syn::Error::new(input.ident.span(), USAGE)) } else { Ok(options) }
    }

    fn read(&mut self, input: ParseStream<'_>) -> syn::Result<()> {
        while !input.is_empty() {
            if input.peek(LitStr) {
                let path = input.parse()?;
                match self.sets.last_mut() {
                    Some(set) => set.layers.push(path),
                    None => self.sets.push(Set { name: None, layers: vec![path], sheet: None }),
                }
            } else if input.peek(Ident::peek_any) && input.peek2(Token![=]) {
                let key = Ident::parse_any(input)?;
                input.parse::<Token![=]>()?;
                self.option(key, input)?;
            } else {
                return Err(input.error(USAGE));
            }
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(())
    }

    fn option(&mut self, key: Ident, input: ParseStream<'_>) -> syn::Result<()> {
        if key == "crate" {
            let path = match input.parse::<Option<LitStr>>()? {
                Some(quoted) => quoted.parse_with(Path::parse_mod_style)?,
                None => Path::parse_mod_style(input)?,
            };
            self.crate_path = path.to_token_stream();
        } else if key == "sheet" {
            let set = self.sets.last_mut().filter(|set| set.sheet.is_none());
            let misplaced = || syn::Error::new(key.span(), "`sheet` goes after the path that it belongs to, once");
            set.ok_or_else(misplaced)?.sheet = Some(input.parse()?);
        } else if self.sets.iter().any(|set| set.name.as_ref() == Some(&key)) {
            return Err(syn::Error::new(key.span(), format!("there are two sets of formulas called `{key}`")));
        } else {
            self.sets.push(Set { name: Some(key), layers: vec![input.parse()?], sheet: None });
        }
        Ok(())
    }
}
