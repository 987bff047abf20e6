//! Finds the tables in a grid: `STARTTABLE` blocks, or else one plain table.

use super::grid::{self, Grid};
use super::header::{self, after_hash, filled};
use super::{formula_table, unsplit};
use crate::diagnostic::{Diagnostic, Diagnostics, count};
use crate::limits;
use crate::model::{Model, Row, Table};
use crate::source::{Flaw, Snippet, Tab};
use rules_runtime::case;
use std::collections::HashMap;

/// Reads the tables in `text`. A plain one is called `name`.
pub(super) fn read<'a>(text: &Snippet<'a>, name: &'a str, model: &mut Model<'a>, diagnostics: &mut Diagnostics) {
    for table in find(grid::split(text, diagnostics), text, name, diagnostics) {
        if formula_table::is_header(&table.header) {
            formula_table::read(table, None, model, diagnostics);
        } else {
            model.tables.push(table);
        }
    }
}

/// The tables and formula tables in `grid`, which was split from `text`.
pub(super) fn find<'a>(
    grid: Grid<'a>,
    text: &Snippet<'a>,
    name: &str,
    diagnostics: &mut Diagnostics,
) -> Vec<Table<'a>> {
    let Grid { mut rows, separator, flaws, cut_short } = grid;
    let mut reader = Reader { tables: Vec::new(), diagnostics, separator, flaws, damaged: cut_short.is_some() };
    if rows.iter().any(|row| marker(row, "STARTTABLE").is_some()) {
        reader.blocks(rows);
        return reader.tables;
    }
    header::trim(&mut rows, reader.diagnostics);
    match rows.first() {
        Some(header) => reader.add(Snippet::standing_for(name.to_owned(), header.span()), rows, false),
        None => {
            let problem = Diagnostic::at(text.slice(0..0).span, format!("`{name}` is empty, so it makes no table"));
            reader.diagnostics.warn(problem);
        }
    }
    reader.tables
}

/// The name after `STARTTABLE:` or `ENDTABLE:`, if `text` starts with that `word`.
pub(super) fn marked<'a>(text: &Snippet<'a>, word: &str) -> Option<Snippet<'a>> {
    let (start, rest) = text.as_bytes().split_at_checked(word.len())?;
    let is_marker = matches!(rest, [] | [b':', ..]) && start.eq_ignore_ascii_case(word.as_bytes());
    is_marker.then(|| text.after(word.len() + rest.len().min(1)))
}

fn marker<'a>(row: &Row<'a>, word: &str) -> Option<Snippet<'a>> {
    marked(row.cells.first()?, word)
}

struct Reader<'a, 'r> {
    tables: Vec<Table<'a>>,
    diagnostics: &'r mut Diagnostics,
    separator: u8,
    flaws: Vec<(u32, Flaw)>,
    damaged: bool,
}

impl<'a> Reader<'a, '_> {
    fn blocks(&mut self, rows: Vec<Row<'a>>) {
        let mut open: Option<(Snippet<'a>, Vec<Row<'a>>)> = None;
        let (mut in_stray_text, mut any_started) = (false, false);
        for row in rows.into_iter().filter(|row| !row.cells.is_empty() && after_hash(row).is_none()) {
            if let Some(name) = marker(&row, "STARTTABLE") {
                self.only_marker(&row);
                self.unclosed(open.replace((name, Vec::new())));
                (in_stray_text, any_started) = (false, true);
            } else if let Some((name, rows)) = &mut open {
                let Some(closing) = marker(&row, "ENDTABLE") else {
                    rows.push(row);
                    continue;
                };
                self.only_marker(&row);
                if !closing.is_empty() && !case::same_name(name, &closing) {
                    let problem = Diagnostic::at(closing.span, format!("`{closing}` is not the table that is open"));
                    self.diagnostics
                        .report(problem.related(name.span, "this one is").help(format!("write `ENDTABLE:{name}`")));
                }
                self.add(name.clone(), std::mem::take(rows), true);
                open = None;
            } else if (any_started || filled(&row) > 1) && !std::mem::replace(&mut in_stray_text, true) {
                let problem = Diagnostic::at(row.span(), "this row is outside any table");
                self.diagnostics
                    .report(problem.help("put it between `STARTTABLE:` and `ENDTABLE:`, or start it with `#`"));
            }
        }
        self.unclosed(open);
    }

    fn only_marker(&mut self, row: &Row<'_>) {
        if let Some(extra) = row.cells[1..].iter().find(|cell| !cell.is_empty() && !cell.starts_with('#')) {
            self.diagnostics.report(Diagnostic::at(extra.span, "nothing may follow a table's name on its line"));
        }
    }

    fn unclosed(&mut self, open: Option<(Snippet<'a>, Vec<Row<'a>>)>) {
        let Some((name, rows)) = open else { return };
        if !self.damaged {
            let problem = Diagnostic::at(name.span, format!("the table `{name}` has no `ENDTABLE`"));
            self.diagnostics.report(problem.help(format!("add `ENDTABLE:{name}` after its last row")));
        }
        self.add(name, rows, true);
    }

    /// Adds a table whose first row is its header.
    fn add(&mut self, name: Snippet<'a>, mut rows: Vec<Row<'a>>, is_block: bool) {
        let header = if rows.is_empty() { Vec::new() } else { rows.remove(0).cells };
        let mut table =
            Table { name, header, rows, is_block, is_scope: false, separator: self.separator, damaged: self.damaged };
        if !(1..=limits::COLUMNS).contains(&table.header.len()) {
            let message = format!("the table `{}` must have from 1 to {} columns", table.name, limits::COLUMNS);
            self.diagnostics.report(Diagnostic::at(table.name.span, message));
            (table.header, table.rows, table.damaged) = (Vec::new(), Vec::new(), true);
        }
        let is_formula_table = formula_table::is_header(&table.header);
        // Each problem is one row's, but only a formula table can set a row aside.
        let mut problems = self.unnamed_cells(&table);
        problems.extend(unsplit_rows(&table, is_formula_table));
        problems.extend(self.flawed_cells(&table, is_formula_table));
        for (row, problem) in problems {
            problem.map(|problem| self.diagnostics.report(problem));
            match row {
                Some(row) if is_formula_table => formula_table::mark_damaged(&mut table.rows[row], &table.header),
                _ => table.damaged = true,
            }
        }
        formula_table::near_miss(&table.header).into_iter().for_each(|doubt| self.diagnostics.warn(doubt));
        self.tables.push(table);
    }

    /// A cell under no column name usually means that a separator split a cell in two.
    fn unnamed_cells(&self, table: &Table<'_>) -> Vec<RowProblem> {
        let width = table.header.len();
        let unnamed: Vec<usize> = (0..width).filter(|&column| table.header[column].is_empty()).collect();
        let mut counts = HashMap::new();
        let mut problems = Vec::new();
        for (index, row) in table.rows.iter().enumerate() {
            if unnamed.is_empty() && row.cells.len() <= width {
                continue;
            }
            let mut columns = unnamed.iter().copied().chain(width..row.cells.len());
            let Some((column, stray)) = columns.find_map(|at| Some((at, row.value(at)?))) else { continue };
            // In a tab, no cell can have slipped, so the mistake is the column's.
            let is_tab = self.separator == Tab::CELL_END;
            let seen: &mut usize = counts.entry(is_tab.then_some(column)).or_default();
            *seen += 1;
            let problem = (*seen <= if is_tab { 1 } else { limits::BAD_CELLS }).then(|| {
                let problem = Diagnostic::at(stray.span, "this cell is under no column name").related(
                    table.header[width - 1].span,
                    format!("the header names {}", count(width - unnamed.len(), "column")),
                );
                if is_tab {
                    problem
                        .help("give each column a name of its own: a merged header names only its first column")
                        .help("to keep notes, start the name of their column or tab with `#`")
                } else {
                    problem
                        .help(format!(
                            "put quotes around a cell that holds a `{}`",
                            char::from(self.separator).escape_default()
                        ))
                        .help("to keep notes, give their column a name that starts with `#`")
                }
            });
            problems.push((Some(index), problem));
        }
        problems
    }

    fn flawed_cells(&self, table: &Table<'_>, is_formula_table: bool) -> Vec<RowProblem> {
        if self.flaws.is_empty() {
            return Vec::new();
        }
        let flaw = |cell: &Snippet<'_>| {
            let found = self.flaws.binary_search_by_key(&cell.span.start, |&(start, _)| start).ok()?;
            Some(flawed(cell, self.flaws[found].1))
        };
        // A cell formula that is compiled needs no stored value.
        let is_compiled = is_formula_table && self.separator == Tab::CELL_END;
        let is_read = |name: &Snippet<'_>| {
            !(name.is_empty() || name.starts_with('#') || is_compiled && formula_table::holds_formulas(name))
        };
        let mut problems: Vec<RowProblem> =
            table.header.iter().filter_map(flaw).map(|flaw| (None, Some(flaw))).collect();
        for (column, _) in table.header.iter().enumerate().filter(|(_, name)| is_read(name)) {
            let flaws =
                table.rows.iter().enumerate().filter_map(|(index, row)| Some((index, flaw(row.value(column)?)?)));
            problems.extend(
                flaws.enumerate().map(|(seen, (row, flaw))| (Some(row), (seen < limits::BAD_CELLS).then_some(flaw))),
            );
        }
        problems
    }
}

/// The row that has a problem, unless it is the header, and the problem, unless enough like it are reported.
type RowProblem = (Option<usize>, Option<Diagnostic>);

fn unsplit_rows(table: &Table<'_>, is_formula_table: bool) -> Vec<RowProblem> {
    if let Some(problem) = unsplit::table(table) {
        return vec![(None, Some(problem))];
    }
    let mut problems = Vec::new();
    for (index, row) in table.rows.iter().enumerate() {
        if let [cell] = &row.cells[..]
            && let Some(problem) = unsplit::row(cell, table, is_formula_table)
        {
            problems.push((Some(index), (problems.len() < limits::BAD_CELLS).then_some(problem)));
        }
    }
    problems
}

pub(super) fn flawed(cell: &Snippet<'_>, flaw: Flaw) -> Diagnostic {
    match flaw {
        Flaw::Error => Diagnostic::at(cell.span, format!("this cell holds the spreadsheet's error `{cell}`"))
            .help("mend its formula, or empty the cell"),
        Flaw::Uncalculated => Diagnostic::at(cell.span, "this cell's formula has no stored value")
            .help("open the workbook in a spreadsheet and save it, which works out its formulas"),
    }
}
