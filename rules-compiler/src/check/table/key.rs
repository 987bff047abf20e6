//! Finds and checks each table's key.

use super::Typing;
use crate::check::order;
use crate::datum::Format;
use crate::diagnostic::{Diagnostic, Diagnostics, Outcome, count, list};
use crate::id::{ColumnId, TableId};
use crate::limits;
use crate::source::Span;
use crate::table::{Table, Tables};

impl Typing<'_, '_, '_> {
    pub(super) fn refuse_key_cycle(&mut self, cycle: &[usize]) {
        let route = order::route(cycle, |table| &self.tables.all[table].name);
        let problem = Diagnostic::at(self.tables.all[cycle[0]].span, format!("keys refer to each other: {route}"));
        self.diagnostics.report(problem.help("give one of these key columns a format like `STRING`"));
        cycle.iter().for_each(|&table| self.tables.all[table].damaged = true);
    }

    /// Settles the key if it is one column, which lets other tables refer to this one.
    pub(super) fn try_single_key(&mut self, id: TableId) {
        let Some(column) = self.layouts[id].first_key() else { return };
        self.fill(id, column);
        let table = &mut self.tables.all[id];
        sort(table, &[column]);
        // A cell that could not be read has no value either, but is not empty.
        let is_complete =
            table.columns[column].cells.iter().all(Option::is_some) || self.layouts[id].is_complete(column);
        if !self.layouts[id].declared_key.is_empty() || is_complete && table.repeats(&[column]).next().is_none() {
            table.key = vec![column];
        }
    }

    pub(super) fn settle_key(&mut self, id: TableId) {
        let (table, layout) = (&mut self.tables.all[id], &self.layouts[id]);
        if table.key.is_empty() && layout.declared_key.is_empty() {
            let leading = (0..table.columns.len()).map(ColumnId::from).take_while(|&column| layout.is_complete(column));
            let leading: Vec<ColumnId> = leading.collect();
            sort(table, &leading);
            let longest_shared = table.sorted.array_windows().map(|&[a, b]| table.shared_columns(&leading, a, b)).max();
            table.key = leading.get(..=longest_shared.unwrap_or(0)).unwrap_or_default().to_vec();
        } else if table.key.is_empty() {
            table.key.clone_from(&layout.declared_key);
            sort(table, &layout.declared_key);
        }
        if !layout.declared_key.is_empty() && !table.damaged {
            self.check_declared_key(id);
        }
        let table = &mut self.tables.all[id];
        let has_blank_key = table.key_columns().any(|column| column.summary().has_blanks);
        table.damaged |= has_blank_key;
    }

    fn check_declared_key(&mut self, id: TableId) {
        let (table, layout) = (&self.tables[id], &self.layouts[id]);
        for &column in &table.key {
            let blanks = layout.rows.iter().filter(|row| row.value(layout.columns[column].position).is_none());
            for row in blanks.take(limits::BAD_CELLS) {
                let message = format!("this row has no `{}`, which is its key", table.columns[column].name);
                self.diagnostics.report(Diagnostic::at(row.span(), message));
            }
        }
        for [first, second] in table.repeats(&table.key).take(limits::BAD_CELLS) {
            let key = table.key.iter().filter_map(|&column| layout.rows[second].value(layout.columns[column].position));
            let message = format!("two rows of `{}` have the key {}", table.name, list(key, "and"));
            let problem = Diagnostic::at(table.row_spans[second], message).label("repeated here");
            self.diagnostics.report(problem.related(table.row_spans[first], "first used here"));
        }
    }
}

impl super::Layout<'_, '_> {
    fn is_complete(&self, column: ColumnId) -> bool {
        self.rows.iter().all(|row| row.value(self.columns[column].position).is_some())
    }
}

fn sort(table: &mut Table, columns: &[ColumnId]) {
    let mut sorted: Vec<usize> = (0..table.len()).collect();
    sorted.sort_by(|&a, &b| table.order(columns, a, b));
    table.sorted = sorted;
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
    let problem = match (blank, columns.iter().all(|&column| !table.columns[column].cells.is_empty())) {
        (Some(row), _) => problem.related(table.row_spans[row], format!("this row leaves {names} incomplete")),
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
