//! What generated tables call.

use super::Live;
use crate::datum::Datum;
use crate::rules::Rules;
use crate::table::Search;
use rules_runtime::{Rows, Value};

impl Rules {
    pub(super) fn cell(&self, table: usize, column: usize, row: u32) -> Option<Value> {
        let links = self.links();
        let Some(position) = links.rows[table].position(row) else {
            return links.gone.get(&(table, row))?[column].clone();
        };
        let (id, ref columns) = links.interface.tables[table];
        let column = &self.0.checked.tables[id].columns[columns[column]];
        self.outgoing(column.cells[position].as_ref()?, column.format)
    }
}

#[doc(hidden)]
impl Live {
    /// A cell, unless it is empty. A row that is gone keeps the cells that it last had.
    pub fn cell(&self, table: usize, column: usize, row: u32) -> Option<Value> {
        self.current().rules.cell(table, column, row)
    }

    pub fn find_row(&self, table: usize, key: &[Value]) -> Option<u32> {
        let current = self.current();
        let (rules, links) = (&current.rules, current.links());
        let checked = &rules.0.checked.tables[links.interface.tables[table].0];
        let parts =
            key.iter().zip(checked.key_columns()).map(|(part, column)| rules.incoming(part, column.format).ok());
        let is_finite = |part: &Datum| match part {
            Datum::Pair(pair) => pair.x.is_finite() && pair.y.is_finite(),
            _ => part.as_number().is_none_or(f64::is_finite),
        };
        let parts: Vec<Datum> = parts.map(|part| part.filter(is_finite)).collect::<Option<_>>()?;
        Some(links.rows[table].id(checked.search(&parts.iter().collect::<Vec<_>>(), Search::Exact)?))
    }

    pub fn rows<Handle>(&self, table: usize, handle: fn(u32) -> Handle) -> Rows<Handle> {
        self.current().links().rows[table].handles(handle)
    }
}
