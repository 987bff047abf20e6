//! A table with `Stat` and `Formula` columns, which makes the sheet of its own name.

use super::{keyword, number};
use crate::diagnostic::{Diagnostic, Diagnostics, closest};
use crate::model::{Model, Row, Start, Table, Variable};
use crate::source::Snippet;

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Stat,
    Formula,
    Type,
    Default,
    Min,
    Max,
    Description,
}

const COLUMNS: [(&str, Column); 7] = [
    ("Stat", Column::Stat),
    ("Formula", Column::Formula),
    ("Type", Column::Type),
    ("Default", Column::Default),
    ("Min", Column::Min),
    ("Max", Column::Max),
    ("Description", Column::Description),
];

fn position(header: &[Snippet<'_>], column: Column) -> Option<usize> {
    header.iter().position(|name| keyword::find(name.trim_start_matches('*'), &COLUMNS) == Some(column))
}

pub(super) fn is_header(cells: &[Snippet<'_>]) -> bool {
    position(cells, Column::Stat).is_some() && position(cells, Column::Formula).is_some()
}

/// Keeps a row whose cells have slipped, but so that [`read`] takes only its name.
pub(super) fn mark_damaged<'a>(row: &mut Row<'a>, header: &[Snippet<'a>]) {
    row.cells.resize(header.len() + 1, Snippet::new("", row.span()));
    row.cells[header.len()] = Snippet::new("!", row.span());
}

pub(super) fn read<'a>(table: Table<'a>, model: &mut Model<'a>, diagnostics: &mut Diagnostics) {
    check_header(&table.header, diagnostics);
    let positions = COLUMNS.map(|(_, column)| position(&table.header, column));
    let cell = |row: &Row<'a>, column: Column| row.value(positions[column as usize]?).cloned();
    let numeric = [Column::Formula, Column::Default, Column::Min, Column::Max];
    let numeric = numeric.iter().filter_map(|&column| positions[column as usize]);
    let notation = number::notation(&table.rows, numeric.map(|column| (column, false)), table.separator);

    let sheet = model.sheet(&table.name);
    sheet.damaged |= table.damaged;
    for (index, row) in table.rows.iter().enumerate() {
        let is_formats = |column| cell(row, column).is_some_and(|cell| cell.eq_ignore_ascii_case("STRING"));
        if index == 0 && is_formats(Column::Stat) && is_formats(Column::Formula) {
            continue;
        }
        let Some(name) = cell(row, Column::Stat) else {
            if numeric_or_type_cells(row, &positions) {
                diagnostics.report(Diagnostic::at(row.span(), "this row has no name in the column `Stat`"));
            }
            continue;
        };
        let formula = cell(row, Column::Formula);
        if formula.as_ref().is_some_and(|formula| is_header(&[name.clone(), formula.clone()])) {
            continue;
        }
        let mut variable = Variable::new(name, cell(row, Column::Type), formula.map_or(Start::Input, Start::Formula));
        variable.default = cell(row, Column::Default);
        variable.min = cell(row, Column::Min);
        variable.max = cell(row, Column::Max);
        variable.description = cell(row, Column::Description);
        variable.notation = notation;
        variable.damaged = row.value(table.header.len()).is_some() || refuse_split_formula(row, &variable, diagnostics);
        sheet.variables.push(variable);
    }
}

fn numeric_or_type_cells(row: &Row<'_>, positions: &[Option<usize>]) -> bool {
    positions[..Column::Description as usize].iter().flatten().any(|&column| row.value(column).is_some())
}

/// Notices a formula that lost its tail to the next cells, for want of quotes.
fn refuse_split_formula(row: &Row<'_>, variable: &Variable<'_>, diagnostics: &mut Diagnostics) -> bool {
    let Start::Formula(formula) = &variable.start else { return false };
    let unclosed = |text: &str| text.matches('(').count() as isize - text.matches(')').count() as isize;
    let later = row.cells.iter().filter(|cell| cell.span > formula.span);
    let is_split = unclosed(formula) > 0 && later.map(|cell| unclosed(cell)).sum::<isize>() == -unclosed(formula);
    if is_split {
        let problem = Diagnostic::at(formula.span, "this formula is cut off at a separator");
        diagnostics.report(problem.help("put quotes around the whole formula"));
    }
    is_split
}

fn check_header(header: &[Snippet<'_>], diagnostics: &mut Diagnostics) {
    for (index, name) in header.iter().enumerate().filter(|(_, name)| !name.is_empty() && !name.starts_with('#')) {
        if let Some(column) = keyword::find(name.trim_start_matches('*'), &COLUMNS) {
            if let Some(first) = position(&header[..index], column) {
                let problem = Diagnostic::at(name.span, format!("there are two columns called `{name}`"));
                diagnostics.report(problem.related(header[first].span, "the first one"));
            }
            continue;
        }
        let missing = COLUMNS.iter().filter(|(_, column)| position(header, *column).is_none());
        let problem = Diagnostic::at(name.span, format!("a formula table has no column `{name}`"));
        let notes = "start a column's name with `#` to mark it as notes";
        match closest(name, missing.map(|&(known, _)| known)) {
            Some(known) => _ = diagnostics.report(problem.help(format!("did you mean `{known}`?")).help(notes)),
            None => diagnostics.warn(problem.label("ignored").help(notes)),
        }
    }
}
