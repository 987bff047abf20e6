//! What makes a table's rows objects, and the types of their effects and groups.

use crate::backend::rust::expression::{hexadecimal, plain};
use crate::backend::rust::value::from_word;
use crate::backend::rust::{Emitter, ident, prose};
use crate::base::id::TableId;
use crate::lang::Format;
use crate::program::schema::ScopeKind;
use proc_macro2::TokenStream;
use quote::quote;

impl Emitter<'_> {
    pub(super) fn scope(&self, id: TableId) -> Option<TokenStream> {
        let position = self.schema.scopes.iter().position(|kind| kind.table == id)?;
        let kind = &self.schema.scopes[position];
        let handle = &self.idents.tables[id].handle;
        let effect = &self.idents.scopes[position].effect;
        let name = &self.schema.tables[id].name;
        let count = plain(kind.parameters.len());
        let parameters = (!kind.parameters.is_empty()).then(|| self.parameters(kind));
        let methods = (!kind.parameters.is_empty()).then(|| self.parameter_methods(position));
        Some(quote! {
            impl rt::objects::Scope for #handle {
                const NAME: &str = #name;
                type Effect = kinds::#effect;
                type Given = [u64; #count];
                #parameters

                #[inline]
                fn get(key: &str) -> Option<Self> { #handle::get(key) }
                #[inline(always)]
                fn __row(self) -> u32 { self.row }
                #[inline(always)]
                fn __from_row(row: u32) -> Self { Self { row } }
            }

            #methods
        })
    }

    /// A parameter as the game sees it, out of `word`.
    fn parameter_value(&self, word: &TokenStream, format: Format) -> TokenStream {
        self.to_public_type(from_word(word, format), format).borrowed()
    }

    /// A value of the game's as an `rt::Value`, where a row is its key.
    fn as_value(&self, value: &TokenStream, format: Format) -> TokenStream {
        match format {
            Format::Row(table) => {
                let key = self.schema.tables[table].key[0];
                let idents = &self.idents.tables[table];
                let handle = &idents.handle;
                let getter = &idents.columns[key];
                self.as_value(&quote!(#handle::#getter(#value)), self.schema.tables[table].columns[key].format)
            }
            Format::Text => quote!(rt::value::text(#value)),
            _ => quote!(<Value as From<_>>::from(#value)),
        }
    }

    /// The part of `Scope` for one with parameters.
    fn parameters(&self, kind: &ScopeKind) -> TokenStream {
        let all = || kind.parameters.iter();
        let names = kind.parameter_names();
        let defaults = all().map(|parameter| hexadecimal(parameter.default.word(parameter.format)));
        let former = all().flat_map(|parameter| {
            let present = &parameter.name;
            parameter.aliases.iter().map(move |old| quote!((#old, #present)))
        });
        let positions: Vec<_> = (0..kind.parameters.len()).map(plain).collect();
        let values = all()
            .map(|parameter| self.as_value(&self.parameter_value(&quote!(word), parameter.format), parameter.format));
        let words = all().map(|parameter| {
            let ty = self.public_type(parameter.format, &TokenStream::new());
            self.to_word(&quote!(<#ty as rt::FromValue>::from_value(value)?), parameter.format)
        });
        quote! {
            const PARAMETERS: &[&str] = &[#(#names),*];
            const __DEFAULTS: Self::Given = [#(#defaults),*];
            const __FORMER_PARAMETERS: &[(&str, &str)] = &[#(#former),*];

            fn __value(parameter: usize, word: u64) -> Value {
                match parameter { #(#positions => #values,)* _ => Value::Boolean(false) }
            }
            fn __word(parameter: usize, value: &Value) -> Option<u64> {
                match parameter { #(#positions => Some(#words),)* _ => None }
            }
        }
    }

    /// The methods that each parameter gives to objects and to effects.
    fn parameter_methods(&self, scope: usize) -> TokenStream {
        let kind = &self.schema.scopes[scope];
        let idents = &self.idents.scopes[scope];
        let handle = &self.idents.tables[kind.table].handle;
        let effect = &idents.effect;
        let mut of_object = Vec::new();
        let mut of_effect = Vec::new();
        for (position, (parameter, [getter, with])) in kind.parameters.iter().zip(&idents.parameters).enumerate() {
            let position = plain(position);
            let ty = self.public_type(parameter.format, &TokenStream::new());
            let doc = self.doc(
                &format!("The parameter {}.", prose(&parameter.name)),
                parameter.description.as_deref(),
                parameter.span,
            );
            let with_doc = format!(" With a value for {}.", prose(&parameter.name));
            let value = self.parameter_value(&quote!(self.0.word(#position)), parameter.format);
            let word = self.to_word(&quote!(value), parameter.format);
            of_object.push(quote! {
                #[doc = #with_doc]
                #[inline(always)]
                pub fn #with(self, value: #ty) -> kinds::#effect { kinds::#effect(Into::into(self)).#with(value) }
            });
            of_effect.push(quote! {
                #doc
                #[inline(always)]
                pub fn #getter(self) -> #ty { #value }
                #[doc = #with_doc]
                #[inline(always)]
                #[must_use]
                pub fn #with(self, value: #ty) -> Self { Self(self.0.with_word(#position, #word)) }
            });
        }
        quote! {
            impl #handle { #(#of_object)* }
            impl kinds::#effect { #(#of_effect)* }
            rt::effect_items!(kinds::#effect, #handle);
        }
    }

    /// The types that come with the scopes. They are exported by a glob, so that any of the game's own names wins.
    pub(in crate::backend::rust) fn kinds(&self) -> Option<TokenStream> {
        let types = self.schema.scopes.iter().zip(&self.idents.scopes).map(|(kind, idents)| {
            let handle = &self.idents.tables[kind.table].handle;
            let effect = &idents.effect;
            let doc = format!(" One grant or piece of a {}, with its values and its time.", prose(handle.as_str()));
            let effect = match kind.parameters.is_empty() {
                true => quote!(pub type #effect = rt::objects::Effect<super::#handle>;),
                false => quote!(#[derive(Clone, Copy, PartialEq)] pub struct #effect(pub(super) rt::objects::Effect<super::#handle>);),
            };
            let group = (!kind.groups.is_empty()).then(|| group(kind, handle, &idents.group));
            quote!(#[doc = #doc] #effect #group)
        });
        (!self.schema.scopes.is_empty()).then(|| quote!(#[doc(hidden)] pub mod kinds { use super::{Debug, Eq, PartialEq, rt, rt::prelude::*}; #(#types)* }))
    }
}

fn group(kind: &ScopeKind, handle: &ident::Name, name: &ident::Name) -> TokenStream {
    let doc = format!(" A `GROUP` of {}.", prose(handle.as_str()));
    let constants = ident::constants(kind.groups.iter().map(String::as_str)).map(|(_, group, constant)| {
        let doc = format!(" {}", prose(group));
        quote!(#[doc = #doc] pub const #constant: Self = Self(#group);)
    });
    quote! {
        #[doc = #doc]
        #[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
        pub struct #name(&'static str);

        impl #name { #(#constants)* }

        impl rt::objects::Group for #name {
            type Scope = super::#handle;

            #[inline]
            fn name(self) -> &'static str { self.0 }
        }
    }
}
