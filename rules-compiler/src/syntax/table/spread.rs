//! Lists whose members have a cell each: in rows that continue the one above, or under one merged name.

use super::grid::Row;
use crate::base::diagnostic::Diagnostic;
use crate::syntax::model::cell::Cell;
use crate::syntax::model::table::{Column, Table};
use std::collections::BTreeMap;

/// Makes one list of each run of `columns` that share the cell of their name.
pub(super) fn join_columns(columns: &mut Vec<Column<'_>>) {
    columns.dedup_by(|next, first| {
        let is_part = next.name.span == first.name.span && *next.name == *first.name;
        if is_part {
            let further = first.further.get_or_insert_default();
            for (row, cell) in next.cells.drain(..).enumerate().filter(|(_, cell)| cell.is_filled()) {
                further.entry(row).or_default().push(cell);
            }
        }
        is_part
    });
}

/// The problem with an empty cell before a filled one, among those of the `columns` that share a name.
pub(super) fn gap_across(header: &Row<'_>, columns: &[usize], body: &[Row<'_>]) -> Option<Diagnostic> {
    let runs = columns.chunk_by(|&a, &b| header.cells[a].text.span == header.cells[b].text.span);
    runs.filter(|run| run.len() > 1).find_map(|run| {
        body.iter().find_map(|row| {
            let mut rest = run.iter().copied().skip_while(|&column| row.value(column).is_some());
            let column = rest.next()?;
            Some(gap(row, column, header, rest.find_map(|column| row.value(column))?))
        })
    })
}

/// The problem that `row` has no value in `column`, whose list goes on with `next`.
pub(super) fn gap(row: &Row<'_>, column: usize, header: &Row<'_>, next: &Cell<'_>) -> Diagnostic {
    let span = row.cells.get(column).map_or(row.span, |cell| cell.text.span);
    Diagnostic::at(span, format!("`{}` lacks a value here", header.cells[column].text))
        .related(next.text.span, "so this one would take its place")
        .help("fill the cell, if only with `0`")
}

/// Gives each row that has nothing in the `key` columns to the row above it.
pub(super) fn join_rows(table: &mut Table<'_>, key: &[usize]) -> Result<(), Diagnostic> {
    let continues = |row: usize| key.iter().all(|&column| own_cells(&table.columns[column], row).next().is_none());
    let continues: Vec<bool> = (0..table.rows.len()).map(continues).collect();
    if continues.first() == Some(&true) {
        return Err(Diagnostic::at(table.rows[0], "this row has no key, and no row above it to continue"));
    }
    for column in &mut table.columns {
        let mut joined =
            Column { further: column.further.as_ref().map(|_| BTreeMap::new()), ..Column::new(column.name.clone()) };
        let mut begun = 0;
        for (row, &is_continuation) in continues.iter().enumerate() {
            begun += usize::from(!is_continuation);
            let further: Vec<Cell<'_>> = if is_continuation {
                own_cells(column, row).cloned().collect()
            } else {
                if let Some(cell) = column.cells.get(row) {
                    joined.put(begun - 1, cell.clone());
                }
                column.further.as_ref().and_then(|further| further.get(&row)).cloned().unwrap_or_default()
            };
            if !further.is_empty() {
                joined.further.get_or_insert_default().entry(begun - 1).or_default().extend(further);
            }
        }
        column.cells = joined.cells;
        column.further = joined.further;
    }
    let mut continues = continues.into_iter();
    table.rows.retain(|_| continues.next() == Some(false));
    Ok(())
}

/// The filled cells in `row`, without one that is only merged down from above.
fn own_cells<'c, 'a>(column: &'c Column<'a>, row: usize) -> impl Iterator<Item = &'c Cell<'a>> {
    let above = row.checked_sub(1).and_then(|above| column.value(above)).map(|cell| cell.text.span);
    column.cells_of(row).filter(move |cell| Some(cell.text.span) != above)
}
