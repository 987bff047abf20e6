//! Checks each table's key.

use super::Typing;
use crate::base::diagnostic::{Diagnostic, Diagnostics, Outcome, count, list};
use crate::base::id::{ColumnId, TableId};
use crate::base::names::with_plain_spaces;
use crate::base::{Span, limits};
use crate::check::order;
use crate::lang::table::{Table, Tables};
use crate::lang::{Datum, Format};
use crate::syntax::model::table::Column;
use crate::syntax::table::key::two_rows;
use std::borrow::Cow;

impl Typing<'_, '_, '_> {
    pub(super) fn refuse_key_cycle(&mut self, cycle: &[usize]) {
        let route = order::route(cycle, |table| &self.tables.all[table].name);
        let problem = Diagnostic::at(self.tables.all[cycle[0]].span, format!("keys refer to each other: {route}"));
        self.diagnostics.report(problem.help("give one of these key columns a format like `STRING`"));
        cycle.iter().for_each(|&table| self.tables.all[table].damaged = true);
    }

    /// Reads the key's columns and sorts the rows by them, which lets other tables refer to this one.
    pub(super) fn read_key(&mut self, id: TableId) {
        let sources = &self.unread[id];
        let key: Vec<&Column<'_>> =
            self.tables[id].key.iter().filter_map(|&column| Some(sources[column]?.written)).collect();
        // Without a key, the order serves to show two rows that a lookup could not tell apart.
        let is_complete = |&column: &ColumnId| {
            sources[column].is_some_and(|source| source.written.filled().count() == self.tables[id].len())
        };
        let sorted_by: Vec<ColumnId> = match key.is_empty() {
            true => (0..sources.len()).map(ColumnId::from).take_while(is_complete).collect(),
            false => self.tables[id].key.clone(),
        };
        for &column in &sorted_by {
            self.read_cells(id, column);
        }
        let table = &mut self.tables.all[id];
        for &column in &table.key {
            for cell in table.columns[column].cells.iter_mut().flatten() {
                if let Some(Cow::Owned(plain)) = cell.as_text().map(|key| with_plain_spaces(key)) {
                    *cell = Datum::Text(plain.into());
                }
            }
        }
        table.sort_by(&sorted_by);
        if !key.is_empty() && !table.damaged {
            check_key(table, &key, self.diagnostics);
        }
        let has_blank_key = table.key_columns().any(|column| column.summary().has_blanks);
        table.damaged |= has_blank_key;
    }
}

/// `written` are the key's columns.
fn check_key(table: &Table, written: &[&Column<'_>], diagnostics: &mut Diagnostics) {
    for (column, typed) in written.iter().zip(table.key_columns()) {
        let blanks = (0..table.len()).filter(|&row| typed.cells[row].is_none() && column.value(row).is_none());
        for row in blanks.take(limits::BAD_CELLS) {
            let problem =
                Diagnostic::at(table.row_spans[row], format!("this row has no `{}`, which is its key", typed.name));
            diagnostics.report(match column.key_mark {
                Some(mark) => problem.related(mark, "this `*` marks the key").help("if it is not, take the `*` away"),
                None => problem,
            });
        }
    }
    for rows in table.repeats(&table.key).take(limits::BAD_CELLS) {
        let key = written.iter().filter_map(|column| Some(&column.text(rows[1])?.text));
        let problem = two_rows(&table.name, key, rows.map(|row| table.row_spans[row]));
        let marks = written.iter().filter_map(|column| column.key_mark);
        diagnostics.report(marks.fold(problem, |problem, mark| problem.related(mark, "this `*` marks the key")));
    }
}

/// Checks that `format`, written at `span`, can hold a value: a reference needs a key of one column.
pub(in crate::check) fn refer(
    format: Format,
    span: Span,
    tables: &Tables,
    diagnostics: &mut Diagnostics,
) -> Outcome<()> {
    let Format::Row(table) = format else { return Ok(()) };
    let table = &tables[table];
    if table.damaged {
        return diagnostics.outcome();
    }
    if table.single_key().is_some() {
        return Ok(());
    }
    let problem = Diagnostic::at(span, format!("a reference to `{}` needs a key of one column", table.name));
    diagnostics.fail(repeated_key(problem, table, 1))
}

/// Adds to `problem` why `length` columns are not enough to find a row of `table`.
pub(in crate::check) fn repeated_key(problem: Diagnostic, table: &Table, length: usize) -> Diagnostic {
    let leading = (0..table.columns.len()).map(ColumnId::from);
    let columns: Vec<ColumnId> =
        if table.key.is_empty() { leading.take(length).collect() } else { table.key[..length].to_vec() };
    let names = list(columns.iter().map(|&column| &table.columns[column].name), "and");
    let blank = columns.iter().find_map(|&column| table.columns[column].cells.iter().position(Option::is_none));
    let is_begun = |column: &ColumnId| table.columns[*column].cells.first().is_some_and(Option::is_some);
    let problem = match (blank, columns.iter().all(|&column| !table.columns[column].cells.is_empty())) {
        (Some(row), _) => {
            let problem = problem.related(table.row_spans[row], format!("this row leaves {names} incomplete"));
            let help = format!(
                "if it continues the row above, write this in a `.lst` file: TABLE:{}   CONTINUED:YES",
                table.name
            );
            if columns.iter().all(is_begun) { problem.help(help) } else { problem }
        }
        (None, true) => table.repeats(&columns).take(1).fold(problem, |problem, [first, second]| {
            problem
                .related(table.row_spans[first], "this row")
                .related(table.row_spans[second], format!("and this one have the same {names}"))
        }),
        (None, false) => problem,
    };
    match table.key.len() {
        0 => problem,
        length => problem.help(format!(
            "its key is {}: {}",
            count(length, "column"),
            list(table.key_columns().map(|key| &key.name), "and")
        )),
    }
}
