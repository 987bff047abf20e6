//! Gives each table its columns, formats, cells and key.

mod cells;
mod infer;
mod key;
mod layout;

pub(super) use key::{refer, repeated_key};
pub(crate) use layout::starts_with_formats;

use crate::diagnostic::Diagnostics;
use crate::id::TableId;
use crate::model;
use crate::names::Names;
use crate::table::Tables;
use layout::Layout;

pub(super) fn check(declared: &[model::Table<'_>], diagnostics: &mut Diagnostics) -> Tables {
    let mut names = Names::new("table");
    let declared: Vec<_> =
        declared.iter().filter(|table| names.declare(&table.name, table.name.span, diagnostics).is_ok()).collect();
    let (all, layouts) = declared.iter().map(|table| layout::of(table, &names, diagnostics)).unzip();
    let mut typing = Typing { tables: Tables { names, all }, layouts, diagnostics };

    let count = typing.layouts.len();
    (0..count).for_each(|table| typing.fill_numbers(table.into()));

    // A reference needs the key of its table, so keys of one column come first, in dependency order.
    let order = super::order::sort(count, 0..count, |table| typing.layouts[table].first_key_refers_to().into_iter());
    for cycle in &order.cycles {
        typing.refuse_key_cycle(cycle);
    }
    for &table in &order.sorted {
        typing.try_single_key(table.into());
    }
    for table in (0..count).map(TableId::from) {
        (0..typing.layouts[table].columns.len()).for_each(|column| typing.fill(table, column.into()));
        typing.settle_key(table);
    }
    typing.tables
}

struct Typing<'m, 'a, 'd> {
    tables: Tables,
    layouts: Vec<Layout<'m, 'a>>,
    diagnostics: &'d mut Diagnostics,
}
