//! Formats and values as cells and tokens write them.

use super::{date, number};
use crate::base::diagnostic::Diagnostic;
use crate::lang::{Datum, Format};
use crate::source::Snippet;
use crate::syntax::model::cell::{Cell, Content, Notation, Shape};
use rules_runtime::number::{Digits, whole};
use rules_runtime::{Dice, Pair, case};

/// True and false, as spreadsheets save them in their common languages.
const BOOLEANS: [[&str; 2]; 9] = [
    ["true", "false"],
    ["wahr", "falsch"],
    ["vrai", "faux"],
    ["verdadero", "falso"],
    ["verdadeiro", "falso"],
    ["vero", "falso"],
    ["waar", "onwaar"],
    ["prawda", "fałsz"],
    ["истина", "ложь"],
];

/// What may also stand where only a `BOOLEAN` can.
const LOOSE_BOOLEANS: [[&str; 2]; 3] = [["yes", "no"], ["1", "0"], ["y", "n"]];

pub(crate) fn built_in_format(text: &str) -> Option<Format> {
    let built_in = Format::BUILT_IN.iter().find(|(name, _)| case::same_name(name, text));
    // PCGen's formats for the names of tables and columns.
    let is_name =
        ["TABLE[", "COLUMN["].iter().any(|kind| text.to_ascii_uppercase().starts_with(kind)) && text.ends_with(']');
    built_in.map(|&(_, format)| format).or(is_name.then_some(Format::Text))
}

impl Content {
    /// What `text` holds, where numbers are written in `notation`.
    #[inline]
    pub(crate) fn of(text: &str, notation: Notation) -> Self {
        match number::read(text, notation) {
            Some(number) => Self::Number(number),
            None => Self::Text(notation),
        }
    }
}

impl<'a> From<Snippet<'a>> for Cell<'a> {
    /// A token's value, whose numbers have a decimal point.
    fn from(text: Snippet<'a>) -> Self {
        Self { content: Content::of(&text, Notation::Point), text }
    }
}

/// A value as it is written, wherever that is.
#[derive(Clone, Copy)]
pub(crate) struct Literal<'t> {
    pub(crate) text: &'t str,
    content: Content,
}

impl<'t> From<&'t str> for Literal<'t> {
    fn from(text: &'t str) -> Self {
        Self { text, content: Content::of(text, Notation::Point) }
    }
}

impl<'t> From<&'t Cell<'_>> for Literal<'t> {
    #[inline(always)]
    fn from(cell: &'t Cell<'_>) -> Self {
        Self { text: &cell.text, content: cell.content }
    }
}

impl Literal<'_> {
    /// Its value in any format but a table's.
    #[inline]
    pub(crate) fn value(self, format: Format) -> Option<Datum> {
        match format {
            Format::Number => Some(Datum::Number(self.number()?)),
            Format::Integer => Some(Datum::Number(integer(self.number()?)?)),
            Format::Boolean => loose_boolean(self.text).map(Datum::Boolean),
            Format::Text => Some(Datum::Text(self.text.into())),
            Format::Dice => self.dice().ok().map(Datum::Dice),
            Format::Pair => pair(self.text).map(Datum::Pair),
            Format::Row(_) => None,
        }
    }

    #[inline]
    fn number(self) -> Option<f64> {
        match self.content {
            Content::Number(number) if !matches!(number.shape, Shape::TooLong) => Some(number.value),
            _ => None,
        }
    }

    fn dice(self) -> Result<Dice, <Dice as std::str::FromStr>::Err> {
        if self.text.is_ascii() { self.text.parse() } else { self.text.replace(['−', '–'], "-").parse() }
    }

    /// Why it has no [value](Self::value) in `format`.
    pub(crate) fn refusal(self, format: Format) -> Diagnostic {
        match format {
            Format::Number | Format::Integer | Format::Dice if date::is_date(self.text) => date::unwanted(self.text),
            Format::Number | Format::Integer => self.number_refusal(),
            Format::Boolean => self.is_not("a BOOLEAN").help("write `true` or `false`"),
            Format::Dice => self.is_not("DICE").help(self.dice().err().map(|why| why.to_string()).unwrap_or_default()),
            Format::Pair => {
                self.is_not("an ORDEREDPAIR").help("write two numbers with a comma between them, like `5,5`")
            }
            Format::Text | Format::Row(_) => self.is_not("a key"),
        }
    }

    fn is_not(self, what: &str) -> Diagnostic {
        Diagnostic::general(format!("`{}` is not {what}", self.text))
    }

    fn number_refusal(self) -> Diagnostic {
        let text = self.text;
        if let Content::Number(number) = self.content {
            return if number.shape == Shape::TooLong {
                Diagnostic::general(format!("`{text}` has more digits than a number keeps"))
                    .help("an id of this length needs the format STRING")
            } else if number.value.fract() == 0.0 {
                self.is_not("an INTEGER").help("an INTEGER is from -2147483648 to 2147483647; use NUMBER")
            } else {
                self.is_not("an INTEGER").help("an INTEGER has no fraction; use NUMBER")
            };
        }
        match (number::with_point(text), number::with_comma(text)) {
            (Some(point), Some(comma)) => {
                Diagnostic::general(format!("`{text}` could be {} or {}", Digits(point), Digits(comma))).help(
                    "nothing in this column shows its decimal mark: drop the separator, or add a zero to the decimals",
                )
            }
            (Some(_), None) => self.is_not("a number").help("the other numbers here have a decimal comma"),
            (None, Some(_)) => self.is_not("a number").help("the other numbers here have a decimal point"),
            (None, None) => self.is_not("a number"),
        }
    }
}

pub(super) fn boolean(text: &str) -> Option<bool> {
    among(text, &BOOLEANS)
}

pub(super) fn loose_boolean(text: &str) -> Option<bool> {
    boolean(text).or_else(|| among(text, &LOOSE_BOOLEANS))
}

fn among(text: &str, spellings: &[[&str; 2]]) -> Option<bool> {
    let is = |word: &str| word.len() == text.len() && case::equal(word, text);
    spellings.iter().find_map(|[yes, no]| is(yes).then_some(true).or(is(no).then_some(false)))
}

fn pair(text: &str) -> Option<Pair> {
    let (x, y) = text.split_once(',')?;
    let part = |text: &str| text.trim().replace('−', "-").parse().ok();
    rules_runtime::pair::finite(Pair { x: part(x)?, y: part(y)? })
}

#[inline]
fn integer(x: f64) -> Option<f64> {
    if x as i32 as f64 == x { Some(x) } else { Some(i32::try_from(whole::exactly(x)?).ok()?.into()) }
}
