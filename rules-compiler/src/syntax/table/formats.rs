//! The row of formats, in our words or in those of other tools.

use super::blocks;
use super::grid::Row;
use crate::base::diagnostic::closest;
use crate::base::names::significant;
use crate::lang::Format;
use crate::source::{FileKind, Sources};
use crate::syntax::literal::built_in_format;
use crate::syntax::model::Model;
use std::cell::OnceCell;
use std::collections::HashSet;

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
pub(super) fn plain(text: &str) -> Option<Format> {
    built_in_format(text).or_else(|| Some(foreign(text)?.usual())).or((text == LIST).then_some(Format::Text))
}

/// The names of all tables, which are formats too. Few rows need them, so they are only gathered then.
pub(in crate::syntax) struct TableNames<'a> {
    sources: &'a Sources,
    in_files: OnceCell<HashSet<String>>,
}

impl<'a> TableNames<'a> {
    pub(in crate::syntax) fn new(sources: &'a Sources) -> Self {
        Self { sources, in_files: OnceCell::new() }
    }

    pub(super) fn contains(&self, name: &str, model: &Model<'_>) -> bool {
        let in_files = self.in_files.get_or_init(|| {
            let files = self.sources.files.iter();
            let plain = files.clone().filter(|file| matches!(file.kind, FileKind::Table | FileKind::Tab));
            let blocks = files.flat_map(|file| blocks::names(&file.text));
            plain.map(|file| file.stem()).chain(blocks).map(significant).collect()
        });
        in_files.contains(&significant(name)) || model.find_scope(name).is_some()
    }
}

/// Tells a row of formats from a row of data.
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
        let cells: Vec<&str> = cells.map(|cell| &*cell.text).collect();
        let Some(&first) = cells.first() else { return false };
        if self.is_scope {
            return first == "STRING" || plain(first) == Some(Format::Text) && cells.len() > 1 && self.is_wordy(&cells);
        }
        self.is_wordy(&cells) && (self.has_our_spelling(&cells) || self.is_mostly_formats(&cells))
    }

    fn is_wordy(self, cells: &[&str]) -> bool {
        cells.iter().all(|cell| cell.starts_with(char::is_alphabetic) || (self.is_table)(cell))
    }

    /// Whether any is a format in capitals, which is no word that data would hold.
    fn has_our_spelling(self, cells: &[&str]) -> bool {
        cells
            .iter()
            .any(|&cell| !cell.contains(char::is_lowercase) && (cell == LIST || built_in_format(cell).is_some()))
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

/// Whether every cell of `row` is a built-in format, and one of them is not text.
pub(super) fn is_unmistakable(row: &Row<'_>) -> bool {
    let formats: Option<Vec<Format>> =
        row.texts().filter(|text| !text.starts_with('#')).map(|text| plain(text)).collect();
    formats.is_some_and(|formats| formats.len() > 1 && formats.iter().any(|&format| format != Format::Text))
}
