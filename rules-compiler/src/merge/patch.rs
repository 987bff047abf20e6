//! A later layer's table patches the rows of the earlier one by key, and adds those that are new.

use super::layers::{by_name, respelt};
use crate::base::diagnostic::{Diagnostic, Diagnostics, Outcome, slip};
use crate::base::limits;
use crate::base::names::significant;
use crate::source::Sources;
use crate::syntax::model::Model;
use crate::syntax::model::cell::{Cell, Content};
use crate::syntax::model::table::{Column, Table};
use crate::syntax::object::Heading;
use crate::syntax::table::key::{self, Part};
use rules_runtime::case;
use std::collections::{BTreeMap, HashMap, HashSet};

/// Also gives every table its key, which the first layer that has the table decides.
pub(super) fn patch_tables(model: &mut Model<'_>, sources: &Sources, diagnostics: &mut Diagnostics) {
    let scopes: HashSet<String> = model.scopes.iter().map(|scope| significant(&scope.name)).collect();
    for table in &mut model.tables {
        table.is_scope |= scopes.contains(&significant(&table.name));
    }
    by_name(
        &mut model.tables,
        sources,
        |table| &table.name,
        |base, later| {
            base.damaged |= later.damaged;
            base.hints.extend_from_slice(&later.hints);
            base.spaced.extend(later.spaced.clone());
            base.description = later.description.clone().or(base.description.take());
            base.damaged |= patch(base, &later, diagnostics).is_err();
        },
    );
    for table in model.tables.iter_mut().filter(|table| table.key.is_none()) {
        table.key = Some(own_key(table, diagnostics));
    }
}

fn own_key(table: &mut Table<'_>, diagnostics: &mut Diagnostics) -> Vec<usize> {
    key::find(table).unwrap_or_else(|problem| {
        if !std::mem::replace(&mut table.damaged, true) {
            diagnostics.report(problem);
        }
        Vec::new()
    })
}

fn patch<'a>(base: &mut Table<'a>, later: &Table<'a>, diagnostics: &mut Diagnostics) -> Outcome<()> {
    // Where the first layer leaves the key to be inferred, the first patch can mark it.
    let mut marked: Vec<usize> = later
        .key
        .clone()
        .filter(|_| base.key.is_none())
        .unwrap_or_else(|| key::marked(later))
        .into_iter()
        .map(|column| base.position(&later.columns[column].name).unwrap_or(usize::MAX))
        .collect();
    marked.sort_unstable();
    let key = match base.key.take().or_else(|| key::declared(base)) {
        Some(key) => key,
        None if marked.is_empty() || marked.contains(&usize::MAX) => own_key(base, diagnostics),
        None => marked.clone(),
    };
    base.key = Some(key.clone());
    let targets = match_columns(base, later, diagnostics);
    let in_patch = key_in_patch(base, later, &targets, &key, &marked, diagnostics)?;
    if (base.rows.len() + later.rows.len()) * base.columns.len() > limits::CELLS {
        return diagnostics.fail(crate::syntax::model::limits::too_many_cells(later.name.span));
    }
    for (column, &target) in later.columns.iter().zip(&targets) {
        let patched = &mut base.columns[target];
        patched.format = column.format.clone().or(patched.format.take());
        patched.separators.extend_from_slice(&column.separators);
        patched.has_decimal_commas |= column.has_decimal_commas;
        patched.told.patch(column.told.clone());
        patched.further = patched.further.take().or(column.further.as_ref().map(|_| BTreeMap::new()));
    }

    let parts: Vec<_> =
        key.iter().map(|&column| key::parts(base.columns[column].format.as_deref(), base.is_scope)).collect();
    let key_of = |table: &Table<'_>, columns: &[usize], row: usize| -> Option<Vec<Part>> {
        columns.iter().zip(&parts).map(|(&column, part)| part(&table.columns[column], row)).collect()
    };
    let old_rows = base.rows.len();
    let known = (0..old_rows).filter(|_| !key.is_empty()).filter_map(|row| Some((key_of(base, &key, row)?, row)));
    let mut unpatched: HashMap<Vec<Part>, usize> = known.collect();
    let mut stale = Vec::new();
    for (from, &span) in later.rows.iter().enumerate() {
        // A key that this layer repeats becomes a second row, which the checker reports.
        let old = key_of(later, &in_patch, from).and_then(|key| unpatched.remove(&key));
        if old.is_none() && only_translates(base, later, &in_patch, from) {
            stale.push(from);
            continue;
        }
        let to = old.unwrap_or(base.rows.len());
        base.rows.resize(base.rows.len().max(to + 1), span);
        base.rows[to] = span;
        for (column, &target) in later.columns.iter().zip(&targets) {
            patch_members(&mut base.columns[target], to, column, from);
            let Some(cell) = column.cells.get(from).filter(|cell| !cell.is_empty()) else { continue };
            let cell = match base.columns[target].cells.get(to) {
                Some(first) if old.is_some() && key.contains(&target) => {
                    Cell { text: respelt(&cell.text, &first.text), content: first.content }
                }
                _ => cell.clone(),
            };
            base.columns[target].put(to, cell);
        }
    }
    for row in stale.into_iter().take(limits::BAD_CELLS).filter(|_| !base.damaged) {
        diagnostics.report(stale_translation(base, later, &in_patch, row));
    }
    if let [key] = key[..] {
        refuse_misspelt_keys(base, &base.columns[key], old_rows, diagnostics);
    }
    Ok(())
}

/// Whether the `row` of `later` has nothing but translations beside its `key`, where the rows of `base` have more.
fn only_translates(base: &Table<'_>, later: &Table<'_>, key: &[usize], row: usize) -> bool {
    let is_translation =
        |column: &Column<'_>| column.translates().is_some_and(|(original, _)| base.position(&original).is_some());
    let others = || later.columns.iter().enumerate().filter(|(at, _)| !key.contains(at)).map(|(_, column)| column);
    let is_given = |column: &&Column<'_>| column.cells.get(row).is_some_and(|cell| !cell.is_empty());
    let is_for_translators = || others().next().is_some() && others().all(is_translation);
    let mut given = others().filter(is_given).peekable();
    (if given.peek().is_some() { given.all(is_translation) } else { is_for_translators() })
        && base.columns.iter().filter(|column| !is_translation(column)).count() > key.len()
}

fn stale_translation(base: &Table<'_>, later: &Table<'_>, key: &[usize], row: usize) -> Diagnostic {
    let message = format!("this translates a row that `{}` does not have", base.name);
    let problem = Diagnostic::at(later.rows[row], message);
    let meant = || {
        let [key] = *key else { return None };
        let known = &base.columns[base.position(&later.columns[key].name)?];
        slip(&later.columns[key].value(row)?.text, known.filled().map(|cell| &*cell.text))
    };
    problem.help(
        meant().map_or("delete it, or give it the key of its original".to_owned(), |meant| {
            format!("did you mean `{meant}`?")
        }),
    )
}

/// A list that has a cell for each member is replaced whole, if the row `from` of `later` says anything of it.
fn patch_members<'a>(base: &mut Column<'a>, to: usize, later: &Column<'a>, from: usize) {
    let Some(further) = &mut base.further else { return };
    let given = later.further.as_ref().and_then(|further| further.get(&from));
    if given.is_some() || later.cells.get(from).is_some_and(|cell| !cell.is_empty()) {
        further.insert(to, given.cloned().unwrap_or_default());
        if let Some(first) = base.cells.get_mut(to) {
            first.content = Content::Empty;
        }
    }
}

/// For each column of `later`, the column of `base` that it names. Adds those that are new.
fn match_columns<'a>(base: &mut Table<'a>, later: &Table<'a>, diagnostics: &mut Diagnostics) -> Vec<usize> {
    let mut targets: Vec<usize> = Vec::new();
    for column @ Column { name, .. } in &later.columns {
        let is_translation = column.translates().is_some_and(|(original, _)| base.position(&original).is_some());
        let is_token = base.is_scope && Heading::of(name).is_some();
        if base.position(name).is_none() && !is_token && !is_translation {
            let unpatched =
                base.columns.iter().map(|column| &*column.name).filter(|known| later.position(known).is_none());
            if let Some(meant) = slip(name, unpatched) {
                let message = format!("the table `{}` has no column called `{name}`", base.name);
                let problem = Diagnostic::at(name.span, message).help(format!("did you mean `{meant}`?"));
                diagnostics.report(problem.help(format!("to add a column, name `{meant}` in this header too")));
            }
        }
        let target = base.position_or_new(name);
        if let Some(first) = targets.iter().position(|&earlier| earlier == target) {
            let problem = Diagnostic::at(name.span, format!("there are two columns called `{name}`"));
            diagnostics.report(problem.related(later.columns[first].name.span, "the first one"));
        }
        targets.push(target);
    }
    targets
}

/// The columns of `later` that hold the `key` of `base`. It must have them all, and mark no others.
fn key_in_patch(
    base: &Table<'_>,
    later: &Table<'_>,
    targets: &[usize],
    key: &[usize],
    marked: &[usize],
    diagnostics: &mut Diagnostics,
) -> Outcome<Vec<usize>> {
    let mut refuse = |fault: String, column: Option<&usize>| {
        let span = later.columns.first().map_or(later.name.span, |first| first.name.span);
        let problem = Diagnostic::at(span, format!("this patch of `{}` {fault}", base.name));
        diagnostics.report(
            column.iter().fold(problem, |problem, &&column| problem.related(base.columns[column].name.span, "the key")),
        )
    };
    let find = |column: &usize| {
        let found = targets.iter().position(|target| target == column);
        found.ok_or_else(|| refuse(format!("lacks its key column `{}`", base.columns[*column].name), Some(column)))
    };
    let columns = key.iter().map(find).collect::<Outcome<_>>()?;
    if marked.is_empty() || marked == key {
        Ok(columns)
    } else {
        Err(refuse("marks a different key".to_owned(), key.first()))
    }
}

/// A new row that leaves cells empty, and has nearly the key of an old row that fills them, was probably meant to patch it.
fn refuse_misspelt_keys(table: &Table<'_>, key: &Column<'_>, old_rows: usize, diagnostics: &mut Diagnostics) {
    let is_partial = |&row: &usize| {
        let mut blanks = table.columns.iter().filter(|column| column.value(row).is_none()).peekable();
        blanks.peek().is_some() && blanks.all(|column| column.cells.get(row).is_none_or(Cell::is_empty))
    };
    let partial = (old_rows..table.rows.len()).filter(is_partial).filter_map(|row| Some((row, &key.value(row)?.text)));
    for (row, name) in partial.take(limits::BAD_CELLS) {
        let is_fuller = |&old: &usize| {
            table.columns.iter().any(|column| column.value(old).is_some() && column.value(row).is_none())
        };
        let fuller = (0..old_rows).filter(is_fuller).filter_map(|old| Some(&*key.value(old)?.text));
        let meant = slip(name, fuller).filter(|meant| !case::equal(meant, name));
        // Keys that are numbered differ by a slip anyway.
        if let Some(meant) = meant.filter(|_| !name.contains(|next: char| next.is_ascii_digit())) {
            let problem = Diagnostic::at(name.span, format!("this adds a row to `{}`, with empty cells", table.name));
            let problem = problem.help(format!("did you mean to patch `{meant}`?"));
            diagnostics.report(problem.help("to add it, write `-` in a column that it leaves empty"));
        }
    }
}
