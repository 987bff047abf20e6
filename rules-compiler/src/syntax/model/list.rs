//! A random list as it was written.

use super::formula::Formula;
use crate::base::Span;
use crate::lang::Format;
use crate::source::Snippet;
use rules_runtime::Dice;

#[derive(Debug)]
pub(crate) struct List<'a> {
    /// Its path within its layer, without the extension.
    pub(crate) name: Snippet<'a>,
    pub(crate) layer: usize,
    /// Names and formats.
    pub(crate) parameters: Vec<(Snippet<'a>, Snippet<'a>)>,
    pub(crate) groups: Vec<Group<'a>>,
    /// Whether a problem was reported that may have hidden a line.
    pub(crate) damaged: bool,
    /// Whether a problem was reported that may have hidden a parameter.
    pub(crate) lacks_parameters: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    /// One weighted pick.
    One,
    /// Every line drops or not by itself.
    Each,
}

#[derive(Debug)]
pub(crate) struct Group<'a> {
    pub(crate) mode: Mode,
    /// Its `@` line, or else its first line.
    pub(crate) span: Span,
    pub(crate) rolls: Option<Amount<'a>>,
    pub(crate) unique: Option<Unique<'a>>,
    pub(crate) lines: Vec<Line<'a>>,
}

/// What a group does not repeat within one roll.
#[derive(Debug)]
pub(crate) enum Unique<'a> {
    Lines,
    Values(Formula<'a>),
}

#[derive(Debug)]
pub(crate) struct Line<'a> {
    pub(crate) target: Target<'a>,
    /// Of the target.
    pub(crate) span: Span,
    /// Its `chance` or `percent`.
    pub(crate) chance: Option<Quantity<'a>>,
    pub(crate) condition: Option<Formula<'a>>,
    /// Its `as`, on a line for each row.
    pub(crate) dropped: Option<Formula<'a>>,
    /// The properties of what it drops, or the arguments of its list.
    pub(crate) settings: Vec<Setting<'a>>,
}

#[derive(Debug)]
pub(crate) enum Target<'a> {
    Nothing,
    List(String),
    /// The parts of its path.
    Archetype(Vec<Phrase>),
    Rows(Source<'a>),
}

/// What follows `rows:`.
#[derive(Debug)]
pub(crate) enum Source<'a> {
    Table(String),
    Formula(Formula<'a>),
}

/// Text that may have been in quotes.
#[derive(Debug)]
pub(crate) struct Phrase {
    pub(crate) text: String,
    pub(crate) is_quoted: bool,
}

/// An archetype's name, without quotes.
pub(crate) fn joined(path: &[Phrase]) -> String {
    path.iter().map(|part| part.text.as_str()).collect::<Vec<_>>().join("/")
}

#[derive(Debug)]
pub(crate) enum Quantity<'a> {
    Fixed(f64, Span),
    /// The end of a range, written with a decimal point.
    Decimal(f64, Span),
    Formula(Formula<'a>),
}

#[derive(Debug)]
pub(crate) enum Amount<'a> {
    Exactly(Quantity<'a>),
    Between(Quantity<'a>, Quantity<'a>),
    Dice(Dice),
    /// One formula after `random-`: the top of a range from 1, or dice.
    UpTo(Formula<'a>),
}

impl<'a> Quantity<'a> {
    pub(crate) fn number(&self) -> Option<f64> {
        if let Self::Fixed(number, _) | Self::Decimal(number, _) = *self { Some(number) } else { None }
    }

    pub(crate) fn formula(&self) -> Option<&Formula<'a>> {
        if let Self::Formula(formula) = self { Some(formula) } else { None }
    }
}

impl<'a> Amount<'a> {
    pub(crate) fn formulas(&self) -> impl Iterator<Item = &Formula<'a>> {
        let formulas = match self {
            Self::Exactly(value) => [value.formula(), None],
            Self::Between(low, high) => [low.formula(), high.formula()],
            Self::Dice(_) => [None; 2],
            Self::UpTo(formula) => [Some(formula), None],
        };
        formulas.into_iter().flatten()
    }

    /// Whether an end of it is written with decimals.
    pub(crate) fn has_decimals(&self) -> bool {
        matches!(self, Self::Between(Quantity::Decimal(..), _) | Self::Between(_, Quantity::Decimal(..)))
    }
}

/// A property on one line.
#[derive(Debug)]
pub(crate) struct Setting<'a> {
    pub(crate) name: String,
    pub(crate) span: Span,
    /// If it is written like `name:NUMBER=`.
    pub(crate) format: Option<Format>,
    pub(crate) value: Given<'a>,
}

#[derive(Debug)]
pub(crate) enum Given<'a> {
    Fixed(Phrase),
    Rolled(Amount<'a>),
}
