//! One cell of a table, or a token's value, which is written like one.

use crate::base::Span;
use crate::lang::unit::{GREATEST_LIKELY_SHARE, Unit};
use crate::source::Snippet;

#[derive(Clone, Debug)]
pub(crate) struct Cell<'a> {
    pub(crate) text: Snippet<'a>,
    pub(crate) content: Content,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Content {
    Empty,
    /// `-`, which is no value. In a patch, it clears a cell.
    Dash,
    /// `"-"`, which is a dash in a column of text and no value in any other.
    QuotedDash,
    Flawed(Flaw),
    Number(Number),
    /// Anything else. Numbers within it are written in this notation.
    Text(Notation),
}

/// Why a cell holds no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    /// Such as `#DIV/0!`.
    Error,
    /// A formula that was saved without its result.
    Uncalculated,
}

/// How a column writes numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Notation {
    /// `1,250.5`
    Point,
    /// `1.250,5`
    Comma,
    /// Nothing tells, so `1,250` and `1.250` are refused.
    Unsure,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Number {
    pub(crate) value: f64,
    pub(crate) shown: Shown,
    pub(crate) shape: Shape,
}

/// How a designer sees a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shown {
    Plain,
    Percentage,
    /// It is in a kind of workbook that does not tell.
    Unknown,
}

/// What a number's spelling says about its column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// `250`, which says nothing.
    Digits,
    /// `1,250` or `2.5`, which can only be a number.
    Marked,
    /// `100,200`, which could as well be a list.
    ListLike,
    /// `007` or `90E050`, whose spelling a number would not keep.
    Code,
    /// An id of more digits than a number keeps.
    TooLong,
}

impl<'a> Cell<'a> {
    /// A number that a reader has worked out from what stands at `span`.
    pub(crate) fn of_number(value: f64, span: Span) -> Self {
        let number = Number { value, shown: Shown::Plain, shape: Shape::Digits };
        Self { text: Snippet::standing_for(value.to_string(), span), content: Content::Number(number) }
    }

    /// The value of a property, which is empty or a dash as a quoted cell would be.
    pub(crate) fn of_property(text: Snippet<'a>) -> Self {
        match &*text {
            "" => Self { text, content: Content::Empty },
            "-" => Self { text, content: Content::QuotedDash },
            _ => text.into(),
        }
    }

    /// Whether it holds anything but a dash.
    #[inline]
    pub(crate) fn is_filled(&self) -> bool {
        !matches!(self.content, Content::Empty | Content::Dash | Content::QuotedDash)
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        matches!(self.content, Content::Empty)
    }

    #[inline]
    pub(crate) fn number(&self) -> Option<Number> {
        if let Content::Number(number) = self.content { Some(number) } else { None }
    }
}

impl From<Shown> for Unit {
    fn from(shown: Shown) -> Self {
        match shown {
            Shown::Plain => Self::Plain,
            Shown::Percentage => Self::Percentage,
            Shown::Unknown => Self::Hidden,
        }
    }
}

impl From<Number> for Unit {
    fn from(number: Number) -> Self {
        let is_too_large = number.shown == Shown::Unknown && number.value.abs() > GREATEST_LIKELY_SHARE;
        if is_too_large { Self::Plain } else { number.shown.into() }
    }
}
