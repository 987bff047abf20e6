//! Rows of cells, before anything is known of what they mean.

use crate::base::Span;
use crate::source::{Area, Snippet};
use crate::syntax::model::cell::{Cell, Content, Notation};
use crate::syntax::number;
use std::collections::HashMap;

/// What a grid was read from. That limits how its cells can have gone wrong, and hints at its decimal mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Medium {
    Text { separator: u8 },
    Workbook,
}

#[derive(Clone)]
pub(super) struct Grid<'a> {
    pub(super) rows: Vec<Row<'a>>,
    pub(super) medium: Medium,
    /// Whether a problem was reported that kept it from being read to its end.
    pub(super) damaged: bool,
    /// How many columns were dropped on the left.
    pub(super) margin: usize,
    /// As in [`Table`](crate::syntax::model::table::Table).
    pub(super) spaced: HashMap<Span, Snippet<'a>>,
}

#[derive(Clone)]
pub(super) struct Row<'a> {
    /// Its place in the file or tab, from 0.
    pub(super) index: usize,
    /// Up to the last that holds anything, so a blank row has none.
    pub(super) cells: Vec<Cell<'a>>,
    /// How many cells were written, empty ones included.
    pub(super) width: usize,
    pub(super) span: Span,
    /// Whether the row above it is blank.
    pub(super) is_set_apart: bool,
    /// The first column of each run of cells that a workbook merges in this row, and the last.
    pub(super) merges: Vec<[usize; 2]>,
}

impl<'a> Grid<'a> {
    pub(super) fn new(medium: Medium) -> Self {
        Self { rows: Vec::new(), medium, damaged: false, margin: 0, spaced: HashMap::new() }
    }

    /// A copy of the cells in `area`.
    pub(super) fn within(&self, Area { first, last }: Area) -> Self {
        let rows = self.rows.iter().skip(first.row).take((last.row + 1).saturating_sub(first.row));
        let mut part = Self { rows: rows.cloned().collect(), spaced: self.spaced.clone(), ..*self };
        for row in &mut part.rows {
            row.hide(last.column + 1, usize::MAX);
            row.width = row.width.min(last.column + 1);
            row.span.end = row.cells.last().map_or(row.span.end, |cell| cell.text.span.end.max(row.span.start));
        }
        part.drop_columns(first.column);
        part
    }

    /// Drops the columns on the left that hold nothing.
    pub(super) fn drop_margin(&mut self) {
        let margins = self.rows.iter().filter_map(|row| row.cells.iter().position(|cell| !cell.is_empty()));
        self.drop_columns(margins.min().unwrap_or(0));
    }

    fn drop_columns(&mut self, count: usize) {
        self.margin += count;
        for row in self.rows.iter_mut().filter(|row| count > 0 && !row.is_blank()) {
            row.cells.drain(..count.min(row.cells.len()));
            row.width = row.width.saturating_sub(count);
            row.span.start = row
                .cells
                .first()
                .map_or(row.span.start, |first| first.text.span.start.clamp(row.span.start, row.span.end));
            row.merges.retain(|&[first, _]| first >= count && first - count < row.cells.len());
            row.merges.iter_mut().flatten().for_each(|column| *column -= count);
        }
    }

    /// Moves `cells`, of which there must be one, into a further row.
    pub(super) fn end_row(&mut self, cells: &mut Vec<Cell<'a>>) {
        let width = cells.len();
        let start = cells[0].text.span;
        while cells.last().is_some_and(Cell::is_empty) {
            cells.pop();
        }
        let span = start.to(cells.last().map_or(start, |last| last.text.span));
        let is_set_apart = self.rows.last().is_some_and(Row::is_blank);
        let next = Vec::with_capacity(if cells.is_empty() { 0 } else { width });
        self.rows.push(Row {
            index: self.rows.len(),
            cells: std::mem::replace(cells, next),
            width,
            span,
            is_set_apart,
            merges: Vec::new(),
        });
    }
}

/// A cell whose numbers are yet to be read, because that takes the notation of its column.
#[inline(always)]
pub(super) fn unread(text: Snippet<'_>) -> Cell<'_> {
    let content = match text.as_bytes() {
        [] => Content::Empty,
        [b'-'] => Content::Dash,
        _ => Content::Text(Notation::Unsure),
    };
    Cell { text, content }
}

/// How many columns `rows` fill.
pub(super) fn width(rows: &[Row<'_>]) -> usize {
    rows.iter().map(|row| row.cells.len()).max().unwrap_or(0)
}

/// Whether a cell is a number in any notation.
#[inline]
pub(super) fn is_number(cell: &Cell<'_>) -> bool {
    matches!(cell.content, Content::Number(_)) || number::is_number(&cell.text)
}

impl<'a> Row<'a> {
    #[inline]
    pub(super) fn is_blank(&self) -> bool {
        self.cells.is_empty()
    }

    /// Empties the cells from `first` to `last`.
    pub(super) fn hide(&mut self, first: usize, last: usize) {
        for cell in self.cells.iter_mut().take(last.saturating_add(1)).skip(first) {
            *cell = unread(cell.text.slice(0..0));
        }
        while self.cells.last().is_some_and(Cell::is_empty) {
            self.cells.pop();
        }
        self.merges.retain(|&[first, _]| first < self.cells.len());
    }

    /// Gives `column` another text, such as a heading that its file lacks.
    pub(super) fn put(&mut self, column: usize, text: String) {
        while self.cells.len() <= column {
            self.cells.push(unread(Snippet::new("", self.span)));
        }
        self.cells[column] = unread(Snippet::standing_for(text, self.cells[column].text.span));
    }

    /// Lets the heading of the column `from` stand over `to` as well.
    pub(super) fn repeat(&mut self, from: usize, to: usize) {
        self.put(to, String::new());
        self.cells[to] = self.cells[from].clone();
    }

    /// Whether a cell further left is merged over `column`.
    pub(super) fn is_merged_into(&self, column: usize) -> bool {
        self.merges.iter().any(|&[first, last]| first < column && column <= last)
    }

    /// The cell in `column`, unless it is empty or a dash.
    #[inline]
    pub(super) fn value(&self, column: usize) -> Option<&Cell<'a>> {
        self.cells.get(column).filter(|cell| cell.is_filled())
    }

    /// The texts of the cells that are not empty.
    pub(super) fn texts(&self) -> impl Iterator<Item = &Snippet<'a>> + Clone {
        self.cells.iter().filter(|cell| !cell.is_empty()).map(|cell| &cell.text)
    }

    pub(super) fn filled(&self) -> usize {
        self.texts().count()
    }

    pub(super) fn has_number(&self) -> bool {
        self.cells.iter().any(is_number)
    }

    /// What follows the `#` that starts it, unless that is a spreadsheet's error.
    #[inline]
    pub(super) fn after_hash(&self) -> Option<&str> {
        match self.cells.as_slice() {
            [Cell { text, content: Content::Text(_) }, ..] if matches!(text.as_bytes(), [b'#', ..]) => Some(&text[1..]),
            _ => None,
        }
    }
}
