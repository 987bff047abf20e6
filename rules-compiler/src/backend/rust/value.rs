//! Types, constants, and conversions between the forms of one value.

use super::Emitter;
use crate::lang::{Datum, Format, Type};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};
use std::fmt::Debug;

/// A Rust expression of a known type.
#[derive(Clone)]
pub(super) struct Code {
    tokens: TokenStream,
    pub(super) ty: Type,
    /// Whether it needs brackets next to an operator.
    is_compound: bool,
    pub(super) text: TextForm,
}

/// What an expression of [`Type::Text`] is in Rust.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum TextForm {
    Static,
    /// A `&str` that belongs to the caller.
    Borrowed,
    /// A `Text` that must not be moved.
    Place,
    Owned,
}

impl ToTokens for Code {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.tokens.to_tokens(tokens);
    }
}

impl Code {
    pub(super) fn atom(tokens: TokenStream, ty: Type) -> Self {
        Self { tokens, ty, is_compound: false, text: TextForm::Owned }
    }

    pub(super) fn compound(tokens: TokenStream, ty: Type) -> Self {
        Self { is_compound: true, ..Self::atom(tokens, ty) }
    }

    pub(super) fn with_text(self, text: TextForm) -> Self {
        Self { text, ..self }
    }

    /// As an operand of an operator or a cast.
    pub(super) fn operand(&self) -> TokenStream {
        if self.is_compound { quote!((#self)) } else { self.tokens.clone() }
    }

    /// As an argument, where text is a `&str`.
    pub(super) fn borrowed(&self) -> TokenStream {
        match (self.ty, self.text) {
            (Type::Text, TextForm::Place | TextForm::Owned) => quote!(&#self),
            _ => self.tokens.clone(),
        }
    }

    /// As a value to keep, where text is a `Text`.
    pub(super) fn owned(&self) -> TokenStream {
        match (self.ty, self.text) {
            (Type::Text, TextForm::Static) => quote!(rt::Text::from_static(#self)),
            (Type::Text, TextForm::Borrowed) => quote!(<rt::Text as ::core::convert::From<&str>>::from(#self)),
            (Type::Text, TextForm::Place) => quote!(rt::Clone::clone(&#self)),
            _ => self.tokens.clone(),
        }
    }

    pub(super) fn cast(&self, rust: &TokenStream) -> TokenStream {
        let operand = self.operand();
        quote!(#operand as #rust)
    }

    /// A stat as the game sees it. Inside a sheet, a zero may have a sign, which no operation can tell.
    pub(super) fn unsigned(self) -> Self {
        if self.ty == Type::Number { Self::atom(quote!(number::unsigned_zero(#self)), self.ty) } else { self }
    }

    /// The same value as `ty`, which it must be able to take.
    pub(super) fn into_type(self, ty: Type) -> Self {
        match (self.ty, ty) {
            (Type::Whole, Type::Number) => Self::atom(quote!(whole::to_float(#self)), ty),
            (Type::Number, Type::Whole) => Self::atom(quote!(whole::from_float(#self)), ty),
            (Type::Name, Type::Text) => Self::atom(quote!(names::text(#self)), ty).with_text(TextForm::Static),
            _ => self,
        }
    }

    /// [`Code::into_type`] in a loop over lanes. Vectors convert without the trouble that single numbers have.
    pub(super) fn into_lane_type(self, ty: Type) -> Self {
        match (self.ty, ty) {
            (Type::Whole, Type::Number) => Self::compound(self.cast(&quote!(f64)), ty),
            _ => self.into_type(ty),
        }
    }
}

/// The Rust type of a register.
pub(super) fn register_type(ty: Type) -> TokenStream {
    match ty {
        Type::Number => quote!(f64),
        Type::Whole => quote!(i64),
        Type::Word => quote!(u64),
        Type::Boolean => quote!(bool),
        Type::Text => quote!(rt::Text),
        Type::Dice => quote!(rt::Dice),
        Type::Pair => quote!(rt::Pair),
        Type::Name | Type::Row(_) => quote!(usize),
    }
}

/// The name of a variant of one of the runtime's enums.
pub(super) fn variant(value: impl Debug) -> Ident {
    format_ident!("{}", format!("{value:?}"))
}

fn float(x: f64) -> TokenStream {
    if x.is_finite() && (x == 0.0 || (1e-20..1e20).contains(&x.abs())) {
        let size = Literal::f64_suffixed(x.abs());
        if x.is_sign_negative() { quote!(-#size) } else { quote!(#size) }
    } else {
        // NaNs differ by platform, and very large or small literals would run to 300 digits.
        let bits = Literal::u64_unsuffixed(if x.is_nan() { 0x7ff8 << 48 } else { x.to_bits() });
        quote!(f64::from_bits(#bits))
    }
}

pub(super) fn whole(value: i64) -> Code {
    let size = Literal::i64_suffixed(value.abs());
    if value < 0 { Code::compound(quote!(-#size), Type::Whole) } else { Code::atom(quote!(#size), Type::Whole) }
}

/// A constant of type `ty`, which may be another form than `datum` has.
pub(super) fn constant(datum: &Datum, ty: Type) -> Code {
    let tokens = match *datum {
        Datum::Number(x) if ty == Type::Whole => return whole(x as i64),
        Datum::Number(x) => float(x),
        Datum::Word(word) => quote!(#word),
        Datum::Boolean(boolean) => quote!(#boolean),
        Datum::Text(ref text) => {
            return Code::atom(text.as_str().to_token_stream(), Type::Text).with_text(TextForm::Static);
        }
        Datum::Dice(dice) => {
            let packed = whole(rules_runtime::dice::pack(dice).max(i64::MIN + 1));
            if rules_runtime::dice::pack(dice) == i64::MIN {
                quote!(rt::dice::unpack(i64::MIN))
            } else {
                quote!(rt::dice::unpack(#packed))
            }
        }
        Datum::Pair(pair) => {
            let x = float(pair.x);
            let y = float(pair.y);
            quote!(rt::Pair { x: #x, y: #y })
        }
        Datum::Row(index) => quote!(#index),
    };
    if datum.as_number().is_some_and(f64::is_sign_negative) {
        Code::compound(tokens, ty)
    } else {
        Code::atom(tokens, ty)
    }
}

/// The type in which a value of the public API enters the IR.
pub(super) fn entry_type(format: Format) -> Type {
    if format == Format::Integer { Type::Whole } else { Type::of(format) }
}

impl Emitter<'_> {
    /// The type that the game sees. `text` is that of a `STRING`, which depends on who owns it.
    pub(super) fn public_type(&self, format: Format, text: &TokenStream) -> TokenStream {
        match format {
            Format::Integer => quote!(i32),
            Format::Text => text.clone(),
            Format::Row(table) => self.idents.tables[table].handle.to_token_stream(),
            _ => register_type(Type::of(format)),
        }
    }

    /// A value from the game, as the IR holds it.
    pub(super) fn entering(&self, place: TokenStream, format: Format, text: TextForm) -> Code {
        match format {
            Format::Integer => Code::compound(quote!(#place as i64), Type::Whole),
            Format::Row(table) => Code::compound(quote!(#place.row as usize), Type::Row(table)),
            _ => Code::atom(place, Type::of(format)).with_text(text),
        }
    }

    /// A value of the IR, as the game sees it.
    pub(super) fn leaving(&self, code: Code, format: Format) -> Code {
        let code = code.into_type(entry_type(format));
        match format {
            Format::Integer => Code::compound(code.cast(&quote!(i32)), code.ty),
            Format::Row(table) => {
                let handle = &self.idents.tables[table].handle;
                let row = code.cast(&quote!(u32));
                Code::atom(quote!(#handle { row: #row }), code.ty)
            }
            _ => code,
        }
    }

    /// A value of the IR as an `rt::Value`.
    pub(super) fn dynamic(&self, code: Code) -> TokenStream {
        let code = code.clone().into_type(Type::of(code.ty.format()));
        let variant = match code.ty {
            Type::Number | Type::Whole | Type::Word => quote!(Number),
            Type::Boolean => quote!(Boolean),
            Type::Text if code.text == TextForm::Borrowed => return quote!(rt::error::name_value(#code)),
            Type::Text | Type::Name => quote!(Text),
            Type::Dice => quote!(Dice),
            Type::Pair => quote!(Pair),
            Type::Row(table) => return self.dynamic(self.cell(table, self.schema.tables[table].key[0], &code)),
        };
        let owned = code.owned();
        quote!(rt::Value::#variant(#owned))
    }

    /// The `rt::Value` in the variable `value` as an `Option` of its format's public type.
    pub(super) fn typed_value(&self, format: Format) -> TokenStream {
        match format {
            Format::Number => quote!(value.as_number()),
            Format::Integer => quote!(value.as_integer()),
            Format::Boolean => quote!(value.as_boolean()),
            Format::Text => quote!(value.as_text().cloned()),
            Format::Dice => quote!(value.as_dice()),
            Format::Pair => quote!(value.as_pair()),
            Format::Row(table) => {
                let handle = &self.idents.tables[table].handle;
                let key = self.schema.tables[table].key[0];
                let format = self.schema.tables[table].columns[key].format;
                let key = self.typed_value(format);
                let borrow = (format == Format::Text).then(|| quote!(&));
                quote!(#key.and_then(|key| #handle::get(#borrow key)))
            }
        }
    }
}

/// A site, as the value of a static.
pub(super) fn site(site: &rules_runtime::error::OwnedSite) -> TokenStream {
    let rules_runtime::error::Site { subject, place, names, .. } = site;
    let cause = variant(site.cause);
    quote!(rt::error::site(rt::error::Cause::#cause, #subject, #place, &[#(#names),*]))
}
