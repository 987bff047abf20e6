//! The rows that a `rows:` line stands for, and what each of them drops.

use super::ListChecker;
use super::subject::Subject;
use crate::base::diagnostic::{Diagnostic, Outcome};
use crate::base::id::TableId;
use crate::base::{Span, limits};
use crate::check::tidy;
use crate::lang::{Datum, Format};
use crate::syntax::formula::Expr;
use crate::syntax::model::list::{self as model, Source};
use rules_runtime::list::record::{Quantity, Target};
use std::rc::Rc;

/// All rows that a line can stand for.
pub(in crate::check) struct Members {
    pub(in crate::check) table: TableId,
    /// `None` for an empty cell.
    pub(in crate::check) rows: Vec<Option<usize>>,
    pub(in crate::check) selection: Selection,
}

/// Which of its members take part in a roll.
#[derive(Clone, Copy)]
pub(in crate::check) enum Selection {
    All,
    /// The parameters choose a run of at most this many.
    UpTo(usize),
}

impl Members {
    pub(super) fn most_at_once(&self) -> usize {
        if let Selection::UpTo(most) = self.selection { most } else { self.rows.len() }
    }
}

/// The lines that the parameters choose, counted from the first line of their `rows:`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    pub(crate) start: Quantity,
    pub(crate) end: Quantity,
    pub(super) longest: usize,
}

impl ListChecker<'_> {
    /// Finds the members of every `rows:` line, which the formats of properties depend on.
    pub(super) fn find_members(&mut self) {
        let mut left = Ok(limits::ROW_LINES);
        for (list, written) in self.written.iter().enumerate() {
            for line in written.groups.iter().flat_map(|group| &group.lines) {
                let model::Target::Rows(source) = &line.target else { continue };
                let members = left.and_then(|room| {
                    let members = self.source(list, source, line.span)?;
                    left = room
                        .checked_sub(members.rows.len())
                        .ok_or_else(|| self.diagnostics.report(too_many(line.span)));
                    left.map(|_| Rc::new(members))
                });
                self.members.insert(line.span, members);
            }
        }
    }

    /// `None` unless `line` is for rows.
    pub(super) fn members_of(&self, line: &model::Line<'_>) -> Option<Outcome<Rc<Members>>> {
        matches!(line.target, model::Target::Rows(_)).then(|| self.members[&line.span].clone())
    }

    fn source(&mut self, list: usize, source: &Source<'_>, span: Span) -> Outcome<Members> {
        let tables = &self.checked.tables;
        let members = match source {
            Source::Table(name) => {
                let table = tables.names.resolve(name, self.diagnostics).map_err(|problem| {
                    let hint = format!("a list of rows goes in brackets: `rows:({name})`");
                    let problem = if name.contains(['.', '[']) { problem.help(hint) } else { problem };
                    self.diagnostics.report(problem.placed(span))
                })?;
                self.diagnostics.refer(span, tables[table].span);
                Members { table, rows: (0..tables[table].len()).map(Some).collect(), selection: Selection::All }
            }
            Source::Formula(formula) => {
                let parameters = self.parameters[list].clone()?;
                let name = tidy(&self.written[list].name);
                let checker = Subject::plain(list).checker(self.checked, &parameters, self.diagnostics);
                checker.needed_by(&name).members(&formula.tree)?
            }
        };
        if tables[members.table].damaged { Err(self.diagnostics.earlier()) } else { Ok(members) }
    }

    pub(super) fn window(&mut self, list: usize, line: &model::Line<'_>, members: &Members) -> Outcome<Option<Window>> {
        let (Selection::UpTo(longest), model::Target::Rows(Source::Formula(formula))) =
            (members.selection, &line.target)
        else {
            return Ok(None);
        };
        let subject = Subject::plain(list);
        let mut bound = |is_end| {
            let folded = self.fold(subject, &[], |checker| checker.members_bound(&formula.tree, is_end))?;
            Ok(self.settle(subject, folded, false)?[0])
        };
        Ok(Some(Window { start: bound(false)?, end: bound(true)?, longest }))
    }

    /// What each row of `subject` drops: itself, or the row in its cell `dropped`.
    pub(super) fn dropped_rows(
        &mut self,
        subject: Subject<'_>,
        table: TableId,
        dropped: Option<&Expr>,
    ) -> Outcome<Vec<Target>> {
        let Some(expr) = dropped else {
            return Ok(subject
                .rows
                .iter()
                .map(|&row| Target::Archetype(self.archetypes.add_row(table, row)))
                .collect());
        };
        let folded = self.fold(subject, &[expr], |checker| checker.finish(expr, None))?;
        let format = folded.formula.result().format;
        let Format::Row(table) = format else {
            let message = format!("`as` takes a row, but this is {}", self.checked.tables.described(format));
            let help = "give the column a table as its format, or find the row like `as=(Items[Item])`";
            return self.diagnostics.fail(Diagnostic::at(expr.span, message).help(help));
        };
        let Some(rows) =
            folded.known.iter().map(|row| row.as_ref().and_then(Datum::as_row)).collect::<Option<Vec<_>>>()
        else {
            let problem = Diagnostic::at(expr.span, "what a line drops cannot be random, or depend on a parameter");
            return self.diagnostics.fail(problem.help("write a `rows:` line for each choice, with an `if=(…)`"));
        };
        Ok(rows.into_iter().map(|row| Target::Archetype(self.archetypes.add_row(table, row))).collect())
    }
}

fn too_many(span: Span) -> Diagnostic {
    Diagnostic::at(span, format!("the `rows:` lines of all lists stand for more than {} lines", limits::ROW_LINES))
        .label("the limit is passed here")
        .help("where several lists have the same line, put it in a list of its own and name that")
}
