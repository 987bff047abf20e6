//! The formats that rules declare.

use super::Datum;
use crate::base::id::TableId;
use rules_runtime::{Dice, Pair, Text};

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
