//! A table whose header is known, and which of its columns are read.

use super::grid::{self, Medium, Row};
use super::{formats, head, luban, spread};
use crate::base::diagnostic::Diagnostic;
use crate::source::Snippet;
use crate::syntax::formula::Dialect;
use crate::syntax::model::cell::{Cell, Content};
use crate::syntax::model::formula::Formula;
use crate::syntax::model::table::{Column, Table};
use crate::syntax::schema::{DataRows, Layout};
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
    /// Its names before any was ignored.
    pub(super) written_names: Vec<String>,
    /// The index of the row that would be the header if the formats were data.
    pub(super) header_above_data: usize,
    pub(super) formats: Option<Row<'a>>,
    /// Only Luban's tables have any.
    pub(super) fields: Vec<luban::Field>,
    /// By column, the signs that are declared to stand between the members of its list.
    pub(super) separators: Vec<Option<Snippet<'a>>>,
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
        Self {
            table,
            medium,
            written_names: Vec::new(),
            header_above_data: header.index,
            header,
            formats: None,
            fields: Vec::new(),
            separators: Vec::new(),
            body,
            layout: layout.clone(),
        }
    }

    /// The `HEADER` that names its header.
    pub(super) fn header_token(&self) -> String {
        let first = self.header.index + 1;
        match self.layout.further_header_rows {
            _ if self.layout.is_headless => "HEADER:NONE".to_owned(),
            0 => format!("HEADER:{first}"),
            further => format!("HEADER:{first}..{}", first + further),
        }
    }

    /// Its rows of data, if they began at the index `first`.
    pub(super) fn data_from(&self, first: usize) -> DataRows {
        self.layout.data.as_ref().unwrap_or(&DataRows::all()).starting_at(first)
    }

    /// The tokens that read only the rows of `data`, under the head that it has now.
    pub(super) fn tokens_with(&self, data: &DataRows) -> Vec<String> {
        let head = [self.header_token()].into_iter().chain(self.formats.as_ref().map(head::formats_token));
        // Luban's rows tell what they are, which a `HEADER` would overrule.
        head.filter(|_| self.fields.is_empty()).chain([data.to_string()]).collect()
    }

    /// The `IGNORE` that leaves out `names` too.
    pub(super) fn also_ignoring(&self, names: &[String]) -> String {
        let all = self.layout.ignored.iter().map(|name| &**name).chain(names.iter().map(String::as_str));
        format!("IGNORE:{}", all.collect::<Vec<_>>().join("|"))
    }

    /// Under a header that is certain, a merged name stands over each of its columns, up to the last that is filled.
    pub(super) fn spread_merged_names(&mut self) {
        for [first, last] in self.header.merges.clone().into_iter().filter(|_| self.layout.header.is_some()) {
            let is_filled = |&column: &usize| self.body.iter().any(|row| row.value(column).is_some());
            let end = (first..grid::width(&self.body).min(last.saturating_add(1))).rfind(is_filled);
            (first + 1..=end.unwrap_or(first)).for_each(|column| self.header.repeat(first, column));
        }
    }

    /// The problem with a list under such a name, if a member would move up to an empty cell.
    pub(super) fn gap_under_merged_name(&self) -> Option<Diagnostic> {
        let is_named = |&column: &usize| is_read(&self.header.cells[column].text);
        let columns: Vec<usize> = (0..self.header.cells.len()).filter(is_named).collect();
        spread::gap_across(&self.header, &columns, &self.body).filter(|_| !self.header.merges.is_empty())
    }

    /// Makes notes of the columns that `IGNORE` names, and gives the problem with each name that fits none.
    pub(super) fn leave_out_ignored(&mut self) -> Vec<Diagnostic> {
        self.written_names = self.header.cells.iter().map(|cell| cell.text.to_string()).collect();
        let names = &self.written_names;
        let mut problems = Vec::new();
        for ignored in &self.layout.ignored {
            let columns = |fits: &dyn Fn(&str) -> bool| {
                (0..names.len()).filter(|&column| fits(&names[column])).collect::<Vec<_>>()
            };
            let mut found = columns(&|name| case::same_name(name, ignored));
            // `Damage#2` is the second column of that name.
            if found.is_empty()
                && let Some((repeated, number)) = ignored.rsplit_once('#')
                && let Some(position) = number.parse::<usize>().ok().and_then(|number| number.checked_sub(1))
            {
                found.extend(columns(&|name| case::same_name(name, repeated)).get(position));
            }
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
        let width = grid::width(&self.body).max(self.header.cells.len());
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
        let Self { mut table, header, formats, separators, body, .. } = self;
        let mut columns: Vec<Option<Column<'a>>> = Vec::new();
        for (position, Cell { text: heading, .. }) in header.cells.into_iter().enumerate() {
            let format = formats.as_ref().and_then(|row| row.value(position)).map(|cell| cell.text.clone());
            let separators = separators.get(position).into_iter().flatten().cloned().collect();
            columns.push(is_read(&heading).then(|| Column { separators, ..column(&heading, format, body.len()) }));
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
