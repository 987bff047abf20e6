//! Rows of cells, before anything is known of what they mean.

use crate::base::Span;
use crate::source::Snippet;
use crate::syntax::model::cell::{Cell, Content, Notation};
use crate::syntax::number;

/// What a grid was read from. That limits how its cells can have gone wrong, and hints at its decimal mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Medium {
    Text { separator: u8 },
    Workbook,
}

pub(super) struct Grid<'a> {
    pub(super) rows: Vec<Row<'a>>,
    pub(super) medium: Medium,
    /// Whether a problem was reported that kept it from being read to its end.
    pub(super) damaged: bool,
}

pub(super) struct Row<'a> {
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
        Self { rows: Vec::new(), medium, damaged: false }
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
        self.rows.push(Row { cells: std::mem::replace(cells, next), width, span, is_set_apart, merges: Vec::new() });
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
