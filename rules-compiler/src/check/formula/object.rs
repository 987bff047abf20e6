//! What formulas can ask of objects.

use super::library::Call;
use super::{Checker, Typed};
use crate::base::Span;
use crate::base::diagnostic::{Diagnostic, Outcome};
use crate::base::id::{TableId, TermId};
use crate::check::term::{Formula, Term, Traits};
use crate::lang::operation::{Builtin, Op, Question};
use crate::lang::{Datum, Format};
use crate::syntax::formula::{Expr, ExprKind, Infix};

/// How far a `LIMIT` is broken.
pub(in crate::check) struct Excess {
    /// It is 0 while the limit holds.
    pub(in crate::check) formula: Formula,
    /// Whether it is a true amount, and not just 1.
    pub(in crate::check) is_measured: bool,
}

impl<'c> Checker<'c> {
    /// Lets bare names read the locals and properties of an object of a scope: of one row, or of each in turn.
    pub(in crate::check) fn with_owner(mut self, owner: Option<(usize, Option<usize>)>) -> Self {
        self.context.owner = owner;
        self
    }

    fn scope_of_table(&self, table: TableId) -> Option<usize> {
        self.context.stats?.scopes.iter().position(|scope| scope.table == table)
    }

    /// The names of the owner's locals and properties.
    pub(super) fn owner_names(&self) -> impl Iterator<Item = &'c str> + use<'c> {
        let tables = &self.rules.tables;
        let scope = self.context.stats.zip(self.context.owner).map(|(stats, (scope, _))| &stats.scopes[scope]);
        scope.into_iter().flat_map(|scope| scope.local_names.iter().chain(tables[scope.table].field_names()))
    }

    /// The object whose locals have bare names, and its table.
    pub(super) fn owner(&mut self, span: Span) -> Option<(TableId, TermId)> {
        let (stats, (scope, row)) = self.context.stats.zip(self.context.owner)?;
        let table = stats.scopes[scope].table;
        let owner = self.context.other.unwrap_or_else(|| match row {
            Some(row) => self.constant(Datum::Row(row), Format::Row(table), span),
            None => self.push(Term::Owner, Format::Row(table), span),
        });
        Some((table, owner))
    }

    /// A local or a property of the owner, by its bare name.
    pub(super) fn of_owner(&mut self, name: &str, span: Span) -> Option<Typed> {
        let (table, owner) = self.owner(span)?;
        self.local(table, owner, name, span).or_else(|| self.field(table, owner, name, span, span))
    }

    /// `object.Local`, if the sheet has such a local.
    pub(super) fn local(&mut self, table: TableId, object: TermId, name: &str, span: Span) -> Option<Typed> {
        let scope = self.scope_of_table(table)?;
        let stats = self.context.stats?;
        let local = stats.scopes[scope].local_names.refer(name, span, self.diagnostics)?;
        Some(match stats.local_formats[scope][local] {
            Some(format) => Ok(self.source(
                Term::Local { scope, local, object },
                format,
                &Traits::open(stats.local_units[scope][local]),
                span,
            )),
            None => Err(self.diagnostics.earlier()),
        })
    }

    /// `has(object)`, or `stacks(object)`.
    pub(super) fn holds(&mut self, call: &Call<'_>, counts: bool) -> Typed {
        let object = self.value(&call.arguments[0], None)?;
        let scope = if let Format::Row(table) = self.format(object) { self.scope_of_table(table) } else { None };
        let Some(objects) = self.context.stats.zip(scope).map(|(stats, scope)| stats.scopes[scope].objects.clone())
        else {
            let problem = Diagnostic::at(call.arguments[0].span, "this is not an object of one of the sheet's scopes");
            return self.fail_for_want_of_context(
                problem.help("write it like `Buff[\"Rage\"]`, in a formula of a sheet that has that scope"),
            );
        };
        let (ask, format) = if counts {
            (Question::Stacks(objects), Format::Number)
        } else {
            (Question::Has(objects), Format::Boolean)
        };
        Ok(self.push(Term::Apply(Op::Ask(ask), vec![object]), format, call.span))
    }

    pub(in crate::check) fn finish_limit(mut self, expr: &Expr) -> Outcome<Excess> {
        let excess = self.excess(expr);
        let formula = self.into_formula(excess.map(|(root, _)| root), expr.span)?;
        Ok(Excess { formula, is_measured: excess?.1 })
    }

    fn excess(&mut self, expr: &Expr) -> Outcome<(TermId, bool)> {
        let holds = self.expect(expr, Format::Boolean)?;
        let span = expr.span;
        let [zero, one] = [0.0, 1.0].map(|number| self.number(number, span));
        let (excess, is_measured) = match &expr.kind {
            ExprKind::Chain(left, links)
                if let [link] = &links[..]
                    && matches!(
                        link.operator,
                        Infix::Less | Infix::LessOrEqual | Infix::Greater | Infix::GreaterOrEqual
                    ) =>
            {
                let sides = [self.expect(left, Format::Number)?, self.expect(&link.operand, Format::Number)?];
                let gap = self.apply(Builtin::Subtract, sides, span);
                let gap = self.apply(Builtin::Abs, [gap], span);
                // A strict comparison is already broken where the two are equal.
                let is_strict = matches!(link.operator, Infix::Less | Infix::Greater);
                (if is_strict { self.apply(Builtin::Add, [gap, one], span) } else { gap }, !is_strict)
            }
            _ => (one, false),
        };
        Ok((self.branch(holds, zero, excess, span), is_measured))
    }
}
