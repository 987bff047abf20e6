//! Gives each table its typed columns, and checks its key.

mod cells;
mod children;
mod compound;
pub(super) mod computed;
mod declare;
mod format;
mod key;
mod lists;
mod nested;
mod records;
pub(super) mod rules;
mod scans;
mod spaces;
pub(super) mod translations;

pub(super) use key::{refer, repeated_key};

use super::order;
use crate::base::Span;
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::base::id::TableId;
use crate::base::names::Names;
use crate::lang::table::{Field, Kind, Tables};
use crate::syntax::model::schema::ColumnOptions;
use crate::syntax::model::table as model;
use format::Settled;
use std::collections::HashMap;

/// Also gives the columns that have more to them than their cells, which must wait for functions.
pub(super) fn check<'m, 'a>(
    written: &'m [model::Table<'a>],
    diagnostics: &mut Diagnostics,
) -> (Tables, Vec<Told<'m, 'a>>) {
    let mut names = Names::new("table");
    let written: Vec<_> =
        written.iter().filter(|table| names.declare(&table.name, table.name.span, diagnostics).is_ok()).collect();
    let tables = Tables { names, all: Vec::new(), languages: None };
    let mut typing = Typing {
        tables,
        unread: Vec::new(),
        compound: Vec::new(),
        told: Vec::new(),
        records: HashMap::new(),
        field_options: HashMap::new(),
        diagnostics,
    };
    for table in &written {
        typing.declare(table, &written);
    }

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
    typing.read_compound();
    for (table, written) in written.iter().enumerate() {
        spaces::restore(table.into(), written, &mut typing.tables);
        typing.gather_nested(table.into(), written);
        give_hints(&written.hints, typing.diagnostics);
    }
    for record in typing.tables.all.iter_mut().filter(|table| table.kind == Kind::Record) {
        record.sort_by(&record.key.clone());
    }
    (typing.tables, typing.told)
}

/// Adds each hint to the first error that points into its place.
fn give_hints(hints: &[model::Hint], diagnostics: &mut Diagnostics) {
    for model::Hint { span, help } in hints {
        let points_there = |problem: &&mut Diagnostic| {
            problem.span.iter().chain(problem.related.iter().map(|(place, _)| place)).any(|&place| span.contains(place))
        };
        if let Some(problem) = diagnostics.errors.iter_mut().find(points_there) {
            problem.helps.push(help.clone());
        }
    }
}

struct Typing<'m, 'a, 'd> {
    tables: Tables,
    /// For each column of each table, until its cells are read.
    unread: Vec<Vec<Option<Source<'m, 'a>>>>,
    /// The lists and the columns of records, which are read once every key is.
    compound: Vec<(TableId, Field, Source<'m, 'a>)>,
    told: Vec<Told<'m, 'a>>,
    /// The row of each record, by its table and its spelling.
    records: HashMap<(TableId, String), usize>,
    /// What `COLUMN` lines say of the fields of records.
    field_options: HashMap<(TableId, Field), &'m ColumnOptions<'a>>,
    diagnostics: &'d mut Diagnostics,
}

/// Where a column's cells come from.
#[derive(Clone, Copy)]
struct Source<'m, 'a> {
    written: &'m model::Column<'a>,
    settled: Settled<'m, 'a>,
}

/// A column that is computed, or that has checks or translations.
pub(super) struct Told<'m, 'a> {
    table: TableId,
    field: Field,
    written: &'m model::Column<'a>,
    /// For a list or a record's field, where each of its values is written.
    spans: Vec<Span>,
}

impl Told<'_, '_> {
    /// Where the value at `position` is written.
    fn span(&self, position: usize, tables: &Tables) -> Span {
        let cell = || self.written.value(position).map(|cell| cell.text.span);
        self.spans.get(position).copied().or_else(cell).unwrap_or_else(|| tables[self.table].row_spans[position])
    }
}
