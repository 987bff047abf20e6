//! A grid → a table. Each guess on the way is certain, or is an error that names its cause.

use super::formats::{self, Recognizer};
use super::grid::{self, Grid, Medium, Row};
use super::shifted::{self, RowProblem};
use super::{blocks, comments, error_value, header, intruders, notation};
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::base::limits;
use crate::lang::Format;
use crate::source::Snippet;
use crate::syntax::formula_table::{self, FormulaTable};
use crate::syntax::model::cell::{Cell, Content};
use crate::syntax::model::table::{Column, Table};

/// What a first column without a name is called.
const KEY: &str = "Key";

pub(in crate::syntax) enum Settled<'a> {
    Plain(Table<'a>),
    Formulas(FormulaTable<'a>),
}

pub(super) struct Settler<'r> {
    pub(super) is_table: &'r dyn Fn(&str) -> bool,
    pub(super) is_scope: &'r dyn Fn(&str) -> bool,
    pub(super) diagnostics: &'r mut Diagnostics,
}

/// A table whose header is known.
struct Draft<'a> {
    table: Table<'a>,
    medium: Medium,
    header: Row<'a>,
    formats: Option<Row<'a>>,
    body: Vec<Row<'a>>,
}

impl Settler<'_> {
    /// The blocks in `grid`, or else its one plain table, which is called `name`.
    pub(super) fn tables<'a>(&mut self, grid: Grid<'a>, name: &Snippet<'a>) -> Vec<Settled<'a>> {
        let Grid { medium, damaged, .. } = grid;
        if !blocks::has_any(&grid) {
            return self.plain(grid, name).map(|draft| self.finish(draft)).into_iter().collect();
        }
        let mut tables = Vec::new();
        for blocks::Block { name, mut rows } in blocks::split(grid, self.diagnostics) {
            let table = Table { is_block: true, damaged, ..Table::new(name) };
            if rows.is_empty() {
                tables.push(self.refuse_size(table));
                continue;
            }
            let header = rows.remove(0);
            tables.push(self.finish(Draft { table, medium, header, formats: None, body: rows }));
        }
        tables
    }

    /// Finds the header of a plain table, and leaves out what is only decoration.
    fn plain<'a>(&mut self, grid: Grid<'a>, name: &Snippet<'a>) -> Option<Draft<'a>> {
        let Grid { mut rows, medium, damaged } = grid;
        rows.retain(|row| !row.is_blank());
        // A table that was pasted from a chat or a page keeps its closing fence.
        rows.pop_if(|last| matches!(&last.cells[..], [only] if &*only.text == "```"));
        let position = header::position(&rows);
        let Some(first) = rows.get(position) else {
            if !damaged {
                self.diagnostics.warn(Diagnostic::at(name.span, format!("`{name}` is empty, so it makes no table")));
            }
            return None;
        };
        let mut table = Table { damaged, ..Table::new(Snippet::standing_for(name.to_string(), first.span)) };
        self.report(header::doubt_titles(&rows[..position], &rows[position..], medium), &mut table);
        let header = rows.drain(..=position).next_back()?;
        if rows.first().is_some_and(intruders::is_rule) {
            rows.remove(0);
        }
        comments::remove(&header, &mut rows, self.diagnostics);
        Some(Draft { table, medium, header, formats: None, body: rows })
    }

    /// Reports problems that leave the shape of `table` in doubt.
    fn report(&mut self, problems: impl IntoIterator<Item = Diagnostic>, table: &mut Table<'_>) {
        for problem in problems.into_iter().take(limits::BAD_CELLS) {
            self.diagnostics.report(problem);
            table.damaged = true;
        }
    }

    fn refuse_size<'a>(&mut self, mut table: Table<'a>) -> Settled<'a> {
        let message = format!("the table `{}` must have from 1 to {} columns", table.name, limits::COLUMNS);
        self.report([Diagnostic::at(table.name.span, message)], &mut table);
        Settled::Plain(table)
    }

    fn finish<'a>(&mut self, mut draft: Draft<'a>) -> Settled<'a> {
        if draft.header.cells.len() > limits::COLUMNS {
            return self.refuse_size(draft.table);
        }
        if draft.body.len() * draft.header.cells.len() > limits::CELLS {
            self.report([crate::syntax::model::limits::too_many_cells(draft.table.name.span)], &mut draft.table);
            return Settled::Plain(draft.table);
        }
        draft.body.retain(|row| !intruders::is_header_again(row, &draft.header));
        if formula_table::is_header(draft.header.texts()) {
            return Settled::Formulas(self.formula_table(draft));
        }
        draft.table.is_scope = (self.is_scope)(&draft.table.name);
        if let Some(doubt) = formula_table::near_miss(draft.header.texts()) {
            self.diagnostics.warn(doubt);
        }
        draft.name_the_key();
        self.take_formats(&mut draft);
        self.refuse_intruders(&mut draft);
        let damaged_rows = self.refuse_bad_cells(&mut draft, |_| false);
        draft.table.damaged |= !damaged_rows.is_empty();
        let medium = draft.medium;
        let mut table = draft.into_table();
        notation::settle(&mut table.columns, medium, |_| false);
        Settled::Plain(table)
    }

    fn formula_table<'a>(&mut self, mut draft: Draft<'a>) -> FormulaTable<'a> {
        let medium = draft.medium;
        // A cell formula that is compiled needs no stored value.
        let is_compiled = |heading: &str| medium == Medium::Workbook && formula_table::holds_formulas(heading);
        let damaged_rows = self.refuse_bad_cells(&mut draft, is_compiled);
        let damaged_rows = damaged_rows.into_iter().map(|row| draft.body[row].span).collect();
        let mut table = draft.into_table();
        let holds_numbers = formula_table::rows_of_numbers(&table);
        notation::settle(&mut table.columns, medium, |row| !holds_numbers[row]);
        FormulaTable { table, damaged_rows }
    }

    fn take_formats(&mut self, draft: &mut Draft<'_>) {
        let Table { is_scope, is_block, damaged, .. } = draft.table;
        let recognizer = Recognizer { is_table: self.is_table, is_scope, is_block };
        if draft.body.first().is_some_and(|row| recognizer.is_formats(row, &draft.header)) {
            draft.formats = Some(draft.body.remove(0));
        } else if is_block && !damaged {
            let span = draft.body.first().map_or(draft.table.name.span, |row| row.span);
            let problem = Diagnostic::at(span, format!("the table `{}` has no row of formats", draft.table.name));
            self.report([problem.help("under the column names, add a row like `NUMBER,STRING`")], &mut draft.table);
        }
    }

    fn refuse_intruders(&mut self, draft: &mut Draft<'_>) {
        let Draft { table, header, formats, body, .. } = draft;
        if table.is_block {
            return;
        }
        if formats.is_none() {
            self.report(body.first().and_then(|first| header::missing(header, first)), table);
        }
        // The cells under a token are formulas, in which a word is as good as a number.
        let is_typed = |&column: &usize| {
            let declared = formats.as_ref().and_then(|row| row.value(column));
            let name = &header.cells[column].text;
            let is_token = table.is_scope && crate::syntax::object::Heading::of(name).is_some();
            let holds_values =
                |format: &Cell<'_>| formats::plain(&format.text).is_some_and(|format| format != Format::Text);
            is_read(name) && !is_token && declared.is_none_or(holds_values)
        };
        let typed: Vec<usize> = (0..header.cells.len()).filter(is_typed).collect();
        self.report(intruders::take_headers(body, &typed), table);
        self.report(intruders::take_totals(body), table);
    }

    /// Gives the rows that have a cell which is out of place, or holds an error and is not `is_compiled`.
    fn refuse_bad_cells(&mut self, draft: &mut Draft<'_>, is_compiled: impl Fn(&str) -> bool) -> Vec<usize> {
        let Draft { table, header, body, medium, .. } = draft;
        self.report(shifted::unsplit_table(header, body), table);
        self.report(header.cells.iter().filter_map(flaw), table);
        let mut problems = shifted::rows(header, body, *medium);
        let is_checked: Vec<bool> =
            header.cells.iter().map(|name| is_read(&name.text) && !is_compiled(&name.text)).collect();
        let mut flaws = 0;
        for (position, row) in body.iter().enumerate() {
            for (cell, &is_checked) in row.cells.iter().zip(&is_checked) {
                if is_checked && matches!(cell.content, Content::Flawed(_)) {
                    flaws += 1;
                    problems.push(RowProblem {
                        row: position,
                        problem: (flaws <= limits::BAD_CELLS).then(|| flaw(cell)).flatten(),
                    });
                }
            }
        }
        for problem in problems.iter_mut().filter_map(|found| found.problem.take()) {
            self.diagnostics.report(problem);
        }
        problems.into_iter().map(|found| found.row).collect()
    }
}

fn flaw(cell: &Cell<'_>) -> Option<Diagnostic> {
    if let Content::Flawed(flaw) = cell.content { Some(error_value::problem(&cell.text, flaw)) } else { None }
}

/// Whether the column under `heading` is more than notes.
fn is_read(heading: &str) -> bool {
    !heading.is_empty() && !heading.starts_with('#')
}

impl<'a> Draft<'a> {
    /// Godot leaves the first heading empty, and Unreal writes `---`.
    fn name_the_key(&mut self) {
        let first = &mut self.header.cells[0];
        let is_filled = |row: &Row<'_>| row.value(0).is_some();
        if &*first.text == "---" || first.is_empty() && !self.body.is_empty() && self.body.iter().all(is_filled) {
            *first = grid::unread(Snippet::standing_for(KEY.to_owned(), first.text.span));
        }
    }

    /// Keeps the columns that are read, and the rows that fill any of them.
    fn into_table(self) -> Table<'a> {
        let Self { mut table, header, formats, body, .. } = self;
        let mut columns: Vec<Option<Column<'a>>> = Vec::new();
        for (position, Cell { text: heading, .. }) in header.cells.into_iter().enumerate() {
            let format = formats.as_ref().and_then(|row| row.value(position)).map(|cell| cell.text.clone());
            columns.push(is_read(&heading).then(|| Column {
                format,
                cells: Vec::with_capacity(body.len()),
                ..named(&heading)
            }));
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

fn named<'a>(heading: &Snippet<'a>) -> Column<'a> {
    match heading.starts_with('*') {
        true => Column { key_mark: Some(heading.slice(0..1).span), ..Column::new(heading.after(1)) },
        false => Column::new(heading.clone()),
    }
}
