//! The `TABLE` lines that would settle a guess, for the problem that it gave.

use super::draft::Draft;
use super::grid::{Grid, Medium};
use crate::base::Span;
use crate::base::diagnostic::Diagnostic;
use crate::source::fields::leading_word;
use crate::source::{Address, Area, SourceFile};
use crate::syntax::schema::Layout;

/// More blocks than this are not worth listing.
const MOST_BLOCKS: usize = 6;

pub(super) struct Advice<'f> {
    file: &'f SourceFile,
    name: String,
    /// The fields of the `TABLE` line that the table has already.
    told: Vec<String>,
    /// The runs of rows between blank ones.
    blocks: Vec<Area>,
    /// Where each row that is not blank starts, and its index.
    rows: Vec<(u32, usize)>,
}

impl<'f> Advice<'f> {
    pub(super) fn new(file: &'f SourceFile, name: &str, grid: &Grid<'_>, layout: &Layout<'_>) -> Self {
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
        Self { file, name: name.to_owned(), told: layout.line.clone(), blocks, rows }
    }

    /// The number of the row in which `span` starts, as its editor shows it.
    fn row_number(&self, span: Span) -> usize {
        let position = self.rows.partition_point(|&(start, _)| start <= span.start);
        self.rows.get(position.wrapping_sub(1)).map_or(1, |(_, index)| index + 1)
    }

    /// Shows the line that has these `tokens`, and says what that would mean.
    pub(super) fn help(&self, meaning: &str, tokens: &[String]) -> String {
        let tokens_written = tokens.join("   ");
        if self.told.is_empty() {
            let start = self.file.table_line(&self.name);
            return format!("{meaning}, put this in a `.lst` file beside it: {start}   {tokens_written}");
        }
        let is_kept = |told: &&String| !tokens.iter().any(|token| leading_word(token) == leading_word(told));
        let kept: Vec<&str> = self.told.iter().filter(is_kept).map(String::as_str).collect();
        format!("{meaning}, change its line to this: {}   {tokens_written}", kept.join("   "))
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
        let data = draft.data_from(first_row - 1);
        let advise = |problem: Diagnostic| match row_of(&problem) {
            row if self.blocks.iter().any(|block| block.first.row + 1 == row) => self.blocks(problem),
            row if row < first_row => problem.help(self.help("to pass over it", &draft.tokens_with(&data))),
            row if Some(row) == first_below => {
                problem.help(self.help("to read only the rows above it", &draft.tokens_with(&data.within(0..=row - 2))))
            }
            // A range that ended here would take in an earlier one.
            _ => problem,
        };
        problems.into_iter().map(advise).collect()
    }
}
