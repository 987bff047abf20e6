//! Gives each table its typed columns, and checks its key.

mod cells;
mod format;
mod key;

pub(super) use key::{refer, repeated_key};

use super::{order, tidy};
use crate::base::diagnostic::Diagnostics;
use crate::base::id::{ColumnId, TableId};
use crate::base::names::{Names, folded};
use crate::lang::table::{Column, Table, Tables};
use crate::syntax::model::table as model;
use format::Settled;

pub(super) fn check(written: &[model::Table<'_>], diagnostics: &mut Diagnostics) -> Tables {
    let mut names = Names::new("table");
    let written: Vec<_> =
        written.iter().filter(|table| names.declare(&table.name, table.name.span, diagnostics).is_ok()).collect();
    let (all, unread) = written.iter().map(|table| declare(table, &names, diagnostics)).unzip();
    let mut typing = Typing { tables: Tables { names, all }, unread, diagnostics };

    // A reference needs the key of its table, so keys of one column come first, in dependency order.
    let count = written.len();
    let order = order::sort(count, 0..count, |table| typing.tables.all[table].key_refers_to().into_iter());
    for cycle in &order.cycles {
        typing.refuse_key_cycle(cycle);
    }
    let (single, others): (Vec<usize>, _) =
        order.sorted.iter().partition(|&&table| typing.tables.all[table].key.len() == 1);
    for table in single.into_iter().chain(others) {
        typing.read_key(table.into());
    }
    for table in (0..count).map(TableId::from) {
        (0..typing.unread[table].len()).for_each(|column| typing.read_cells(table, column.into()));
    }
    typing.tables
}

struct Typing<'m, 'a, 'd> {
    tables: Tables,
    /// For each column of each table, until its cells are read.
    unread: Vec<Vec<Option<Source<'m, 'a>>>>,
    diagnostics: &'d mut Diagnostics,
}

/// Where a column's cells come from.
#[derive(Clone, Copy)]
struct Source<'m, 'a> {
    written: &'m model::Column<'a>,
    settled: Settled<'m, 'a>,
}

/// The table with its columns still empty, and the source of each.
fn declare<'m, 'a>(
    written: &'m model::Table<'a>,
    tables: &Names<TableId>,
    diagnostics: &mut Diagnostics,
) -> (Table, Vec<Option<Source<'m, 'a>>>) {
    let mut table = Table {
        name: tidy(&written.name),
        span: written.name.span,
        column_names: Names::new("column"),
        columns: Vec::new(),
        notes: written.notes.iter().map(|heading| (heading.to_string(), heading.span)).collect(),
        row_spans: written.rows.clone(),
        key: Vec::new(),
        other_keys: written.other_keys.iter().map(|(key, row)| (folded(key), *row)).collect(),
        sorted: Vec::new(),
        damaged: written.damaged,
    };
    let mut sources = Vec::new();
    for (position, column) in written.columns.iter().enumerate() {
        let Ok(id): Result<ColumnId, _> = table.column_names.declare(&column.name, column.name.span, diagnostics)
        else {
            table.damaged = true;
            continue;
        };
        table.key.extend(written.key.iter().flatten().any(|&column| column == position).then_some(id));
        let holds_names = written.is_scope && (position == 0 || rules_runtime::case::same_name(&column.name, "Name"));
        let settled = if holds_names { Ok(Settled::TEXT) } else { format::settle(column, tables, diagnostics) };
        table.damaged |= settled.is_err();
        let settled = settled.unwrap_or(Settled::TEXT);
        table.columns.push(Column::new(tidy(&column.name), column.name.span, settled.format, Vec::new()));
        sources.push(Some(Source { written: column, settled }));
    }
    (table, sources)
}
