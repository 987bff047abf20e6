//! The row of formats, in our words or in those of other tools.

use super::grid::Row;
use crate::base::diagnostic::closest;
use crate::lang::Format;
use crate::source::schema::member_format;
use crate::syntax::literal::built_in_format;

/// The format of a text column whose cells name random lists.
pub(crate) const LIST: &str = "LIST";

/// What a type name of another tool stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Foreign {
    Exactly(Format),
    /// An `INTEGER` if its cells fit one, and otherwise a `NUMBER`.
    WideInteger,
}

pub(crate) fn foreign(text: &str) -> Option<Foreign> {
    Some(Foreign::Exactly(match text.to_ascii_lowercase().as_str() {
        "float" | "double" | "decimal" | "real" | "single" | "f32" | "f64" | "float32" | "float64" => Format::Number,
        "int" | "short" | "byte" | "sbyte" | "ushort" | "whole" | "int8" | "int16" | "int32" | "uint8" | "uint16"
        | "i8" | "i16" | "i32" | "u8" | "u16" => Format::Integer,
        "long" | "ulong" | "uint" | "int64" | "uint32" | "uint64" | "i64" | "u32" | "u64" | "usize" => {
            return Some(Foreign::WideInteger);
        }
        "bool" => Format::Boolean,
        "text" | "str" | "fstring" | "fname" | "ftext" => Format::Text,
        "pair" => Format::Pair,
        _ => return None,
    }))
}

impl Foreign {
    /// The format that it mostly comes to.
    pub(crate) fn usual(self) -> Format {
        match self {
            Self::Exactly(format) => format,
            Self::WideInteger => Format::Integer,
        }
    }
}

/// The format that a cell of the row of formats names, unless that is a table's.
pub(crate) fn plain(text: &str) -> Option<Format> {
    built_in_format(text).or_else(|| Some(foreign(text)?.usual())).or((text == LIST).then_some(Format::Text))
}

/// A format without the `[]` of a list.
pub(super) fn bare(format: &str) -> &str {
    if member_format(format).is_some() { format.trim_end_matches(['[', ']', ' ']) } else { format }
}

/// Whether a cell of the row of formats makes its column a computed one.
pub(super) fn is_formula(cell: &str) -> bool {
    cell.len() > 1 && cell.starts_with('=')
}

/// Whether `word` is a format in capitals, which data would hardly hold.
pub(super) fn is_our_spelling(word: &str) -> bool {
    !word.contains(char::is_lowercase) && (word == LIST || built_in_format(word).is_some())
}

/// Tells the rows whose words could be formats.
#[derive(Clone, Copy)]
pub(super) struct Recognizer<'r> {
    pub(super) is_table: &'r dyn Fn(&str) -> bool,
    /// Whether the first column holds the names of objects, and so can only be text.
    pub(super) is_scope: bool,
    /// A block must have the row, so less is needed to take one for it.
    pub(super) is_block: bool,
}

impl Recognizer<'_> {
    /// Whether `row` is meant as the formats of the columns of `header`, even if some are misspelt.
    pub(super) fn is_formats(self, row: &Row<'_>, header: &Row<'_>) -> bool {
        let is_named = |column: usize| header.cells.get(column).is_some_and(|name| !name.text.starts_with('#'));
        let cells = (0..row.cells.len()).filter(|&column| is_named(column)).filter_map(|column| row.value(column));
        let (formulas, cells): (Vec<&str>, Vec<&str>) =
            cells.map(|cell| bare(&cell.text)).partition(|cell| is_formula(cell));
        let Some(&first) = cells.first() else { return !formulas.is_empty() };
        if self.is_scope {
            return first == "STRING" || plain(first) == Some(Format::Text) && cells.len() > 1 && self.is_wordy(&cells);
        }
        let has_our_spelling = cells.iter().any(|cell| is_our_spelling(cell));
        self.is_wordy(&cells) && (has_our_spelling || self.is_mostly_formats(&cells) || self.has_list(row))
    }

    fn has_list(self, row: &Row<'_>) -> bool {
        row.texts()
            .filter_map(|text| member_format(text))
            .any(|member| plain(member).is_some() || (self.is_table)(member))
    }

    fn is_wordy(self, cells: &[&str]) -> bool {
        cells.iter().all(|cell| cell.starts_with(char::is_alphabetic) || (self.is_table)(cell))
    }

    fn is_mostly_formats(self, cells: &[&str]) -> bool {
        let is_known = |cell: &str| plain(cell).is_some() || (self.is_table)(cell);
        let is_near = |cell: &str| cell.len() > 2 && closest(cell, Format::BUILT_IN.map(|(name, _)| name)).is_some();
        let known = cells.iter().filter(|cell| is_known(cell)).count();
        let are_all_near = cells.iter().all(|cell| is_known(cell) || is_near(cell));
        match cells {
            _ if self.is_block => known > 0 || are_all_near,
            // One word is only a type name if text would hardly be called so.
            [only] => foreign(only).is_some() && (only.contains(char::is_numeric) || matches!(*only, "int" | "bool")),
            _ => known * 2 > cells.len() || known > 0 && are_all_near,
        }
    }
}

/// Whether most cells of `row` are built-in formats, and one of them is not text.
pub(super) fn has_type_names(row: &Row<'_>) -> bool {
    let words = row.texts().filter(|text| !text.starts_with('#'));
    let formats: Vec<Format> = words.clone().filter_map(|text| plain(bare(text))).collect();
    formats.len() > 1
        && formats.len() * 2 > words.count()
        && formats.iter().any(|&format| format != Format::Text)
        && !row.has_number()
}
