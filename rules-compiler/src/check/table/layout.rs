//! A table's header and row of formats.

use crate::check::{literal, tidy};
use crate::datum::Format;
use crate::diagnostic::{Diagnostic, Diagnostics, closest};
use crate::id::{ColumnId, TableId};
use crate::model::{self, Notation, Row};
use crate::names::Names;
use crate::read::number;
use crate::source::Snippet;
use crate::table::{Column, Table};

/// The format of a text column whose cells name random lists.
pub(super) const LIST: &str = "LIST";

pub(super) struct Layout<'m, 'a> {
    /// The rows that hold data.
    pub(super) rows: Vec<&'m Row<'a>>,
    pub(super) columns: Vec<Source<'m, 'a>>,
    /// The key, if the table says what it is.
    pub(super) declared_key: Vec<ColumnId>,
    pub(super) notation: Notation,
}

/// Where a column's cells come from.
pub(super) struct Source<'m, 'a> {
    pub(super) position: usize,
    pub(super) declared: Option<(Format, &'m Snippet<'a>)>,
    pub(super) is_filled: bool,
}

impl Layout<'_, '_> {
    /// The column that is the key, if one alone is.
    pub(super) fn first_key(&self) -> Option<ColumnId> {
        match self.declared_key[..] {
            [] if !self.columns.is_empty() => Some(0.into()),
            [column] => Some(column),
            _ => None,
        }
    }

    pub(super) fn first_key_refers_to(&self) -> Option<usize> {
        if let (Format::Row(table), _) = self.columns[self.first_key()?].declared? { Some(table.index()) } else { None }
    }
}

/// The table with its columns still empty, and how to fill them.
pub(super) fn of<'m, 'a>(
    written: &'m model::Table<'a>,
    tables: &Names<TableId>,
    diagnostics: &mut Diagnostics,
) -> (Table, Layout<'m, 'a>) {
    let positions: Vec<usize> = written.columns().collect();
    let formats = written.rows.first().filter(|_| starts_with_formats(written, |name| tables.get(name).is_some()));
    let mut table = Table {
        name: tidy(&written.name),
        span: written.name.span,
        column_names: Names::new("column"),
        columns: Vec::new(),
        row_spans: Vec::with_capacity(written.rows.len()),
        key: Vec::new(),
        sorted: Vec::new(),
        damaged: written.damaged,
    };
    if written.is_block && formats.is_none() && !written.damaged {
        let span = written.rows.first().map_or(written.name.span, Row::span);
        let problem = Diagnostic::at(span, format!("the table `{}` has no row of formats", table.name));
        diagnostics.report(problem.help("under the column names, add a row like `NUMBER,STRING`"));
        table.damaged = true;
    }

    let (mut columns, mut declared_key) = (Vec::new(), Vec::new());
    for &position in &positions {
        let heading = &written.header[position];
        let name = if heading.starts_with('*') { heading.after(1) } else { heading.clone() };
        let Ok(id) = table.column_names.declare(&name, name.span, diagnostics) else { continue };
        declared_key.extend((heading.starts_with('*') && !written.is_scope).then_some(id));
        let is_name = written.is_scope && (columns.is_empty() || rules_runtime::case::same_name(&name, "Name"));
        let declared = formats.and_then(|row| row.value(position)).map(|text| {
            if &**text == LIST && tables.get(text).is_none() {
                return (Format::Text, text);
            }
            let format = literal::format(text, tables, diagnostics).unwrap_or_else(|problem| {
                diagnostics.report(problem.placed(text.span));
                table.damaged = true;
                Format::Text
            });
            (format, text)
        });
        let declared = if is_name { Some((Format::Text, heading)) } else { declared };
        columns.push(Source { position, declared, is_filled: false });
        table.columns.push(Column::new(tidy(&name), name.span, Format::Number, Vec::new()));
    }
    if (written.is_block || written.is_scope) && declared_key.is_empty() && !columns.is_empty() {
        declared_key.push(0.into());
    }

    let body = &written.rows[usize::from(formats.is_some())..];
    // A long sheet may repeat its header on every page.
    let is_header = |row: &Row<'_>| {
        positions.len() > 1 && row.cells.iter().map(|cell| &**cell).eq(written.header.iter().map(|name| &**name))
    };
    let mut rows = Vec::with_capacity(body.len());
    for row in body.iter().filter(|row| positions.iter().any(|&at| row.value(at).is_some()) && !is_header(row)) {
        rows.push(row);
        table.row_spans.push(row.span());
    }
    let numeric = columns.iter().filter(|column| column.declared.is_none_or(|(format, _)| format.is_numeric()));
    let notation =
        number::notation(body, numeric.map(|column| (column.position, column.declared.is_some())), written.separator);
    (table, Layout { rows, columns, declared_key, notation })
}

/// Whether the first row is meant as the row of formats, even if some are misspelt.
pub(crate) fn starts_with_formats(written: &model::Table<'_>, is_table: impl Fn(&str) -> bool) -> bool {
    let Some(row) = written.rows.first() else { return false };
    if written.is_scope {
        return written.has_formats(row);
    }
    let cells: Vec<&str> = written.columns().filter_map(|position| Some(&**row.value(position)?)).collect();
    let is_built_in = |cell: &str| cell == LIST || literal::built_in_format(cell).is_some();
    let is_known = |cell: &&&str| is_built_in(cell) || is_table(cell);
    let known = cells.iter().filter(is_known).count();
    let is_capitals = |cell: &str| !cell.contains(char::is_lowercase);
    let in_capitals = cells.iter().any(|cell| is_capitals(cell) && is_built_in(cell));
    let all_words = cells.iter().all(|cell| cell.starts_with(char::is_alphabetic) || is_known(&cell));
    let built_ins = || Format::BUILT_IN.map(|(name, _)| name);
    let all_near = cells.iter().all(|cell| is_known(&cell) || cell.len() > 2 && closest(cell, built_ins()).is_some());
    let all_foreign = cells.iter().all(|cell| is_built_in(cell) || literal::foreign_format(cell).is_some());
    let is_sure = in_capitals || cells.len() > 1 && all_foreign || written.is_block && (known > 0 || all_near);
    !cells.is_empty() && all_words && (is_sure || cells.len() > 1 && (known * 2 > cells.len() || known > 0 && all_near))
}
