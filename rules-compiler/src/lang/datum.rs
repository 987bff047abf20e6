//! The values that the compiler computes with.

use super::Format;
use rules_runtime::{Dice, Pair, Text, Value, case, dice, number, pair};
use std::cmp::Ordering;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Datum {
    Number(f64),
    Boolean(bool),
    Text(Text),
    Dice(Dice),
    Pair(Pair),
    Row(usize),
    /// What one call of a random function gets from the generator.
    RandomBits(u64),
}

impl Datum {
    #[inline]
    pub(crate) fn as_number(&self) -> Option<f64> {
        if let Self::Number(number) = *self { Some(number) } else { None }
    }

    #[inline]
    pub(crate) fn as_row(&self) -> Option<usize> {
        if let Self::Row(row) = *self { Some(row) } else { None }
    }

    pub(crate) fn as_text(&self) -> Option<&Text> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The value as users see it. A row only has one with its table at hand.
    pub(crate) fn as_value(&self) -> Option<Value> {
        match self {
            Self::Boolean(boolean) => Some(Value::Boolean(*boolean)),
            Self::Text(text) => Some(Value::Text(text.clone())),
            Self::Dice(dice) => Some(Value::Dice(*dice)),
            Self::Pair(pair) => Some(Value::Pair(*pair)),
            _ => self.as_number().map(Value::Number),
        }
    }

    /// The value of a parameter, out of the word that an effect holds.
    pub(crate) fn of_word(word: u64, format: Format) -> Self {
        match format {
            Format::Integer => Self::Number(word as i64 as f64),
            Format::Boolean => Self::Boolean(word != 0),
            Format::Dice => Self::Dice(dice::unpack(word as i64)),
            Format::Row(_) => Self::Row(word as usize),
            _ => Self::Number(f64::from_bits(word)),
        }
    }

    /// The inverse of [`Datum::of_word`].
    pub(crate) fn word(&self, format: Format) -> u64 {
        match *self {
            Self::Number(number) if format == Format::Integer => number as i64 as u64,
            Self::Number(number) => rules_runtime::objects::number_word(number),
            Self::Boolean(boolean) => boolean.into(),
            Self::Dice(roll) => dice::pack(roll) as u64,
            Self::Row(row) => row as u64,
            Self::Text(_) | Self::Pair(_) | Self::RandomBits(_) => unreachable!("no parameter has this format"),
        }
    }

    /// Orders two keys of one format, forgiving noise and case.
    pub(crate) fn compare(&self, other: &Self) -> Ordering {
        match (self, other, self.as_number().zip(other.as_number())) {
            (.., Some((a, b))) => number::compare(a, b),
            (Self::Pair(a), Self::Pair(b), _) => pair::compare(*a, *b),
            _ => self.sort_order(other),
        }
    }

    /// [`Datum::compare`] without tolerance, because sorting needs a total order.
    #[inline]
    pub(crate) fn sort_order(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => a.total_cmp(b),
            (Self::Text(a), Self::Text(b)) => case::compare(a, b),
            (Self::Boolean(a), Self::Boolean(b)) => a.cmp(b),
            (Self::Dice(a), Self::Dice(b)) => a.cmp(b),
            (Self::Pair(a), Self::Pair(b)) => a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)),
            (Self::Row(a), Self::Row(b)) => a.cmp(b),
            _ => Ordering::Equal,
        }
    }
}
