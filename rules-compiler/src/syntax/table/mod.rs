//! Tables, from text files and from workbooks. All that is guessed about one is guessed here.
//!
//! A file is split into a [`grid`], and [`settle`] finds the header, the formats and the notation of each table in it.
//! The [`key`] and the formats that are left to [`infer`] wait until layers have been merged.

pub(super) mod blocks;
mod comments;
mod delimited;
pub(crate) mod doubts;
pub(super) mod error_value;
pub(crate) mod formats;
mod grid;
mod header;
pub(crate) mod infer;
mod intruders;
pub(crate) mod key;
mod notation;
mod separator;
mod settle;
mod shifted;
mod tab;

pub(super) use formats::TableNames;
pub(super) use settle::Settled;

use super::formula_table;
use crate::base::diagnostic::Diagnostics;
use crate::source::{Snippet, Tab};
use crate::syntax::model::Model;
use grid::{Grid, Row};
use settle::Settler;

/// Reads the tables in delimited `text`. A plain one is called `name`.
pub(super) fn read<'a>(
    text: &Snippet<'a>,
    name: &str,
    names: &TableNames<'_>,
    model: &mut Model<'a>,
    diagnostics: &mut Diagnostics,
) {
    let grid = delimited::split(text, diagnostics);
    for settled in settle(grid, &name_at_start(name, text), names, model, diagnostics) {
        match settled {
            Settled::Plain(table) => model.tables.push(table),
            Settled::Formulas(table) => formula_table::read(&table, None, model, diagnostics),
        }
    }
}

/// The tables on `tab`, whose text is `text`.
pub(super) fn on_tab<'a>(
    text: &Snippet<'a>,
    tab: &Tab,
    names: &TableNames<'_>,
    model: &Model<'a>,
    diagnostics: &mut Diagnostics,
) -> Vec<Settled<'a>> {
    let grid = tab::split(text, tab, diagnostics);
    // A new workbook comes with spare tabs.
    if grid.rows.iter().all(Row::is_blank) {
        return Vec::new();
    }
    settle(grid, &name_at_start(tab.name.trim(), text), names, model, diagnostics)
}

fn name_at_start<'a>(name: &str, text: &Snippet<'a>) -> Snippet<'a> {
    Snippet::standing_for(name.to_owned(), text.slice(0..0).span)
}

fn settle<'a>(
    grid: Grid<'a>,
    name: &Snippet<'a>,
    names: &TableNames<'_>,
    model: &Model<'a>,
    diagnostics: &mut Diagnostics,
) -> Vec<Settled<'a>> {
    let is_table = |name: &str| names.contains(name, model);
    let is_scope = |name: &str| model.find_scope(name).is_some();
    Settler { is_table: &is_table, is_scope: &is_scope, diagnostics }.tables(grid, name)
}
