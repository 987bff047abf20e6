//! Formats, and the values that the compiler computes with.

use crate::id::TableId;
use rules_runtime::{Dice, Pair, Text, Value, case, number, pair};
use std::cmp::Ordering;

/// What a column, variable or parameter holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Format {
    Number,
    Integer,
    Boolean,
    Text,
    Dice,
    Pair,
    Row(TableId),
}

impl Format {
    pub(crate) const BUILT_IN: [(&str, Self); 7] = [
        ("NUMBER", Self::Number),
        ("INTEGER", Self::Integer),
        ("BOOLEAN", Self::Boolean),
        ("STRING", Self::Text),
        ("DICE", Self::Dice),
        ("ORDEREDPAIR", Self::Pair),
        ("VAR", Self::Number),
    ];

    /// The names of the built-in formats, one for each.
    pub(crate) fn names<'n>() -> impl Iterator<Item = &'n str> {
        Self::BUILT_IN.into_iter().filter(|&(name, format)| format.name() == name).map(|(name, _)| name)
    }

    /// Empty for a row, whose name only its table knows.
    pub(crate) fn name(self) -> &'static str {
        Self::BUILT_IN.iter().find(|&&(_, known)| known == self).map_or("", |&(name, _)| name)
    }

    /// Formulas compute with numbers, whole or not.
    pub(crate) fn in_formulas(self) -> Self {
        if self == Self::Integer { Self::Number } else { self }
    }

    pub(crate) fn is_numeric(self) -> bool {
        matches!(self, Self::Number | Self::Integer)
    }

    /// What a variable starts as if nothing says otherwise.
    pub(crate) fn zero(self) -> Datum {
        match self {
            Self::Number | Self::Integer => Datum::Number(0.0),
            Self::Boolean => Datum::Boolean(false),
            Self::Text => Datum::Text(Text::default()),
            Self::Dice => Datum::Dice(Dice::default()),
            Self::Pair => Datum::Pair(Pair::default()),
            Self::Row(_) => Datum::Row(0),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Datum {
    Number(f64),
    Boolean(bool),
    Text(Text),
    Dice(Dice),
    Pair(Pair),
    Row(usize),
    /// A number that the IR holds as an integer.
    Whole(i64),
    /// A text that the IR holds as an index into the texts known at build time.
    Name(usize),
    /// What one call of a random function gets from the generator.
    Word(u64),
}

impl Datum {
    #[inline]
    pub(crate) fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Number(number) => Some(number),
            Self::Whole(whole) => Some(whole as f64),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn as_row(&self) -> Option<usize> {
        if let Self::Row(row) = *self { Some(row) } else { None }
    }

    pub(crate) fn as_text(&self) -> Option<&Text> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The value as users see it. A row or a name only has one with its table or text at hand.
    pub(crate) fn as_value(&self) -> Option<Value> {
        match self {
            Self::Boolean(boolean) => Some(Value::Boolean(*boolean)),
            Self::Text(text) => Some(Value::Text(text.clone())),
            Self::Dice(dice) => Some(Value::Dice(*dice)),
            Self::Pair(pair) => Some(Value::Pair(*pair)),
            _ => self.as_number().map(Value::Number),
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
