//! `#[derive(Formulas)]`

mod options;

use crate::report;
use options::{Options, Set};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use rules_compiler::Mismatch;
use rules_compiler::{Host, HostField, Output};
use std::path::Path;
use syn::ext::IdentExt;
use syn::{Data, DataStruct, DeriveInput, Field, Fields, LitStr};

pub(crate) fn expand(input: &DeriveInput) -> syn::Result<TokenStream> {
    let Data::Struct(DataStruct { fields: Fields::Named(fields), .. }) = &input.data else {
        return Err(syn::Error::new(input.ident.span(), "`Formulas` needs a struct with named fields"));
    };
    let fields = fields.named.iter().map(host_field).collect::<syn::Result<Vec<_>>>()?;
    let Options { crate_path, sets } = Options::of(input)?;
    let mut errors = Vec::new();
    if !fields.iter().any(|field| field.is_marked) {
        let message = "there is nothing to calculate: mark the fields that formulas fill with `#[formula]`";
        errors.push(syn::Error::new(input.ident.span(), message).into_compile_error());
    }
    let output = Output { crate_path, ..Output::default() };
    let methods = sets.iter().map(|set| method(input, &fields, set, &output, &mut errors));
    let methods = methods.collect::<syn::Result<Vec<_>>>()?;
    // Sets that share a file also share its mistakes.
    let mut seen = std::collections::HashSet::new();
    errors.retain(|error| seen.insert(error.to_string()));
    let name = &input.ident;
    let (parameters, arguments, bounds) = input.generics.split_for_impl();
    Ok(quote! {
        #(#errors)*
        impl #parameters #name #arguments #bounds {
            #(#methods)*
        }
    })
}

fn host_field(field: &Field) -> syn::Result<HostField> {
    let mark = field.attrs.iter().find(|attribute| attribute.path().is_ident("formula"));
    mark.map(|mark| mark.meta.require_path_only()).transpose()?;
    if let Some(stray) = field.attrs.iter().find(|attribute| attribute.path().is_ident("formulas")) {
        return Err(syn::Error::new_spanned(stray, "a field is marked `#[formula]`, without an `s`"));
    }
    Ok(HostField {
        name: field.ident.iter().map(|ident| ident.unraw().to_string()).collect(),
        member: field.ident.to_token_stream(),
        ty: field.ty.to_token_stream(),
        is_marked: mark.is_some(),
    })
}

/// The method is there even if the rules fail, so that its callers add no errors of their own.
fn method(
    input: &DeriveInput,
    fields: &[HostField],
    set: &Set,
    output: &Output,
    errors: &mut Vec<TokenStream>,
) -> syn::Result<TokenStream> {
    let (sources, tracking) = report::load(&set.layers)?;
    let stem = Path::new(&set.layers[0].value()).file_stem().map(|stem| stem.to_string_lossy().into_owned());
    let host = Host {
        name: input.ident.unraw().to_string(),
        fields: fields.to_vec(),
        sheet: set.sheet.as_ref().map(LitStr::value),
        likely_sheets: set.name.iter().map(|name| name.unraw().to_string()).chain(stem).collect(),
    };
    let (body, bounds) = match host.compile(sources, output) {
        Ok(calculation) => {
            report::warn(&calculation.warnings);
            (calculation.body, calculation.bounds)
        }
        Err(unfilled) => {
            errors.extend(report::errors(&unfilled.report, &set.layers));
            errors.extend(unfilled.mismatches.iter().map(|Mismatch { field, message, help }| {
                let rules = set.sheet.as_ref().unwrap_or(&set.layers[0]).to_token_stream();
                let blamed = field.map_or(rules, |field| fields[field].member.clone());
                let help = help.as_ref().map(|help| format!("\nhelp: {help}")).unwrap_or_default();
                syn::Error::new_spanned(blamed, format!("{message}{help}")).into_compile_error()
            }));
            (quote!(::core::result::Result::Ok(())), Vec::new())
        }
    };
    let bounds = input.generics.type_params().next().map(|_| quote!(where #(#bounds),*));
    let name = set.method();
    let crate_path = &output.crate_path;
    Ok(quote! {
        /// Works out every `#[formula]` field from the other fields.
        ///
        /// # Errors
        /// If an input is refused, a rule faults, or a value does not fit its field. Nothing is then changed.
        #[inline]
        pub fn #name(&mut self) -> ::core::result::Result<(), #crate_path::Error> #bounds {
            #tracking
            #body
        }
    })
}
