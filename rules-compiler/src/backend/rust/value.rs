//! Values between the code of the rules and the game's own.

use super::Emitter;
use super::expression::{Expression, TextForm, register_type};
use crate::lang::{Format, Type};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use std::fmt::Debug;

/// The name of a variant of one of the runtime's enums.
pub(super) fn variant(value: impl Debug) -> Ident {
    format_ident!("{}", format!("{value:?}"))
}

/// The type in which a value of the public API enters the IR.
pub(super) fn entry_type(format: Format) -> Type {
    if format == Format::Integer { Type::Whole } else { Type::of(format) }
}

/// The value of a parameter, out of the `word` that an effect holds.
pub(super) fn from_word(word: &TokenStream, format: Format) -> Expression {
    let ty = entry_type(format);
    match format {
        Format::Number => Expression::atom(quote!(f64::from_bits(#word)), ty),
        Format::Boolean => Expression::compound(quote!(#word != 0), ty),
        Format::Dice => Expression::atom(quote!(dice::unpack(#word as i64)), ty),
        _ => {
            let rust = register_type(ty);
            Expression::compound(quote!(#word as #rust), ty)
        }
    }
}

impl Emitter<'_> {
    /// The word that an effect holds for a `value` from the game.
    pub(super) fn to_word(&self, value: &TokenStream, format: Format) -> TokenStream {
        match format {
            Format::Number => quote!(rt::objects::number_word(#value)),
            Format::Dice => quote!(dice::pack(#value) as u64),
            Format::Row(table) => {
                let row = self.row_number(table, value);
                quote!(#row as u64)
            }
            _ => quote!(#value as u64),
        }
    }

    /// A value from the game, as the IR holds it.
    #[expect(clippy::wrong_self_convention, reason = "it makes the code of a conversion")]
    pub(super) fn from_public_type(&self, place: TokenStream, format: Format, text: TextForm) -> Expression {
        match format {
            Format::Integer => Expression::widened(place, Type::Whole),
            Format::Row(table) => Expression::widened(self.row_number(table, &place), Type::Row(table)),
            _ => Expression::atom(place, Type::of(format)).with_text(text),
        }
    }

    /// The type that the game sees. `text` is that of a `STRING`, which depends on who owns it.
    pub(super) fn public_type(&self, format: Format, text: &TokenStream) -> TokenStream {
        match format {
            Format::Integer => quote!(i32),
            Format::Text => text.clone(),
            Format::Row(table) => self.idents.tables[table].handle.to_token_stream(),
            _ => register_type(Type::of(format)),
        }
    }

    /// [`Emitter::public_type`], as an inner module writes it.
    pub(super) fn public_type_inside(&self, format: Format, text: &TokenStream) -> TokenStream {
        let ty = self.public_type(format, text);
        if matches!(format, Format::Row(_)) { quote!(super::#ty) } else { ty }
    }

    /// A value of the IR, as the game sees it.
    pub(super) fn to_public_type(&self, value: Expression, format: Format) -> Expression {
        let value = value.into_type(entry_type(format));
        match format {
            Format::Integer => Expression::compound(value.narrowed(), value.ty),
            Format::Row(table) => {
                let handle = &self.idents.tables[table].handle;
                let row = value.narrowed();
                Expression::atom(self.handle_of(table, handle, &row), value.ty)
            }
            _ => value,
        }
    }

    /// A value of the IR as an `rt::Value`.
    pub(super) fn dynamic(&self, value: Expression) -> TokenStream {
        let ty = Type::of(value.ty.format());
        let value = value.cast_to_type(ty);
        match value.ty {
            Type::Text if value.text == TextForm::Borrowed => quote!(rt::error::name_value(#value)),
            Type::Text if value.text == TextForm::Static => quote!(rt::value::text(#value)),
            Type::Row(table) => self.dynamic(self.cell(table, self.schema.tables[table].key[0], &value)),
            _ => {
                let variant = variant(value.ty);
                let owned = value.owned();
                quote!(Value::#variant(#owned))
            }
        }
    }
}
