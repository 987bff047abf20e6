//! Gives quoted text back the spaces at its ends, as in `"Level: "`. What names anything stays trimmed.

use crate::base::id::{ColumnId, TableId};
use crate::base::names::folded;
use crate::lang::table::{Column, Readiness, Table, Tables};
use crate::lang::{Datum, Format};
use crate::syntax::model::table as model;
use rules_runtime::case;
use std::collections::HashSet;

pub(super) fn restore(id: TableId, written: &model::Table<'_>, tables: &mut Tables) {
    if written.spaced.is_empty() {
        return;
    }
    for column in &written.columns {
        let Some(typed) = tables[id].column_names.get(&column.name) else { continue };
        // A file that pads a heading only lines its cells up.
        let is_padded = written.spaced.contains_key(&column.name.span);
        let has_spaces = || column.cells.iter().any(|cell| written.spaced.contains_key(&cell.text.span));
        if is_padded || !has_spaces() || column.told.files.is_some() || !is_prose(id, typed, tables) {
            continue;
        }
        let cells = &mut tables.all[id].columns[typed].cells;
        for (cell, datum) in column.cells.iter().zip(cells) {
            if let Some(spaced) = written.spaced.get(&cell.text.span)
                && datum.as_ref().and_then(Datum::as_text).is_some_and(|text| text.as_str() == &*cell.text)
            {
                *datum = Some(Datum::Text((**spaced).into()));
            }
        }
    }
}

/// Whether a column holds text that is no key and no name, of its own rows or of others.
fn is_prose(table: TableId, id: ColumnId, tables: &Tables) -> bool {
    let column = &tables[table].columns[id];
    let holds_most = |key: &Column| {
        let keys: HashSet<String> = key.texts().map(folded).collect();
        column.texts().filter(|text| keys.contains(&folded(text))).count() * 2 > column.texts().count()
    };
    column.format == Format::Text
        && column.readiness == Readiness::Ready
        && column.list_names.is_none()
        && !tables[table].key.contains(&id)
        && !case::same_name(&column.name, "Name")
        && !tables.all.iter().flat_map(Table::key_columns).any(holds_most)
}
