//! The `TABLE` lines that would settle a guess, for the problem that it gave.

use super::draft::Draft;
use super::grid::{Grid, Medium};
use crate::base::Span;
use crate::base::diagnostic::Diagnostic;
use crate::source::{Address, Area, SourceFile};

/// More blocks than this are not worth listing.
const MOST_BLOCKS: usize = 6;

pub(super) struct Advice<'f> {
    file: &'f SourceFile,
    name: String,
    /// The runs of rows between blank ones.
    blocks: Vec<Area>,
    /// Where each row that is not blank starts, and its index.
    rows: Vec<(u32, usize)>,
}

impl<'f> Advice<'f> {
    pub(super) fn new(file: &'f SourceFile, name: &str, grid: &Grid<'_>) -> Self {
        let mut blocks: Vec<Area> = Vec::new();
        let mut rows = Vec::with_capacity(grid.rows.len());
        for row in grid.rows.iter().filter(|row| !row.is_blank()) {
            rows.push((row.span.start, row.index));
            let last = Address { row: row.index, column: grid.margin + row.cells.len() - 1 };
            // A header may stand apart from its rows.
            let goes_on = |block: &&mut Area| {
                let is_lone_header =
                    block.first.row == block.last.row && block.last.row + 2 == row.index && row.has_number();
                block.last.row + 1 == row.index || is_lone_header
            };
            let indent = || grid.margin + row.cells.iter().take_while(|cell| cell.is_empty()).count();
            match blocks.last_mut().filter(goes_on) {
                Some(block) => {
                    block.last = Address { column: block.last.column.max(last.column), ..last };
                    block.first.column =
                        block.first.column.min(if grid.medium == Medium::Workbook { indent() } else { 0 });
                }
                None => blocks.push(Area { first: Address { row: row.index, column: indent() }, last }),
            }
        }
        blocks.retain(|block| block.first.row < block.last.row);
        Self { file, name: name.to_owned(), blocks, rows }
    }

    /// The number of the row in which `span` starts, as its editor shows it.
    fn row_number(&self, span: Span) -> usize {
        let position = self.rows.partition_point(|&(start, _)| start <= span.start);
        self.rows.get(position.wrapping_sub(1)).map_or(1, |(_, index)| index + 1)
    }

    /// Adds the line that ends with `options`, and what that would mean.
    pub(super) fn line(&self, problem: Diagnostic, meaning: &str, options: &str) -> Diagnostic {
        problem.help(format!(
            "{meaning}, put this in a `.lst` file beside it: {}   {options}",
            self.file.table_line(&self.name)
        ))
    }

    /// Adds a line for each block of rows, if there are several.
    pub(super) fn blocks(&self, problem: Diagnostic) -> Diagnostic {
        if self.blocks.len() < 2 {
            return problem;
        }
        let line = |(block, number): (&Area, usize)| {
            format!("{}   CELLS:{block}", self.file.table_line(&format!("{}{number}", self.name)))
        };
        let problem = problem
            .help("if there are several tables here, name the cells of each in a `.lst` file beside it, like this:");
        self.blocks.iter().zip(1..).take(MOST_BLOCKS).map(line).fold(problem, Diagnostic::help)
    }

    /// For the `problems` with rows under the header of `draft` that are not data, and have been taken out of it.
    pub(super) fn intruders(&self, problems: Vec<Diagnostic>, draft: &Draft<'_>) -> Vec<Diagnostic> {
        let Some(first_row) = draft.body.first().map(|row| row.index + 1) else { return problems };
        let row_of = |problem: &Diagnostic| problem.span.map_or(0, |span| self.row_number(span));
        let first_below = problems.iter().map(row_of).filter(|&row| row > first_row).min();
        let formats = draft.formats.as_ref().map(|row| format!("   FORMATS:{}", row.index + 1)).unwrap_or_default();
        let from_first_row = format!("HEADER:{}{formats}   DATA:{first_row}", draft.header.index + 1);
        let advise = |problem: Diagnostic| match row_of(&problem) {
            row if self.blocks.iter().any(|block| block.first.row + 1 == row) => self.blocks(problem),
            row if row < first_row => self.line(problem, "to pass over it", &from_first_row),
            row if Some(row) == first_below => {
                self.line(problem, "to read only the rows above it", &format!("{from_first_row}..{}", row - 1))
            }
            // A range that ended here would take in an earlier one.
            _ => problem,
        };
        problems.into_iter().map(advise).collect()
    }
}
