//! Numbers that are an integer times a constant fraction, give or take noise.
//!
//! Rounding and comparing forgive that noise, so they give what exact arithmetic would:
//! `floor(x * 1.15)` is the integer quotient of `23 * x` and 20.

use super::rewrite::Arithmetic;
use super::whole::{SMALL, Whole};
use crate::lang::operation::{Builtin, Rounding};
use rules_runtime::number::whole::LIMIT;

/// Below this, two different fractions over one denominator differ by more than the tolerance.
const DISTINCT: i64 = 1 << 45;
const LARGEST_DENOMINATOR: i64 = 1 << 30;
/// The tolerance is 32 roundings, and a comparison has two sides.
const MOST_NOISE: u32 = 12;

/// `base * times / over`, and over `divisor` too if there is one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ratio {
    base: Whole,
    times: i64,
    over: i64,
    divisor: Option<Whole>,
    /// How many roundings the float is away from it, each by at most 2^-53 of its size.
    noise: u32,
}

fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

impl Ratio {
    pub(super) fn whole(base: Whole) -> Self {
        Self { base, times: 1, over: 1, divisor: None, noise: 0 }
    }

    /// The result of an operation on operands with this much noise between them.
    fn new(base: Whole, times: i128, over: i128, divisor: Option<Whole>, noise: u32) -> Option<Self> {
        let common = gcd(times, over) * over.signum();
        let times = i64::try_from(times.checked_div(common)?).ok()?;
        let over = i64::try_from(over / common).ok()?;
        let noise = if noise == 0 && divisor.is_none() && over.count_ones() == 1 { 0 } else { noise + 1 };
        let fits = i128::from(base.size().max(1)) * i128::from(times).abs() <= LIMIT.into();
        (fits && over <= LARGEST_DENOMINATOR && noise <= MOST_NOISE).then_some(Self {
            base,
            times,
            over,
            divisor,
            noise,
        })
    }

    /// The integer that the float is exactly, if a register already holds it.
    pub(super) fn as_whole(self) -> Option<Whole> {
        ((self.times, self.over, self.noise) == (1, 1, 0)).then_some(self.base)
    }

    /// The numerator, if it is a constant.
    fn constant(self) -> Option<i128> {
        Some(i128::from(self.base.as_constant().filter(|_| self.divisor.is_none())?) * i128::from(self.times))
    }

    /// 1 or -1 if the sign is known, counting zero as either.
    fn sign(self) -> Option<i64> {
        (self.base.low >= 0).then_some(1).or((self.base.high <= 0).then_some(-1)).map(|sign| sign * self.times.signum())
    }

    pub(super) fn negated(self) -> Self {
        Self { times: -self.times, ..self }
    }

    /// The divisor must not be zero.
    pub(super) fn over(self, other: Self) -> Option<Self> {
        let (factor, divisor) = match (other.constant(), self.divisor.or(other.divisor)) {
            (Some(constant), _) => (constant, self.divisor),
            (None, None) => (other.times.into(), Some(other.base)),
            (None, Some(_)) => return None,
        };
        let times = i128::from(self.times) * i128::from(other.over);
        let over = i128::from(self.over) * factor;
        Self::new(self.base, times, over, divisor, self.noise + other.noise)
    }
}

impl Arithmetic {
    /// The fraction that a designer means by the constant `x`.
    pub(super) fn fraction(&mut self, x: f64) -> Option<Ratio> {
        let mut denominators = [1, 1 << 10, 1000, 1_000_000, 2520].into_iter();
        let over = denominators.find(|&over| (x * f64::from(over)).round() / f64::from(over) == x)?;
        let times = Some((x * f64::from(over)).round()).filter(|times| times.abs() <= LIMIT as f64)? as i64;
        if over == 1 {
            return Some(Ratio::whole(self.whole(times)));
        }
        Ratio::new(self.whole(1), times.into(), over.into(), None, 0)
    }

    pub(super) fn ratio_product(&mut self, a: Ratio, b: Ratio) -> Option<Ratio> {
        if a.divisor.and(b.divisor).is_some() {
            return None;
        }
        let (base, times) = match (a.constant(), b.constant()) {
            (Some(factor), _) => (b.base, factor * i128::from(b.times)),
            (_, Some(factor)) => (a.base, factor * i128::from(a.times)),
            _ => (self.exact(Builtin::WholeMultiply, a.base, b.base)?, i128::from(a.times) * i128::from(b.times)),
        };
        Ratio::new(base, times, i128::from(a.over) * i128::from(b.over), a.divisor.or(b.divisor), a.noise + b.noise)
    }

    pub(super) fn ratio_sum(&mut self, a: Ratio, b: Ratio) -> Option<Ratio> {
        // Where terms cancel, their noise can be any share of what is left.
        if a.noise + b.noise > 0 && a.sign()? != b.sign()? {
            return None;
        }
        let ([x, y], over) = self.numerators(a, b)?;
        Ratio::new(self.exact(Builtin::WholeAdd, x, y)?, 1, over.into(), None, a.noise.max(b.noise))
    }

    /// The lesser, or else the greater, of `ratio` and zero.
    pub(super) fn ratio_beside_zero(&mut self, ratio: Ratio, is_min: bool) -> Option<Ratio> {
        let builtin = if is_min == (ratio.times > 0) { Builtin::WholeMin } else { Builtin::WholeMax };
        let zero = self.whole(0);
        let base = self.exact(builtin, ratio.base, zero).filter(|_| ratio.divisor.is_none())?;
        Some(Ratio { base, ..ratio })
    }

    /// The two over a common denominator.
    fn numerators(&mut self, a: Ratio, b: Ratio) -> Option<([Whole; 2], i64)> {
        if a.divisor.or(b.divisor).is_some() {
            return None;
        }
        let over = a.over / gcd(a.over.into(), b.over.into()) as i64 * b.over;
        let x = self.scaled(a.base, a.times.checked_mul(over / a.over)?)?;
        Some(([x, self.scaled(b.base, b.times.checked_mul(over / b.over)?)?], over))
    }

    /// Two integers that compare as the two numbers do.
    pub(super) fn comparable(&mut self, a: Ratio, b: Ratio) -> Option<[Whole; 2]> {
        let (numerators, _) = self.numerators(a, b)?;
        numerators.iter().all(|numerator| numerator.size() <= DISTINCT).then_some(numerators)
    }

    pub(super) fn round_ratio(&mut self, rounding: Rounding, ratio: Ratio) -> Option<Whole> {
        let mut numerator = self.scaled(ratio.base, ratio.times)?;
        if self.can_guard() && numerator.size() > DISTINCT {
            numerator = self.guard(numerator, -SMALL, SMALL);
        }
        if numerator.size() > DISTINCT {
            return None;
        }
        let Some(divisor) = ratio.divisor else { return Some(self.rounded_quotient(rounding, numerator, ratio.over)) };
        let divisor = self.scaled(divisor, ratio.over).filter(|divisor| divisor.size() <= DISTINCT)?;
        self.rounded_by_variable(rounding, numerator, divisor)
    }
}
