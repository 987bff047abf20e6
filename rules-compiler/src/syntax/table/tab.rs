//! Splits a workbook's tab into a grid.

use super::grid::{self, Grid, Medium, Row};
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::base::limits;
use crate::source::{Area, Snippet, Special, Tab};
use crate::syntax::model::cell::{Cell, Content, Flaw, Notation, Shape, Shown};

/// The cells of `tab`, whose text is `text`.
pub(super) fn split<'a>(text: &Snippet<'a>, tab: &Tab, diagnostics: &mut Diagnostics) -> Grid<'a> {
    let mut grid = Grid::new(Medium::Workbook);
    let mut specials = tab.specials.iter().peekable();
    let mut cells = Vec::new();
    let bytes = text.as_bytes();
    let mut at = 0;
    while at <= bytes.len() {
        let start = at;
        while at < bytes.len() && !matches!(bytes[at], Tab::FORMULA_START | Tab::ROW_END | Tab::CELL_END) {
            at += 1;
        }
        let special = specials.next_if(|(offset, _)| *offset as usize == start).map(|&(_, special)| special);
        cells.push(cell(text.trimmed_slice(start..at), special, tab));
        while at < bytes.len() && !matches!(bytes[at], Tab::ROW_END | Tab::CELL_END) {
            at += 1;
        }
        if at == bytes.len() || bytes[at] == Tab::ROW_END {
            grid.end_row(&mut cells);
        }
        at += 1;
    }
    if let Err(problem) = apply_merges(&mut grid.rows, &tab.merges) {
        diagnostics.report(problem.placed(text.slice(0..0).span));
        grid.damaged = true;
    }
    grid
}

fn cell<'a>(text: Snippet<'a>, special: Option<Special>, tab: &Tab) -> Cell<'a> {
    let content = match special {
        Some(Special::Error) => Content::Flawed(Flaw::Error),
        Some(Special::Uncalculated) => Content::Flawed(Flaw::Uncalculated),
        Some(Special::Text) if &*text == "\"-\"" => {
            return Cell { text: text.slice(1..2), content: Content::QuotedDash };
        }
        Some(Special::Text) => return grid::unread(text),
        None => match Content::of(&text, Notation::Point) {
            Content::Number(mut number) => {
                // Its spelling is ours, so it says nothing of the text cells beside it.
                number.shape = Shape::Digits;
                if tab.hides_percentages {
                    number.shown = Shown::Unknown;
                }
                Content::Number(number)
            }
            _ => return grid::unread(text),
        },
    };
    Cell { text, content }
}

/// Drops the values that merges hide, and gives a value that is merged down to each of its rows.
fn apply_merges(rows: &mut [Row<'_>], merges: &[Area]) -> Result<(), Diagnostic> {
    let height = rows.len();
    let rows_of = |merge: &Area| merge.first.row.min(height)..merge.last.row.saturating_add(1).min(height);
    let merges = merges.iter().filter(|merge| merge.first.column <= merge.last.column && !rows_of(merge).is_empty());
    let reach = |merge: &Area| rows_of(merge).len().saturating_mul(merge.last.column.min(limits::COLUMNS) + 1);
    if merges.clone().map(reach).fold(0, usize::saturating_add) > limits::CELLS * 10 {
        return Err(Diagnostic::general("the merged cells of this tab are too many to read"));
    }
    for merge in merges.clone() {
        for (position, row) in rows[rows_of(merge)].iter_mut().enumerate() {
            row.hide(merge.first.column + usize::from(position == 0), merge.last.column);
        }
    }
    for merge in merges {
        let Some(value) = rows[merge.first.row].cells.get(merge.first.column).cloned() else { continue };
        // A row with nothing of its own only makes the merged cell taller.
        for row in rows[rows_of(merge)].iter_mut().filter(|row| !row.is_blank() && !value.is_empty()) {
            if row.cells.len() <= merge.first.column {
                row.cells.resize(merge.first.column + 1, grid::unread(Snippet::new("", row.span)));
            }
            row.cells[merge.first.column] = value.clone();
            if merge.first.column < merge.last.column {
                row.merges.push([merge.first.column, merge.last.column]);
            }
        }
    }
    Ok(())
}
