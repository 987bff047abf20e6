//! Tabs that have Excel Tables. Other cells there are notes, unless they make a formula table.

use super::grid::{Grid, Row};
use super::settle::{Settled, Settler};
use crate::base::diagnostic::Diagnostic;
use crate::base::id::FileId;
use crate::source::{ExcelTable, Tab, is_default_name};
use crate::syntax::formula_table;

/// What Excel calls a new Table, in its common languages.
const TABLE_WORDS: &[&str] = &[
    "Table",
    "Tabelle",
    "Tableau",
    "Tabla",
    "Tabella",
    "Tabela",
    "Tabel",
    "Tabell",
    "Таблица",
    "表",
    "表格",
    "テーブル",
    "표",
];

impl<'a> Settler<'_, 'a> {
    pub(super) fn excel_tables(&mut self, file: FileId, tab: &Tab, mut grid: Grid<'a>) -> Vec<Settled<'a>> {
        let text = self.names.sources.whole(file);
        let tab_name = self.names.sources.files[file].stem();
        let mut tables = Vec::new();
        for table in &tab.excel_tables {
            if let Some(problem) = row_left_out(table, &grid, tab) {
                self.diagnostics.report(problem);
            }
            let part = grid.within(table.area);
            let is_sheet = part.rows.first().is_some_and(|header| formula_table::is_header(header.texts()));
            let is_unnamed = tab.excel_tables.len() == 1 && is_default_name(&table.name, TABLE_WORDS);
            let name = if is_sheet || is_unnamed { tab_name } else { &table.name };
            tables.extend(self.by_name(part, &super::name_at_start(name, &text)));
        }
        for ExcelTable { area, has_totals, .. } in &tab.excel_tables {
            let rows = grid.rows.iter_mut().take(area.last.row + 1 + usize::from(*has_totals)).skip(area.first.row);
            rows.for_each(|row| row.hide(area.first.column, area.last.column));
        }
        if grid.rows.iter().any(|row| formula_table::is_header(row.texts())) {
            grid.drop_margin();
            tables.extend(self.by_name(grid, &super::name_at_start(tab_name, &text)));
        }
        tables
    }
}

/// The problem with a row that was typed right under `table`, which did not grow to hold it.
fn row_left_out(table: &ExcelTable, grid: &Grid<'_>, tab: &Tab) -> Option<Diagnostic> {
    let ExcelTable { name, area, has_totals } = table;
    let below: &Row<'_> = grid.rows.get(area.last.row + 1).filter(|_| !has_totals)?;
    let starts_another = tab.excel_tables.iter().any(|other| other.area.first.row == below.index);
    let first = below.value(area.first.column).filter(|first| !starts_another && !first.text.starts_with('#'))?;
    let problem =
        Diagnostic::at(first.text.span, format!("this row is right under the Excel Table `{name}`, but not in it"));
    Some(problem.help("drag the Table's corner over it, or put an empty row between them"))
}
