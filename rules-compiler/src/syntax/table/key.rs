//! Which columns are a table's key.

use super::formats;
use crate::base::diagnostic::{Diagnostic, list};
use crate::base::names::folded;
use crate::lang::Format;
use crate::syntax::model::cell::{Content, Shape};
use crate::syntax::model::table::{Column, Table};
use rules_runtime::{Dice, case};
use std::collections::{HashMap, HashSet};

/// What is equal for all spellings of one cell of a key.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    /// Its bits.
    Number(u64),
    Dice(Dice),
    Text(String),
}

/// Gives the [`Part`] that the cells of a column are.
pub(crate) fn parts(format: Option<&str>, is_scope: bool) -> impl Fn(&Column<'_>, usize) -> Option<Part> + use<> {
    let is_text = is_scope || format.and_then(formats::plain) == Some(Format::Text);
    move |column, row| {
        let cell = column.text(row)?;
        Some(match cell.content {
            Content::Number(number) if !is_text && !matches!(number.shape, Shape::Code | Shape::TooLong) => {
                Part::Number(number.value.to_bits())
            }
            _ if !is_text
                && matches!(cell.text.as_bytes(), [b'0'..=b'9', ..] | [b'd' | b'D', b'0'..=b'9', ..])
                && let Some(dice) = cell.text.parse::<Dice>().ok().filter(|dice| dice.count() > 0) =>
            {
                Part::Dice(dice)
            }
            _ => Part::Text(folded(&cell.text)),
        })
    }
}

/// The positions of the columns that have a `*`.
pub(crate) fn marked(table: &Table<'_>) -> Vec<usize> {
    (0..table.columns.len()).filter(|&column| table.columns[column].key_mark.is_some() && !table.is_scope).collect()
}

/// The key, if the table says what it is.
pub(crate) fn declared(table: &Table<'_>) -> Option<Vec<usize>> {
    match marked(table) {
        marked if !marked.is_empty() => Some(marked),
        _ => ((table.is_block || table.is_scope) && !table.columns.is_empty()).then(|| vec![0]),
    }
}

/// The positions of the key's columns. There are none if the table can only be iterated.
pub(crate) fn find(table: &Table<'_>) -> Result<Vec<usize>, Diagnostic> {
    if let Some(key) = declared(table) {
        return Ok(key);
    }
    let Some(first) = table.columns.first() else { return Ok(Vec::new()) };
    if counts_up(first, table.rows.len()) && !first.is_list() {
        return Ok(vec![0]);
    }
    let by_first = Groups::all_in_one(table).split_by(first);
    if by_first.as_ref().is_some_and(Groups::are_single_rows) {
        return Ok(vec![0]);
    }
    let is_unique = |&column: &usize| {
        Groups::all_in_one(table).split_by(&table.columns[column]).is_some_and(|groups| groups.are_single_rows())
    };
    if let Some(id) = table.position("id").filter(is_unique) {
        return Ok(vec![id]);
    }
    let Some(mut groups) = by_first else { return Ok(Vec::new()) };
    if let Some(rows) = accidental_repeat(table, &groups) {
        return Err(repeat_problem(table, rows));
    }
    for (position, column) in table.columns.iter().enumerate().skip(1) {
        match groups.split_by(column) {
            Some(finer) if finer.are_single_rows() => return Ok((0..=position).collect()),
            Some(finer) => groups = finer,
            None => break,
        }
    }
    Ok(Vec::new())
}

/// Whether each row has a greater number than the last, as most ids do. That needs no hashing.
fn counts_up(column: &Column<'_>, rows: usize) -> bool {
    let mut last = f64::MIN;
    let is_greater = |cell: &crate::syntax::model::cell::Cell<'_>| match cell.content {
        Content::Number(number) => number.value > std::mem::replace(&mut last, number.value),
        _ => false,
    };
    column.cells.len() == rows && column.cells.iter().all(is_greater)
}

/// The rows of a table, grouped by their cells in some of its columns.
struct Groups {
    /// The group of each row. Groups are numbered by their first rows.
    of_rows: Vec<usize>,
    count: usize,
}

impl Groups {
    fn all_in_one(table: &Table<'_>) -> Self {
        Self { of_rows: vec![0; table.rows.len()], count: 1 }
    }

    /// The groups whose rows also agree in `column`, unless that has an empty cell.
    fn split_by(&self, column: &Column<'_>) -> Option<Self> {
        if column.is_list() {
            return None;
        }
        let part = parts(column.format.as_deref(), false);
        let mut numbers = HashMap::with_capacity(self.of_rows.len());
        let mut of_rows = Vec::with_capacity(self.of_rows.len());
        for (row, &group) in self.of_rows.iter().enumerate() {
            let next = numbers.len();
            of_rows.push(*numbers.entry((group, part(column, row)?)).or_insert(next));
        }
        Some(Self { of_rows, count: numbers.len() })
    }

    fn are_single_rows(&self) -> bool {
        self.count == self.of_rows.len()
    }

    /// The rows of each group.
    fn members(&self) -> Vec<Vec<usize>> {
        let mut members = vec![Vec::new(); self.count];
        for (row, &group) in self.of_rows.iter().enumerate() {
            members[group].push(row);
        }
        members
    }
}

/// Two rows that share their name or id, where most rows have their own. A longer key would hide that slip.
fn accidental_repeat(table: &Table<'_>, by_first: &Groups) -> Option<[usize; 2]> {
    let first = &table.columns[0];
    let is_id = ["id", "key"].iter().any(|name| case::same_name(name, &first.name));
    if !is_id && first.filled().all(|cell| cell.number().is_some()) {
        return None;
    }
    let groups = by_first.members();
    let repeated = groups.iter().filter(|rows| rows.len() > 1).count();
    let single = groups.len() - repeated;
    let is_meant = repeated > single
        || table.columns.get(1).is_some_and(|second| {
            numbers_each_group(second, &groups) || repeated == single && names_few_things(second)
        });
    groups.iter().find_map(|rows| rows.first_chunk().copied()).filter(|_| !is_meant)
}

/// Whether `column` is like a rank, which starts anew in each of the `groups` and then goes up.
fn numbers_each_group(column: &Column<'_>, groups: &[Vec<usize>]) -> bool {
    let number = |&row: &usize| Some(column.value(row)?.number()?.value);
    let start = number(&groups[0][0]).filter(|&start| start == 0.0 || start == 1.0);
    let is_numbered = |rows: &Vec<usize>| {
        let numbers = rows.iter().map(number);
        number(&rows[0]) == start && numbers.is_sorted_by(|earlier, later| earlier < later)
    };
    start.is_some() && groups.iter().all(is_numbered)
}

/// Whether `column` is text that repeats too, as the other half of a relation does.
fn names_few_things(column: &Column<'_>) -> bool {
    let mut seen = HashSet::new();
    column.filled().any(|cell| cell.number().is_none() && !seen.insert(folded(&cell.text)))
}

fn repeat_problem(table: &Table<'_>, [first, second]: [usize; 2]) -> Diagnostic {
    let names = table.columns.iter().take(2).map(|column| format!("*{}", column.name));
    let cells = &table.columns[0].cells;
    let problem = two_rows(&table.name, [&cells[second].text], [table.rows[first], table.rows[second]]);
    match table.columns.len() {
        1 => problem,
        _ => problem
            .help(format!("if that is meant, mark the columns that tell rows apart, like {}", list(names, "and")))
            .help(format!(
                "or name them in a `.lst` file: TABLE:{}   KEY:{}|{}",
                table.name, table.columns[0].name, table.columns[1].name
            )),
    }
}

/// The problem that the `rows` of a table have one `key`.
pub(crate) fn two_rows(
    table: &str,
    key: impl IntoIterator<Item = impl std::fmt::Display>,
    [first, second]: [crate::base::Span; 2],
) -> Diagnostic {
    Diagnostic::at(second, format!("two rows of `{table}` have the key {}", list(key, "and")))
        .label("repeated here")
        .related(first, "first used here")
}
