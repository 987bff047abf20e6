//! Numeric functions, spelt out in the IR's few operations so that the optimiser sees through them.

use super::library::Call;
use super::{Checker, Typed};
use crate::base::id::TermId;
use crate::base::{Span, diagnostic};
use crate::lang::Format;
use crate::lang::operation::{Builtin, Op, Rounding};
use rules_runtime::error::Cause;

/// From here on, a number has no fraction to round.
const NO_FRACTION: f64 = (1_u64 << 52) as f64;

impl Checker<'_> {
    pub(super) fn round(&mut self, rounding: Rounding, x: TermId, span: Span) -> TermId {
        self.operate(Op::Round { rounding, is_bounded: false }, vec![x], Format::Number, span)
    }

    /// A function that is one operation.
    pub(super) fn direct(&mut self, call: &Call<'_>, builtin: Builtin) -> Typed {
        let formats = builtin.operands().iter().map(|operand| operand.format());
        let operands = diagnostic::all(
            call.arguments.iter().zip(formats).map(|(argument, format)| self.expect(argument, format)),
        )?;
        Ok(self.operate(Op::Builtin(builtin), operands, builtin.result().format(), call.span))
    }

    /// `dice(count, sides)`, where dice in place of the sides are taken `count` times.
    pub(super) fn dice(&mut self, call: &Call<'_>) -> Typed {
        let span = call.span;
        let count = self.expect(&call.arguments[0], Format::Number);
        let each = self.value(&call.arguments[1], None)?;
        let count = self.round(Rounding::Floor, count?, span);
        if self.format(each) == Format::Dice {
            let repeated = self.apply(Builtin::DiceRepeat, [each, count], span);
            return Ok(self.after(count, repeated));
        }
        let sides = self.convert(each, Format::Number, call.arguments[1].span)?;
        let sides = self.round(Rounding::Floor, sides, span);
        Ok(self.apply(Builtin::DiceOf, [count, sides], span))
    }

    /// An operation applied between any number of arguments, from the left.
    pub(super) fn fold(&mut self, call: &Call<'_>, builtin: Builtin) -> Typed {
        let terms = self.expect_all(call.arguments, builtin.result().format())?;
        Ok(self.fold_terms(builtin, &terms, call.span))
    }

    pub(super) fn fold_terms(&mut self, builtin: Builtin, terms: &[TermId], span: Span) -> TermId {
        terms[1..].iter().fold(terms[0], |so_far, &next| self.apply(builtin, [so_far, next], span))
    }

    pub(super) fn quotient(&mut self, call: &Call<'_>) -> Typed {
        let quotient = self.direct(call, Builtin::Divide)?;
        Ok(self.round(Rounding::TowardZero, quotient, call.span))
    }

    pub(super) fn weighted(&mut self, call: &Call<'_>) -> Typed {
        let terms = self.expect_all(call.arguments, Format::Number)?;
        let product = self.fold_terms(Builtin::Multiply, &terms, call.span);
        Ok(self.in_unit(product, self.unit(terms[0])))
    }

    pub(super) fn clamp(&mut self, call: &Call<'_>) -> Typed {
        let terms = self.expect_all(call.arguments, Format::Number)?;
        let raised = self.apply(Builtin::Max, [terms[0], terms[1]], call.span);
        Ok(self.apply(Builtin::Min, [raised, terms[2]], call.span))
    }

    pub(super) fn lerp(&mut self, call: &Call<'_>) -> Typed {
        let terms = self.expect_all(call.arguments, Format::Number)?;
        Ok(self.between(terms[0], terms[1], terms[2], call.span))
    }

    /// `from + (to - from) * t`
    pub(super) fn between(&mut self, from: TermId, to: TermId, t: TermId, span: Span) -> TermId {
        let distance = self.apply(Builtin::Subtract, [to, from], span);
        let covered = self.apply(Builtin::Multiply, [distance, t], span);
        let point = self.apply(Builtin::Add, [from, covered], span);
        self.in_unit(point, self.common_unit(&[from, to]))
    }

    /// PCGen's `round`: a negative half, which `round` sends down, is put back up.
    pub(super) fn round_half_up(&mut self, call: &Call<'_>) -> Typed {
        let x = self.expect(&call.arguments[0], Format::Number)?;
        let span = call.span;
        let nearest = self.round(Rounding::HalfAway, x, span);
        let half = self.number(0.5, span);
        let middle = self.apply(Builtin::Add, [nearest, half], span);
        let signs =
            [self.apply(Builtin::ExactlyLess, [nearest, x], span), self.apply(Builtin::Equal, [x, middle], span)];
        let went_down = self.apply(Builtin::And, signs, span);
        let step = self.apply(Builtin::FromBoolean, [went_down], span);
        Ok(self.apply(Builtin::Add, [nearest, step], span))
    }

    /// Rounds `x / step`, and multiplies by `step` again.
    fn in_steps(&mut self, rounding: Rounding, x: TermId, step: TermId, span: Span) -> TermId {
        let steps = self.apply(Builtin::Divide, [x, step], span);
        let steps = self.round(rounding, steps, span);
        self.apply(Builtin::Multiply, [steps, step], span)
    }

    /// Rounds to a multiple of the second argument.
    pub(super) fn round_to_step(&mut self, call: &Call<'_>, rounding: Rounding) -> Typed {
        let span = call.span;
        let (x, step) = match self.expect_all(call.arguments, Format::Number)?[..] {
            [x, step] => (x, step),
            ref terms => return Ok(self.round(rounding, terms[0], span)),
        };
        let zero = self.number(0.0, span);
        let mut rounded = self.in_steps(rounding, x, step, span);
        if rounding != Rounding::HalfAway {
            let signs = [self.apply(Builtin::Less, [zero, x], span), self.apply(Builtin::Less, [step, zero], span)];
            let is_backwards = self.apply(Builtin::And, signs, span);
            let is_forwards = self.apply(Builtin::Not, [is_backwards], span);
            let is_forwards = self.require(is_forwards, Cause::NegativeStep.into(), &[x, step], span);
            rounded = self.after(is_forwards, rounded);
        }
        let has_no_step = self.apply(Builtin::Equal, [step, zero], span);
        let result = self.branch(has_no_step, zero, rounded, span);
        let result = self.after(x, result);
        Ok(self.in_unit(result, self.unit(x)))
    }

    /// `floor.math` and `ceiling.math`. A step's sign does not count, and a mode other than 0 mirrors negative numbers.
    pub(super) fn round_math(&mut self, call: &Call<'_>, rounding: Rounding, mirrored: Rounding) -> Typed {
        let span = call.span;
        let terms = self.expect_all(call.arguments, Format::Number)?;
        let x = terms[0];
        let Some(&step) = terms.get(1) else { return Ok(self.round(rounding, x, span)) };
        let step = self.apply(Builtin::Abs, [step], span);
        let zero = self.number(0.0, span);
        let mut rounded = self.in_steps(rounding, x, step, span);
        if let Some(&mode) = terms.get(2) {
            let is_plain = self.apply(Builtin::Equal, [mode, zero], span);
            let mirrored = self.in_steps(mirrored, x, step, span);
            rounded = self.branch(is_plain, rounded, mirrored, span);
        }
        let has_no_step = self.apply(Builtin::Equal, [step, zero], span);
        let result = self.branch(has_no_step, zero, rounded, span);
        let result = self.after(x, result);
        Ok(self.in_unit(result, self.unit(x)))
    }

    /// Rounds to as many decimals as the second argument says, or to tens if that is negative.
    pub(super) fn round_to_decimals(&mut self, call: &Call<'_>, rounding: Rounding) -> Typed {
        let terms = self.expect_all(call.arguments, Format::Number)?;
        Ok(match terms[..] {
            [x, digits] => self.round_to_digits(rounding, x, digits, call.span),
            _ => self.round(rounding, terms[0], call.span),
        })
    }

    pub(super) fn round_to_digits(&mut self, rounding: Rounding, x: TermId, digits: TermId, span: Span) -> TermId {
        let digits = self.round(Rounding::TowardZero, digits, span);
        if self.as_constant(digits).and_then(|digits| digits.as_number()) == Some(0.0) {
            return self.round(rounding, x, span);
        }
        let [zero, ten, most_digits, no_fraction] =
            [0.0, 10.0, 308.0, NO_FRACTION].map(|number| self.number(number, span));
        let count = self.apply(Builtin::Abs, [digits], span);
        let count = self.apply(Builtin::Min, [count, most_digits], span);
        let scale = self.apply(Builtin::Power, [ten, count], span);

        let scaled = self.apply(Builtin::Multiply, [x, scale], span);
        let scaled = self.round(rounding, scaled, span);
        let decimals = self.apply(Builtin::Divide, [scaled, scale], span);
        let size = self.apply(Builtin::Abs, [x], span);
        let largest = self.apply(Builtin::Divide, [no_fraction, scale], span);
        let has_decimals = self.apply(Builtin::ExactlyLess, [size, largest], span);
        let decimals = self.branch(has_decimals, decimals, x, span);

        let tens = self.in_steps(rounding, x, scale, span);
        let is_tens = self.apply(Builtin::Less, [digits, zero], span);
        let result = self.branch(is_tens, tens, decimals, span);
        let result = self.after(scale, result);
        let result = self.after(x, result);
        self.in_unit(result, self.unit(x))
    }
}
