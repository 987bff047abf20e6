//! A later layer's table patches the rows of the earlier one by key, and adds those that are new.

use super::layers::{by_name, respelt};
use crate::check::literal;
use crate::check::table::starts_with_formats;
use crate::datum::Format;
use crate::diagnostic::{Diagnostic, Diagnostics, Outcome, slip};
use crate::limits;
use crate::model::{Model, Notation, Row, Table};
use crate::names::{folded, significant};
use crate::read::number::{self, NotRead};
use crate::read::object::Heading;
use crate::source::{Snippet, Sources};
use rules_runtime::number::Digits;
use rules_runtime::{Dice, case};
use std::collections::{HashMap, HashSet};

pub(super) fn patch_tables(model: &mut Model<'_>, sources: &Sources, diagnostics: &mut Diagnostics) {
    let scopes: HashSet<String> = model.scopes.iter().map(|scope| significant(&scope.name)).collect();
    let tables: HashSet<String> = model.tables.iter().map(|table| significant(&table.name)).collect();
    let is_scope = |name: &str| scopes.contains(&significant(name));
    let is_table = |name: &str| is_scope(name) || tables.contains(&significant(name));
    by_name(
        &mut model.tables,
        sources,
        |table| &table.name,
        |base, mut later| {
            [base.is_scope, later.is_scope] = [is_scope(&base.name); 2];
            let take_formats = |table: &mut _| take_formats(table, is_table);
            let (mut formats, later_formats) = (take_formats(base), take_formats(&mut later));
            let (columns, is_damaged) = (Columns::of(base, &later, diagnostics), later.damaged);
            if let Some(patch) = &later_formats {
                columns.overlay(formats.get_or_insert_with(|| blank(patch)), patch);
            }
            let outcome = patch_rows(base, later, &columns, formats.as_ref(), diagnostics);
            base.damaged |= is_damaged || outcome.is_err();
            base.rows.splice(..0, formats);
        },
    );
}

fn take_formats<'a>(table: &mut Table<'a>, is_table: impl Fn(&str) -> bool) -> Option<Row<'a>> {
    starts_with_formats(table, is_table).then(|| table.rows.remove(0))
}

/// An empty row at the place of `row`.
fn blank<'a>(row: &Row<'a>) -> Row<'a> {
    Row { cells: vec![Snippet::new("", row.span())] }
}

fn name_of<'t>(table: &'t Table<'_>, column: usize) -> &'t str {
    table.header[column].trim_start_matches('*')
}

fn column_called(table: &Table<'_>, name: &str) -> Option<usize> {
    table.columns().find(|&column| case::same_name(name_of(table, column), name))
}

/// Each column of a patch, and the column of the base table that it names.
struct Columns(Vec<(usize, usize)>);

impl Columns {
    /// Adds those that are new to `base`.
    fn of<'a>(base: &mut Table<'a>, later: &Table<'a>, diagnostics: &mut Diagnostics) -> Self {
        let mut columns: Vec<(usize, usize)> = Vec::new();
        for from in later.columns() {
            let (heading, name) = (&later.header[from], name_of(later, from));
            let to = column_called(base, name).unwrap_or_else(|| {
                let known = base.columns().map(|column| name_of(base, column));
                let unpatched = known.filter(|known| column_called(later, known).is_none());
                if let Some(meant) = slip(name, unpatched).filter(|_| !base.is_scope || Heading::of(heading).is_none())
                {
                    let message = format!("the table `{}` has no column called `{name}`", base.name);
                    let problem = Diagnostic::at(heading.span, message).help(format!("did you mean `{meant}`?"));
                    diagnostics.report(problem.help(format!("to add a column, name `{meant}` in this header too")));
                }
                base.header.push(heading.after(heading.len() - name.len()));
                base.header.len() - 1
            });
            if let Some(&(first, _)) = columns.iter().find(|&&(_, earlier)| earlier == to) {
                let problem = Diagnostic::at(heading.span, format!("there are two columns called `{name}`"));
                diagnostics.report(problem.related(later.header[first].span, "the first one"));
            }
            columns.push((from, to));
        }
        Self(columns)
    }

    /// Copies the cells of `patch` that are not empty into `row`.
    fn overlay<'a>(&self, row: &mut Row<'a>, patch: &Row<'a>) {
        for &(from, to) in &self.0 {
            if let Some(cell) = patch.cells.get(from).filter(|cell| !cell.is_empty()) {
                row.put(to, cell.clone());
            }
        }
    }
}

fn patch_rows<'a>(
    base: &mut Table<'a>,
    later: Table<'a>,
    columns: &Columns,
    formats: Option<&Row<'a>>,
    diagnostics: &mut Diagnostics,
) -> Outcome<()> {
    let aligned = |patch| {
        let mut row = blank(patch);
        columns.overlay(&mut row, patch);
        row
    };
    let mut patches: Vec<Row<'a>> = later.rows.iter().map(aligned).collect();
    let declared = |column| Some(literal::built_in_format(formats?.value(column)?));
    let notation = share_notation(base, &mut patches, later.separator, declared, diagnostics);
    let is_text = |column| declared(column) == Some(Some(Format::Text)) || base.is_scope;
    let keys = Keys { is_text: (0..base.header.len()).map(is_text).collect(), notation };
    let key = keys.columns(base, &later, columns, diagnostics)?;

    let known = base.rows.iter().enumerate().filter_map(|(position, row)| Some((keys.of(row, &key)?, position)));
    let mut unpatched: HashMap<Vec<String>, usize> = known.filter(|_| !key.is_empty()).collect();
    let (same, old_rows) = (Columns(base.columns().map(|column| (column, column)).collect()), base.rows.len());
    for mut patch in patches {
        // A key that this layer repeats becomes a second row, which the checker reports.
        match keys.of(&patch, &key).and_then(|key| unpatched.remove(&key)) {
            Some(position) => {
                let row = &mut base.rows[position];
                key.iter().for_each(|&column| patch.cells[column] = respelt(&patch.cells[column], &row.cells[column]));
                same.overlay(row, &patch);
            }
            None => base.rows.push(patch),
        }
    }
    if let [key] = key[..] {
        warn_of_misspelt_keys(base, key, old_rows, diagnostics);
    }
    // The key stays what it was, whatever rows were added.
    for column in key.into_iter().filter(|_| !base.is_scope) {
        base.header[column] = Snippet::standing_for(format!("*{}", name_of(base, column)), base.header[column].span);
    }
    Ok(())
}

/// Gives the cells of two files one decimal mark. `declared` is a column's format if it has one, and that if it is built in.
fn share_notation<'a>(
    base: &mut Table<'a>,
    patches: &mut [Row<'a>],
    separator: u8,
    declared: impl Fn(usize) -> Option<Option<Format>>,
    diagnostics: &mut Diagnostics,
) -> Notation {
    let is_numeric = |&column: &usize| declared(column).is_none_or(|format| format.is_some_and(Format::is_numeric));
    let numeric: Vec<usize> = base.columns().filter(is_numeric).collect();
    let files = [(&mut base.rows[..], base.separator), (patches, separator)].map(|(rows, separator)| {
        let columns = numeric.iter().map(|&column| (column, declared(column).is_some()));
        (number::notation(rows, columns, separator), rows)
    });
    if files[0].0 == files[1].0 {
        return files[0].0;
    }
    for (notation, rows) in files {
        let cells = rows.iter_mut().flat_map(|row| row.cells.iter_mut().enumerate());
        for (_, cell) in cells.filter(|(column, _)| numeric.binary_search(column).is_ok()) {
            if let Err([point, comma]) = with_point(cell, notation).map_err(|readings| readings.map(Digits)) {
                let problem = Diagnostic::at(cell.span, format!("`{cell}` could be {point} or {comma}"));
                diagnostics.report(problem.help("drop the separator, or add a zero to the decimals"));
            }
        }
    }
    base.separator = b',';
    Notation::Point
}

/// Rewrites a cell that is a number with a decimal point. Fails with both readings of one that is ambiguous.
pub(super) fn with_point(cell: &mut Snippet<'_>, notation: Notation) -> Result<(), [f64; 2]> {
    if notation != Notation::Point && cell.contains([',', '.']) {
        match number::parse(cell, notation) {
            Ok(number) => *cell = Snippet::standing_for(number.to_string(), cell.span),
            Err(NotRead::Ambiguous(point, comma)) => return Err([point, comma]),
            Err(NotRead::NotANumber) => {}
        }
    }
    Ok(())
}

/// Compares keys as the checker will: numbers and dice by value, and text ignoring case.
struct Keys {
    /// For each column, whether it is declared as text.
    is_text: Vec<bool>,
    notation: Notation,
}

impl Keys {
    fn of(&self, row: &Row<'_>, key: &[usize]) -> Option<Vec<String>> {
        let value = |cell: &str| match number::parse(cell, self.notation) {
            Ok(number) => Some(number.to_string()),
            Err(_) => Some(cell.parse::<Dice>().ok()?.to_string()),
        };
        let part = |&column: &usize| {
            let cell = row.value(column)?;
            let value = if self.is_text[column] || number::is_code(cell) { None } else { value(cell) };
            Some(value.unwrap_or_else(|| folded(cell)))
        };
        key.iter().map(part).collect()
    }

    /// The key of `base`, which the patch must have. Where `base` leaves it to be inferred, the patch can mark it.
    fn columns(
        &self,
        base: &Table<'_>,
        later: &Table<'_>,
        Columns(pairs): &Columns,
        diagnostics: &mut Diagnostics,
    ) -> Outcome<Vec<usize>> {
        let is_marked = |table: &Table<'_>, column: usize| table.header[column].starts_with('*') && !table.is_scope;
        let mut marked: Vec<usize> = pairs.iter().filter(|pair| is_marked(later, pair.0)).map(|pair| pair.1).collect();
        marked.sort_unstable();
        let mut key: Vec<usize> = base.columns().filter(|&column| is_marked(base, column)).collect();
        if key.is_empty() {
            key = match base.is_block || base.is_scope {
                true => base.columns().take(1).collect(),
                false if marked.is_empty() => self.shortest_unique(base),
                false => marked.clone(),
            };
        }
        let missing = key.iter().find(|&&column| pairs.iter().all(|&(_, to)| to != column));
        let (column, fault) = match missing {
            Some(&column) => (column, format!("lacks its key column `{}`", name_of(base, column))),
            None if marked.is_empty() || marked == key => return Ok(key),
            None => (key[0], "marks a different key".to_owned()),
        };
        let problem =
            Diagnostic::at(later.header[later.first_column()].span, format!("this patch of `{}` {fault}", base.name));
        diagnostics.fail(problem.related(base.header[column].span, "the key"))
    }

    fn shortest_unique(&self, table: &Table<'_>) -> Vec<usize> {
        let columns: Vec<usize> = table.columns().collect();
        let is_key = |key: &&[usize]| {
            let mut seen = HashSet::new();
            table.rows.iter().all(|row| self.of(row, key).is_some_and(|key| seen.insert(key)))
        };
        (1..=columns.len()).map(|length| &columns[..length]).find(is_key).unwrap_or_default().to_vec()
    }
}

/// A new row that leaves cells empty, and has nearly the key of an old row that fills them, was probably meant to patch it.
fn warn_of_misspelt_keys(table: &Table<'_>, key: usize, old_rows: usize, diagnostics: &mut Diagnostics) {
    let (old, new) = table.rows.split_at(old_rows);
    let partial = new.iter().filter(|row| table.columns().any(|column| row.value(column).is_none()));
    for (row, name) in partial.filter_map(|row| Some((row, row.value(key)?))).take(limits::BAD_CELLS) {
        let is_fuller =
            |old: &&Row<'_>| table.columns().any(|column| old.value(column).is_some() && row.value(column).is_none());
        let fuller = old.iter().filter(is_fuller).filter_map(|old| Some(&**old.value(key)?));
        let meant = slip(name, fuller).filter(|meant| !case::equal(meant, name));
        // Keys that are numbered differ by a slip anyway.
        if let Some(meant) = meant.filter(|_| !name.contains(|next: char| next.is_ascii_digit())) {
            let problem = Diagnostic::at(name.span, format!("this adds a row to `{}`, with empty cells", table.name));
            diagnostics.warn(problem.help(format!("did you mean to patch `{meant}`?")));
        }
    }
}
