//! How far a `LIMIT` is broken.

use super::Checker;
use crate::base::diagnostic::Outcome;
use crate::base::id::TermId;
use crate::check::term::Formula;
use crate::lang::Format;
use crate::lang::operation::Builtin;
use crate::syntax::formula::{Expr, ExprKind, Infix};

pub(in crate::check) struct Excess {
    /// It is 0 while the limit holds.
    pub(in crate::check) formula: Formula,
    /// Whether it is a true amount, and not just 1.
    pub(in crate::check) is_measured: bool,
}

impl Checker<'_> {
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
