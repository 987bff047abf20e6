//! The tabs of one workbook, whose formula tables can refer to its other tables.

use super::cell_formula::Book;
use super::{formula_table, grid, table};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::id::FileId;
use crate::model::Model;
use crate::source::Sources;

pub(super) fn read<'a>(sources: &'a Sources, file: FileId, model: &mut Model<'a>, diagnostics: &mut Diagnostics) {
    let (mut tables, mut formula_tables) = (Vec::new(), Vec::new());
    for (id, tab) in sources.tabs_of(file) {
        let text = sources.whole(id);
        let grid = grid::split_tab(&text, tab);
        // A new workbook comes with spare tabs.
        let is_used = grid.rows.iter().any(|row| !row.cells.is_empty());
        let found = if is_used { table::find(grid, &text, tab.name.trim(), diagnostics) } else { Vec::new() };
        let (formulas, plain): (Vec<_>, _) =
            found.into_iter().partition(|table| formula_table::is_header(&table.header));
        tables.extend::<Vec<_>>(plain);
        let chosen = sources.is_chosen(tab);
        if chosen == Some(true) && formulas.is_empty() {
            let problem = Diagnostic::at(text.slice(0..0).span, format!("the tab `{}` has no formula table", tab.name));
            diagnostics.report(problem.help("a formula table has the columns `Stat` and `Formula`"));
        }
        formula_tables.extend(formulas.into_iter().filter(|_| chosen != Some(false)));
    }
    let book = Book { sources, file, tables: &tables };
    for table in formula_tables {
        formula_table::read(table, Some(&book), model, diagnostics);
    }
    model.tables.extend(tables);
}
