//! One generation of the rules, its side of the game's handles, and the values that pass between the two.
//!
//! They pass as [`Value`]s, where a row is the number of its handle.

use super::ids::Ids;
use super::interface::{self, Interface, TablePlaces};
use super::list::ListLinks;
use crate::backend::interpret::Interpreter;
use crate::base::diagnostic::Diagnostics;
use crate::base::id::TableId;
use crate::base::names::folded;
use crate::lang::table::{Kind, Table, Tables};
use crate::lang::{Datum, Format};
use crate::pipeline::{Rules, Tuning};
use crate::program::schema::Schema;
use crate::source::Report;
use rules_runtime::error::Cause;
use rules_runtime::{Error, Value};
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Debug)]
pub(super) struct Generation {
    /// How many came before it.
    pub(super) number: u64,
    pub(super) interpreter: Interpreter,
    pub(super) warnings: Report,
    pub(super) interface: Interface,
    /// For each compiled table.
    pub(super) rows: Vec<Ids>,
    /// The last cells of the rows that are gone, by compiled table and handle.
    pub(super) gone: HashMap<(usize, u32), Arc<GoneRow>>,
    /// For each table of this generation, the compiled one.
    pub(super) compiled_tables: Vec<Option<usize>>,
    pub(super) lists: ListLinks,
}

#[derive(Debug)]
pub(super) struct GoneRow {
    pub(super) cells: Vec<Option<Value>>,
    pub(super) lists: Vec<Vec<Datum>>,
}

/// What tells each row from the others, whatever its case. Without a key, that is its position.
fn keys<'t>(table: &'t Table, has_key: bool, tables: &'t Tables) -> impl Iterator<Item = String> {
    (0..table.len()).map(move |row| {
        let cells = table.key_columns().filter_map(|column| tables.value(column.cells[row].as_ref()?, column.format));
        let key = if has_key { cells.map(|cell| format!("{cell}\0")).collect() } else { row.to_string() };
        if table.kind == Kind::Record { key } else { folded(&key) }
    })
}

impl Generation {
    /// Makes `rules` the generation after `previous`. `compiled` is what the game was compiled against.
    pub(super) fn new(rules: &Rules, compiled: &Schema, previous: Option<&Self>) -> Result<Self, Report> {
        let new = rules.schema();
        let mut diagnostics = Diagnostics::default();
        let Ok(interface) = interface::find(compiled, new, &mut diagnostics) else {
            return Err(diagnostics.into_report(rules.sources()));
        };
        let interpreter = Interpreter::new(rules, Tuning::Optimized);
        let mut rows = Vec::new();
        let mut gone = HashMap::new();
        let mut compiled_tables = vec![None; new.tables.all.len()];
        for (table, &TablePlaces { id, ref columns, ref lists }) in interface.tables.iter().enumerate() {
            let keys = keys(&new.tables[id], !compiled.tables.all[table].key.is_empty(), &new.tables);
            let ids = Ids::next(previous.map(|previous| &previous.rows[table]), keys);
            for (previous, row) in previous.into_iter().flat_map(|previous| ids.gone().map(move |row| (previous, row)))
            {
                let cells = || {
                    Arc::new(GoneRow {
                        cells: (0..columns.len()).map(|column| previous.cell(table, column, row)).collect(),
                        lists: (0..lists.len()).map(|list| previous.members(table, list, row)).collect(),
                    })
                };
                gone.insert((table, row), previous.gone.get(&(table, row)).cloned().unwrap_or_else(cells));
            }
            rows.push(ids);
            compiled_tables[id] = Some(table);
        }
        let lists = ListLinks::next(previous.map(|previous| &previous.lists), &interpreter.program, |table, row| {
            compiled_tables[table].map(|table: usize| (table, rows[table].id(row)))
        });
        let number = previous.map_or(0, |previous| previous.number + 1);
        let warnings = rules.warnings().clone();
        Ok(Self { number, interpreter, warnings, interface, rows, gone, compiled_tables, lists })
    }

    pub(super) fn ids(&self, table: TableId) -> Option<&Ids> {
        Some(&self.rows[self.compiled_tables[table]?])
    }

    #[inline]
    pub(super) fn schema(&self) -> &Schema {
        &self.interpreter.program.schema
    }

    /// A value of these rules, for the game.
    #[inline]
    pub(super) fn outgoing(&self, datum: &Datum, format: Format) -> Option<Value> {
        match format {
            Format::Row(table) => Some(Value::Number(self.ids(table)?.id(datum.as_row()?).into())),
            _ => datum.as_value(),
        }
    }

    /// A value from the game, for these rules.
    #[inline]
    pub(super) fn incoming(&self, value: &Value, format: Format) -> Result<Datum, Error> {
        let datum = match format {
            Format::Row(table) => {
                self.ids(table).and_then(|ids| ids.position(value.as_number()? as u32)).map(Datum::Row)
            }
            _ => self.schema().tables.datum(value, format),
        };
        datum.ok_or_else(|| {
            let table = Value::Text(self.schema().tables.format_name(format).into());
            Cause::RowReloaded.error(&[table])
        })
    }

    /// The same as the by-name API has it, where a row is its key.
    pub(super) fn by_key(&self, value: &Value, format: Format) -> Result<Value, Error> {
        Ok(self.schema().tables.value(&self.incoming(value, format)?, format).unwrap_or_else(|| value.clone()))
    }
}
