//! Bulk data as byte strings and string pools. As tokens, it would cost rustc ten times as much.
//!
//! Each function gives the statics, and an expression that reads them at the `usize` `index`.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

/// Just the static.
pub(super) fn raw(name: &str, bytes: &[u8]) -> TokenStream {
    let name = format_ident!("{name}");
    let length = Literal::usize_unsuffixed(bytes.len());
    let literal = Literal::byte_string(bytes);
    quote!(static #name: [u8; #length] = *#literal;)
}

fn bytes(name: &str, bytes: &[u8], reader: &str, index: &TokenStream) -> (TokenStream, TokenStream) {
    let definition = raw(name, bytes);
    let name = format_ident!("{name}");
    let reader = format_ident!("{reader}");
    (definition, quote!(rt::table::blob::#reader(&#name, #index)))
}

/// Integers, each in as few bytes as the largest needs. They read as `i64`.
pub(super) fn integers(name: &str, values: &[i64], index: &TokenStream) -> (TokenStream, TokenStream) {
    let mut low = 0;
    let mut high = 0;
    for &value in values {
        low = if value < low { value } else { low };
        high = if value > high { value } else { high };
    }
    let fits = |bits: &u32| if low < 0 { low >= -1 << (bits - 1) && high < 1 << (bits - 1) } else { high < 1 << bits };
    let bits = [8, 16, 32].into_iter().find(fits).unwrap_or(64);
    let width = bits as usize / 8;
    let mut packed = vec![0; values.len() * width];
    let mut at = 0;
    // Plain loops, because the macro runs unoptimised.
    let slots = packed.as_mut_slice();
    for &value in values {
        let mut rest = value;
        let end = at + width;
        while at < end {
            slots[at] = rest as u8;
            rest >>= 8;
            at += 1;
        }
    }
    bytes(name, &packed, &format!("{}{bits}_at", if low < 0 || bits == 64 { 'i' } else { 'u' }), index)
}

pub(super) fn floats(name: &str, values: &[f64], index: &TokenStream) -> (TokenStream, TokenStream) {
    bytes(name, values.iter().map(|value| value.to_le_bytes()).collect::<Vec<_>>().as_flattened(), "f64_at", index)
}

pub(super) fn bits(name: &str, values: &[bool], index: &TokenStream) -> (TokenStream, TokenStream) {
    let packed: Vec<u8> =
        values.chunks(8).map(|bits| bits.iter().rev().fold(0, |byte, &bit| byte << 1 | u8::from(bit))).collect();
    bytes(name, &packed, "bit_at", index)
}

pub(super) fn texts<'t>(
    name: &str,
    texts: impl Iterator<Item = &'t str>,
    index: &TokenStream,
) -> (TokenStream, TokenStream) {
    let mut pool = String::new();
    let mut starts = vec![0];
    for text in texts {
        pool.push_str(text);
        starts.push(pool.len() as i64);
    }
    let (starts, start) = integers(&format!("STARTS_OF_{name}"), &starts, &quote!(at));
    let read = in_pool("text_at", name, index);
    let start_of = start_function(name);
    let name = format_ident!("{name}");
    (quote!(static #name: &str = #pool; #starts #[inline(always)] fn #start_of(at: usize) -> i64 { #start }), read)
}

/// The bytes of a text in the pool that [`texts`] has called `name`.
pub(super) fn text_bytes(name: &str, index: &TokenStream) -> TokenStream {
    in_pool("bytes_at", name, index)
}

fn in_pool(reader: &str, name: &str, index: &TokenStream) -> TokenStream {
    let reader = format_ident!("{reader}");
    let pool = format_ident!("{name}");
    let start_of = start_function(name);
    quote!(rt::table::blob::#reader(#pool, #index, #start_of))
}

fn start_function(pool: &str) -> Ident {
    format_ident!("start_in_{}", pool.to_lowercase())
}
