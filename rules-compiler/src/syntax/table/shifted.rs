//! Cells that are not under the name they were meant for, because of a separator too many or too few, or a merge.

use super::advice::Advice;
use super::grid::{self, Medium, Row};
use crate::base::diagnostic::{Diagnostic, count};
use crate::base::limits;
use crate::syntax::{formula_table, number};
use std::collections::HashSet;

/// What people type or paste between cells.
const MARKS: [char; 5] = ['\t', ';', ',', '，', '；'];

/// A problem with one row of a table's body.
pub(super) struct RowProblem {
    pub(super) row: usize,
    /// `None` once enough like it have been reported.
    pub(super) problem: Option<Diagnostic>,
}

/// The problem with a table of one column, if each of its lines holds what is meant to separate cells.
pub(super) fn unsplit_table(header: &Row<'_>, body: &[Row<'_>]) -> Option<Diagnostic> {
    let ([name], [_, ..]) = (&header.cells[..], body) else { return None };
    let is_everywhere = |mark| name.text.contains(mark) && body.iter().all(|row| row.cells[0].text.contains(mark));
    let marks = [("，", "full-width commas"), ("；", "full-width semicolons"), ("  ", "spaces")];
    let (_, marks) = marks.into_iter().find(|&(mark, _)| is_everywhere(mark))?;
    let problem = Diagnostic::at(header.span, format!("{marks} do not separate cells, so this is one column"));
    Some(problem.help("put `,`, `;` or a tab between cells"))
}

pub(super) fn rows(header: &Row<'_>, body: &[Row<'_>], medium: Medium, advice: &Advice<'_>) -> Vec<RowProblem> {
    let mut checker = Checker {
        header,
        body,
        medium,
        is_formula_table: formula_table::is_header(header.texts()),
        unnamed: (0..header.cells.len()).filter(|&column| header.cells[column].is_empty()).collect(),
        reported_columns: HashSet::new(),
    };
    let mut problems = Vec::new();
    let mut reported = 0;
    for (position, row) in body.iter().enumerate() {
        if let Some(column) = checker.unnamed_cell(row) {
            // In a workbook no cell can have slipped, so the mistake is the column's.
            let is_new = medium != Medium::Workbook || checker.reported_columns.insert(column);
            let problem = (is_new && reported < limits::BAD_CELLS).then(|| checker.under_no_name(row, column, advice));
            reported += usize::from(is_new);
            problems.push(RowProblem { row: position, problem });
        } else if reported < limits::BAD_CELLS
            && let Some(problem) = checker.misplaced_cells(row)
        {
            reported += 1;
            problems.push(RowProblem { row: position, problem: Some(problem) });
        }
    }
    problems
}

struct Checker<'r, 'a> {
    header: &'r Row<'a>,
    body: &'r [Row<'a>],
    medium: Medium,
    is_formula_table: bool,
    /// The columns whose heading is empty.
    unnamed: Vec<usize>,
    reported_columns: HashSet<usize>,
}

impl Checker<'_, '_> {
    #[inline]
    fn unnamed_cell(&self, row: &Row<'_>) -> Option<usize> {
        let width = self.header.cells.len();
        if self.unnamed.is_empty() && row.cells.len() <= width {
            return None;
        }
        self.unnamed.iter().copied().chain(width..row.cells.len()).find(|&column| row.value(column).is_some())
    }

    fn under_no_name(&self, row: &Row<'_>, column: usize, advice: &Advice<'_>) -> Diagnostic {
        let last_name = &self.header.cells[self.header.cells.len() - 1].text;
        let problem = Diagnostic::at(row.cells[column].text.span, "this cell is under no column name")
            .related(last_name.span, format!("the header names {}", count(self.header.filled(), "column")));
        let as_notes = |problem: Diagnostic| {
            let meaning = match self.header.merges.is_empty() {
                true => "to take each column without a name for notes",
                false => "to list the cells under a merged name, and take columns without a name for notes",
            };
            problem.help(advice.help(meaning, &[format!("HEADER:{}", self.header.index + 1)]))
        };
        match self.medium {
            Medium::Workbook => advice.blocks(as_notes(
                problem
                    .help("give each column a name of its own: a merged header names only its first column")
                    .help("to keep notes, start the name of their column or tab with `#`"),
            )),
            // A stray separator moves cells to the right, so it cannot be why a column inside the header has no name.
            Medium::Text { .. } if column < self.header.cells.len() => {
                as_notes(problem.help("give its column a name, which for notes starts with `#`"))
            }
            Medium::Text { separator } => problem
                .help(format!("put quotes around a cell that holds a `{}`", char::from(separator).escape_default()))
                .help("to keep notes, give their column a name that starts with `#`"),
        }
    }

    #[inline]
    fn misplaced_cells(&self, row: &Row<'_>) -> Option<Diagnostic> {
        if !row.merges.is_empty() {
            self.merged_across(row)
        } else if row.cells.len() == 1 {
            self.unsplit_line(row)
        } else if self.medium == Medium::Workbook {
            None
        } else if row.width < self.header.cells.len() {
            self.unsplit_cell(row)
        } else if row.width > self.header.width {
            self.split_number(row)
        } else {
            None
        }
    }

    fn merged_across(&self, row: &Row<'_>) -> Option<Diagnostic> {
        row.merges.iter().find_map(|&[first, last]| {
            let names = self.header.cells.iter().take(last.saturating_add(1)).skip(first);
            let mut names = names.filter(|name| !name.is_empty() && !name.text.starts_with('#'));
            let message =
                format!("this cell is merged across the columns `{}` and `{}`", names.next()?.text, names.next()?.text);
            let problem = Diagnostic::at(row.cells[first].text.span, message);
            Some(problem.help("give each column its own cell; if this is a heading, start it with `# `"))
        })
    }

    /// A row of one cell that is meant as several.
    fn unsplit_line(&self, row: &Row<'_>) -> Option<Diagnostic> {
        let cell = &row.cells[0];
        if self.header.cells.len() < 2 || self.header.after_hash().is_some() || grid::is_number(cell) {
            return None;
        }
        // In a name, a space follows a comma.
        let separates = |&(at, mark): &(usize, &str)| match mark {
            "," | ";" => !cell.text[at + 1..].starts_with(' '),
            "，" | "；" => cell.text[at + mark.len()..].trim_start().starts_with(|next: char| next.is_ascii_digit()),
            "=" => self.is_formula_table,
            _ => true,
        };
        let (_, mark) = cell.text.match_indices(|next| MARKS.contains(&next) || next == '=').find(separates)?;
        let message = format!("this row is one cell, because {} does not split it", shown(mark));
        Some(Diagnostic::at(cell.text.span, message).help(self.how_to_split(mark)))
    }

    /// A short row with a cell like `Bow;3`, which holds just the cells that the row lacks.
    fn unsplit_cell(&self, row: &Row<'_>) -> Option<Diagnostic> {
        let missing = self.header.cells.len() - row.width;
        let cells = row.cells.iter().enumerate().filter(|(_, cell)| !grid::is_number(cell));
        cells.filter(|_| !self.is_formula_table).find_map(|(column, cell)| {
            let mark = cell.text.matches(MARKS).next()?;
            let parts: Vec<&str> = cell.text.split(mark).map(str::trim).collect();
            let holds_mark = |other: &&Row<'_>| other.value(column).is_some_and(|cell| cell.text.contains(mark));
            let is_habit = || self.body.iter().take(limits::SAMPLE_ROWS).filter(holds_mark).count() > 1;
            let is_own = self.medium == Medium::Text { separator: mark.as_bytes()[0] };
            let fills_row = parts.len() == missing + 1 && parts.iter().any(|part| number::is_number(part));
            // A list of numbers is a cell like any other, unless its separator is only a wide form of ours.
            let is_list = mark.is_ascii() && parts.iter().all(|part| number::is_number(part));
            (fills_row && !is_own && !is_list && !is_habit()).then(|| {
                let message = format!("this row is short of cells, because {} does not split this one", shown(mark));
                Diagnostic::at(cell.text.span, message)
                    .help(self.how_to_split(mark))
                    .help("if this is one cell, end the row with a separator for each empty cell")
            })
        })
    }

    /// A row like `Axe,1,250,` that is one cell too long, and has digits in a last column that otherwise has none.
    fn split_number(&self, row: &Row<'_>) -> Option<Diagnostic> {
        let last = self.header.cells.len() - 1;
        let [.., before, after] = &row.cells[..] else { return None };
        let mut others = self.body.iter().take(limits::SAMPLE_ROWS).filter(|other| other.width == self.header.width);
        let is_split = self.medium == Medium::Text { separator: b',' }
            && row.cells.len() == last + 1
            && [before, after].iter().all(|cell| grid::is_number(cell))
            && others.clone().next().is_some()
            && !others.any(|other| other.value(last).is_some_and(grid::is_number));
        is_split.then(|| {
            Diagnostic::at(
                before.text.span.to(after.text.span),
                "this row has a cell too many, and this may be one number",
            )
            .help("put quotes around a number that holds a `,`; if these are two cells, drop the row's last `,`")
        })
    }

    fn how_to_split(&self, mark: &str) -> String {
        match self.medium {
            Medium::Workbook => "put each value in a cell of its own".to_owned(),
            Medium::Text { separator } if mark.as_bytes() == [separator] => {
                "take away the quotes around the line".to_owned()
            }
            Medium::Text { separator } => {
                format!("this table has {} between its cells", shown(&char::from(separator).to_string()))
            }
        }
    }
}

fn shown(mark: &str) -> String {
    if mark == "\t" { "a tab".to_owned() } else { format!("`{mark}`") }
}
