//! Cells that fit their column's format, but may not mean what it makes of them.

use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::lang::Format;
use crate::lang::unit::GREATEST_LIKELY_SHARE;
use crate::syntax::date;
use crate::syntax::model::cell::{Cell, Shape, Shown};
use crate::syntax::model::table::Column;
use rules_runtime::number::Digits;

/// The problems with a column whose `format` was inferred. Declaring one settles them all.
pub(crate) fn of_inferred(column: &Column<'_>, format: Format) -> Vec<Diagnostic> {
    match format {
        Format::Number | Format::Integer => unsettled_list(column).into_iter().collect(),
        Format::Text => {
            let formulas = column.filled().filter(|cell| is_formula(&cell.text)).map(formula);
            formulas.take(limits::BAD_CELLS).chain(dates_among_ranges(column)).collect()
        }
        _ => Vec::new(),
    }
}

fn unsettled_list(column: &Column<'_>) -> Option<Diagnostic> {
    let with_shape = |shape| {
        column.cells.iter().find_map(|cell| Some((cell, cell.number().filter(|number| number.shape == shape)?)))
    };
    let (cell, number) = with_shape(Shape::ListLike).filter(|_| with_shape(Shape::Marked).is_none())?;
    let message = format!("`{}` could be the number {}, or a list of numbers", cell.text, Digits(number.value));
    let problem = Diagnostic::at(cell.text.span, message)
        .related(column.name.span, format!("no other cell of `{}` tells which", column.name));
    Some(problem.help(
        "add a row of formats under the header: `NUMBER` makes each cell one number, and `STRING` keeps it as it is",
    ))
}

/// Whether `text` is a spreadsheet's formula, and not a smiley or a line of `=`.
pub(crate) fn is_formula(text: &str) -> bool {
    let Some(rest) = text.strip_prefix('=') else { return false };
    rest.starts_with(|first: char| first.is_alphanumeric() || "($'-".contains(first)) && rest.contains(char::is_numeric)
        || rest.starts_with(char::is_alphabetic) && rest.contains(['(', '*', '/', '+'])
}

pub(crate) fn formula(cell: &Cell<'_>) -> Diagnostic {
    Diagnostic::at(cell.text.span, format!("`{}` is a formula, but nothing has worked it out", cell.text))
        .help("save the table with its values, or as a workbook")
}

fn dates_among_ranges(column: &Column<'_>) -> Vec<Diagnostic> {
    let is_either =
        |cell: &Cell<'_>| cell.number().is_some() || date::is_prone(&cell.text) || date::is_date(&cell.text);
    if !column.filled().all(is_either) || !column.filled().any(|cell| date::is_prone(&cell.text)) {
        return Vec::new();
    }
    let dates = column.filled().filter(|cell| date::is_date(&cell.text)).take(limits::BAD_CELLS);
    dates.map(|cell| date::unwanted(&cell.text).placed(cell.text.span)).collect()
}

/// How all the numbers of a column are shown. Zero is the same either way.
pub(crate) fn shown(column: &Column<'_>) -> Result<Shown, Diagnostic> {
    let mut percentage = None;
    let mut plain = None;
    let mut is_unknown = false;
    for cell in &column.cells {
        let Some(number) = cell.number() else { continue };
        match number.shown {
            Shown::Percentage => percentage = percentage.or(Some(cell)),
            _ if number.value == 0.0 => {}
            Shown::Unknown if number.value.abs() <= GREATEST_LIKELY_SHARE => is_unknown = true,
            Shown::Plain | Shown::Unknown => plain = plain.or(Some(cell)),
        }
    }
    match (percentage, plain) {
        (Some(percentage), Some(plain)) => Err(mixed(column, percentage, plain)),
        (Some(_), None) => Ok(Shown::Percentage),
        (None, None) if is_unknown => Ok(Shown::Unknown),
        (None, _) => Ok(Shown::Plain),
    }
}

fn mixed(column: &Column<'_>, percentage: &Cell<'_>, plain: &Cell<'_>) -> Diagnostic {
    let message = format!("`{}` has no `%`, but other cells of `{}` do", plain.text, column.name);
    Diagnostic::at(plain.text.span, message)
        .related(percentage.text.span, "this is a percentage")
        .help("write all of the column's numbers with `%`, or none; in a workbook, give them all one number format")
}
