//! The typed cells of one column.

use crate::base::Span;
use crate::base::id::ColumnId;
use crate::lang::unit::Unit;
use crate::lang::{Datum, Format};
use rules_runtime::number::{self, whole};
use std::collections::BTreeMap;
use std::sync::OnceLock;

/// A column that has a list in each row.
#[derive(Debug)]
pub(crate) struct ListColumn {
    /// Those of all rows, in turn. It has the list's name.
    pub(crate) members: Column,
    /// Where the members of each row start. One more number ends the last.
    pub(crate) starts: Vec<u32>,
}

impl ListColumn {
    pub(crate) fn range(&self, row: usize) -> std::ops::Range<usize> {
        self.starts[row] as usize..self.starts[row + 1] as usize
    }

    pub(crate) fn end_row(&mut self) {
        self.starts.push(self.members.cells.len() as u32);
    }
}

/// Whether a column has its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Readiness {
    Ready,
    /// It is computed, and its turn has not come.
    Pending,
    /// A problem was reported with its formula.
    Failed,
}

#[derive(Debug)]
pub(crate) struct Column {
    pub(crate) name: String,
    pub(crate) span: Span,
    pub(crate) format: Format,
    pub(crate) unit: Unit,
    pub(crate) description: Option<String>,
    pub(crate) readiness: Readiness,
    /// The columns that translate it, each after the row of its language.
    pub(crate) translations: Vec<(usize, ColumnId)>,
    pub(crate) cells: Vec<Option<Datum>>,
    /// For a `LIST` column, which is text that names random lists, the place of each cell that is filled.
    pub(crate) list_names: Option<Vec<Span>>,
    /// For a column that was taken for text but looks like amounts, the first cell that is not a number.
    pub(crate) first_non_number: Option<(String, Span)>,
    summary: OnceLock<Summary>,
    rows_by_text: OnceLock<BTreeMap<String, Vec<usize>>>,
}

/// What holds for all cells of a column.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Summary {
    pub(crate) has_blanks: bool,
    /// The least and greatest number, or zeros.
    pub(crate) low: f64,
    pub(crate) high: f64,
    /// Whether it holds numbers that can all be held as integers.
    pub(crate) is_whole: bool,
}

impl Column {
    pub(crate) fn new(name: String, span: Span, format: Format, cells: Vec<Option<Datum>>) -> Self {
        Self {
            name,
            span,
            format,
            unit: Unit::Plain,
            description: None,
            readiness: Readiness::Ready,
            translations: Vec::new(),
            cells,
            list_names: None,
            first_non_number: None,
            summary: OnceLock::new(),
            rows_by_text: OnceLock::new(),
        }
    }

    /// Each text that it holds, and the rows that do.
    pub(crate) fn rows_by_text(&self) -> &BTreeMap<String, Vec<usize>> {
        self.rows_by_text.get_or_init(|| {
            let mut rows = BTreeMap::<_, Vec<_>>::new();
            for (row, cell) in self.cells.iter().enumerate() {
                if let Some(Datum::Text(text)) = cell {
                    rows.entry(text.to_string()).or_default().push(row);
                }
            }
            rows
        })
    }

    /// The cells that hold text.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().filter_map(|cell| Some(cell.as_ref()?.as_text()?.as_str()))
    }

    pub(crate) fn summary(&self) -> Summary {
        *self.summary.get_or_init(|| {
            let mut has_blanks = false;
            let mut low = f64::MAX;
            let mut high = f64::MIN;
            let mut is_whole = self.format.is_numeric();
            for cell in &self.cells {
                match *cell {
                    Some(Datum::Number(x)) => {
                        low = number::min(low, x);
                        high = number::max(high, x);
                        is_whole &= x as i64 as f64 == x && x.abs() <= whole::LIMIT as f64;
                    }
                    Some(_) => {}
                    None => has_blanks = true,
                }
            }
            let (low, high) = if low <= high { (low, high) } else { (0.0, 0.0) };
            Summary { has_blanks, low, high, is_whole }
        })
    }
}
