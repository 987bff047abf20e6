//! Finds the tables in a grid: `STARTTABLE` blocks, or else one plain table.

use super::{formula_table, grid};
use crate::diagnostic::{Diagnostic, Diagnostics, count};
use crate::limits;
use crate::model::{Model, Row, Table};
use crate::source::Snippet;
use rules_runtime::case;

/// The most rows above a header.
const TITLE_ROWS: usize = 10;

/// Reads the tables in `text`. A plain one is called `name`.
pub(super) fn read<'a>(text: &Snippet<'a>, name: &'a str, model: &mut Model<'a>, diagnostics: &mut Diagnostics) {
    let grid = grid::split(text, diagnostics);
    let mut reader = Reader { model, diagnostics, separator: grid.separator, damaged: grid.cut_short.is_some() };
    if grid.rows.iter().any(|row| marker(row, "STARTTABLE").is_some()) {
        reader.blocks(grid.rows);
    } else {
        reader.plain(Snippet::new(name, text.slice(0..0).span), grid.rows);
    }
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

fn filled(row: &Row<'_>) -> usize {
    row.cells.iter().filter(|cell| !cell.is_empty()).count()
}

fn starts_with_hash(row: &Row<'_>) -> bool {
    matches!(row.cells.first().map(|first| first.as_bytes()), Some([b'#', ..]))
}

struct Reader<'a, 'r> {
    model: &'r mut Model<'a>,
    diagnostics: &'r mut Diagnostics,
    separator: u8,
    damaged: bool,
}

impl<'a> Reader<'a, '_> {
    fn blocks(&mut self, rows: Vec<Row<'a>>) {
        let mut open: Option<(Snippet<'a>, Vec<Row<'a>>)> = None;
        let (mut in_stray_text, mut any_started) = (false, false);
        for row in rows.into_iter().filter(|row| !row.cells.is_empty() && !starts_with_hash(row)) {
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

    fn plain(&mut self, mut name: Snippet<'a>, mut rows: Vec<Row<'a>>) {
        rows.drain(..header_position(&rows));
        let mut rows = rows.into_iter().filter(|row| !row.cells.is_empty());
        let Some(header) = rows.next() else {
            let problem = Diagnostic::at(name.span, format!("`{name}` is empty, so it makes no table"));
            return self.diagnostics.warn(problem);
        };
        let mut rows: Vec<Row<'a>> = [header].into_iter().chain(rows).collect();
        // `#1` is data, and so is a whole column of `#ff8800`.
        let hash_is_data = rows[1..].iter().all(starts_with_hash);
        let is_comment = |row: &Row<'_>| {
            starts_with_hash(row)
                && match row.cells[0].as_bytes().get(1) {
                    Some(b' ' | b'#') => true,
                    Some(b'0'..=b'9') => false,
                    _ => !hash_is_data,
                }
        };
        let mut is_header = true;
        rows.retain(|row| std::mem::take(&mut is_header) || !is_comment(row));
        name.span = rows[0].span();
        self.add(name, rows, false);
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
        self.refuse_unnamed_cells(&mut table, is_formula_table);
        if is_formula_table {
            formula_table::read(table, self.model, self.diagnostics);
        } else {
            self.model.tables.push(table);
        }
    }

    /// A cell under no column name usually means that a separator split a cell in two.
    fn refuse_unnamed_cells(&mut self, table: &mut Table<'a>, is_formula_table: bool) {
        let width = table.header.len();
        let unnamed: Vec<usize> = (0..width).filter(|&column| table.header[column].is_empty()).collect();
        let mut reported = 0;
        for row in &mut table.rows {
            let Some(stray) = unnamed.iter().copied().chain(width..row.cells.len()).find_map(|at| row.value(at)) else {
                continue;
            };
            reported += 1;
            if reported <= limits::BAD_CELLS {
                let problem = Diagnostic::at(stray.span, "this cell is under no column name");
                let separator = char::from(table.separator).escape_default();
                self.diagnostics.report(
                    problem
                        .label(format!("the header names {}", count(width - unnamed.len(), "column")))
                        .help(format!("put quotes around a cell that holds a `{separator}`"))
                        .help("to keep notes, give their column a name that starts with `#`"),
                );
            }
            if is_formula_table {
                formula_table::mark_damaged(row, &table.header);
            } else {
                table.damaged = true;
            }
        }
    }
}

/// How many rows are titles, comments or blank before the header of a plain table.
fn header_position(rows: &[Row<'_>]) -> usize {
    let mut written = rows.iter().enumerate().filter(|(_, row)| !row.cells.is_empty());
    if let Some((position, _)) = written.clone().take(TITLE_ROWS).find(|(_, row)| formula_table::is_header(&row.cells))
    {
        return position;
    }
    // A header may start with `#`, as the name of a column of notes, but a comment has one cell or a space.
    let is_comment = |row: &Row<'_>| starts_with_hash(row) && (filled(row) == 1 || row.cells[0].starts_with("# "));
    let candidates: Vec<_> = written.by_ref().filter(|(_, row)| !is_comment(row)).take(3 * TITLE_ROWS).collect();
    let is_title = |index: usize| {
        let ((position, row), below) = (candidates[index], &candidates[index + 1..]);
        let wider =
            below.iter().filter(|(_, other)| other.cells.len() > row.cells.len() && filled(other) > filled(row));
        let set_apart = below.iter().take(3).any(|&(next, _)| next > position && rows[next - 1].cells.is_empty());
        let mostly_wider = wider.count() * 2 > below.len();
        let rest_has_columns =
            below.iter().filter(|(_, other)| filled(other) > 1).count() >= 2.max(below.len().div_ceil(2));
        if filled(row) == 1 { rest_has_columns } else { set_apart && mostly_wider }
    };
    let header = (0..candidates.len().min(TITLE_ROWS)).find(|&index| !is_title(index)).unwrap_or(0);
    candidates.get(header).map_or(rows.len(), |&(position, _)| position)
}
