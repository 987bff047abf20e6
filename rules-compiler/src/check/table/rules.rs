//! What must hold of a table: `RANGE`, `UNIQUE`, `FILE` and `CHECK`.

use super::Told;
use super::computed::{Work, with_rows};
use crate::base::diagnostic::{Diagnostic, Diagnostics, Outcome, count};
use crate::base::id::{TableId, with_ids};
use crate::base::limits;
use crate::check::Checked;
use crate::check::faults::certain::Outlook;
use crate::check::formula::Checker;
use crate::check::term::{Formula, Term};
use crate::lang::operation::Op;
use crate::lang::table::{Column, Field, Readiness, Tables};
use crate::lang::{Datum, Format};
use crate::source::Snippet;
use crate::syntax::model::schema::{Check, Range};
use rules_runtime::number::{self, Digits};
use std::collections::BTreeSet;

pub(in crate::check) fn check_columns(checked: &Checked, all: &[Told<'_, '_>], diagnostics: &mut Diagnostics) {
    let tables = &*checked.tables;
    for told in all.iter().filter(|told| !tables[told.table].damaged) {
        let column = tables[told.table].cells(told.field);
        if column.readiness != Readiness::Ready {
            continue;
        }
        let options = &told.written.told;
        let found = [
            options.range.as_ref().map(|range| outside_range(column, range, checked, diagnostics).unwrap_or_default()),
            options.unique.as_ref().filter(|(_, holds)| *holds).map(|(rule, _)| repeats(told, rule, tables)),
            options.files.as_ref().map(|files| missing_files(column, files, diagnostics)),
        ];
        for (position, problem) in found.into_iter().flatten().flatten() {
            diagnostics.report(problem.placed(told.span(position, tables)));
        }
    }
}

/// A problem, and the position of the value that it is about.
type Found = Vec<(usize, Diagnostic)>;

fn values(column: &Column) -> impl Iterator<Item = (usize, &Datum)> {
    column.cells.iter().enumerate().filter_map(|(position, cell)| Some((position, cell.as_ref()?)))
}

fn outside_range(
    column: &Column,
    range: &Range<'_>,
    checked: &Checked,
    diagnostics: &mut Diagnostics,
) -> Outcome<Found> {
    if !column.format.is_numeric() {
        let message =
            format!("only numbers have a range, but `{}` is {}", column.name, checked.tables.described(column.format));
        return diagnostics.fail(Diagnostic::at(range.written.span, message));
    }
    let [least, most] = range.ends.each_ref().map(|end| {
        let Some(end) = end else { return Ok(None) };
        let formula =
            Checker::new(checked, None, diagnostics).needed_by(&column.name).finish(&end.tree, Some(Format::Number))?;
        formula.value.as_ref().and_then(Datum::as_number).map(Some).ok_or_else(|| diagnostics.earlier())
    });
    let [least, most] = [least?, most?];
    let is_outside = |number: f64| {
        least.is_some_and(|least| number::less(number, least)) || most.is_some_and(|most| number::less(most, number))
    };
    let numbers = values(column).filter_map(|(position, value)| Some((position, value.as_number()?)));
    let problem = |(position, number)| {
        let problem = Diagnostic::general(format!(
            "`{}` is {} here, which is outside `{}`",
            column.name,
            Digits(number),
            range.written
        ));
        (position, problem.related(range.written.span, "its range"))
    };
    Ok(numbers.filter(|&(_, number)| is_outside(number)).take(limits::BAD_CELLS).map(problem).collect())
}

/// In a list, no member may be twice in one row or in two.
fn repeats(told: &Told<'_, '_>, rule: &Snippet<'_>, tables: &Tables) -> Found {
    let table = &tables[told.table];
    let column = table.cells(told.field);
    let row_name = |position: usize| match told.field {
        Field::Column(_) => tables.row_name(told.table, position),
        Field::List(list) => tables
            .row_name(told.table, table.lists[list].starts.partition_point(|&start| start as usize <= position) - 1),
    };
    let mut sorted: Vec<(usize, &Datum)> = values(column).collect();
    sorted.sort_by(|a, b| a.1.sort_order(b.1));
    let problem = |&[(first, value), (second, _)]: &[(usize, &Datum); 2]| {
        let value = tables.spelling(value, column.format);
        let message = format!(
            "`{}` must be unique, but `{}` and `{}` both have `{value}`",
            column.name,
            row_name(first),
            row_name(second)
        );
        (
            second,
            Diagnostic::general(message)
                .related(told.span(first, tables), "first used here")
                .related(rule.span, "the rule"),
        )
    };
    sorted.array_windows().filter(|[a, b]| a.1.compare(b.1).is_eq()).take(limits::BAD_CELLS).map(problem).collect()
}

/// Case counts, so that a game which runs on one system finds its files on all.
fn missing_files(column: &Column, files: &BTreeSet<String>, diagnostics: &mut Diagnostics) -> Found {
    let paths = values(column).filter_map(|(position, value)| Some((position, value.as_text()?.as_str())));
    let missing = paths.filter(|(_, path)| !files.contains(path.trim_start_matches("./")));
    let problem = |(position, path): (usize, &str)| {
        let problem = Diagnostic::general(format!("there is no file `{path}` in the folder of `{}`", column.name));
        let portable = path.replace('\\', "/");
        let problem = match files.iter().find(|file| file.eq_ignore_ascii_case(&portable)) {
            Some(file) => problem.help(format!("write `{file}`, which every system finds")),
            None => problem.suggest(path, diagnostics.candidates(files.iter().map(String::as_str))),
        };
        (position, problem)
    };
    missing.take(limits::BAD_CELLS).map(problem).collect()
}

pub(in crate::check) fn run(
    check: &Check<'_>,
    checked: &Checked,
    work: &mut Work,
    diagnostics: &mut Diagnostics,
) -> Outcome<()> {
    let tables = &*checked.tables;
    let condition = &check.condition;
    let table = check.table.as_ref().map(|name| table_called(name, tables, diagnostics)).transpose()?;
    let checker = Checker::new(checked, None, diagnostics);
    let checker = if let Some(table) = table { checker.in_row(table, condition.text.span) } else { checker };
    let formula = checker.finish(&condition.tree, Some(Format::Boolean))?;
    let mut failures = Vec::new();
    work.each_row(&formula, 0..table.map_or(1, |table| tables[table].len()), tables, diagnostics, |row, outlooks| {
        match &outlooks[formula.root] {
            Outlook::Known(Datum::Boolean(true)) => {}
            Outlook::Known(_) => failures.push((row, values_read(&formula, outlooks, &condition.text, tables))),
            fault => failures.push((row, fault.fault_message())),
        }
    })?;
    let Some((_, first)) = failures.first() else { return Ok(()) };
    let reason = check.explanation.as_ref().map(|explanation| format!(": {explanation}")).unwrap_or_default();
    diagnostics.fail(match table {
        None => Diagnostic::at(condition.text.span, format!("this check fails{reason}")).label(first),
        Some(table) => {
            let message =
                format!("this check fails for {} of `{}`{reason}", count(failures.len(), "row"), tables[table].name);
            with_rows(Diagnostic::at(condition.text.span, message), &failures, table, tables)
        }
    })
}

fn table_called(name: &Snippet<'_>, tables: &Tables, diagnostics: &mut Diagnostics) -> Outcome<TableId> {
    let table =
        tables.names.resolve(name, diagnostics).or_else(|problem| diagnostics.fail(problem.placed(name.span)))?;
    if tables[table].damaged { Err(diagnostics.earlier()) } else { Ok(table) }
}

/// "DPS = 5, Price = 4": the cells and the calls in a formula that is `written` so.
fn values_read(formula: &Formula, outlooks: &[Outlook], written: &Snippet<'_>, tables: &Tables) -> String {
    let mut shown: Vec<(&str, String)> = Vec::new();
    for (term, node) in
        with_ids::<crate::base::id::TermId, _>(&formula.nodes).filter(|(_, node)| written.span.contains(node.span))
    {
        let start = (node.span.start - written.span.start) as usize;
        let text = written.get(start..start + (node.span.end - node.span.start) as usize).unwrap_or_default();
        let is_call = text.starts_with(char::is_alphabetic) && text.ends_with(')') && node.format != Format::Boolean;
        let is_cell = matches!(node.term, Term::Apply(Op::Cell(..), _)) && node.span != written.span;
        if let Outlook::Known(value) = &outlooks[term]
            && (is_cell || is_call)
        {
            let value = tables.value(value, node.format).map(|value| value.to_string()).unwrap_or_default();
            // The last term at a place is its result.
            match shown.iter_mut().find(|(known, _)| *known == text) {
                Some(earlier) => earlier.1 = value,
                None => shown.push((text, value)),
            }
        }
    }
    let pairs: Vec<String> = shown.iter().map(|(text, value)| format!("{text} = {value}")).collect();
    if pairs.is_empty() { "it does not hold".to_owned() } else { pairs.join(", ") }
}
