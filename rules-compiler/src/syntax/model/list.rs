//! A random list as it was written.

use super::formula::Formula;
use crate::base::Span;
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
    pub(crate) lines: Vec<Line<'a>>,
}

#[derive(Debug)]
pub(crate) struct Line<'a> {
    pub(crate) target: Target,
    /// Of the target.
    pub(crate) span: Span,
    /// Its `chance` or `percent`.
    pub(crate) chance: Option<Quantity<'a>>,
    pub(crate) condition: Option<Formula<'a>>,
    pub(crate) settings: Vec<Setting<'a>>,
}

#[derive(Debug)]
pub(crate) enum Target {
    Nothing,
    List(String),
    /// The parts of its path.
    Archetype(Vec<Phrase>),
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
    Formula(Formula<'a>),
}

#[derive(Debug)]
pub(crate) enum Amount<'a> {
    Exactly(Quantity<'a>),
    Between(Quantity<'a>, Quantity<'a>),
    Dice(Dice),
}

/// A property on one line.
#[derive(Debug)]
pub(crate) struct Setting<'a> {
    pub(crate) name: String,
    pub(crate) span: Span,
    pub(crate) value: Given<'a>,
}

#[derive(Debug)]
pub(crate) enum Given<'a> {
    Fixed(Phrase),
    Rolled(Amount<'a>),
}
