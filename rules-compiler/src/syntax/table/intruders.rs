//! Rows below the header that are not data: further headers, and totals.

use super::grid::{self, Row};
use super::header;
use crate::base::diagnostic::Diagnostic;
use crate::syntax::model::cell::{Cell, Content};
use crate::syntax::{literal, number};
use rules_runtime::case;

/// Labels that hardly name anything but a row of totals.
const TOTALS: &[&str] = &[
    "total",
    "totals",
    "grand total",
    "subtotal",
    "summe",
    "gesamt",
    "totale",
    "totaal",
    "somme",
    "suma",
    "razem",
    "итого",
    "всего",
    "合计",
    "总计",
    "合計",
    "합계",
];
/// Labels that only do so if the numbers bear them out.
const SUMMARIES: &[&str] = &["", "sum", "all", "average", "avg", "mean"];
/// What people put where they have no number.
const PLACEHOLDERS: &[&str] = &["n/a", "na", "none", "null", "nil", "nan", "tbd", "varies", "?", "—", "–", "--"];

pub(super) fn is_placeholder(text: &str) -> bool {
    PLACEHOLDERS.iter().any(|known| known.eq_ignore_ascii_case(text))
}

/// Whether `row` only repeats `header`, as a long sheet may on every page.
pub(super) fn is_header_again(row: &Row<'_>, header: &Row<'_>) -> bool {
    let is_same = |(cell, name): (&Cell<'_>, &Cell<'_>)| case::equal(&cell.text, &name.text);
    row.cells.len() == header.cells.len() && row.cells.iter().zip(&header.cells).all(is_same) && header.filled() > 1
}

/// Whether `row` is the line that Markdown draws under a header.
pub(super) fn is_rule(row: &Row<'_>) -> bool {
    let is_dashes = |text: &str| text.contains('-') && text.len() > 1 && text.trim_matches([':', '-']).is_empty();
    row.filled() > 1 && row.texts().all(|text| is_dashes(text))
}

/// Removes and reports each row of `body` that has words where all the others have values. `typed` are the columns that may hold those.
pub(super) fn take_headers(body: &mut Vec<Row<'_>>, typed: &[usize]) -> Vec<Diagnostic> {
    let is_wordy = |row: &Row<'_>| !row.cells.iter().any(is_value) && row.filled() > 1;
    let wordy: Vec<usize> = (0..body.len()).filter(|&row| is_wordy(&body[row])).collect();
    if wordy.is_empty() || wordy.len() * 2 > body.len() + 1 {
        return Vec::new();
    }
    let others = (0..body.len()).filter(|row| wordy.binary_search(row).is_err());
    let holds_values = |&&column: &&usize| {
        let mut cells = others.clone().filter_map(|row| body[row].value(column)).peekable();
        cells.peek().is_some() && cells.all(is_value)
    };
    let of_values: Vec<usize> = typed.iter().filter(holds_values).copied().collect();
    let mut headers = Vec::new();
    let mut problems = Vec::new();
    for position in wordy {
        let row = &body[position];
        let names: Vec<&str> =
            of_values.iter().filter_map(|&column| row.value(column)).map(|cell| &*cell.text).collect();
        let are_distinct = names.array_windows().all(|[a, b]| a != b);
        if names.is_empty() || !names.iter().all(|name| is_name(name)) || !are_distinct {
            continue;
        }
        if position == headers.len() {
            problems.push(second_header(row));
        } else if row.is_set_apart || names.len() > 1 {
            problems.push(header::second_table(row));
        } else {
            continue;
        }
        headers.push(row.span);
    }
    body.retain(|row| headers.binary_search(&row.span).is_err());
    problems
}

fn second_header(row: &Row<'_>) -> Diagnostic {
    Diagnostic::at(row.span, "this looks like a second header: it has words where the other rows have values")
        .help("a table has one header: start the other with `# `, or delete it")
        .help("if this is a row of data, move it below another")
}

/// Whether a cell is a number, dice or a Boolean.
pub(super) fn is_value(cell: &Cell<'_>) -> bool {
    let is_dice = || cell.text.contains(char::is_numeric) && cell.text.parse::<rules_runtime::Dice>().is_ok();
    grid::is_number(cell)
        || matches!(cell.content, Content::Flawed(_))
        || is_dice()
        || literal::boolean(&cell.text).is_some()
}

/// Whether a column could be called `text`.
fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || "_*(".contains(first))
        && !text.contains("://")
        && !is_placeholder(text)
}

/// Removes and reports each row of `body` that sums up those above it.
pub(super) fn take_totals(body: &mut Vec<Row<'_>>) -> Vec<Diagnostic> {
    let mut totals = Vec::new();
    let mut group_start = 0;
    let mut compared = 0;
    for (position, row) in body.iter().enumerate().skip(1) {
        let is_last = position + 1 == body.len();
        let Some(label) = label(row, is_last) else { continue };
        let is_one_of = |labels: &[&str]| labels.iter().any(|known| case::equal(known, label));
        // Each comparison reads the rows above, so a file of nothing but such labels is not searched to its end.
        compared += 1;
        let least_rows = if label.is_empty() { 3 } else { 2 };
        let is_borne_out =
            || position - group_start >= least_rows && summarizes(row, &body[group_start..position], label);
        if is_one_of(TOTALS) && is_last && row.has_number()
            || compared <= crate::base::limits::BAD_CELLS && is_borne_out()
        {
            totals.push(row.span);
            group_start = position + 1;
        }
    }
    body.retain(|row| totals.binary_search(&row.span).is_err());
    let problem = |&span| {
        Diagnostic::at(span, "this looks like a row of totals, which would be counted as one more row")
            .help("start it with `# `, or delete it")
            .help("if it is a row like the others, give it another name")
    };
    totals.iter().map(problem).collect()
}

/// The first cell of `row`, if a summary could be called so. Only the last row can do without a label.
#[inline]
fn label<'r>(row: &'r Row<'_>, is_last: bool) -> Option<&'r str> {
    let first = &row.cells[0];
    let label: &str = match row.cells.get(1) {
        Some(second) if first.is_empty() && !grid::is_number(second) => &second.text,
        _ => &first.text,
    };
    if label.len() > 12 || matches!(label.as_bytes(), [b'0'..=b'9', ..] | [.., b'0'..=b'9']) {
        return None;
    }
    let label = label.trim_end_matches(':');
    let is_known = TOTALS.iter().chain(SUMMARIES).any(|known| known.len() == label.len() && case::equal(known, label));
    (is_known && (is_last || !label.is_empty())).then_some(label)
}

/// Whether a number of `row` is the sum, or the mean, of those above it in `group`.
fn summarizes(row: &Row<'_>, group: &[Row<'_>], label: &str) -> bool {
    let number = |row: &Row<'_>, column: usize| {
        let text = &row.value(column)?.text;
        number::with_point(text).or_else(|| number::with_comma(text))
    };
    let is_mean = ["average", "avg", "mean"].iter().any(|word| word.eq_ignore_ascii_case(label));
    (1..row.cells.len()).any(|column| {
        let Some(stated) = number(row, column).filter(|&stated| stated != 0.0) else { return false };
        let above: Vec<f64> = group.iter().filter_map(|row| number(row, column)).filter(|&x| x != 0.0).collect();
        let divisor = if is_mean { above.len() as f64 } else { 1.0 };
        above.len() > 1 && (stated - above.iter().sum::<f64>() / divisor).abs() < 0.01
    })
}
