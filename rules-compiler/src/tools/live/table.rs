//! What generated tables call.

use super::Live;
use super::generation::Generation;
use super::interface::TablePlaces;
use super::intern;
use crate::lang::table::Search;
use crate::lang::{Datum, Format};
use crate::program::members::{MemberBytes, mask};
use rules_runtime::{List, Member, Rows, Value};

impl Generation {
    pub(super) fn cell(&self, table: usize, column: usize, row: u32) -> Option<Value> {
        let Some(position) = self.rows[table].position(row) else {
            return self.gone.get(&(table, row))?.cells[column].clone();
        };
        let TablePlaces { id, ref columns, .. } = self.interface.tables[table];
        let column = &self.schema().tables[id].columns[columns[column]];
        self.outgoing(column.cells[position].as_ref()?, column.format)
    }

    /// The members of a list, where a row is the number of its handle.
    pub(super) fn members(&self, table: usize, list: usize, row: u32) -> Vec<Datum> {
        let Some(position) = self.rows[table].position(row) else {
            return self.gone.get(&(table, row)).map(|gone| gone.lists[list].clone()).unwrap_or_default();
        };
        let places = &self.interface.tables[table];
        let list = &self.schema().tables[places.id].lists[places.lists[list].0];
        let numbered = |member: &Datum| match (member, list.members.format) {
            (&Datum::Row(row), Format::Row(table)) => Some(Datum::Row(self.ids(table)?.id(row) as usize)),
            _ => Some(member.clone()),
        };
        list.members.cells[list.range(position)].iter().flatten().filter_map(numbered).collect()
    }
}

#[doc(hidden)]
impl Live {
    /// A cell, unless it is empty. A row that is gone keeps the cells that it last had.
    pub fn cell(&self, table: usize, column: usize, row: u32) -> Option<Value> {
        self.current().cell(table, column, row)
    }

    /// A list keeps the members that it had when it was read.
    pub fn members<T: Member>(&self, table: usize, list: usize, row: u32) -> List<T> {
        let current = self.current();
        let members = current.members(table, list, row);
        let MemberBytes { bytes, texts } =
            MemberBytes::of(members.iter(), current.interface.tables[table].lists[list].1);
        rules_runtime::table::list::list(
            intern::bytes(&bytes),
            0..members.len(),
            intern::text(&texts),
            mask(members.iter()),
        )
    }

    /// A cell in `language`, unless that is not translated.
    pub fn translation(&self, table: usize, column: usize, row: u32, language: u32) -> Option<&'static str> {
        let current = self.current();
        let tables = &current.schema().tables;
        let language = current.ids(tables.languages?)?.position(language)?;
        let places = &current.interface.tables[table];
        let columns = &tables[places.id].columns;
        let &(_, translation) =
            columns[places.columns[column]].translations.iter().find(|(known, _)| *known == language)?;
        Some(intern::text(columns[translation].cells[current.rows[table].position(row)?].as_ref()?.as_text()?))
    }

    pub fn find_row(&self, table: usize, key: &[Value]) -> Option<u32> {
        let current = self.current();
        let searched = &current.schema().tables[current.interface.tables[table].id];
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
