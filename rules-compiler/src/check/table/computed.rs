//! Computed columns. A formula is checked once, and then worked out for each row.

use super::Told;
use super::scans::Scans;
use crate::base::diagnostic::{Diagnostic, Diagnostics, Outcome, count};
use crate::base::id::{ColumnId, TableId};
use crate::base::{Span, limits};
use crate::check::faults::certain::{Foresight, Outlook};
use crate::check::formula::{Awaited, Checker};
use crate::check::term::{Formula, Term};
use crate::check::{Checked, order};
use crate::lang::table::{Column, Field, Readiness, Tables};
use crate::lang::{Datum, Format};
use crate::syntax::formula::Expr;
use std::collections::HashMap;
use std::sync::Arc;

/// A computed column, while it waits for others.
struct Pending<'m> {
    table: TableId,
    column: ColumnId,
    formula: &'m Expr,
    is_declared: bool,
}

/// Works out each computed column after those that it reads. Which those are only shows as its formula is typed.
pub(in crate::check) fn fill(
    checked: &mut Checked,
    told: &[Told<'_, '_>],
    work: &mut Work,
    diagnostics: &mut Diagnostics,
) {
    let pending = told.iter().filter_map(|told| {
        let Field::Column(column) = told.field else { return None };
        let formula = &*told.written.told.value.as_ref()?.tree;
        Some(Pending { table: told.table, column, formula, is_declared: told.written.format.is_some() })
    });
    let pending: Vec<Pending<'_>> = pending.collect();
    let positions: HashMap<_, _> =
        pending.iter().zip(0_usize..).map(|(column, position)| ((column.table, column.column), position)).collect();
    for first in 0..pending.len() {
        // Each column with where it reads the next.
        let mut path = vec![(first, pending[first].formula.span)];
        while let Some(&(position, _)) = path.last() {
            let this = &pending[position];
            if this.of(&checked.tables).readiness != Readiness::Pending {
                path.pop();
                continue;
            }
            let mut awaited = Vec::new();
            let formula = this.typed(checked, &mut awaited, diagnostics);
            let Some(Awaited { table, column, span }) = awaited.pop() else {
                let column = formula.and_then(|formula| this.worked_out(&formula, &checked.tables, work, diagnostics));
                this.settle(column, checked);
                continue;
            };
            let next = positions[&(table, column)];
            let last = path.len() - 1;
            path[last].1 = span;
            match path.iter().position(|&(waiting, _)| waiting == next) {
                Some(start) => this.settle(diagnostics.fail(cycle(&path[start..], &pending, &checked.tables)), checked),
                None => path.push((next, span)),
            }
        }
    }
}

fn cycle(steps: &[(usize, Span)], pending: &[Pending<'_>], tables: &Tables) -> Diagnostic {
    let name = |position: usize| pending[position].of(tables).name.as_str();
    let route: Vec<usize> = steps.iter().map(|&(position, _)| position).collect();
    let marks = order::steps(&route)
        .zip(steps)
        .map(|((from, to), &(_, span))| (span, format!("`{}` reads `{}`", name(from), name(to))));
    let problem =
        order::marked(format!("computed columns depend on each other: {}", order::route(&route, name)), marks);
    match steps {
        [_] => problem.help("a column cannot read itself, even in another row; for a running total, write it like `sumif(Levels.Level, \"<=\" & Level, Levels.Cost)`"),
        _ => problem,
    }
}

impl Pending<'_> {
    fn of<'t>(&self, tables: &'t Tables) -> &'t Column {
        &tables[self.table].columns[self.column]
    }

    fn typed(&self, checked: &Checked, awaited: &mut Vec<Awaited>, diagnostics: &mut Diagnostics) -> Outcome<Formula> {
        if checked.tables[self.table].damaged {
            return Err(diagnostics.earlier());
        }
        let format = self.is_declared.then(|| self.of(&checked.tables).format);
        let formula = Checker::new(checked, None, diagnostics)
            .in_row(self.table, self.formula.span)
            .awaiting(awaited)
            .finish_cell(self.formula, format)?;
        super::refer(formula.result().format, self.formula.span, &checked.tables, diagnostics).map(|()| formula)
    }

    fn worked_out(
        &self,
        formula: &Formula,
        tables: &Tables,
        work: &mut Work,
        diagnostics: &mut Diagnostics,
    ) -> Outcome<Column> {
        let declared = self.of(tables);
        let table = &tables[self.table];
        let mut cells = Vec::with_capacity(table.len());
        let mut faults = Vec::new();
        work.each_row(formula, 0..table.len(), tables, diagnostics, |row, outlooks| match &outlooks[formula.root] {
            Outlook::Known(Datum::Number(number)) => cells.push(Some(Datum::Number(number + 0.0))),
            Outlook::Known(datum) => cells.push(Some(datum.clone())),
            outlook => faults.push((row, outlook.clone())),
        })?;
        if let Some((_, outlook)) = faults.first() {
            let span = if let Outlook::Faults(fault) = outlook { fault.span } else { formula.span };
            let problem = Diagnostic::at(
                span,
                format!(
                    "`{}` cannot be worked out for {} of `{}`",
                    declared.name,
                    count(faults.len(), "row"),
                    table.name
                ),
            );
            let rows: Vec<_> = faults.iter().map(|(row, outlook)| (*row, outlook.fault_message())).collect();
            return diagnostics.fail(
                with_rows(problem, &rows, self.table, tables)
                    .help("`iferror(x, fallback)` gives such rows another value"),
            );
        }
        let is_whole =
            |cell: &Option<Datum>| matches!(*cell, Some(Datum::Number(number)) if f64::from(number as i32) == number);
        if declared.format == Format::Integer
            && self.is_declared
            && let Some(row) = cells.iter().position(|cell| !is_whole(cell))
        {
            let problem = Diagnostic::at(formula.span, format!("`{}` is too large for an INTEGER", declared.name));
            return diagnostics.fail(problem.related(table.row_spans[row], "in this row").help("make it a NUMBER"));
        }
        let format = if self.is_declared { declared.format } else { formula.result().format };
        let mut column = Column::new(declared.name.clone(), declared.span, format, cells);
        column.unit = formula.result().unit;
        column.description.clone_from(&declared.description);
        Ok(column)
    }

    fn settle(&self, column: Outcome<Column>, checked: &mut Checked) {
        let tables = Arc::get_mut(&mut checked.tables).expect("nothing shares the tables before they are whole");
        let place = &mut tables.all[self.table].columns[self.column];
        match column {
            Ok(column) => *place = column,
            Err(_) => place.readiness = Readiness::Failed,
        }
    }
}

/// Adds to `problem` each of the `rows` of `table`, with what is to be said of it.
pub(in crate::check) fn with_rows(
    problem: Diagnostic,
    rows: &[(usize, String)],
    table: TableId,
    tables: &Tables,
) -> Diagnostic {
    /// The rows after those that are shown at their places are named in a list, up to this many.
    const MOST_NAMED: usize = 1_000;

    let described = |(row, said): &(usize, String)| format!("`{}`: {said}", tables.row_name(table, *row));
    let (shown, rest) = rows.split_at(rows.len().min(limits::BAD_CELLS));
    let problem =
        shown.iter().fold(problem, |problem, row| problem.related(tables[table].row_spans[row.0], described(row)));
    let mut named: Vec<String> = rest.iter().take(MOST_NAMED).map(described).collect();
    named.extend((rest.len() > MOST_NAMED).then(|| format!("and {} more", rest.len() - MOST_NAMED)));
    if named.is_empty() { problem } else { problem.help(format!("the others are {}", named.join("; "))) }
}

/// How much of [`limits::ROW_OPERATIONS`] the run has used.
#[derive(Default)]
pub(in crate::check) struct Work(usize);

impl Work {
    /// Gives `visit` the outlook of each term of `formula`, for each of `rows` as its first parameter.
    pub(in crate::check) fn each_row(
        &mut self,
        formula: &Formula,
        rows: impl ExactSizeIterator<Item = usize>,
        tables: &Tables,
        diagnostics: &mut Diagnostics,
        mut visit: impl FnMut(usize, &[Outlook]),
    ) -> Outcome<()> {
        let mut foresight = Foresight::new(&formula.nodes, tables);
        let mut scans = Scans::default();
        self.0 = self.0.saturating_add(rows.len().saturating_mul(formula.nodes.len()));
        for row in rows {
            if self.0 > limits::ROW_OPERATIONS {
                let message = format!(
                    "computed columns, checks and `rows:` lines take more than {} operations",
                    limits::ROW_OPERATIONS
                );
                let problem = Diagnostic::at(formula.written, message).label("the limit is passed here");
                return diagnostics.fail(problem.help("a function like `countifs` goes through its columns again for each row, unless a criterion is an equality"));
            }
            let read = |term: &Term| matches!(term, Term::Parameter(0)).then_some(Datum::Row(row));
            visit(row, foresight.run(read, &mut |term, op, operands| scans.apply(term, op, operands, tables)));
            self.0 += std::mem::take(&mut scans.visited);
        }
        Ok(())
    }
}
