//! Gives each `COLUMN` line to its column.

use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::base::names::significant;
use crate::lang::table::Kind;
use crate::syntax::model::Model;
use crate::syntax::model::cell::Content;
use crate::syntax::model::schema::ColumnLine;
use crate::syntax::model::table::Table;
use std::collections::HashMap;

/// The positions of the tables of each name. Until layers are merged there can be several.
fn by_name(tables: &[Table<'_>]) -> HashMap<String, Vec<usize>> {
    let mut positions = HashMap::<_, Vec<_>>::new();
    for (position, table) in tables.iter().enumerate() {
        positions.entry(significant(&table.name)).or_default().push(position);
    }
    positions
}

/// Only their formats, which bear on what a table's key is.
pub(super) fn declare_formats(model: &mut Model<'_>) {
    let positions = by_name(&model.tables);
    for line in model.column_lines.iter().filter(|line| line.format.is_some()) {
        for &table in positions.get(&significant(&line.table)).into_iter().flatten() {
            if let Some(column) = model.tables[table].position(&line.name) {
                model.tables[table].columns[column].format.clone_from(&line.format);
            }
        }
    }
}

pub(super) fn apply(model: &mut Model<'_>, diagnostics: &mut Diagnostics) {
    let positions = by_name(&model.tables);
    for line in std::mem::take(&mut model.column_lines) {
        let Some(tables) = positions.get(&significant(&line.table)) else {
            let problem = Diagnostic::at(line.table.span, format!("there is no table called `{}`", line.table));
            let known = diagnostics.candidates(model.tables.iter().map(|table| &*table.name));
            let problem = problem.suggest(&line.table, known);
            diagnostics.report(problem);
            continue;
        };
        let table = &mut model.tables[tables[0]];
        if let Err(problem) = add(line, table) {
            diagnostics.report(problem);
        }
    }
}

fn add<'a>(line: ColumnLine<'a>, table: &mut Table<'a>) -> Result<(), Diagnostic> {
    let makes_cells = line.options.value.is_some() || line.options.from.is_some();
    if table.position(&line.name).is_none() && !makes_cells {
        let problem =
            Diagnostic::at(line.name.span, format!("the table `{}` has no column called `{}`", table.name, line.name));
        let problem = problem.suggest(&line.name, table.columns.iter().map(|column| &*column.name));
        return if table.damaged { Ok(()) } else { Err(problem.help("a new column needs a `VALUE` or a `FROM`")) };
    }
    if let Some(default) = line.options.default.as_ref().filter(|_| table.kind != Kind::Record) {
        return Err(Diagnostic::at(default.span, "only the field of a `RECORD` can have a `DEFAULT`"));
    }
    let position = table.position_or_new(&line.name);
    let column = &mut table.columns[position];
    column.format = line.format.or(column.format.take());
    column.told.patch(line.options);
    if !column.told.empty.is_empty() {
        for cell in column.cells.iter_mut().filter(|cell| column.told.means_empty(&cell.text)) {
            cell.content = Content::Dash;
        }
        for members in column.further.iter_mut().flat_map(|further| further.values_mut()) {
            members.retain(|cell| !column.told.means_empty(&cell.text));
        }
    }
    Ok(())
}
