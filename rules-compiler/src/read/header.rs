//! Tells a plain table's header and data from the titles and comments around them.

use super::{formula_table, grid, number};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::model::{Notation, Row};

/// The most rows above a header.
const TITLE_ROWS: usize = 10;

pub(super) fn filled(row: &Row<'_>) -> usize {
    row.cells.iter().filter(|cell| !cell.is_empty()).count()
}

/// What follows the `#` that starts `row`, unless that is a spreadsheet's error.
#[inline]
pub(super) fn after_hash<'r>(row: &'r Row<'_>) -> Option<&'r str> {
    match row.cells.as_slice() {
        [first, ..] if matches!(first.as_bytes(), [b'#', ..]) && !grid::is_error(first) => Some(&first[1..]),
        _ => None,
    }
}

fn has_number(row: &Row<'_>) -> bool {
    row.cells.iter().any(|cell| number::parse(cell, Notation::Unsure) != Err(number::NotRead::NotANumber))
}

/// Leaves only the header and the rows of data.
pub(super) fn trim(rows: &mut Vec<Row<'_>>, diagnostics: &mut Diagnostics) {
    rows.drain(..position(rows));
    rows.retain(|row| !row.cells.is_empty());
    // A table that was pasted from a chat or a page keeps its closing fence.
    rows.pop_if(|last| matches!(&last.cells[..], [only] if &**only == "```"));
    if rows.get(1).is_some_and(is_rule) {
        rows.remove(1);
    }
    drop_comments(rows, diagnostics);
    if let [header, body @ .., last] = &rows[..]
        && is_total(last, body)
        && !formula_table::is_header(&header.cells)
    {
        let problem = Diagnostic::at(last.cells[0].span, "this row of totals is read as a row of the table");
        diagnostics.warn(problem.help("to leave it out, start it with `# `"));
    }
}

/// Whether `row` is the line that Markdown draws under a header.
fn is_rule(row: &Row<'_>) -> bool {
    let is_dashes = |cell: &str| cell.len() > 1 && cell.trim_matches(':').bytes().all(|byte| byte == b'-');
    filled(row) > 1 && row.cells.iter().all(|cell| cell.is_empty() || is_dashes(cell) && cell.contains('-'))
}

/// Whether `row` is labelled as totals, and holds the sum of a column of `body`.
fn is_total(row: &Row<'_>, body: &[Row<'_>]) -> bool {
    let number = |row: &Row<'_>, column| {
        let cell = row.value(column)?;
        number::parse(cell, Notation::Point).or_else(|_| number::parse(cell, Notation::Comma)).ok()
    };
    let is_sum = |column| {
        let sum: f64 = body.iter().filter_map(|row| number(row, column)).sum();
        number(row, column).is_some_and(|total| (total - sum).abs() < 0.01)
    };
    let label = row.cells[0].trim_end_matches([':', 's', 'S']).to_lowercase();
    matches!(&*label, "total" | "grand total" | "sum") && (1..row.cells.len()).any(is_sum)
}

fn drop_comments(rows: &mut Vec<Row<'_>>, diagnostics: &mut Diagnostics) {
    let Some((header, body)) = rows.split_first() else { return };
    if !body.iter().any(|row| after_hash(row).is_some()) {
        return;
    }
    let (header, width) = (header.span(), header.cells.len());
    let all_have_hashes = body.iter().all(|row| after_hash(row).is_some());
    rows.retain(|row| match after_hash(row) {
        None => true,
        Some(_) if row.span() == header => true,
        Some(rest) if rest.is_empty() || rest.starts_with([' ', '#']) => false,
        Some(rest) if all_have_hashes || is_rank_or_colour(rest) => true,
        Some(_) => {
            if filled(row) > 1 || width == 1 {
                let problem = Diagnostic::at(row.cells[0].span, "this row starts with `#`, so it is left out");
                let help = "if that is meant, put a space after the `#`; if not, put another column first";
                diagnostics.warn(problem.help(help));
            }
            false
        }
    });
}

/// As in `#1` and `#ff8800`.
fn is_rank_or_colour(after_hash: &str) -> bool {
    after_hash.starts_with(|first: char| first.is_ascii_digit())
        || matches!(after_hash.len(), 3 | 6 | 8) && after_hash.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// How many rows are titles, comments or blank before the header.
fn position(rows: &[Row<'_>]) -> usize {
    let written = rows.iter().enumerate().filter(|(_, row)| !row.cells.is_empty());
    let mut first = written.clone().take(TITLE_ROWS);
    if let Some((position, _)) = first.find(|(_, row)| formula_table::is_header(&row.cells)) {
        return position;
    }
    let candidates = written.filter(|&(position, row)| !is_comment(row, rows.get(position + 1)));
    let candidates: Vec<_> = candidates.take(3 * TITLE_ROWS).collect();
    let is_set_apart = |position: usize| position > 0 && rows[position - 1].cells.is_empty();
    let is_title = |index: usize| {
        let (width, below) = (filled(candidates[index].1), &candidates[index + 1..]);
        let wider = below.iter().filter(|(_, other)| filled(other) > width).count();
        let blank_follows = below.iter().take(TITLE_ROWS / 2).any(|&(next, _)| is_set_apart(next));
        wider >= 2 && wider * 2 >= below.len() && (width == 1 || blank_follows)
    };
    let titles = (0..candidates.len().min(TITLE_ROWS)).take_while(|&index| is_title(index)).count();
    let Some(&(position, header)) = candidates.get(titles) else { return rows.len() };
    // Data under a header that lacks a name looks like a table under a title, but for its numbers.
    let is_plain_title = is_set_apart(position) && filled(candidates[0].1) == 1;
    if has_number(header) && !is_plain_title { candidates[0].0 } else { position }
}

/// A header may also start with `#`, as the name of a column of notes.
fn is_comment(row: &Row<'_>, next: Option<&Row<'_>>) -> bool {
    let heads = |next: &Row<'_>| next.cells.len() == row.cells.len() && has_number(next) && !has_number(row);
    after_hash(row).is_some_and(|rest| filled(row) == 1 || rest.starts_with(' ') && !next.is_some_and(heads))
}
