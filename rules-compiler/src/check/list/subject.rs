//! The formulas of one written line. Each is typed once, and worked out during the build for every row that allows it.

use super::ListChecker;
use crate::base::Span;
use crate::base::diagnostic::{self, Diagnostic, Diagnostics, Outcome, count};
use crate::base::id::TableId;
use crate::check::faults::certain::Outlook;
use crate::check::faults::possible;
use crate::check::formula::{Checker, Proviso, Role};
use crate::check::table::computed::with_rows;
use crate::check::term::{Formula, Term};
use crate::check::{Checked, Export, tidy};
use crate::lang::{Datum, Format};
use crate::program::schema::{Parameter, ParameterKind, Purpose};
use crate::syntax::formula::{Expr, ExprKind};
use crate::syntax::model::list as model;
use rules_runtime::case;
use rules_runtime::list::record::Quantity;
use std::sync::Arc;

/// What the formulas of a line see.
#[derive(Clone, Copy)]
pub(super) struct Subject<'s> {
    pub(super) list: usize,
    /// That of its rows, if it has any.
    pub(super) table: Option<TableId>,
    /// One for each line that it stands for.
    pub(super) rows: &'s [usize],
}

impl Subject<'_> {
    /// A line that stands only for itself.
    pub(super) fn plain(list: usize) -> Self {
        Self { list, table: None, rows: &[0] }
    }

    fn purpose(self, keeps_fraction: bool) -> Purpose {
        Purpose { list: self.list, takes_row: self.table.is_some(), keeps_fraction }
    }

    /// How its line for `row` refers to the formula at `index`.
    pub(super) fn quantity(self, index: u32, row: usize) -> Quantity {
        if self.table.is_some() { Quantity::OfRow(index, row as u32) } else { Quantity::Formula(index) }
    }

    /// A checker for a formula that takes these `parameters`.
    pub(super) fn checker<'c>(
        self,
        checked: &'c Checked,
        parameters: &'c [Parameter],
        diagnostics: &'c mut Diagnostics,
    ) -> Checker<'c> {
        let checker = Checker::new(checked, None, diagnostics);
        match self.table {
            Some(table) => checker.with_row_and(table, parameters),
            None => checker.with_parameters(parameters),
        }
    }
}

/// A formula, and its result in each row where that is known.
pub(super) struct Folded {
    pub(super) formula: Formula,
    pub(super) known: Vec<Option<Datum>>,
    /// Whether it has a fault that is certain, which was reported.
    is_faulty: bool,
}

impl Folded {
    pub(super) fn is_known(&self) -> bool {
        self.known.iter().all(Option::is_some)
    }

    /// Those rows of `subject` in which it is not known.
    fn open_rows(&self, subject: Subject<'_>) -> impl Iterator<Item = usize> {
        subject.rows.iter().zip(&self.known).filter(|(_, known)| known.is_none()).map(|(&row, _)| row)
    }
}

impl ListChecker<'_> {
    /// Those of the list, after the row if there is one.
    pub(super) fn parameters_of(&self, subject: Subject<'_>) -> Outcome<Vec<Parameter>> {
        let row = subject.table.map(|table| {
            let of = &self.checked.tables[table];
            Parameter { name: of.name.clone(), span: of.span, kind: ParameterKind::Value(Format::Row(table)) }
        });
        Ok(row.into_iter().chain(self.parameters[subject.list].clone()?).collect())
    }

    /// Types a formula with `check`. `written` is all that it is made of.
    pub(super) fn fold(
        &mut self,
        subject: Subject<'_>,
        written: &[&Expr],
        check: impl FnOnce(Checker<'_>) -> Outcome<Formula>,
    ) -> Outcome<Folded> {
        let parameters = self.parameters_of(subject)?;
        diagnostic::all(written.iter().map(|expr| self.refuse_namesakes(subject, expr)))?;
        let name = tidy(&self.written[subject.list].name);
        let errors_before = self.diagnostics.error_count();
        let formula = check(subject.checker(self.checked, &parameters, self.diagnostics).needed_by(&name))?;
        let is_faulty = self.diagnostics.error_count() > errors_before;
        let mut known = match subject.table {
            Some(_) if is_faulty => return Err(self.diagnostics.earlier()),
            Some(table) => self.in_each_row(&formula, table, subject.rows)?,
            None => vec![formula.as_constant().cloned()],
        };
        // It takes its words even where they make no difference.
        if formula.draws() > 0 {
            known.fill(None);
        }
        Ok(Folded { formula, known, is_faulty })
    }

    fn in_each_row(&mut self, formula: &Formula, table: TableId, rows: &[usize]) -> Outcome<Vec<Option<Datum>>> {
        let tables = &self.checked.tables;
        let mut known = Vec::with_capacity(rows.len());
        let mut faults = Vec::new();
        let visit = |row, outlooks: &[Outlook]| match &outlooks[formula.root] {
            Outlook::Known(datum) => known.push(Some(datum.clone())),
            Outlook::Unknown => known.push(either_way(formula, outlooks)),
            Outlook::Faults(fault) => faults.push((row, fault.message.clone())),
        };
        self.work.each_row(formula, rows.iter().copied(), tables, self.diagnostics, visit)?;
        if faults.is_empty() {
            return Ok(known);
        }
        let message =
            format!("this cannot be worked out for {} of `{}`", count(faults.len(), "row"), tables[table].name);
        let problem = with_rows(Diagnostic::at(formula.written, message), &faults, table, tables);
        self.diagnostics.fail(problem.help("leave such rows out with `if=(…)`, or write `iferror(x, fallback)`"))
    }

    /// Visits each name that `expr` may read as a variable.
    pub(super) fn names_in(&self, expr: &Expr, mut visit: impl FnMut(&str, Span)) {
        self.checked.functions.names_in(expr, &mut visit);
    }

    /// `Depth<=depth` would compare a cell with itself.
    fn refuse_namesakes(&mut self, subject: Subject<'_>, expr: &Expr) -> Outcome<()> {
        let (Some(table), Ok(parameters)) = (subject.table, &self.parameters[subject.list]) else { return Ok(()) };
        let table = &self.checked.tables[table];
        let mut problem = None;
        self.names_in(expr, |name, span| {
            let parameter = parameters.iter().find(|parameter| case::same_name(&parameter.name, name));
            if let Some(parameter) = parameter.filter(|_| table.field_names().any(|own| case::same_name(own, name))) {
                let message = format!("`{name}` could be the parameter, or the column of `{}`", table.name);
                let namesake = Diagnostic::at(span, message).related(parameter.span, "the parameter is declared here");
                problem.get_or_insert(namesake.help("names match ignoring case, so rename the parameter"));
            }
        });
        problem.map_or(Ok(()), |problem| self.diagnostics.fail(problem))
    }

    /// Refuses a formula that might fault in a row where it is not known, unless the list can report that.
    pub(super) fn refuse_risk(&mut self, subject: Subject<'_>, folded: &Folded) -> Outcome<()> {
        if folded.is_faulty || !self.written[subject.list].parameters.is_empty() {
            return Ok(());
        }
        let tables = &self.checked.tables;
        if subject.table.is_none() {
            return possible::refuse(&folded.formula, tables, self.diagnostics);
        }
        possible::refuse_in_rows(&folded.formula, folded.open_rows(subject), tables, self.diagnostics)
    }

    /// Keeps a formula to be worked out while rolling, and gives its index.
    pub(super) fn defer(&mut self, subject: Subject<'_>, folded: Folded, keeps_fraction: bool) -> Outcome<u32> {
        let purpose = subject.purpose(keeps_fraction);
        let name = tidy(&self.written[subject.list].name);
        let parameters = self.parameters_of(subject)?;
        self.formula_rows.push(subject.table.map(|_| folded.open_rows(subject).collect()));
        let formula = folded.formula;
        self.formulas.push((purpose, Export { name, span: formula.written, description: None, parameters, formula }));
        Ok(self.formulas.len() as u32 - 1)
    }

    /// For each row, its number if that is known, and else the formula.
    pub(super) fn settle(
        &mut self,
        subject: Subject<'_>,
        folded: Folded,
        keeps_fraction: bool,
    ) -> Outcome<Vec<Quantity>> {
        let purpose = subject.purpose(keeps_fraction);
        let known: Vec<Option<i64>> = folded.known.iter().map(|known| Some(purpose.encode(known.as_ref()?))).collect();
        let mut index = 0;
        if !folded.is_known() {
            self.refuse_risk(subject, &folded)?;
            index = self.defer(subject, folded, keeps_fraction)?;
        }
        let quantity =
            |(known, &row): (Option<i64>, &usize)| known.map_or(subject.quantity(index, row), Quantity::Fixed);
        Ok(known.into_iter().zip(subject.rows).map(quantity).collect())
    }

    /// A number for each row.
    pub(super) fn quantities(
        &mut self,
        subject: Subject<'_>,
        quantity: &model::Quantity<'_>,
        role: Role,
        proviso: Option<Proviso>,
    ) -> Outcome<Vec<Quantity>> {
        if let (Some(number), None) = (quantity.number(), &proviso) {
            return Ok(vec![Quantity::Fixed((number * role.scale()).round() as i64); subject.rows.len()]);
        }
        let expr = tree(quantity);
        let other = proviso.as_ref().map(|(Proviso::Condition(other) | Proviso::AtLeast(other))| &**other);
        let written = [&*expr, other.unwrap_or(&expr)];
        let folded = self.fold(subject, &written, |checker| checker.quantity(&expr, role, proviso.as_ref()))?;
        self.settle(subject, folded, false)
    }

    /// The format that `expr` has by itself. What is wrong with it is left for its real check to report.
    pub(super) fn natural_format(&mut self, subject: Subject<'_>, expr: &Expr) -> Option<Format> {
        let parameters = self.parameters_of(subject).ok()?;
        let formula = subject.checker(self.checked, &parameters, &mut self.unheard).finish(expr, None).ok()?;
        Some(formula.result().format)
    }
}

/// The result of a choice that comes to the same whatever its condition is, like a weight of 0 under an `if`.
fn either_way(formula: &Formula, outlooks: &[Outlook]) -> Option<Datum> {
    formula.result().term.branches()?;
    let mut known = Vec::<Option<&Datum>>::with_capacity(outlooks.len());
    for (node, outlook) in formula.nodes.iter().zip(outlooks) {
        known.push(match (outlook, &node.term) {
            (Outlook::Known(datum), _) => Some(datum),
            (Outlook::Unknown, &Term::If { condition, then, otherwise }) => match known[condition] {
                Some(&Datum::Boolean(holds)) => known[if holds { then } else { otherwise }],
                _ => known[then].filter(|_| known[then] == known[otherwise]),
            },
            _ => None,
        });
    }
    known[formula.root].cloned()
}

pub(super) fn tree(quantity: &model::Quantity<'_>) -> Arc<Expr> {
    match *quantity {
        model::Quantity::Fixed(number, span) | model::Quantity::Decimal(number, span) => {
            Arc::new(Expr { kind: ExprKind::Number(number), span })
        }
        model::Quantity::Formula(ref formula) => Arc::clone(&formula.tree),
    }
}
