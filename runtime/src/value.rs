//! Values of any format, for access by name.

use crate::number::{Digits, whole};
use crate::{Dice, Pair, Text};
use core::fmt::{self, Display, Formatter};

/// The value of a stat whose name is only known at run time.
///
/// An `INTEGER` is a [`Value::Number`], and a reference to a row is that row's key.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A `NUMBER` or an `INTEGER`.
    Number(f64),
    /// A `BOOLEAN`.
    Boolean(bool),
    /// A `STRING`.
    Text(Text),
    /// `DICE`.
    Dice(Dice),
    /// An `ORDEREDPAIR`.
    Pair(Pair),
}

impl Value {
    /// The number, if this is one.
    #[inline]
    pub fn as_number(&self) -> Option<f64> {
        if let Self::Number(number) = *self { Some(number) } else { None }
    }

    /// The number, if this is a whole one that fits an `i32`.
    #[inline]
    pub fn as_integer(&self) -> Option<i32> {
        let number = self.as_number()?;
        let truncated = number as i32;
        if f64::from(truncated) == number { Some(truncated) } else { whole::exactly(number)?.try_into().ok() }
    }

    /// The Boolean, if this is one.
    #[inline]
    pub fn as_boolean(&self) -> Option<bool> {
        if let Self::Boolean(boolean) = *self { Some(boolean) } else { None }
    }

    /// The text, if this is text.
    #[inline]
    pub fn as_text(&self) -> Option<&Text> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The dice, if this is dice or a whole number.
    #[inline]
    pub fn as_dice(&self) -> Option<Dice> {
        if let Self::Dice(dice) = *self { Some(dice) } else { Dice::new(0, 0, self.as_integer()?) }
    }

    /// The pair, if this is one.
    #[inline]
    pub fn as_pair(&self) -> Option<Pair> {
        if let Self::Pair(pair) = *self { Some(pair) } else { None }
    }
}

macro_rules! conversions {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Value {
            #[inline]
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

/// The decimal that it prints as.
impl From<f32> for Value {
    fn from(number: f32) -> Self {
        Self::Number(crate::number::from_f32(number))
    }
}

conversions!(f64 => Number, i32 => Number, u32 => Number, bool => Boolean);
conversions!(Text => Text, Dice => Dice, Pair => Pair);
#[cfg(feature = "alloc")]
conversions!(&str => Text, alloc::string::String => Text);

/// The type of an input, which the game can also give by name.
pub trait FromValue: Sized {
    /// `None` if `value` has another format.
    fn from_value(value: &Value) -> Option<Self>;
}

/// Stores `value` in `place`, unless it has another format.
#[inline]
pub fn put<T: FromValue>(place: &mut T, value: &Value) -> Option<()> {
    T::from_value(value).map(|typed| *place = typed)
}

/// A text of generated code.
#[inline]
pub const fn text(text: &'static str) -> Value {
    Value::Text(Text::from_static(text))
}

macro_rules! from_values {
    ($($target:ty: $read:expr),*) => {$(
        impl FromValue for $target {
            #[inline]
            fn from_value(value: &Value) -> Option<Self> {
                $read(value)
            }
        }
    )*};
}

from_values!(f64: Value::as_number, i32: Value::as_integer, bool: Value::as_boolean, Dice: Value::as_dice);
from_values!(Pair: Value::as_pair, Text: |value: &Value| value.as_text().cloned());

/// Numbers show 15 significant digits, and text is bare.
impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => Digits(*number).fmt(f),
            Self::Boolean(boolean) => boolean.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::Dice(dice) => dice.fmt(f),
            Self::Pair(pair) => pair.fmt(f),
        }
    }
}
