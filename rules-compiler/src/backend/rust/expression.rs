//! Rust expressions, with no more brackets, casts and suffixes than they need.

use crate::lang::{Datum, Type};
use proc_macro2::{Literal, Punct, Spacing, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use rules_runtime::dice;
use rules_runtime::path::SMALL;

/// A Rust expression of a known type.
#[derive(Clone)]
pub(super) struct Expression {
    tokens: TokenStream,
    pub(super) ty: Type,
    pub(super) text: TextForm,
    binding: Binding,
    origin: Origin,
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

/// How tightly an expression holds together, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    /// An `if`, a `match`, a comparison, or an operator on bits.
    Loose,
    Sum,
    Product,
    /// A cast, or an operator before its operand.
    Unary,
    Atom,
}

#[derive(Clone)]
enum Origin {
    Computed,
    Integer(i64),
    Float(f64),
    /// A cast of this 32-bit place.
    Widened(TokenStream),
}

impl ToTokens for Expression {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.tokens.to_tokens(tokens);
    }
}

impl Expression {
    pub(super) fn atom(tokens: TokenStream, ty: Type) -> Self {
        Self { tokens, ty, text: TextForm::Owned, binding: Binding::Atom, origin: Origin::Computed }
    }

    /// One that needs brackets next to any operator.
    pub(super) fn compound(tokens: TokenStream, ty: Type) -> Self {
        Self { binding: Binding::Loose, ..Self::atom(tokens, ty) }
    }

    /// What `place` holds in 32 bits, as a register of type `ty` holds it.
    pub(super) fn widened(place: TokenStream, ty: Type) -> Self {
        let wide = register_type(ty);
        let cast = Self::atom(quote!(#place as #wide), ty);
        Self { binding: Binding::Unary, origin: Origin::Widened(place), ..cast }
    }

    /// A whole number, a row or a name.
    pub(super) fn integer(value: i64, ty: Type) -> Self {
        let size = value.unsigned_abs();
        let size =
            if ty == Type::Whole { Literal::i64_suffixed(size as i64) } else { Literal::usize_suffixed(size as usize) };
        Self { origin: Origin::Integer(value), ..Self::signed(value < 0, size.to_token_stream(), ty) }
    }

    pub(super) fn float(x: f64) -> Self {
        let size = match x.abs() {
            SMALL => quote!(SMALL),
            f64::MAX => quote!(f64::MAX),
            f64::INFINITY => quote!(f64::INFINITY),
            size if size.is_nan() => return Self::atom(quote!(f64::NAN), Type::Number),
            size if size == 0.0 || (1e-9..1e16).contains(&size) => Literal::f64_unsuffixed(size).to_token_stream(),
            size => literal(&format!("{size:e}")),
        };
        Self { origin: Origin::Float(x), ..Self::signed(x.is_sign_negative(), size, Type::Number) }
    }

    fn signed(is_negative: bool, size: TokenStream, ty: Type) -> Self {
        if is_negative {
            Self { binding: Binding::Unary, ..Self::atom(quote!(-#size), ty) }
        } else {
            Self::atom(size, ty)
        }
    }

    /// A constant of type `ty`, which may be another form than `datum` has.
    pub(super) fn constant(datum: &Datum, ty: Type) -> Self {
        let tokens = match *datum {
            Datum::Number(x) if ty == Type::Whole => return Self::integer(x as i64, ty),
            Datum::Number(x) => return Self::float(x),
            Datum::Row(row) => return Self::integer(row as i64, ty),
            Datum::Text(ref text) => {
                return Self::atom(text.as_str().to_token_stream(), Type::Text).with_text(TextForm::Static);
            }
            Datum::RandomBits(word) => quote!(#word),
            Datum::Boolean(boolean) => quote!(#boolean),
            Datum::Dice(roll) => {
                let packed = plain(dice::pack(roll));
                quote!(dice::unpack(#packed))
            }
            Datum::Pair(pair) => {
                let [x, y] = [pair.x, pair.y].map(Self::float);
                quote!(rt::Pair { x: #x, y: #y })
            }
        };
        Self::atom(tokens, ty)
    }

    pub(super) fn prefix(operator: &str, operand: &Self, ty: Type) -> Self {
        let operator = punctuation(operator);
        let operand = operand.operand();
        Self { binding: Binding::Unary, ..Self::atom(quote!(#operator #operand), ty) }
    }

    pub(super) fn infix(left: &Self, operator: &str, right: &Self, ty: Type) -> Self {
        let (binding, [least_left, least_right]) = match operator {
            "*" | "/" => (Binding::Product, [Binding::Product, Binding::Unary]),
            "+" | "-" => (Binding::Sum, [Binding::Sum, Binding::Product]),
            _ => (Binding::Loose, [Binding::Atom; 2]),
        };
        // An integer takes its type from the other side, unless it is shifted.
        let side = |side: &Self, other: &Self, least, may_be_plain: bool| match (&side.origin, &other.origin) {
            (&Origin::Integer(value), Origin::Computed | Origin::Widened(_)) if may_be_plain => plain(value),
            _ => side.bound_as(least),
        };
        let first = side(left, right, least_left, operator != ">>");
        let second = side(right, left, least_right, true);
        let operator = punctuation(operator);
        Self { binding, ..Self::atom(quote!(#first #operator #second), ty) }
    }

    pub(super) fn with_text(self, text: TextForm) -> Self {
        Self { text, ..self }
    }

    /// Whether `let … else` can take it, which it cannot if it may end in a brace.
    pub(super) fn is_atom(&self) -> bool {
        self.binding == Binding::Atom
    }

    pub(super) fn as_integer(&self) -> Option<i64> {
        if let Origin::Integer(value) = self.origin { Some(value) } else { None }
    }

    fn bound_as(&self, least: Binding) -> TokenStream {
        if self.binding < least { quote!((#self)) } else { self.tokens.clone() }
    }

    /// As an operand of any operator.
    pub(super) fn operand(&self) -> TokenStream {
        self.bound_as(Binding::Atom)
    }

    /// As a value whose type nothing else tells, where text is a `&str`.
    pub(super) fn borrowed(&self) -> TokenStream {
        match (self.ty, self.text) {
            (Type::Text, TextForm::Place | TextForm::Owned) => quote!(&#self),
            _ => self.tokens.clone(),
        }
    }

    /// [`Expression::borrowed`], for a parameter or a field whose type is known.
    pub(super) fn argument(&self) -> TokenStream {
        self.as_integer().map_or_else(|| self.borrowed(), plain)
    }

    /// As a value to keep, where text is a `Text`.
    pub(super) fn owned(&self) -> TokenStream {
        match (self.ty, self.text) {
            (Type::Text, TextForm::Static) => quote!(rt::Text::from_static(#self)),
            (Type::Text, TextForm::Borrowed) => quote!(<rt::Text as From<&str>>::from(#self)),
            (Type::Text, TextForm::Place) => quote!(Clone::clone(&#self)),
            _ => self.tokens.clone(),
        }
    }

    pub(super) fn cast(&self, rust: &TokenStream) -> TokenStream {
        let operand = self.bound_as(Binding::Unary);
        quote!(#operand as #rust)
    }

    /// For a place of 32 bits: an `i32` if it is a whole number, and else a `u32`.
    pub(super) fn narrowed(&self) -> TokenStream {
        match &self.origin {
            Origin::Widened(place) => place.clone(),
            &Origin::Integer(value) if i32::try_from(value).is_ok() => plain(value),
            _ if self.ty == Type::Whole => self.cast(&quote!(i32)),
            _ => self.cast(&quote!(u32)),
        }
    }

    /// A stat as the game sees it. Inside a sheet, a zero may have a sign, which no operation can tell.
    pub(super) fn unsigned(self) -> Self {
        if self.ty == Type::Number { Self::atom(quote!(number::unsigned_zero(#self)), self.ty) } else { self }
    }

    /// The same value as `ty`, which it must be able to take.
    pub(super) fn into_type(self, ty: Type) -> Self {
        match (self.ty, ty, &self.origin) {
            (Type::Whole, Type::Number, &Origin::Integer(value)) => Self::float(value as f64),
            (Type::Whole, Type::Number, _) => Self::atom(quote!(whole::to_float(#self)), ty),
            (Type::Number, Type::Whole, &Origin::Float(x)) if x.abs() <= rules_runtime::number::whole::LIMIT as f64 => {
                Self::integer(x as i64, ty)
            }
            (Type::Number, Type::Whole, _) => Self::atom(quote!(whole::from_float(#self)), ty),
            (Type::Name, Type::Text, _) => {
                let name = self.argument();
                Self::atom(quote!(constants::TEXTS.at(#name)), ty).with_text(TextForm::Static)
            }
            _ => self,
        }
    }

    /// [`Expression::into_type`] by a plain cast. That suits loops over lanes, and code whose speed does not matter.
    pub(super) fn cast_to_type(self, ty: Type) -> Self {
        let cast = match (self.ty, ty, &self.origin) {
            (Type::Whole, Type::Number, Origin::Widened(place)) => quote!(#place as f64),
            (Type::Whole, Type::Number, Origin::Computed) => self.cast(&quote!(f64)),
            _ => return self.into_type(ty),
        };
        Self { binding: Binding::Unary, ..Self::atom(cast, ty) }
    }
}

/// The Rust type of a register.
pub(super) fn register_type(ty: Type) -> TokenStream {
    match ty {
        Type::Number => quote!(f64),
        Type::Whole => quote!(i64),
        Type::RandomBits => quote!(u64),
        Type::Boolean => quote!(bool),
        Type::Text => quote!(rt::Text),
        Type::Dice => quote!(rt::Dice),
        Type::Pair => quote!(rt::Pair),
        Type::Name | Type::Row(_) => quote!(usize),
    }
}

/// An integer whose type its place tells.
pub(super) fn plain(value: impl TryInto<i64>) -> TokenStream {
    match value.try_into().unwrap_or(i64::MAX) {
        i64::MIN => quote!(i64::MIN),
        i64::MAX => quote!(i64::MAX),
        value => {
            let size = Literal::u64_unsuffixed(value.unsigned_abs());
            if value < 0 { quote!(-#size) } else { quote!(#size) }
        }
    }
}

/// A word whose bits matter.
pub(super) fn hexadecimal(word: u64) -> TokenStream {
    if word == u64::MAX { quote!(u64::MAX) } else { literal(&format!("{word:#x}")) }
}

fn literal(digits: &str) -> TokenStream {
    digits.parse::<Literal>().expect("Rust reads the numbers that it prints").into_token_stream()
}

fn punctuation(operator: &str) -> TokenStream {
    let last = operator.len() - 1;
    let spacing = |at: usize| if at == last { Spacing::Alone } else { Spacing::Joint };
    operator.char_indices().map(|(at, mark)| TokenTree::from(Punct::new(mark, spacing(at)))).collect()
}
