//! How a back end holds a value while it computes. A number or a text can be held in more than one way.

use super::Format;
use crate::base::id::TableId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Type {
    Number,
    /// A number held as an `i64`.
    Whole,
    Boolean,
    Text,
    /// A text held as an index into the texts that are known at build time.
    Name,
    Dice,
    Pair,
    Row(TableId),
    /// One draw of 64 bits.
    RandomBits,
}

impl Type {
    pub(crate) fn of(format: Format) -> Self {
        match format {
            Format::Number | Format::Integer => Self::Number,
            Format::Boolean => Self::Boolean,
            Format::Text => Self::Text,
            Format::Dice => Self::Dice,
            Format::Pair => Self::Pair,
            Format::Row(table) => Self::Row(table),
        }
    }

    pub(crate) fn format(self) -> Format {
        match self {
            Self::Number | Self::Whole | Self::RandomBits => Format::Number,
            Self::Boolean => Format::Boolean,
            Self::Text | Self::Name => Format::Text,
            Self::Dice => Format::Dice,
            Self::Pair => Format::Pair,
            Self::Row(table) => Format::Row(table),
        }
    }
}
