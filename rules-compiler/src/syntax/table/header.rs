//! Which row is the header, among the titles and comments at the top of a file.

use super::grid::{self, Medium, Row};
use super::type_row::{self, Verdict};
use super::{comments, formats};
use crate::base::diagnostic::Diagnostic;
use crate::source::Snippet;
use crate::syntax::{formula_table, number};

/// The most rows above a header.
const TITLE_ROWS: usize = 10;
/// Another tool's row of type names is among this many rows.
pub(super) const HEADER_ROWS: usize = 5;

/// Positions among the rows, or else the number of those.
#[derive(Clone, Copy)]
pub(super) struct Found {
    pub(super) position: usize,
    /// Where the header would be if no row held type names.
    pub(super) above_data: usize,
}

impl Found {
    pub(super) fn at(position: usize) -> Self {
        Self { position, above_data: position }
    }
}

/// Finds the header among `rows`, none of which is blank.
pub(super) fn find(rows: &[Row<'_>]) -> Found {
    if let Some(position) = rows.iter().take(TITLE_ROWS).position(|row| formula_table::is_header(row.texts())) {
        return Found::at(position);
    }
    let candidates = (0..rows.len()).filter(|&row| !comments::is_above_header(&rows[row], rows.get(row + 1)));
    let candidates: Vec<usize> = candidates.take(3 * TITLE_ROWS).collect();
    let above_data = below_titles(rows, &candidates).unwrap_or(rows.len());
    let position = above_type_names(rows, &candidates).unwrap_or(above_data);
    Found { position, above_data: above_data.min(position) }
}

/// Other tools put captions for people above the names, and the types right below them.
fn above_type_names(rows: &[Row<'_>], candidates: &[usize]) -> Option<usize> {
    let first = &candidates[..candidates.len().min(HEADER_ROWS)];
    let mut above_data = first.array_windows().take_while(|&&[names, _]| !rows[names].has_number());
    let is_pair = |&&[names, types]: &&[usize; 2]| {
        let is_meant = || match type_row::judge(&rows[types], &rows[types + 1..], &|_| false) {
            Verdict::BorneOut | Verdict::Formats => true,
            Verdict::Presumed => rows[types].texts().all(|word| formats::plain(formats::bare(word)).is_some()),
            Verdict::Either | Verdict::Data => false,
        };
        formats::has_type_names(&rows[types])
            && rows[names].filled() > 1
            && rows[names].filled() + 1 >= rows[types].filled()
            && is_meant()
    };
    above_data.find(is_pair).map(|&[names, _]| names)
}

fn below_titles(rows: &[Row<'_>], candidates: &[usize]) -> Option<usize> {
    let is_title = |index: usize| {
        let width = rows[candidates[index]].filled();
        let below = &candidates[index + 1..];
        let wider = below.iter().filter(|&&other| rows[other].filled() > width).count();
        let blank_follows = below.iter().take(TITLE_ROWS / 2).any(|&next| rows[next].is_set_apart);
        wider >= 2 && wider * 2 >= below.len() && (width == 1 || blank_follows)
    };
    let titles = (0..candidates.len().min(TITLE_ROWS)).take_while(|&index| is_title(index)).count();
    let position = *candidates.get(titles)?;
    // Data under a header that lacks a name looks like a table under a title, but for its numbers.
    let is_plain_title = rows[position].is_set_apart && rows[candidates[0]].filled() == 1;
    let is_data = rows[position].has_number() && !is_plain_title && !names_a_series(&rows[position]);
    Some(if is_data { candidates[0] } else { position })
}

/// The header `Key,Value,Value2,…` for `rows` that have none. Each name has the place of a cell in its column.
pub(super) fn made_up<'a>(rows: &[Row<'a>]) -> Option<Row<'a>> {
    let mut header = Row { cells: Vec::new(), merges: Vec::new(), ..*rows.first()? };
    for row in rows {
        header.width = header.width.max(row.width);
        for (column, cell) in row.cells.iter().enumerate().skip(header.cells.len()) {
            let name = match column {
                0 => "Key".to_owned(),
                1 => "Value".to_owned(),
                _ => format!("Value{column}"),
            };
            header.cells.push(grid::unread(Snippet::standing_for(name, cell.text.span)));
        }
    }
    Some(header)
}

/// Adds the names in a further row to those that stand over them: `Melee` and `Min` make `Melee Min`.
pub(super) fn add_parts<'a>(header: &mut Row<'a>, parts: &Row<'a>) {
    let mut owner = String::new();
    for column in 0..parts.cells.len() {
        let name = header.value(column).map(|name| &name.text);
        // A name that is merged down is in both rows.
        let is_own = |part: &&Snippet<'_>| name.is_none_or(|name| name.span != part.span) && !part.starts_with("##");
        let part = parts.value(column).map(|part| &part.text).filter(is_own);
        if let Some(name) = name {
            owner =
                if part.is_some() || header.is_merged_into(column + 1) { format!("{name} ") } else { String::new() };
        }
        if let Some(part) = part {
            header.put(column, String::new());
            let name = format!("{owner}{}", part.trim_start_matches('*'));
            header.cells[column] = grid::unread(Snippet::standing_for(name, part.span));
            header.merges.retain(|&[first, last]| !(first..=last).contains(&column));
            header.merges.extend(parts.merges.iter().filter(|&&[first, _]| first == column));
        }
    }
    header.width = header.width.max(parts.width);
}

/// The problem with passing over `titles`, if they may be more than that. `rows` start with the header.
pub(super) fn doubt_titles(titles: &[Row<'_>], rows: &[Row<'_>], medium: Medium) -> Option<Diagnostic> {
    let titles: Vec<&Row<'_>> = titles.iter().filter(|row| row.after_hash().is_none()).collect();
    if let [names, data @ .., _] = &titles[..]
        && names.filled() > 1
        && !names.has_number()
        && !data.is_empty()
        && titles[1..].iter().all(|row| row.has_number() && row.filled() == names.filled())
    {
        return Some(second_table(&rows[0]).related(names.span, "the header of the first"));
    }
    let ([title], Medium::Text { separator }) = (&titles[..], medium) else { return None };
    let is_prose = |row: &Row<'_>| {
        let is_spaced = |[a, b]: &[crate::syntax::model::cell::Cell<'_>; 2]| b.text.span.start == a.text.span.end + 2;
        !row.has_number() && row.cells.array_windows().all(is_spaced)
    };
    (title.filled() == 1 && !rows[0].is_set_apart && rows.iter().all(is_prose)).then(|| {
        let separator = char::from(separator);
        Diagnostic::at(
            title.span,
            format!("this could be a title, or the header of one column whose cells hold `{separator}`"),
        )
        .help("if it is a title, put a blank line under it")
        .help("if it is the header, put quotes around each cell")
    })
}

pub(super) fn second_table(header: &Row<'_>) -> Diagnostic {
    Diagnostic::at(header.span, "this looks like the header of a second table")
        .help("give each table a file or a tab of its own, or put each between `STARTTABLE:Name` and `ENDTABLE`")
}

/// The problem with a `header` that is as much a row of data as the `first` one below it.
pub(super) fn missing(header: &Row<'_>, first: &Row<'_>) -> Option<Diagnostic> {
    let numeric = (0..first.cells.len()).filter(|&column| grid::is_number(&first.cells[column]));
    let mut above = numeric.filter_map(|column| header.value(column)).peekable();
    let is_alike = above.peek().is_some() && above.all(grid::is_number);
    let has_key_mark = header.texts().any(|text| text.starts_with('*'));
    (is_alike && !has_key_mark && !names_a_series(header)).then(|| {
        Diagnostic::at(header.span, "this table has no header: its first row holds numbers like the next")
            .help("add a first row that names the columns")
            .help("if these are their names, put `*` before that of the key")
    })
}

/// Whether `row` is like `Level,1,2,3`, which names the columns of a grid.
fn names_a_series(row: &Row<'_>) -> bool {
    let numbers: Option<Vec<f64>> = row.cells[1..].iter().map(|cell| number::with_point(&cell.text)).collect();
    let Some(numbers) = numbers.filter(|_| !grid::is_number(&row.cells[0])) else { return false };
    let steps: Vec<f64> = numbers.array_windows().map(|[a, b]| b - a).collect();
    match steps[..] {
        [] => false,
        [only] => only == 1.0 && (numbers[0] <= 1.0 || numbers[0] > 1900.0),
        [first, second] => first > 0.0 && first == second,
        _ => steps.iter().all(|&step| step > 0.0),
    }
}
