//! Bulk data as byte strings and string pools. As tokens, it would cost rustc ten times as much.

use super::expression::plain;
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};

/// A value of one of the runtime's column types, which is read with `.at(index)`.
pub(super) struct Blob {
    pub(super) ty: TokenStream,
    pub(super) value: TokenStream,
}

impl Blob {
    pub(super) fn named(&self, name: &impl ToTokens) -> TokenStream {
        let Self { ty, value } = self;
        quote!(pub static #name: #ty = #value;)
    }

    /// The same numbers, as the runtime's type `wrapper` reads them.
    pub(super) fn wrapped(self, wrapper: &TokenStream) -> Self {
        let Self { ty, value } = self;
        Self { ty: quote!(#wrapper<#ty>), value: quote!(#wrapper(#value)) }
    }

    fn of_bytes(kind: &str, bytes: &[u8]) -> Self {
        let kind = format_ident!("{kind}");
        let length = plain(bytes.len());
        let literal = Literal::byte_string(bytes);
        Self { ty: quote!(#kind<#length>), value: quote!(#kind(*#literal)) }
    }
}

/// A static of plain bytes.
pub(super) fn raw(name: &impl ToTokens, bytes: &[u8]) -> TokenStream {
    let length = plain(bytes.len());
    let literal = Literal::byte_string(bytes);
    quote!(static #name: [u8; #length] = *#literal;)
}

/// Records of the runtime's, which are made of `u32`s.
pub(super) struct Records<'r> {
    /// The field that holds them.
    pub(super) name: &'r str,
    pub(super) bytes: &'r [u8],
    /// How many words to write in a row.
    pub(super) width: usize,
}

impl<'r> Records<'r> {
    pub(super) fn of<Record>(name: &'r str, bytes: &'r [u8]) -> Self {
        Self { name, bytes, width: size_of::<Record>() / size_of::<u32>() }
    }

    /// Words that form no records.
    pub(super) fn flat(name: &'r str, bytes: &'r [u8]) -> Self {
        Self { name, bytes, width: bytes.len() / size_of::<u32>() }
    }

    /// A few are written as the numbers that they are.
    fn named(&self, name: &impl ToTokens) -> TokenStream {
        const MOST_LITERALS: usize = 1024;
        let words = self.bytes.as_chunks().0;
        if words.len() > MOST_LITERALS {
            return raw(name, self.bytes);
        }
        let word = |&word: &[u8; 4]| match u32::from_le_bytes(word) {
            u32::MAX => quote!(!0),
            word => plain(word),
        };
        let rows = words.chunks(self.width).map(|row| row.iter().map(word).collect::<Vec<_>>());
        let length = plain(self.bytes.len());
        quote!(static #name: [u8; #length] = bytes_of(&[#([#(#rows),*]),*]);)
    }
}

/// A static for each of `lists` that holds anything, and the fields of a struct that refer to those.
pub(super) fn fields(lists: &[Records<'_>]) -> (TokenStream, Vec<TokenStream>) {
    let filled = lists.iter().filter(|records| !records.bytes.is_empty()).map(|records| {
        let field = format_ident!("{}", records.name);
        let data = format_ident!("{}", records.name.to_uppercase());
        (records.named(&data), quote!(#field: &#data))
    });
    filled.unzip()
}

/// Integers, each in as few bytes as the largest needs. They read as `i64`.
pub(super) fn integers(values: &[i64]) -> Blob {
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
    Blob::of_bytes(&format!("{}{bits}s", if low < 0 || bits == 64 { 'I' } else { 'U' }), &packed)
}

/// They read as `usize`.
pub(super) fn indices(values: &[i64]) -> Blob {
    integers(values).wrapped(&quote!(Indices))
}

pub(super) fn floats(values: &[f64]) -> Blob {
    Blob::of_bytes("F64s", values.iter().map(|value| value.to_le_bytes()).collect::<Vec<_>>().as_flattened())
}

pub(super) fn pairs(values: &[[f64; 2]]) -> Blob {
    let length = plain(size_of_val(values));
    let numbers = floats(values.as_flattened()).value;
    Blob { ty: quote!(Pairs<#length>), value: quote!(Pairs(#numbers)) }
}

pub(super) fn bits(values: &[bool]) -> Blob {
    let packed: Vec<u8> =
        values.chunks(8).map(|bits| bits.iter().rev().fold(0, |byte, &bit| byte << 1 | u8::from(bit))).collect();
    Blob::of_bytes("Bits", &packed)
}

pub(super) fn texts<'t>(texts: impl Iterator<Item = &'t str>) -> Blob {
    let mut pool = String::new();
    let mut starts = vec![0];
    for text in texts {
        pool.push_str(text);
        starts.push(pool.len() as i64);
    }
    let Blob { ty, value } = integers(&starts);
    Blob { ty: quote!(Texts<#ty>), value: quote!(Texts(#pool, #value)) }
}
