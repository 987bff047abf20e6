//! Integer arithmetic with known bounds.

use super::rewrite::Arithmetic;
use crate::base::id::Reg;
use crate::lang::operation::{Builtin, Op, Rounding};
use crate::lang::{Datum, Type};
use crate::program::Instruction;
use rules_runtime::number::whole::LIMIT;

/// What the fast path guards a result to be. It leaves room to divide by a constant in 32 bits.
pub(super) const SMALL: i64 = 1 << 30;
/// A result that can pass this is guarded, so that what follows from it needs no guard.
const WORTH_A_GUARD: i128 = 1 << 40;

/// An integer register. Within [`LIMIT`], `f64` would compute exactly the same.
#[derive(Clone, Copy, Debug)]
pub(super) struct Whole {
    pub(super) reg: Reg,
    pub(super) low: i64,
    pub(super) high: i64,
}

impl Whole {
    pub(super) fn size(self) -> i64 {
        self.low.abs().max(self.high.abs())
    }

    pub(super) fn as_constant(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }
}

/// The bounds of an operation whose extremes lie at the ends of its operands' ranges.
fn bounds(builtin: Builtin, a: Whole, b: Whole) -> (i128, i128) {
    let operation: fn(i128, i128) -> i128 = match builtin {
        Builtin::WholeAdd => |a, b| a + b,
        Builtin::WholeSubtract => |a, b| a - b,
        Builtin::WholeMultiply => |a, b| a * b,
        Builtin::WholeMin => i128::min,
        Builtin::WholeMax => i128::max,
        Builtin::WholeShift => |a, b| a >> b,
        _ => i128::div_euclid,
    };
    let ends = [(a.low, b.low), (a.low, b.high), (a.high, b.low), (a.high, b.high)]
        .map(|(a, b)| operation(a.into(), b.into()));
    (ends.into_iter().fold(i128::MAX, i128::min), ends.into_iter().fold(i128::MIN, i128::max))
}

fn size(builtin: Builtin, a: Whole, b: Whole) -> i128 {
    let (low, high) = bounds(builtin, a, b);
    low.abs().max(high.abs())
}

impl Arithmetic {
    pub(super) fn whole(&mut self, value: i64) -> Whole {
        Whole { reg: self.builder.constant(Datum::Number(value as f64), Type::Whole), low: value, high: value }
    }

    /// Applies an operation whose result is known to fit an `i64`.
    fn unchecked(&mut self, builtin: Builtin, a: Whole, b: Whole) -> Whole {
        let (low, high) = bounds(builtin, a, b);
        match (builtin, a.as_constant(), b.as_constant()) {
            _ if low == high => self.whole(low as i64),
            (Builtin::WholeAdd | Builtin::WholeSubtract | Builtin::WholeShift, _, Some(0))
            | (Builtin::WholeMultiply, _, Some(1)) => a,
            (Builtin::WholeAdd, Some(0), _) | (Builtin::WholeMultiply, Some(1), _) => b,
            _ => Whole { reg: self.builder.apply(builtin, &[a.reg, b.reg]), low: low as i64, high: high as i64 },
        }
    }

    fn with_constant(&mut self, builtin: Builtin, a: Whole, b: i64) -> Whole {
        let b = self.whole(b);
        self.unchecked(builtin, a, b)
    }

    /// Applies an operation, unless its result could pass [`LIMIT`].
    pub(super) fn exact(&mut self, builtin: Builtin, a: Whole, b: Whole) -> Option<Whole> {
        (size(builtin, a, b) <= LIMIT.into()).then(|| self.unchecked(builtin, a, b))
    }

    pub(super) fn scaled(&mut self, a: Whole, factor: i64) -> Option<Whole> {
        let factor = self.whole(factor);
        self.exact(Builtin::WholeMultiply, a, factor)
    }

    /// [`Arithmetic::exact`], but on the fast path a result that could grow too large is guarded instead.
    pub(super) fn exact_or_guarded(&mut self, builtin: Builtin, mut a: Whole, mut b: Whole) -> Option<Whole> {
        const FACTOR: i64 = 1 << 31;
        if size(builtin, a, b) <= WORTH_A_GUARD || !self.can_guard() {
            return self.exact(builtin, a, b);
        }
        if size(builtin, a, b) > (FACTOR * FACTOR).into() {
            b = self.guard(b, -FACTOR, FACTOR);
            a = self.guard(a, -FACTOR, FACTOR);
        }
        let result = self.unchecked(builtin, a, b);
        Some(self.guard(result, -SMALL, SMALL))
    }

    /// Leaves the fast path unless `a` is from `low` to `high`.
    pub(super) fn guard(&mut self, a: Whole, low: i64, high: i64) -> Whole {
        self.whole_within(a, low, high, None)
    }

    pub(super) fn whole_within(
        &mut self,
        a: Whole,
        low: i64,
        high: i64,
        fault: Option<crate::program::Fault>,
    ) -> Whole {
        if low <= a.low && a.high <= high {
            return a;
        }
        let operands = [a.reg, self.whole(low).reg, self.whole(high).reg];
        let high = a.high.min(high);
        Whole { reg: self.attempt(Builtin::WholeWithin, &operands, fault), low: a.low.max(low).min(high), high }
    }

    pub(super) fn whole_abs(&mut self, a: Whole) -> Whole {
        if a.low >= 0 {
            return a;
        }
        Whole { reg: self.builder.apply(Builtin::WholeAbs, &[a.reg]), low: (-a.high).max(0), high: a.size() }
    }

    /// `a / divisor`, rounded. The divisor is positive, and both are far from overflowing.
    pub(super) fn rounded_quotient(&mut self, rounding: Rounding, a: Whole, divisor: i64) -> Whole {
        let size = match rounding {
            _ if divisor == 1 => return a,
            Rounding::Floor => return self.floor_quotient(a, divisor),
            Rounding::Ceil => {
                let raised = self.with_constant(Builtin::WholeAdd, a, divisor - 1);
                return self.floor_quotient(raised, divisor);
            }
            _ => self.whole_abs(a),
        };
        let raise = match rounding {
            Rounding::AwayFromZero => divisor - 1,
            Rounding::HalfAway => divisor / 2,
            _ => 0,
        };
        let raised = self.with_constant(Builtin::WholeAdd, size, raise);
        let size = self.floor_quotient(raised, divisor);
        if a.low >= 0 {
            return size;
        }
        Whole { reg: self.builder.apply(Builtin::WholeWithSign, &[size.reg, a.reg]), low: -size.high, high: size.high }
    }

    /// [`Arithmetic::rounded_quotient`] for a divisor of either sign that is not zero.
    pub(super) fn rounded_by_variable(&mut self, rounding: Rounding, a: Whole, divisor: Whole) -> Option<Whole> {
        match rounding {
            // Games mostly divide small positive numbers, which is by far the cheapest kind.
            Rounding::Floor if self.can_guard() && a.high > 0 && divisor.low > 0 => {
                let a = self.guard(a, 0, SMALL);
                let divisor = self.guard(divisor, 1, SMALL);
                Some(self.unchecked(Builtin::WholeDivideNarrow, a, divisor))
            }
            Rounding::Floor => {
                let reg = self.builder.push(Instruction::Apply(Op::FloorDivide, vec![a.reg, divisor.reg]), Type::Whole);
                let is_positive = a.low >= 0 && divisor.low >= 0;
                Some(Whole { reg, low: if is_positive { 0 } else { -a.size() }, high: a.size() })
            }
            Rounding::Ceil if divisor.low > 0 => {
                let raised = self.exact(Builtin::WholeAdd, a, divisor)?;
                let raised = self.with_constant(Builtin::WholeSubtract, raised, 1);
                self.rounded_by_variable(Rounding::Floor, raised, divisor)
            }
            _ => None,
        }
    }

    fn floor_quotient(&mut self, a: Whole, divisor: i64) -> Whole {
        if divisor.count_ones() == 1 {
            return self.with_constant(Builtin::WholeShift, a, divisor.trailing_zeros().into());
        }
        // Adding a multiple of the divisor makes the division unsigned, which needs no correction.
        let lift = (-a.low.div_euclid(divisor)).max(0);
        let lifted = self.with_constant(Builtin::WholeAdd, a, lift * divisor);
        let is_narrow = lifted.high <= u32::MAX.into();
        let quotient = self.with_constant(
            if is_narrow { Builtin::WholeDivideNarrow } else { Builtin::WholeDivide },
            lifted,
            divisor,
        );
        self.with_constant(Builtin::WholeSubtract, quotient, lift)
    }
}
