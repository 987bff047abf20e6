//! A later layer's table patches the rows of the earlier one by key, and adds those that are new.

use super::layers::by_name;
use crate::check::literal;
use crate::diagnostic::{Diagnostic, Diagnostics, closest};
use crate::model::{Model, Notation, Row, Table};
use crate::read::number;
use crate::read::object::Heading;
use crate::source::{Snippet, Sources};
use rules_runtime::{Dice, case};
use std::collections::{HashMap, HashSet};

pub(super) fn patch_tables(model: &mut Model<'_>, sources: &Sources, diagnostics: &mut Diagnostics) {
    let names: Vec<_> = model
        .tables
        .iter()
        .map(|table| &table.name)
        .chain(model.scopes.iter().map(|scope| &scope.name))
        .cloned()
        .collect();
    let is_format =
        |cell: &str| literal::built_in_format(cell).is_some() || names.iter().any(|name| case::same_name(name, cell));
    let scopes = &model.scopes;
    by_name(
        &mut model.tables,
        sources,
        |table| &table.name,
        |base, later| {
            base.is_scope = scopes.iter().any(|scope| case::same_name(&scope.name, &base.name));
            patch(base, later, &is_format, diagnostics);
        },
    );
}

fn column_name<'s>(heading: &'s Snippet<'_>) -> Option<&'s str> {
    Some(heading.trim_start_matches('*')).filter(|name| !name.is_empty() && !name.starts_with('#'))
}

fn has_formats(table: &Table<'_>, is_format: &impl Fn(&str) -> bool) -> bool {
    let named = (0..table.header.len()).filter(|&column| column_name(&table.header[column]).is_some());
    table.rows.first().is_some_and(|row| named.filter_map(|column| row.value(column)).all(|cell| is_format(cell)))
}

fn notation(table: &Table<'_>) -> Notation {
    number::notation(&table.rows, (0..table.header.len()).map(|column| (column, false)), table.separator)
}

/// Rewrites numbers with a plain decimal point, so that the cells of two files can share a table.
fn with_points(table: &mut Table<'_>, notation: Notation) {
    for cell in table.rows.iter_mut().flat_map(|row| &mut row.cells).filter(|cell| cell.contains([',', '.'])) {
        if let Ok(number) = number::parse(cell, notation) {
            *cell = Snippet::standing_for(number.to_string(), cell.span);
        }
    }
    table.separator = b',';
}

/// A key as it compares: numbers and dice by value, and text ignoring case.
fn key_of(row: &Row<'_>, columns: &[usize], notation: Notation) -> Option<Vec<String>> {
    let part = |cell: &Snippet<'_>| {
        let value = number::parse(cell, notation).ok().map(|number| number.to_string());
        value
            .or_else(|| Some(cell.parse::<Dice>().ok()?.to_string()))
            .unwrap_or_else(|| cell.chars().map(case::fold).collect())
    };
    columns.iter().map(|&column| row.value(column).map(part)).collect()
}

fn key_columns(table: &Table<'_>, rows: &[Row<'_>], notation: Notation) -> Option<Vec<usize>> {
    let named: Vec<usize> =
        (0..table.header.len()).filter(|&column| column_name(&table.header[column]).is_some()).collect();
    let marked: Vec<usize> = named.iter().copied().filter(|&column| table.header[column].starts_with('*')).collect();
    if !marked.is_empty() && !table.is_scope {
        return Some(marked);
    }
    let is_key = |columns: &&[usize]| {
        let mut seen = HashSet::new();
        table.is_block
            || table.is_scope
            || rows.iter().all(|row| key_of(row, columns, notation).is_some_and(|key| seen.insert(key)))
    };
    (1..=named.len()).map(|length| &named[..length]).find(is_key).map(<[usize]>::to_vec)
}

fn patch<'a>(
    base: &mut Table<'a>,
    mut later: Table<'a>,
    is_format: &impl Fn(&str) -> bool,
    diagnostics: &mut Diagnostics,
) {
    base.damaged |= later.damaged;
    let mut notations = [notation(base), notation(&later)];
    if notations[0] != notations[1] {
        with_points(base, notations[0]);
        with_points(&mut later, notations[1]);
        notations[0] = Notation::Point;
    }
    let (notation, first) = (notations[0], usize::from(has_formats(base, is_format)));
    let formats = has_formats(&later, is_format).then(|| later.rows.remove(0));
    let key = key_columns(base, &base.rows[first..], notation).unwrap_or_default();

    let columns: Vec<Option<usize>> =
        later.header.iter().map(|heading| column_for(base, heading, &later.header, diagnostics)).collect();
    if let Some(&missing) = key.iter().find(|&&column| !columns.contains(&Some(column))) {
        let message = format!(
            "this patch of `{}` lacks its key column `{}`",
            base.name,
            base.header[missing].trim_start_matches('*')
        );
        diagnostics.report(Diagnostic::at(later.name.span, message).related(base.header[missing].span, "the key"));
        base.damaged = true;
        return;
    }
    let overlay = |row: &mut Row<'a>, patch: &Row<'a>, keeps: &[usize]| {
        let cells = columns.iter().zip(&patch.cells).filter_map(|(column, cell)| Some(((*column)?, cell)));
        cells
            .filter(|(column, cell)| !cell.is_empty() && !keeps.contains(column))
            .for_each(|(column, cell)| row.put(column, cell.clone()));
    };
    if let (Some(formats), 1) = (&formats, first) {
        overlay(&mut base.rows[0], formats, &[]);
    }

    let keys = base
        .rows
        .iter()
        .enumerate()
        .skip(first)
        .filter_map(|(position, row)| Some((key_of(row, &key, notation)?, position)));
    let mut unpatched: HashMap<Vec<String>, usize> = keys.filter(|_| !key.is_empty()).collect();
    for patch in &later.rows {
        let mut row = Row { cells: vec![Snippet::new("", patch.span())] };
        overlay(&mut row, patch, &[]);
        // A key that this layer repeats becomes a second row, which the checker reports.
        match key_of(&row, &key, notation).and_then(|key| unpatched.remove(&key)) {
            Some(position) => overlay(&mut base.rows[position], patch, &key),
            None => base.rows.push(row),
        }
    }
    // The key stays what it was, whatever rows were added.
    for column in key.into_iter().filter(|_| !base.is_scope) {
        let heading = &mut base.header[column];
        *heading = Snippet::standing_for(format!("*{}", heading.trim_start_matches('*')), heading.span);
    }
}

/// The column of `base` that a patch's `heading` names, which is added if it is new.
fn column_for<'a>(
    base: &mut Table<'a>,
    heading: &Snippet<'a>,
    all: &[Snippet<'a>],
    diagnostics: &mut Diagnostics,
) -> Option<usize> {
    let name = column_name(heading)?;
    let has = |header: &[Snippet<'_>], name: &str| {
        header.iter().position(|other| column_name(other).is_some_and(|other| case::same_name(other, name)))
    };
    has(&base.header, name).or_else(|| {
        let unpatched = base.header.iter().filter_map(column_name).filter(|known| has(all, known).is_none());
        let is_token = base.is_scope && Heading::of(heading).is_some();
        if let Some(meant) =
            closest(name, unpatched).filter(|meant| !is_token && meant.len().abs_diff(name.len()) < 2 && name.len() > 3)
        {
            let problem =
                Diagnostic::at(heading.span, format!("the table `{}` has no column called `{name}`", base.name));
            diagnostics.report(
                problem
                    .help(format!("did you mean `{meant}`?"))
                    .help(format!("to add a column, name `{meant}` in this header too")),
            );
        }
        base.header.push(heading.slice(heading.len() - name.len()..heading.len()));
        Some(base.header.len() - 1)
    })
}
