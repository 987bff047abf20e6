//! What is known about a number.
//!
//! Rounding to nearest is monotonic, so the same operation on the ends of two ranges gives exact
//! bounds. An infinite bound means that the number may be infinite or NaN.

use rules_runtime::number::whole;

/// The finest grain worth tracking.
const FINEST: u32 = 30;

#[derive(Clone, Copy, Debug)]
pub(super) struct Facts {
    pub(super) low: f64,
    pub(super) high: f64,
    /// The number is an exact multiple of 2 to the minus this.
    pub(super) grain: Option<u32>,
    /// Whether a check has ruled out zero, which a range cannot say.
    pub(super) is_checked_nonzero: bool,
    pub(super) may_be_negative_zero: bool,
}

impl Facts {
    pub(super) const ANYTHING: Self = Self::range(f64::NEG_INFINITY, f64::INFINITY);
    pub(super) const FINITE: Self = Self::range(f64::MIN, f64::MAX);

    pub(super) const fn range(low: f64, high: f64) -> Self {
        Self { low, high, grain: None, is_checked_nonzero: false, may_be_negative_zero: true }
    }

    pub(super) fn whole(low: f64, high: f64) -> Self {
        Self { grain: Some(0), may_be_negative_zero: false, ..Self::range(low, high) }
    }

    pub(super) fn constant(x: f64) -> Self {
        if !x.is_finite() {
            return Self::ANYTHING;
        }
        let grain = (0..=FINEST).find(|&grain| (x * f64::from(1 << grain)).fract() == 0.0);
        Self { grain, may_be_negative_zero: x.is_sign_negative(), ..Self::range(x, x) }
    }

    /// The range that holds all of `ends`.
    fn spanning(ends: [f64; 4], grain: Option<u32>) -> Self {
        if ends.iter().any(|end| !end.is_finite()) {
            return Self { grain: grain.filter(|&grain| grain == 0), ..Self::ANYTHING };
        }
        let low = ends.into_iter().fold(f64::MAX, f64::min);
        let high = ends.into_iter().fold(f64::MIN, f64::max);
        Self { grain: grain.filter(|&grain| grain <= FINEST), ..Self::range(low, high) }
    }

    fn corners(self, other: Self, operation: fn(f64, f64) -> f64) -> [f64; 4] {
        [(self.low, other.low), (self.low, other.high), (self.high, other.low), (self.high, other.high)]
            .map(|(a, b)| operation(a, b))
    }

    pub(super) fn size(self) -> f64 {
        self.low.abs().max(self.high.abs())
    }

    pub(super) fn is_whole(self) -> bool {
        self.grain == Some(0)
    }

    pub(super) fn fits_integer(self) -> bool {
        self.is_whole() && self.size() <= whole::LIMIT as f64
    }

    pub(super) fn is_nonzero(self) -> bool {
        self.is_checked_nonzero || self.low > 0.0 || self.high < 0.0
    }

    /// The part within `low..=high`. If there is none the code after the check is dead, and any range will do.
    pub(super) fn narrowed(self, low: f64, high: f64) -> Self {
        let (low, high) = if self.is_whole() { (low.ceil(), high.floor()) } else { (low, high) };
        let low = self.low.max(low);
        let high = self.high.min(high);
        Self { low: low.min(high), high, ..self }
    }

    fn shared_grain(self, other: Self) -> Option<u32> {
        Some(self.grain?.max(other.grain?))
    }

    /// Either of two numbers.
    pub(super) fn either(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            grain: self.shared_grain(other),
            is_checked_nonzero: self.is_nonzero() && other.is_nonzero(),
            may_be_negative_zero: self.may_be_negative_zero || other.may_be_negative_zero,
        }
    }

    pub(super) fn negated(self) -> Self {
        Self { low: -self.high, high: -self.low, may_be_negative_zero: true, ..self }
    }

    pub(super) fn abs(self) -> Self {
        Self { low: self.low.max(-self.high).max(0.0), high: self.size(), may_be_negative_zero: false, ..self }
    }

    pub(super) fn plus(self, other: Self) -> Self {
        let may_be_negative_zero = self.may_be_negative_zero && other.may_be_negative_zero;
        Self { may_be_negative_zero, ..Self::spanning(self.corners(other, |a, b| a + b), self.shared_grain(other)) }
    }

    /// Whether multiplying or dividing by `factor` is sure not to give a zero with a minus sign.
    fn keeps_zero_unsigned(self, factor: Self) -> bool {
        let cannot_underflow = self.grain.is_some() && factor.low > 1e-100 && factor.high < 1e100;
        let both_positive = self.low >= 0.0 && factor.low >= 0.0 && (!factor.may_be_negative_zero || factor.low > 0.0);
        (!self.may_be_negative_zero || self.is_nonzero()) && (cannot_underflow || both_positive)
    }

    pub(super) fn times(self, other: Self) -> Self {
        let product =
            Self::spanning(self.corners(other, |a, b| a * b), self.grain.zip(other.grain).map(|(a, b)| a + b));
        Self { may_be_negative_zero: !self.keeps_zero_unsigned(other) && !other.keeps_zero_unsigned(self), ..product }
    }

    pub(super) fn over(self, divisor: Self) -> Self {
        Self { may_be_negative_zero: !self.keeps_zero_unsigned(divisor), ..self.quotient_range(divisor) }
    }

    fn quotient_range(self, divisor: Self) -> Self {
        if divisor.low > 0.0 || divisor.high < 0.0 {
            let halvings =
                (0..=FINEST).find(|&shift| divisor.low == divisor.high && divisor.size() == f64::from(1 << shift));
            return Self::spanning(self.corners(divisor, |a, b| a / b), self.grain.zip(halvings).map(|(a, b)| a + b));
        }
        // A divisor with a grain is at least that far from zero.
        let Some(least) = divisor.grain.filter(|_| divisor.is_checked_nonzero).map(|grain| 1.0 / f64::from(1 << grain))
        else {
            return Self::ANYTHING;
        };
        let above = Self::range(least, divisor.high.max(least));
        let positive = Self::spanning(self.corners(above, |a, b| a / b), None);
        let negative = Self::spanning(self.corners(Self::range(divisor.low.min(-least), -least), |a, b| a / b), None);
        if divisor.low >= 0.0 { positive } else { positive.either(negative) }
    }

    /// Whether every number here is less than every one of `other`, by more than noise.
    pub(super) fn is_well_below(self, other: Self) -> bool {
        other.low - self.high > self.high.abs().max(other.low.abs()) * 4.0 * rules_runtime::number::TOLERANCE
    }

    /// Whether two such numbers are only ever within noise of each other if they are the same.
    pub(super) fn needs_no_tolerance(self, other: Self) -> bool {
        let is_coarse =
            |grain: u32| grain == 0 || self.size().max(other.size()) * f64::from(1 << grain) < (1_u64 << 46) as f64;
        self.size() == 0.0
            || other.size() == 0.0
            || self.shared_grain(other).is_some_and(is_coarse)
            || self.is_well_below(other)
            || other.is_well_below(self)
    }
}
