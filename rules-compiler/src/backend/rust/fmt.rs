//! `Debug` and `Display` for generated types. Each `body` writes `self` to `f`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

fn implement(format: &TokenStream, ty: &impl ToTokens, body: &TokenStream) -> TokenStream {
    quote! {
        impl #format for #ty {
            #[inline]
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result { #body }
        }
    }
}

pub(super) fn debug(ty: &impl ToTokens, body: &TokenStream) -> TokenStream {
    implement(&quote!(Debug), ty, body)
}

/// `Display` that shows `value`.
pub(super) fn display(ty: &impl ToTokens, value: &TokenStream) -> TokenStream {
    implement(&quote!(Display), ty, &quote!(Display::fmt(&#value, f)))
}

/// Both, with one body.
pub(super) fn shown(ty: &impl ToTokens, body: &TokenStream) -> TokenStream {
    [quote!(Debug), quote!(Display)].iter().map(|format| implement(format, ty, body)).collect()
}
