//! A table whose header is known, and which of its columns are read.

use super::grid::{Medium, Row};
use super::{formats, luban};
use crate::base::diagnostic::Diagnostic;
use crate::source::Snippet;
use crate::syntax::formula::Dialect;
use crate::syntax::model::cell::{Cell, Content};
use crate::syntax::model::formula::Formula;
use crate::syntax::model::table::{Column, Table};
use crate::syntax::schema::Layout;
use rules_runtime::case;
use rules_runtime::functions::text::wildcard::Pattern;

/// What a first column without a name is called.
const KEY: &str = "Key";

/// What a column that is not read is called.
const NOTES: &str = "#";

pub(super) struct Draft<'a> {
    pub(super) table: Table<'a>,
    pub(super) medium: Medium,
    pub(super) header: Row<'a>,
    pub(super) formats: Option<Row<'a>>,
    pub(super) body: Vec<Row<'a>>,
    pub(super) layout: Layout<'a>,
}

/// Whether the column under `heading` is more than notes.
pub(super) fn is_read(heading: &str) -> bool {
    !heading.is_empty() && !heading.starts_with('#')
}

impl<'a> Draft<'a> {
    pub(super) fn new(
        table: Table<'a>,
        medium: Medium,
        header: Row<'a>,
        body: Vec<Row<'a>>,
        layout: &Layout<'a>,
    ) -> Self {
        Self { table, medium, header, formats: None, body, layout: layout.clone() }
    }

    /// A name that is merged across columns stands over each of them.
    pub(super) fn of_luban(table: Table<'a>, medium: Medium, parts: luban::Parts<'a>, layout: &Layout<'a>) -> Self {
        let luban::Parts { mut header, formats, mut body, is_continued } = parts;
        let width = body.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        for [first, last] in std::mem::take(&mut header.merges) {
            for column in first + 1..width.min(last.saturating_add(1)) {
                header.put(column, String::new());
                header.cells[column] = header.cells[first].clone();
            }
        }
        body.iter_mut().for_each(|row| row.merges.clear());
        let header_row = Some((header.index, table.name.clone()));
        let layout = Layout { header: header_row, is_continued: is_continued || layout.is_continued, ..layout.clone() };
        body.retain(|row| layout.data.as_ref().is_none_or(|data| data.contains(&row.index)));
        Self { formats, ..Self::new(table, medium, header, body, &layout) }
    }

    /// Makes notes of the columns that `IGNORE` names, and gives the problem with each name that fits none.
    pub(super) fn leave_out_ignored(&mut self) -> Vec<Diagnostic> {
        let names: Vec<String> = self.header.cells.iter().map(|cell| cell.text.to_string()).collect();
        let mut problems = Vec::new();
        for ignored in &self.layout.ignored {
            let columns = |fits: &dyn Fn(&str) -> bool| {
                (0..names.len()).filter(|&column| fits(&names[column])).collect::<Vec<_>>()
            };
            let mut found = columns(&|name| case::same_name(name, ignored));
            if found.is_empty() && ignored.contains('*') {
                found = columns(&|name| Pattern::new(ignored).is_some_and(|pattern| pattern.matches(name)));
            }
            if found.is_empty() {
                let problem = Diagnostic::at(
                    ignored.span,
                    format!("the table `{}` has no column called `{ignored}`", self.table.name),
                );
                problems
                    .push(problem.suggest(ignored, names.iter().map(String::as_str).filter(|name| !name.is_empty())));
            }
            // Two signs keep it from being taken for the key.
            found.into_iter().for_each(|column| self.header.put(column, NOTES.repeat(2)));
        }
        problems
    }

    /// Godot leaves the first heading empty, Unreal writes `---`, and people write `#`.
    pub(super) fn name_the_key(&mut self) {
        let is_filled = !self.body.is_empty() && self.body.iter().all(|row| row.value(0).is_some());
        let is_begun = self.body.first().is_some_and(|row| row.value(0).is_some());
        let is_key = match &*self.header.cells[0].text {
            "---" => true,
            "" => is_filled || is_begun && self.layout.header.is_some(),
            NOTES => is_filled && !self.header.texts().any(|name| name.starts_with('*') || case::same_name(name, KEY)),
            _ => false,
        };
        if is_key {
            self.header.put(0, KEY.to_owned());
        }
    }

    /// Under a header that is certain, a column without a name holds notes.
    pub(super) fn leave_out_unnamed(&mut self) {
        let width = self.body.iter().map(|row| row.cells.len()).max().unwrap_or(0).max(self.header.cells.len());
        // In a text file, a cell beyond the header's last separator may have slipped there.
        let width = if self.medium == Medium::Workbook { width } else { width.min(self.header.width) };
        for column in (0..width).filter(|_| self.layout.header.is_some()) {
            if self.header.cells.get(column).is_none_or(Cell::is_empty) {
                self.header.put(column, NOTES.to_owned());
            }
        }
    }

    /// Keeps the columns that are read, and the rows that fill any of them.
    pub(super) fn into_table(self) -> Table<'a> {
        let Self { mut table, header, formats, body, .. } = self;
        let mut columns: Vec<Option<Column<'a>>> = Vec::new();
        for (position, Cell { text: heading, .. }) in header.cells.into_iter().enumerate() {
            let format = formats.as_ref().and_then(|row| row.value(position)).map(|cell| cell.text.clone());
            columns.push(is_read(&heading).then(|| column(&heading, format, body.len())));
            table.notes.extend(heading.starts_with('#').then_some(heading));
        }
        for row in body {
            let is_kept = |(cell, column): (&Cell<'_>, &Option<Column<'_>>)| {
                column.is_some() && !matches!(cell.content, Content::Empty | Content::Dash)
            };
            if !row.cells.iter().zip(&columns).any(is_kept) {
                continue;
            }
            for (cell, column) in row.cells.into_iter().zip(&mut columns) {
                if let Some(column) = column {
                    column.put(table.rows.len(), cell);
                }
            }
            table.rows.push(row.span);
        }
        table.columns = columns.into_iter().flatten().collect();
        table
    }
}

/// `format` is its cell in the row of formats.
fn column<'a>(heading: &Snippet<'a>, format: Option<Snippet<'a>>, rows: usize) -> Column<'a> {
    let mut column = match heading.starts_with('*') {
        true => Column { key_mark: Some(heading.slice(0..1).span), ..Column::new(heading.after(1)) },
        false => Column::new(heading.clone()),
    };
    column.cells.reserve(rows);
    match format {
        Some(formula) if formats::is_formula(&formula) => {
            column.told.value = Some(Formula::read(formula.after(1), Dialect::Common))
        }
        format => column.format = format,
    }
    column
}
