//! Functions that work out only the arguments they need.

use super::library::Call;
use super::operator::Operand;
use super::{Checker, Typed};
use crate::base::Span;
use crate::base::diagnostic::{self, Diagnostic, Outcome};
use crate::base::id::TermId;
use crate::check::term::Term;
use crate::lang::Format;
use crate::lang::operation::{Builtin, Op, Reason, Rounding};
use crate::syntax::formula::{Expr, ExprKind, Infix, Name};
use rules_runtime::case;
use rules_runtime::error::Cause;

/// The built-in functions that work out only some of their arguments.
const CHOICES: [&str; 9] = ["if", "ifs", "switch", "choose", "iferror", "ifna", "isblank", "let", "xlookup"];

impl Checker<'_> {
    /// Whether `expr` can have its value without all of its parts being worked out.
    pub(super) fn may_skip_parts(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Chain(_, links) => matches!(links[0].operator, Infix::And | Infix::Or),
            ExprKind::Call(Name { text, .. }, _) => {
                CHOICES.iter().any(|choice| case::same_name(choice, text))
                    || self.rules.functions.names.get(text).is_some()
            }
            _ => false,
        }
    }

    /// The values that a choice can give, in one format.
    fn alternatives<'e>(
        &mut self,
        exprs: impl Iterator<Item = &'e Expr>,
        wanted: Option<Format>,
    ) -> Outcome<Vec<TermId>> {
        let terms: Vec<Operand> = diagnostic::all(exprs.map(|expr| Ok((self.value(expr, wanted)?, expr.span))))?;
        self.unify(&terms, wanted)
    }

    /// The first of `values` whose condition holds. One more value is the fallback; without it,
    /// the fault is `unmatched`, with the offending values `shown`.
    fn first_match(
        &mut self,
        conditions: &[TermId],
        values: &[TermId],
        unmatched: Cause,
        shown: &[TermId],
        span: Span,
    ) -> TermId {
        let last = values.len() - 1;
        let mut result = values[last];
        if let Some(&condition) = conditions.get(last) {
            let holds = self.require(condition, unmatched.into(), shown, span);
            result = self.after(holds, result);
        }
        for (&condition, &value) in conditions[..last].iter().zip(values).rev() {
            result = self.branch(condition, value, result, span);
            self.nodes[result].is_written_case |= self.calls.is_empty() && self.as_constant(condition).is_none();
        }
        result
    }

    /// Pairs of a condition and a value, and then perhaps a fallback.
    pub(super) fn conditions(&mut self, call: &Call<'_>) -> Typed {
        let (pairs, fallback) = call.arguments.as_chunks::<2>();
        let conditions = diagnostic::all(pairs.iter().map(|[condition, _]| self.expect(condition, Format::Boolean)));
        let values = self.alternatives(pairs.iter().map(|[_, value]| value).chain(fallback), call.wanted)?;
        Ok(self.first_match(&conditions?, &values, Cause::NoCondition, &[], call.span))
    }

    pub(super) fn ifs(&mut self, call: &Call<'_>) -> Typed {
        if let (_, [unpaired]) = call.arguments.as_chunks::<2>() {
            let problem = Diagnostic::at(unpaired.span, "`ifs` takes pairs of a condition and a value");
            return self.fail(problem.help("put the condition `true` before a fallback"));
        }
        self.conditions(call)
    }

    pub(super) fn switch(&mut self, call: &Call<'_>) -> Typed {
        let subject = &call.arguments[0];
        let (pairs, fallback) = call.arguments[1..].as_chunks::<2>();
        let term = self.value(subject, None);
        let conditions = diagnostic::all(pairs.iter().map(|[case, _]| {
            let case = (self.value(case, None)?, case.span);
            self.equal((term?, subject.span), case, false, case.1)
        }));
        let values = self.alternatives(pairs.iter().map(|[_, value]| value).chain(fallback), call.wanted)?;
        Ok(self.first_match(&conditions?, &values, Cause::NoCase, &[term?], call.span))
    }

    pub(super) fn choose(&mut self, call: &Call<'_>) -> Typed {
        let position = self.expect(&call.arguments[0], Format::Number);
        let span = call.span;
        let values = self.alternatives(call.arguments[1..].iter(), call.wanted)?;
        let position = self.round(Rounding::Floor, position?, span);
        let [before, beyond] = [0.0, values.len() as f64 + 1.0].map(|bound| self.number(bound, span));
        let ends =
            [self.apply(Builtin::Less, [before, position], span), self.apply(Builtin::Less, [position, beyond], span)];
        let is_listed = self.apply(Builtin::And, ends, span);
        let reason = Reason::naming(Cause::NoChoice, [&*values.len().to_string()]);
        let is_listed = self.require(is_listed, reason, &[position], span);
        let chosen = self.by_position(position, 1, &values, span);
        Ok(self.after(is_listed, chosen))
    }

    /// The one of `values` at `position`, where the first is at `first`.
    pub(super) fn by_position(&mut self, position: TermId, first: usize, values: &[TermId], span: Span) -> TermId {
        if let [only] = *values {
            return only;
        }
        let (low, high) = values.split_at(values.len() / 2);
        let middle = self.number((first + low.len()) as f64, span);
        let is_low = self.apply(Builtin::Less, [position, middle], span);
        let high = self.by_position(position, first + low.len(), high, span);
        let low = self.by_position(position, first, low, span);
        self.branch(is_low, low, high, span)
    }

    /// `iferror`, or `ifna` if only what is missing is recovered from.
    pub(super) fn recover(&mut self, call: &Call<'_>, only_missing: bool) -> Typed {
        let expected_faults = std::mem::replace(&mut self.expects_faults, true);
        let attempt = self.value(&call.arguments[0], call.wanted);
        self.expects_faults = expected_faults;
        let fallback = self.value(&call.arguments[1], call.wanted);
        let terms =
            self.unify(&[(attempt?, call.arguments[0].span), (fallback?, call.arguments[1].span)], call.wanted)?;
        let attempt = terms[0];
        let mut fallback = terms[1];
        if only_missing {
            // For any other fault the attempt is made again, so that it is reported as it is.
            let is_missing = self.lacks_row(attempt, call.span);
            fallback = self.branch(is_missing, fallback, attempt, call.span);
        }
        Ok(self.push(Term::Recover { attempt, fallback }, self.format(attempt), call.span))
    }

    /// Whether an odd number of the conditions hold.
    pub(super) fn odd(&mut self, call: &Call<'_>) -> Typed {
        let terms = self.expect_all(call.arguments, Format::Boolean)?;
        Ok(terms[1..].iter().fold(terms[0], |so_far, &next| {
            let is_same = self.operate(Op::Same, vec![so_far, next], Format::Boolean, call.span);
            self.apply(Builtin::Not, [is_same], call.span)
        }))
    }
}
