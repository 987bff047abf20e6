//! Tables, from text files and from workbooks. All that is guessed about one is guessed here.
//!
//! A file is split into a [`grid`], and [`settle`] finds the header, the formats and the notation of each table in it,
//! unless a `TABLE` has [`told`] them. The [`key`] and the formats that are left to [`infer`] wait until layers have been merged.

mod advice;
pub(super) mod blocks;
mod comments;
mod delimited;
pub(crate) mod doubts;
mod draft;
pub(super) mod error_value;
mod excel;
pub(crate) mod formats;
mod grid;
mod head;
mod header;
mod hints;
pub(crate) mod infer;
mod intruders;
pub(crate) mod key;
mod luban;
mod names;
mod notation;
mod separator;
mod settle;
mod shifted;
mod spread;
mod tab;
mod told;
mod type_row;

pub(super) use names::{TableNames, tell_namesakes_apart};
pub(super) use settle::Settled;
pub(super) use told::TableLines;

use super::formula_table;
use super::schema::Layout;
use crate::base::diagnostic::Diagnostics;
use crate::base::id::FileId;
use crate::source::{Snippet, Tab};
use crate::syntax::model::Model;
use grid::{Grid, Row};
use settle::Settler;

/// Reads the tables in delimited `text`, which no `TABLE` can describe. A plain one is called `name`.
pub(super) fn read<'a>(
    text: &Snippet<'a>,
    name: &str,
    names: &TableNames<'_, 'a>,
    model: &mut Model<'a>,
    diagnostics: &mut Diagnostics,
) {
    let grid = delimited::split(text, diagnostics);
    let tables = Settler { names, model, diagnostics }.tables(grid, &name_at_start(name, text), &Layout::default());
    add(tables, model, diagnostics);
}

/// Reads the tables in a text file.
pub(super) fn read_file<'a>(
    file: FileId,
    names: &TableNames<'_, 'a>,
    model: &mut Model<'a>,
    diagnostics: &mut Diagnostics,
) {
    let grid = delimited::split(&names.sources.whole(file), diagnostics);
    let tables = Settler { names, model, diagnostics }.file(file, grid);
    add(tables, model, diagnostics);
}

fn add<'a>(tables: Vec<Settled<'a>>, model: &mut Model<'a>, diagnostics: &mut Diagnostics) {
    for settled in tables {
        match settled {
            Settled::Plain(table) => model.tables.push(table),
            Settled::Formulas(table) => formula_table::read(&table, None, model, diagnostics),
        }
    }
}

/// The tables on `tab`, whose text is that of `file`.
pub(super) fn on_tab<'a>(
    file: FileId,
    tab: &Tab,
    names: &TableNames<'_, 'a>,
    model: &Model<'a>,
    diagnostics: &mut Diagnostics,
) -> Vec<Settled<'a>> {
    let grid = tab::split(&names.sources.whole(file), tab, diagnostics);
    // A new workbook comes with spare tabs.
    if grid.rows.iter().all(Row::is_blank) && names.told.of_file(file).is_empty() {
        return Vec::new();
    }
    Settler { names, model, diagnostics }.file(file, grid)
}

fn name_at_start<'a>(name: &str, text: &Snippet<'a>) -> Snippet<'a> {
    Snippet::standing_for(name.to_owned(), text.slice(0..0).span)
}

impl<'a> Settler<'_, 'a> {
    /// The tables of a whole file or tab.
    fn file(&mut self, id: FileId, mut grid: Grid<'a>) -> Vec<Settled<'a>> {
        let TableNames { sources, told, .. } = *self.names;
        let file = &sources.files[id];
        let lines = told.of_file(id);
        if lines.iter().any(|line| line.file != Ok(None) || line.cells.is_some()) {
            return lines.iter().flat_map(|line| self.as_told(&grid, line, id)).collect();
        }
        if let Some(tab) = file.tab.as_ref().filter(|tab| !tab.excel_tables.is_empty()) {
            return self.excel_tables(id, tab, grid);
        }
        if file.tab.is_some() {
            grid.drop_margin();
        }
        self.by_name(grid, &name_at_start(file.stem(), &sources.whole(id)))
    }

    /// The tables in `grid`, which is read as the `TABLE` lines of its `name` say.
    fn by_name(&mut self, grid: Grid<'a>, name: &Snippet<'a>) -> Vec<Settled<'a>> {
        let (layout, description) = self.names.told.layout(name, self.names.sources);
        let tables = self.tables(grid, name, &layout);
        tables.into_iter().map(|settled| settled.described(description.clone())).collect()
    }
}
