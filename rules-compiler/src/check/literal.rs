//! Formats and values as cells and tokens write them.

use crate::datum::{Datum, Format};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::id::TableId;
use crate::model::Notation;
use crate::names::Names;
use crate::read::number::{self, NotRead};
use crate::source::Snippet;
use crate::table::{Column, Search, Tables};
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

pub(super) fn find_format(text: &str, tables: &Names<TableId>) -> Option<Format> {
    // A table called `Dice` can still be referred to, as long as the format is written `DICE`.
    let table = tables.get(text).map(Format::Row);
    if text.contains(char::is_lowercase) { table.or(built_in_format(text)) } else { built_in_format(text).or(table) }
}

/// Our name for the format that other tools call `text`.
pub(super) fn foreign_format(text: &str) -> Option<&'static str> {
    Some(match text.to_ascii_lowercase().as_str() {
        "float" | "double" | "decimal" | "real" | "f32" | "f64" => "NUMBER",
        "int" | "long" | "i32" | "whole" => "INTEGER",
        "bool" => "BOOLEAN",
        "text" | "str" => "STRING",
        "pair" => "ORDEREDPAIR",
        _ => return None,
    })
}

pub(super) fn format(text: &str, tables: &Names<TableId>, diagnostics: &mut Diagnostics) -> Result<Format, Diagnostic> {
    find_format(text, tables).ok_or_else(|| {
        let problem = Diagnostic::general(format!("there is no format or table called `{text}`"));
        let usual = foreign_format(text).unwrap_or(text);
        problem.suggest(usual, diagnostics.candidates(Format::names().chain(tables.iter())))
    })
}

pub(super) fn boolean(text: &str) -> Option<bool> {
    among(text, &BOOLEANS)
}

pub(crate) fn loose_boolean(text: &str) -> Option<bool> {
    boolean(text).or_else(|| among(text, &LOOSE_BOOLEANS))
}

fn among(text: &str, spellings: &[[&str; 2]]) -> Option<bool> {
    let is = |word: &str| word.len() == text.len() && case::equal(word, text);
    spellings.iter().find_map(|[yes, no]| is(yes).then_some(true).or(is(no).then_some(false)))
}

fn pair(text: &str) -> Option<Pair> {
    let (x, y) = text.split_once(',')?;
    let part = |text: &str| text.trim().parse().ok();
    rules_runtime::pair::finite(Pair { x: part(x)?, y: part(y)? })
}

/// The value that `text` spells, for any format but a table's.
#[inline]
pub(crate) fn plain(text: &str, format: Format, notation: Notation) -> Option<Datum> {
    match format {
        Format::Number => number::parse(text, notation).ok().map(Datum::Number),
        Format::Integer => integer(number::parse(text, notation).ok()?).map(Datum::Number),
        Format::Boolean => loose_boolean(text).map(Datum::Boolean),
        Format::Text => Some(Datum::Text(text.into())),
        Format::Dice => text.parse().ok().map(Datum::Dice),
        Format::Pair => pair(text).map(Datum::Pair),
        Format::Row(_) => None,
    }
}

#[inline]
fn integer(x: f64) -> Option<f64> {
    if x as i32 as f64 == x { Some(x) } else { Some(i32::try_from(whole::exactly(x)?).ok()?.into()) }
}

/// The value that `text` spells.
pub(crate) fn parse(text: &str, format: Format, notation: Notation, tables: &Tables) -> Option<Datum> {
    let Format::Row(table) = format else { return plain(text, format, notation) };
    let key = parse(text, tables[table].single_key()?.format, notation, tables)?;
    let row =
        key.as_text().map_or_else(|| tables[table].search(&[&key], Search::Exact), |key| tables[table].row_called(key));
    row.map(Datum::Row)
}

/// The [`refusal`] of text in the rules, at its place.
pub(super) fn placed_refusal(
    text: &Snippet<'_>,
    format: Format,
    notation: Notation,
    tables: &Tables,
    diagnostics: &mut Diagnostics,
) -> Diagnostic {
    let problem = match format {
        Format::Row(table) => no_row(text, table, tables, diagnostics),
        _ => refusal(text, format, notation, tables),
    };
    problem.placed(text.span)
}

/// Why [`parse`] refuses `text`.
pub(crate) fn refusal(text: &str, format: Format, notation: Notation, tables: &Tables) -> Diagnostic {
    let problem = |what: &str| Diagnostic::general(format!("`{text}` is not {what}"));
    match format {
        Format::Number | Format::Integer | Format::Dice if number::is_date(text) => date(text),
        Format::Number | Format::Integer => match number::parse(text, notation) {
            Ok(x) if x.fract() == 0.0 => {
                problem("an INTEGER").help("an INTEGER is from -2147483648 to 2147483647; use NUMBER")
            }
            Ok(_) => problem("an INTEGER").help("an INTEGER has no fraction; use NUMBER"),
            Err(NotRead::Ambiguous(point, comma)) => {
                Diagnostic::general(format!("`{text}` could be {} or {}", Digits(point), Digits(comma))).help(
                    "nothing in this table shows its decimal mark: drop the separator, or add a zero to the decimals",
                )
            }
            Err(NotRead::NotANumber) => match notation {
                Notation::Point if number::parse(text, Notation::Comma).is_ok() => {
                    problem("a number").help("the other numbers here have a decimal point")
                }
                Notation::Comma if number::parse(text, Notation::Point).is_ok() => {
                    problem("a number").help("the other numbers here have a decimal comma")
                }
                _ => problem("a number"),
            },
        },
        Format::Boolean => problem("a BOOLEAN").help("write `true` or `false`"),
        Format::Dice => {
            problem("DICE").help(text.parse::<Dice>().map_or_else(|why| why.to_string(), |_| String::new()))
        }
        Format::Pair => problem("an ORDEREDPAIR").help("write two numbers with a comma between them, like `5,5`"),
        Format::Text => problem("text"),
        Format::Row(table) => no_row(text, table, tables, &mut Diagnostics::default()),
    }
}

/// The problem of a date where a number or dice belong.
pub(crate) fn date(text: &str) -> Diagnostic {
    Diagnostic::general(format!("the spreadsheet turned this cell into the date or time `{text}`"))
        .help("it does that to entries like `1-2`, `3/4` and `1.5`: set the cell's format to text, and type it again")
}

pub(super) fn no_row(key: &str, table: TableId, tables: &Tables, diagnostics: &mut Diagnostics) -> Diagnostic {
    let table = &tables[table];
    let keys = table.single_key().into_iter().flat_map(Column::texts);
    Diagnostic::general(format!("the table `{}` has no row `{key}`", table.name))
        .suggest(key, diagnostics.candidates(keys))
}
