//! The numbers of rows in a `TABLE` line. Each is held as an index, from 0.

use crate::base::diagnostic::Diagnostic;
use crate::source::Snippet;
use std::fmt;
use std::ops::RangeInclusive;

/// The end of a range that runs to the end of its file.
const OPEN: usize = usize::MAX;

/// The rows that `DATA` names, in order.
#[derive(Clone)]
pub(in crate::syntax) struct DataRows(Vec<RangeInclusive<usize>>);

impl DataRows {
    pub(in crate::syntax) fn all() -> Self {
        Self(vec![0..=OPEN])
    }

    /// Reads `5`, `5..`, `5..20` or `5..20|22..`. Only the last range can be open.
    pub(super) fn read(written: &Snippet<'_>) -> Result<Self, Diagnostic> {
        let parts = written.parts(b'|');
        let mut ranges: Vec<RangeInclusive<usize>> = Vec::new();
        for (position, part) in parts.iter().enumerate() {
            let rows = range(part)?;
            if ranges.last().is_some_and(|earlier| earlier.end() >= rows.start()) {
                return Err(Diagnostic::at(part.span, "these rows do not come after those before them"));
            }
            // Among several, a bare number could as well be one row as the start of the rest.
            let is_bare = part.bytes().all(|byte| byte.is_ascii_digit());
            if is_bare && position > 0 && position + 1 == parts.len() {
                let problem = Diagnostic::at(part.span, "this could be one row, or all rows from there on");
                return Err(problem.help(format!("write `{part}..{part}` or `{part}..`")));
            }
            ranges.push(if is_bare && parts.len() == 1 { *rows.start()..=OPEN } else { rows });
        }
        Ok(Self(ranges))
    }

    pub(in crate::syntax) fn contains(&self, row: usize) -> bool {
        let position = self.0.partition_point(|rows| *rows.end() < row);
        self.0.get(position).is_some_and(|rows| rows.contains(&row))
    }

    pub(in crate::syntax) fn has_end(&self) -> bool {
        self.0.last().is_some_and(|rows| *rows.end() != OPEN)
    }

    pub(in crate::syntax) fn starting_at(&self, first: usize) -> Self {
        self.within(first..=OPEN)
    }

    pub(in crate::syntax) fn within(&self, bounds: RangeInclusive<usize>) -> Self {
        let cut = |rows: &RangeInclusive<usize>| *rows.start().max(bounds.start())..=*rows.end().min(bounds.end());
        Self(self.0.iter().map(cut).filter(|rows| !rows.is_empty()).collect())
    }

    pub(in crate::syntax) fn without(&self, row: usize) -> Self {
        let above = row.checked_sub(1).map(|last| self.within(0..=last).0).unwrap_or_default();
        Self([above, self.starting_at(row + 1).0].concat())
    }
}

impl fmt::Display for DataRows {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spelt = |rows: &RangeInclusive<usize>| match *rows.end() {
            OPEN if self.0.len() == 1 => (rows.start() + 1).to_string(),
            OPEN => format!("{}..", rows.start() + 1),
            last => format!("{}..{}", rows.start() + 1, last + 1),
        };
        write!(f, "DATA:{}", self.0.iter().map(spelt).collect::<Vec<_>>().join("|"))
    }
}

/// Reads `5`, `5..` or `5..20`.
pub(super) fn range(written: &Snippet<'_>) -> Result<RangeInclusive<usize>, Diagnostic> {
    let ends = ["..", "-", ":"].iter().find_map(|mark| written.split_around(mark));
    let (first, last) = ends.unwrap_or((written.clone(), written.clone()));
    let rows = index(&first)?..=if last.is_empty() { OPEN } else { index(&last)? };
    if rows.is_empty() { Err(Diagnostic::at(written.span, "these rows end before they start")) } else { Ok(rows) }
}

pub(super) fn index(written: &Snippet<'_>) -> Result<usize, Diagnostic> {
    written.parse::<usize>().ok().and_then(|number| number.checked_sub(1)).ok_or_else(|| {
        Diagnostic::at(written.span, format!("`{written}` is not the number of a row"))
            .help("rows count from 1, as a spreadsheet shows them")
    })
}
