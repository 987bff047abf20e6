//! Several tables in one file, each between `STARTTABLE` and `ENDTABLE`.

use super::grid::{Grid, Row};
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::source::Snippet;
use crate::source::fields::{START, marked};
use rules_runtime::case;

const END: &str = "ENDTABLE";

pub(super) struct Block<'a> {
    pub(super) name: Snippet<'a>,
    /// Without comments or blank rows.
    pub(super) rows: Vec<Row<'a>>,
}

fn marker<'a>(row: &Row<'a>, word: &str) -> Option<Snippet<'a>> {
    marked(&row.cells.first()?.text, word)
}

pub(super) fn has_any(grid: &Grid<'_>) -> bool {
    grid.rows.iter().any(|row| marker(row, START).is_some())
}

/// The names of the blocks in `text`, found without splitting it.
pub(super) fn names(text: &str) -> impl Iterator<Item = &str> {
    let ends_marker = move |&(colon, _): &(usize, &str)| {
        let word = colon.checked_sub(START.len()).and_then(|start| text.get(start..colon));
        word.is_some_and(|word| word.eq_ignore_ascii_case(START))
    };
    let ends_name = |next: char| next.is_control() || matches!(next, ',' | ';' | '|' | '"');
    text.match_indices(':').filter(ends_marker).filter_map(move |(colon, _)| text[colon + 1..].split(ends_name).next())
}

pub(super) fn split<'a>(grid: Grid<'a>, diagnostics: &mut Diagnostics) -> Vec<Block<'a>> {
    let mut blocks: Vec<Block<'a>> = Vec::new();
    let mut unclosed = Vec::new();
    let mut is_open = false;
    let mut in_stray_text = false;
    for row in grid.rows.into_iter().filter(|row| !row.is_blank() && row.after_hash().is_none()) {
        if let Some(name) = marker(&row, START) {
            refuse_further_cells(&row, diagnostics);
            unclosed.extend(blocks.last().filter(|_| is_open).map(|open| open.name.clone()));
            blocks.push(Block { name, rows: Vec::new() });
            is_open = true;
            in_stray_text = false;
        } else if let Some(open) = blocks.last_mut().filter(|_| is_open) {
            match marker(&row, END) {
                None => open.rows.push(row),
                Some(closing) => {
                    refuse_further_cells(&row, diagnostics);
                    refuse_other_name(&open.name, &closing, diagnostics);
                    is_open = false;
                }
            }
        } else if (!blocks.is_empty() || row.filled() > 1) && !std::mem::replace(&mut in_stray_text, true) {
            let problem = Diagnostic::at(row.span, "this row is outside any table");
            diagnostics.report(problem.help("put it between `STARTTABLE:` and `ENDTABLE:`, or start it with `#`"));
        }
    }
    unclosed.extend(blocks.last().filter(|_| is_open && !grid.damaged).map(|open| open.name.clone()));
    for name in unclosed {
        let problem = Diagnostic::at(name.span, format!("the table `{name}` has no `ENDTABLE`"));
        diagnostics.report(problem.help(format!("add `ENDTABLE:{name}` after its last row")));
    }
    blocks
}

fn refuse_further_cells(row: &Row<'_>, diagnostics: &mut Diagnostics) {
    if let Some(extra) = row.texts().skip(1).find(|text| !text.starts_with('#')) {
        diagnostics.report(Diagnostic::at(extra.span, "nothing may follow a table's name on its line"));
    }
}

fn refuse_other_name(open: &Snippet<'_>, closing: &Snippet<'_>, diagnostics: &mut Diagnostics) {
    if !closing.is_empty() && !case::same_name(open, closing) {
        let problem = Diagnostic::at(closing.span, format!("`{closing}` is not the table that is open"));
        diagnostics.report(problem.related(open.span, "this one is").help(format!("write `ENDTABLE:{open}`")));
    }
}
