//! What generated tables call.

use super::Live;
use super::generation::Generation;
use crate::lang::Datum;
use crate::lang::table::Search;
use rules_runtime::{Rows, Value};

impl Generation {
    pub(super) fn cell(&self, table: usize, column: usize, row: u32) -> Option<Value> {
        let Some(position) = self.rows[table].position(row) else {
            return self.gone.get(&(table, row))?[column].clone();
        };
        let (id, ref columns) = self.interface.tables[table];
        let column = &self.schema().tables[id].columns[columns[column]];
        self.outgoing(column.cells[position].as_ref()?, column.format)
    }
}

#[doc(hidden)]
impl Live {
    /// A cell, unless it is empty. A row that is gone keeps the cells that it last had.
    pub fn cell(&self, table: usize, column: usize, row: u32) -> Option<Value> {
        self.current().cell(table, column, row)
    }

    pub fn find_row(&self, table: usize, key: &[Value]) -> Option<u32> {
        let current = self.current();
        let searched = &current.schema().tables[current.interface.tables[table].0];
        let parts =
            key.iter().zip(searched.key_columns()).map(|(part, column)| current.incoming(part, column.format).ok());
        let is_finite = |part: &Datum| match part {
            Datum::Pair(pair) => pair.x.is_finite() && pair.y.is_finite(),
            _ => part.as_number().is_none_or(f64::is_finite),
        };
        let parts: Vec<Datum> = parts.map(|part| part.filter(is_finite)).collect::<Option<_>>()?;
        Some(current.rows[table].id(searched.search(&parts.iter().collect::<Vec<_>>(), Search::Exact)?))
    }

    pub fn rows<Handle>(&self, table: usize, handle: fn(u32) -> Handle) -> Rows<Handle> {
        self.current().rows[table].handles(handle)
    }
}
