//! Arithmetic, rounding and their checks, each in its cheapest form.

use super::facts::Facts;
use super::known::{Known, Number};
use super::ratio::Ratio;
use super::rewrite::{Arithmetic, Path};
use super::whole::Whole;
use crate::base::id::Reg;
use crate::lang::Type;
use crate::lang::operation::{Builtin, Op, Rounding};
use crate::program::{Fault, Instruction};
use rules_runtime::cpu::Portable;
use rules_runtime::number::math::MULTIPLIED_EXPONENTS;
use rules_runtime::number::{TOLERANCE, round, whole};
use rules_runtime::path::SMALL;

/// The fast path takes an `INTEGER` input without a declared range to be this small.
const SMALL_INPUT: i64 = 1 << 24;

impl Arithmetic {
    pub(super) fn constant(&mut self, x: f64) -> Number {
        let facts = Facts::constant(x);
        let ratio = if x.is_finite() && self.path != Path::Lanes { self.fraction(x) } else { None };
        Number { float: self.builder.number(x), facts, ratio }
    }

    pub(super) fn of_float(&mut self, float: Reg, facts: Facts) -> Number {
        let whole =
            (facts.fits_integer() && self.path != Path::Lanes).then(|| self.builder.apply(Builtin::ToWhole, &[float]));
        Number {
            float,
            facts,
            ratio: whole.map(|reg| Ratio::whole(Whole { reg, low: facts.low as i64, high: facts.high as i64 })),
        }
    }

    pub(super) fn of_whole(&mut self, whole: Whole) -> Number {
        let float = match self.builder.as_constant(whole.reg).and_then(|constant| constant.as_number()) {
            Some(constant) => self.builder.number(constant),
            None => self.builder.apply(Builtin::FromWhole, &[whole.reg]),
        };
        let ratio = (self.path != Path::Lanes).then(|| Ratio::whole(whole));
        Number { float, facts: Facts::whole(whole.low as f64, whole.high as f64), ratio }
    }

    /// The integer that finds a row or an element, on any path.
    pub(super) fn as_index(&mut self, number: Number) -> Option<Reg> {
        let whole = self.as_whole(number).map(|whole| whole.reg);
        whole.or_else(|| number.facts.fits_integer().then(|| self.builder.apply(Builtin::ToWhole, &[number.float])))
    }

    pub(super) fn as_whole(&self, number: Number) -> Option<Whole> {
        number.ratio?.as_whole()
    }

    /// The integer form of a number that did not start as a float.
    pub(super) fn native_whole(&self, number: Number) -> Option<Whole> {
        let float = self.builder.instruction(number.float);
        let is_derived =
            matches!(float, Instruction::Constant(_) | Instruction::Apply(Op::Builtin(Builtin::FromWhole), _));
        self.as_whole(number).filter(|_| is_derived)
    }

    /// What is known of the result of an operation that is passed on as it is.
    pub(super) fn range_of(builtin: Builtin) -> Facts {
        let least = f64::from(i32::MIN);
        let greatest = f64::from(i32::MAX);
        match builtin {
            Builtin::Sign => Facts::whole(-1.0, 1.0),
            Builtin::Sin | Builtin::Cos | Builtin::Tanh | Builtin::Atan | Builtin::Atan2 => Facts::range(-4.0, 4.0),
            Builtin::DiceLowest | Builtin::DiceHighest => Facts::whole(least, greatest),
            Builtin::DrawBetween | Builtin::DrawRoll => Facts::whole(least, greatest),
            Builtin::DrawFraction => Facts::range(0.0, 1.0),
            Builtin::DiceMean => Facts { grain: Some(1), ..Facts::range(least, greatest) },
            Builtin::PairX | Builtin::PairY => Facts::FINITE,
            _ => Facts::ANYTHING,
        }
    }

    /// Rewrites an operation on numbers, unless it is best left as it is.
    pub(super) fn numeric(&mut self, op: &Op, operands: &[Number], fault: Option<&Fault>) -> Option<Known> {
        let builtin = match (op, operands) {
            (&Op::Round { rounding, .. }, &[x]) => return Some(Known::Number(self.round(rounding, x))),
            (Op::Builtin(builtin), _) => *builtin,
            _ => return None,
        };
        Some(Known::Number(match (builtin, operands) {
            (Builtin::Less, &[a, b]) => return Some(Known::Other(self.less(a, b))),
            (Builtin::ExactlyLess, &[a, b]) => return self.decided_less(a, b).map(Known::Other),
            (Builtin::Equal, &[a, b]) => return Some(Known::Other(self.equal(a, b))),
            (Builtin::Add, &[a, b]) => self.add(a, b),
            (Builtin::Subtract | Builtin::ExactlySubtract, &[a, b]) => self.subtract(builtin, a, b),
            (Builtin::Multiply, &[a, b]) => self.multiply(a, b),
            (Builtin::Divide, &[a, b]) => {
                let ratio = a.ratio.zip(b.ratio).filter(|_| b.facts.is_nonzero()).and_then(|(a, b)| a.over(b));
                let quotient = self.computed(builtin, [a, b], a.facts.over(b.facts), ratio);
                self.last_quotient = Some((quotient.float, [a, b]));
                quotient
            }
            (Builtin::Remainder | Builtin::Modulo, &[a, b]) => self.remainder(builtin, a, b)?,
            (Builtin::Min | Builtin::Max, &[a, b]) => self.extreme(builtin, a, b),
            (Builtin::Negate, &[x]) => self.negate(x),
            (Builtin::Abs, &[x]) => {
                let whole = self.as_whole(x).map(|whole| self.whole_abs(whole));
                self.integral(builtin, [x], x.facts.abs(), whole)
            }
            (Builtin::Power, &[base, exponent])
                if exponent.facts.low == exponent.facts.high && MULTIPLIED_EXPONENTS.contains(&exponent.facts.low) =>
            {
                (1..exponent.facts.low as u8).fold(base, |product, _| self.multiply(product, base))
            }
            (Builtin::Sqrt, &[x]) if x.facts.low >= 0.0 => {
                self.computed(builtin, [x], Facts::range(x.facts.low.sqrt(), x.facts.high.sqrt()), None)
            }
            (Builtin::UnsignedZero, &[x]) if !x.facts.may_be_negative_zero || x.facts.is_nonzero() => x,
            (Builtin::UnsignedZero, &[x]) => {
                self.computed(builtin, [x], Facts { may_be_negative_zero: false, ..x.facts }, x.ratio)
            }
            (Builtin::Finite, &[x]) => self.finite(x, fault),
            (Builtin::Nonzero, &[x]) => self.nonzero(x, fault),
            (Builtin::Within, &[x, low, high]) => self.within(x, low, high, fault),
            _ => return None,
        }))
    }

    /// The result of a float operation.
    fn computed<const N: usize>(
        &mut self,
        builtin: Builtin,
        operands: [Number; N],
        facts: Facts,
        ratio: Option<Ratio>,
    ) -> Number {
        let float = self.builder.apply(builtin, &operands.map(|operand| operand.float));
        let number = self.of_float(float, facts);
        Number {
            ratio: ratio.filter(|ratio| number.ratio.is_none() || ratio.as_whole().is_some()).or(number.ratio),
            ..number
        }
    }

    /// The result of a float operation that `whole` may hold already.
    fn integral<const N: usize>(
        &mut self,
        builtin: Builtin,
        operands: [Number; N],
        facts: Facts,
        whole: Option<Whole>,
    ) -> Number {
        match whole {
            Some(whole) if operands.iter().all(|&operand| self.native_whole(operand).is_some()) => self.of_whole(whole),
            Some(whole) => self.computed(
                builtin,
                operands,
                facts.narrowed(whole.low as f64, whole.high as f64),
                Some(Ratio::whole(whole)),
            ),
            None => self.computed(builtin, operands, facts, None),
        }
    }

    fn whole_operation(&mut self, builtin: Builtin, a: Number, b: Number) -> Option<Whole> {
        self.exact_or_guarded(builtin, self.as_whole(a)?, self.as_whole(b)?)
    }

    fn add(&mut self, a: Number, b: Number) -> Number {
        let facts = a.facts.plus(b.facts);
        if let whole @ Some(_) = self.whole_operation(Builtin::WholeAdd, a, b) {
            return self.integral(Builtin::ExactlyAdd, [a, b], facts, whole);
        }
        let share_a_sign = a.facts.low.min(b.facts.low) >= 0.0 || a.facts.high.max(b.facts.high) <= 0.0;
        if !share_a_sign && !a.facts.needs_no_tolerance(b.facts.negated()) {
            let (builtin, operands) = self.cancelling([Builtin::Add, Builtin::SmallAdd], [a, b]);
            return self.computed(builtin, operands, facts.either(Facts::constant(0.0)), None);
        }
        let ratio = a.ratio.zip(b.ratio).and_then(|(a, b)| self.ratio_sum(a, b));
        self.computed(Builtin::ExactlyAdd, [a, b], facts, ratio)
    }

    fn subtract(&mut self, builtin: Builtin, a: Number, b: Number) -> Number {
        let facts = Facts { may_be_negative_zero: a.facts.may_be_negative_zero, ..a.facts.plus(b.facts.negated()) };
        if let whole @ Some(_) = self.whole_operation(Builtin::WholeSubtract, a, b) {
            return self.integral(Builtin::ExactlySubtract, [a, b], facts, whole);
        }
        if !a.facts.needs_no_tolerance(b.facts) {
            if builtin == Builtin::ExactlySubtract {
                return self.computed(builtin, [a, b], facts, None);
            }
            let (builtin, operands) = self.cancelling([Builtin::Subtract, Builtin::SmallSubtract], [a, b]);
            return self.computed(builtin, operands, facts.either(Facts::constant(0.0)), None);
        }
        let ratio = a.ratio.zip(b.ratio).and_then(|(a, b)| self.ratio_sum(a, b.negated()));
        self.computed(Builtin::ExactlySubtract, [a, b], facts, ratio)
    }

    fn multiply(&mut self, a: Number, b: Number) -> Number {
        let facts = a.facts.times(b.facts);
        if let whole @ Some(_) = self.whole_operation(Builtin::WholeMultiply, a, b) {
            return self.integral(Builtin::Multiply, [a, b], facts, whole);
        }
        let ratio = a.ratio.zip(b.ratio).and_then(|(a, b)| self.ratio_product(a, b));
        self.computed(Builtin::Multiply, [a, b], facts, ratio)
    }

    fn negate(&mut self, x: Number) -> Number {
        match self.as_whole(x).and_then(|whole| self.scaled(whole, -1)) {
            whole @ Some(_) => self.integral(Builtin::Negate, [x], x.facts.negated(), whole),
            None => self.computed(Builtin::Negate, [x], x.facts.negated(), x.ratio.map(Ratio::negated)),
        }
    }

    fn extreme(&mut self, builtin: Builtin, a: Number, b: Number) -> Number {
        let is_min = builtin == Builtin::Min;
        if let Some((lower, upper)) =
            [(a, b), (b, a)].into_iter().find(|(lower, upper)| lower.facts.high <= upper.facts.low)
        {
            return if is_min { lower } else { upper };
        }
        let pick = if is_min { f64::min } else { f64::max };
        let facts = Facts {
            low: pick(a.facts.low, b.facts.low),
            high: pick(a.facts.high, b.facts.high),
            ..a.facts.either(b.facts)
        };
        let whole = self.whole_operation(if is_min { Builtin::WholeMin } else { Builtin::WholeMax }, a, b);
        let with_zero = [(a, b), (b, a)].into_iter().find(|(_, zero)| zero.facts.size() == 0.0);
        if let (None, Some((x, _))) = (whole, with_zero) {
            let ratio = x.ratio.and_then(|ratio| self.ratio_beside_zero(ratio, is_min));
            return self.computed(builtin, [a, b], facts, ratio);
        }
        self.integral(builtin, [a, b], facts, whole)
    }

    fn remainder(&mut self, builtin: Builtin, a: Number, b: Number) -> Option<Number> {
        if !b.facts.is_nonzero() {
            return None;
        }
        let Some((x, y)) = self.as_whole(a).zip(self.as_whole(b)) else {
            let size = (b.facts.size() * 2.0).min(f64::MAX);
            let grain = (a.facts.is_whole() && b.facts.is_whole()).then_some(0);
            return Some(self.computed(builtin, [a, b], Facts { grain, ..Facts::range(-size, size) }, None));
        };
        let (builtin, signed) =
            if builtin == Builtin::Modulo { (Builtin::WholeModulo, y) } else { (Builtin::WholeRemainder, x) };
        let size = (y.size() - 1).max(0);
        let low = if signed.low < 0 { -size } else { 0 };
        let high = if signed.high > 0 { size } else { 0 };
        let reg = self.builder.apply(builtin, &[x.reg, y.reg]);
        Some(self.of_whole(Whole { reg, low, high }))
    }

    fn round(&mut self, rounding: Rounding, mut x: Number) -> Number {
        if x.facts.is_whole() {
            return x;
        }
        if let Some(whole) = x.ratio.and_then(|ratio| self.round_ratio(rounding, ratio)) {
            return self.of_whole(whole);
        }
        if let Some(floored) = self.floored_in_lanes(rounding, x) {
            return floored;
        }
        let is_bounded = |x: Number| x.facts.size() < (whole::LIMIT / 2) as f64;
        if !is_bounded(x) && self.can_guard() {
            x = self.small(x);
        }
        let op = Op::Round { rounding, is_bounded: is_bounded(x) };
        let float = self.builder.push(Instruction::Apply(op, vec![x.float]), Type::Number);
        self.of_float(float, Facts { grain: Some(0), ..Facts::range(x.facts.low.floor(), x.facts.high.ceil()) })
    }

    /// Leaves the fast path unless `x` is small.
    pub(super) fn small(&mut self, x: Number) -> Number {
        self.at_most(x, SMALL)
    }

    fn at_most(&mut self, x: Number, size: f64) -> Number {
        if x.facts.size() <= size {
            return x;
        }
        let limit = self.builder.number(size);
        let float = self.attempt(Builtin::Bounded, &[x.float, limit], None);
        self.of_float(float, x.facts.narrowed(-size, size))
    }

    /// Chooses between an operation that forgives noise and its form for small numbers, which needs no branch.
    pub(super) fn tolerant(&mut self, [any, small]: [Builtin; 2], operands: [Number; 2]) -> (Builtin, [Number; 2]) {
        let is_small = |x: Number| x.facts.size() <= SMALL;
        let should_guard = self.path == Path::Lanes && self.can_guard();
        let operands = operands.map(|x| if should_guard { self.small(x) } else { x });
        (if operands.into_iter().all(is_small) { small } else { any }, operands)
    }

    /// Numbers seldom cancel, so outside of lanes a branch is the cheaper way to look for that.
    fn cancelling(&mut self, forms: [Builtin; 2], operands: [Number; 2]) -> (Builtin, [Number; 2]) {
        if self.path == Path::Lanes { self.tolerant(forms, operands) } else { (forms[0], operands) }
    }

    /// Guards the ends of an `INTEGER` input's range that the rules leave open.
    pub(super) fn small_input(&mut self, x: Number) -> Number {
        if self.path == Path::Lanes && x.facts.is_whole() && x.facts.size() >= i32::MAX.into() {
            return self.small_input_in_lanes(x, SMALL_INPUT);
        }
        let Some(whole) = self.native_whole(x) else { return x };
        // Sums of numbers with one sign cannot cancel, and their divisions need no correction.
        let low = match whole.low == i32::MIN.into() {
            true if whole.high > 0 => 0,
            true => -SMALL_INPUT,
            false => whole.low,
        };
        let high = if whole.high == i32::MAX.into() { SMALL_INPUT } else { whole.high };
        let guarded = self.guard(whole, low, high);
        self.of_whole(guarded)
    }

    fn finite(&mut self, x: Number, fault: Option<&Fault>) -> Number {
        if x.facts.size().is_finite() {
            x
        } else if self.can_guard() {
            self.small(x)
        } else {
            let float = self.attempt(Builtin::Finite, &[x.float], fault.cloned());
            self.of_float(float, x.facts.narrowed(f64::MIN, f64::MAX))
        }
    }

    fn nonzero(&mut self, x: Number, fault: Option<&Fault>) -> Number {
        // Where nobody asks why, the check of the quotient also catches a division by zero.
        if x.facts.is_nonzero() || self.path != Path::General && x.facts.grain.is_none() {
            return x;
        }
        let checked = match self.native_whole(x) {
            // Games divide by positive numbers, and the general path serves those that do not.
            Some(whole) if self.can_guard() && whole.high > 0 => {
                let positive = self.guard(whole, 1, whole.high);
                self.of_whole(positive)
            }
            Some(whole) => {
                let reg = self.attempt(Builtin::WholeNonzero, &[whole.reg], fault.cloned());
                // Widening keeps a certain zero from passing for a constant divisor.
                self.of_whole(Whole { reg, low: whole.low, high: whole.high + i64::from(whole.size() == 0) })
            }
            None => {
                let float = self.attempt(Builtin::Nonzero, &[x.float], fault.cloned());
                self.of_float(float, x.facts)
            }
        };
        Number { facts: Facts { is_checked_nonzero: true, ..checked.facts }, ..checked }
    }

    fn within(&mut self, x: Number, low: Number, high: Number, fault: Option<&Fault>) -> Number {
        if low.facts.high <= x.facts.low && x.facts.high <= high.facts.low {
            return x;
        }
        let is_fixed = [low, high].iter().all(|bound| bound.facts.low == bound.facts.high);
        if let Some(whole) = self.as_whole(x).filter(|whole| is_fixed && whole.size() < 1 << 45) {
            let ends = [round::ceil(Portable, low.facts.low), round::floor(Portable, high.facts.high)];
            let [low, high] = ends.map(|end| end.clamp(-(whole::LIMIT as f64), whole::LIMIT as f64) as i64);
            let checked = self.whole_within(whole, low, high, fault.cloned());
            return self.of_whole(checked);
        }
        // A lane within noise of a bound strays.
        let check = if self.path == Path::Lanes && self.can_guard() { Builtin::ExactlyWithin } else { Builtin::Within };
        let float = self.attempt(check, &[x.float, low.float, high.float], fault.cloned());
        let slack = |bound: Number, end: f64| {
            if x.facts.is_whole() && bound.facts.is_whole() { 0.0 } else { end.abs() * 2.0 * TOLERANCE }
        };
        let least = low.facts.low;
        let greatest = high.facts.high;
        self.of_float(float, x.facts.narrowed(least - slack(low, least), greatest + slack(high, greatest)))
    }
}
