//! From the terms of a checker to a finished [`Formula`].

use super::{Checker, Typed};
use crate::base::diagnostic::{Diagnostic, Outcome};
use crate::base::id::TermId;
use crate::base::{Span, limits};
use crate::check::amount::Amount;
use crate::check::faults::certain::{self, Outlook};
use crate::check::term::{Formula, Term};
use crate::lang::{Datum, Format};
use crate::syntax::formula::Expr;

impl Checker<'_> {
    pub(in crate::check) fn finish(mut self, expr: &Expr, format: Option<Format>) -> Outcome<Formula> {
        let root = match format {
            Some(format) => self.expect(expr, format),
            None => self.value(expr, None),
        };
        self.into_formula(root, expr.span)
    }

    /// A formula that is only asked, so that a list can be given as its spelling.
    pub(in crate::check) fn finish_query(mut self, expr: &Expr) -> Outcome<Formula> {
        let root = self.anything(expr, None).and_then(|term| {
            let Term::Series(series) = self.nodes[term].term else { return self.only_value(term, expr.span) };
            let series = self.series[series].clone();
            let tables = &*self.rules.tables;
            let column = series.cells.column(tables);
            let spelt = |run| Datum::Text(tables.list_spelling(&column.cells[run], column.format).into());
            Ok(self.of_run(&series, "spelling", Format::Text, expr.span, spelt))
        });
        self.into_formula(root, expr.span)
    }

    /// The amount of a `PERCENT`, as a number of hundredths.
    pub(in crate::check) fn finish_percent(mut self, amount: &Amount) -> Outcome<Formula> {
        let (term, span) = match amount {
            Amount::Formula(expr) => (self.expect(expr, Format::Number), expr.span),
            Amount::Constant(constant) => {
                self.nodes.clone_from(&constant.nodes);
                (Ok(constant.root), constant.span)
            }
        };
        let root = term.and_then(|term| self.hundredths(term, span));
        self.into_formula(root, span)
    }

    pub(super) fn into_formula(mut self, root: Typed, span: Span) -> Outcome<Formula> {
        let value = self.foresee(root);
        let root = root?;
        self.spend(span)?;
        self.number_draws();
        if self.nodes[root].branch_depth > limits::BRANCH_DEPTH {
            let problem =
                Diagnostic::at(span, format!("this formula chains more than {} conditions", limits::BRANCH_DEPTH));
            return self.fail(problem.help("put the cases in a table, and look them up"));
        }
        self.nodes.shrink_to_fit();
        let written = span;
        let span = Some(self.nodes[root].span).filter(|&result| span.contains(result)).unwrap_or(span);
        Ok(Formula { nodes: self.nodes, root, span, written, value })
    }

    /// Reports a certain fault, even in a formula that has other mistakes. Gives the result, if that never changes.
    fn foresee(&mut self, root: Typed) -> Option<Datum> {
        let subject = self.subject?;
        let outlooks = certain::foresee(&self.nodes, &self.rules.tables, |term| self.constant_stat(term));
        let needed: Vec<TermId> = root.map_or_else(|_| std::mem::take(&mut self.unconditional), |root| vec![root]);
        for term in needed {
            match &outlooks[term] {
                Outlook::Faults(fault) => _ = self.diagnostics.report(fault.problem(subject)),
                Outlook::Known(value) if root.is_ok() => return Some(value.clone()),
                _ => {}
            }
        }
        None
    }

    fn constant_stat(&self, term: &Term) -> Option<Datum> {
        let traits = match *term {
            Term::Variable(stat) => &self.context.stats?.types[stat].as_ref()?.1,
            Term::StatOf(_, sheet, stat) => &self.rules.sheets[sheet].stats.types[stat].as_ref()?.1,
            Term::Running => self.context.running?.1,
            _ => return None,
        };
        traits.value.clone()
    }
}
