//! One generation's side of the game's handles, and the values that pass between the two.
//!
//! They pass as [`Value`]s, where a row is the number of its handle.

use super::ids::Ids;
use super::interface::{self, Interface};
use super::list::ListLinks;
use crate::datum::{Datum, Format};
use crate::diagnostic::{Diagnostics, Report};
use crate::id::TableId;
use crate::interpret::Interpreter;
use crate::machine::refusal;
use crate::names::folded;
use crate::rules::Rules;
use crate::table::{Table, Tables};
use rules_runtime::{Error, ErrorKind, Value};
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Debug)]
pub(crate) struct Links {
    pub(super) generation: u64,
    pub(super) interface: Interface,
    /// For each compiled table.
    pub(super) rows: Vec<Ids>,
    /// The last cells of the rows that are gone, by compiled table and handle.
    pub(super) gone: HashMap<(usize, u32), Arc<[Option<Value>]>>,
    /// For each table of this generation, the compiled one.
    pub(super) compiled_tables: Vec<Option<usize>>,
    pub(super) lists: ListLinks,
}

/// What tells each row from the others, whatever its case. Without a key, that is its position.
fn keys<'t>(table: &'t Table, has_key: bool, tables: &'t Tables) -> impl Iterator<Item = String> {
    (0..table.len()).map(move |row| {
        let cells = table.key_columns().filter_map(|column| tables.value(column.cells[row].as_ref()?, column.format));
        let key = if has_key { cells.map(|cell| format!("{cell}\0")).collect() } else { row.to_string() };
        folded(&key)
    })
}

impl Links {
    /// Makes `rules` the generation after `previous`.
    pub(super) fn attach(rules: Rules, compiled: &Rules, previous: Option<&Rules>) -> Result<Rules, Report> {
        let (old, new, mut diagnostics) = (&compiled.0.checked, &rules.0.checked, Diagnostics::default());
        let Ok(interface) = interface::find(old, new, &mut diagnostics) else {
            return Err(diagnostics.into_report(rules.sources()));
        };
        let before = previous.map(Rules::links);
        let (mut rows, mut gone, mut compiled_tables) = (Vec::new(), HashMap::new(), vec![None; new.tables.all.len()]);
        for (table, &(id, ref columns)) in interface.tables.iter().enumerate() {
            let keys = keys(&new.tables[id], !old.tables.all[table].key.is_empty(), &new.tables);
            let ids = Ids::next(before.map(|before| &before.rows[table]), keys);
            for (previous, row) in previous.into_iter().flat_map(|previous| ids.gone().map(move |row| (previous, row)))
            {
                let cells = || (0..columns.len()).map(|column| previous.cell(table, column, row)).collect();
                gone.insert((table, row), previous.links().gone.get(&(table, row)).cloned().unwrap_or_else(cells));
            }
            rows.push(ids);
            compiled_tables[id] = Some(table);
        }
        let lists = ListLinks::next(before.map(|before| &before.lists), &rules, |table, row| {
            compiled_tables[table].map(|table: usize| (table, rows[table].id(row)))
        });
        let generation = before.map_or(0, |before| before.generation + 1);
        _ = rules.0.links.set(Self { generation, interface, rows, gone, compiled_tables, lists });
        Ok(rules)
    }

    pub(super) fn ids(&self, table: TableId) -> Option<&Ids> {
        Some(&self.rows[self.compiled_tables[table]?])
    }
}

impl Interpreter {
    pub(super) fn links(&self) -> &Links {
        self.rules.links()
    }
}

impl Rules {
    pub(super) fn links(&self) -> &Links {
        self.0.links.get().expect("live rules are linked before they run")
    }

    /// A value of these rules, for the game.
    #[inline]
    pub(super) fn outgoing(&self, datum: &Datum, format: Format) -> Option<Value> {
        match format {
            Format::Row(table) => Some(Value::Number(self.links().ids(table)?.id(datum.as_row()?).into())),
            _ => datum.as_value(),
        }
    }

    /// A value from the game, for these rules.
    #[inline]
    pub(super) fn incoming(&self, value: &Value, format: Format) -> Result<Datum, Error> {
        let datum = match format {
            Format::Row(table) => {
                self.links().ids(table).and_then(|ids| ids.position(value.as_number()? as u32)).map(Datum::Row)
            }
            _ => self.0.checked.tables.datum(value, format),
        };
        datum.ok_or_else(|| {
            let table = Value::Text(self.0.checked.tables.format_name(format).into());
            refusal(
                ErrorKind::Reload,
                "these rules lack that row of \t: a reload removed it, or the sheet needs a `refresh()`",
                &[table],
            )
        })
    }

    /// The same as the by-name API has it, where a row is its key.
    pub(super) fn by_key(&self, value: &Value, format: Format) -> Result<Value, Error> {
        Ok(self.0.checked.tables.value(&self.incoming(value, format)?, format).unwrap_or_else(|| value.clone()))
    }
}
