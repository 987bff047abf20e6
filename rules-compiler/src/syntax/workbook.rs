//! The tabs of one workbook, whose formula tables can refer to its other tables.

use super::cell_formula::Workbook;
use super::formula_table;
use super::table::{self, Settled, TableNames};
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::base::id::FileId;
use crate::source::Sources;
use crate::syntax::model::Model;

pub(super) fn read<'a>(
    sources: &'a Sources,
    file: FileId,
    names: &TableNames<'_, 'a>,
    model: &mut Model<'a>,
    diagnostics: &mut Diagnostics,
) {
    let mut tables = Vec::new();
    let mut formula_tables = Vec::new();
    for (id, tab) in sources.tabs_of(file) {
        let text = sources.whole(id);
        let mut formulas = Vec::new();
        for settled in table::on_tab(id, tab, names, model, diagnostics) {
            match settled {
                Settled::Plain(table) => tables.push(table),
                Settled::Formulas(table) => formulas.push(table),
            }
        }
        let chosen = sources.is_chosen(tab);
        if chosen == Some(true) && formulas.is_empty() {
            let problem = Diagnostic::at(text.slice(0..0).span, format!("the tab `{}` has no formula table", tab.name));
            diagnostics.report(problem.help("a formula table has the columns `Stat` and `Formula`"));
        }
        formula_tables.extend(formulas.into_iter().filter(|_| chosen != Some(false)));
    }
    let book = Workbook::new(sources, file, &tables);
    for table in &formula_tables {
        formula_table::read(table, Some(&book), model, diagnostics);
    }
    model.tables.extend(tables);
}
