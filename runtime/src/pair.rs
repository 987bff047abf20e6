//! The `ORDEREDPAIR` format.

use crate::number::{self, Digits};
use core::cmp::Ordering;
use core::fmt::{self, Display, Formatter};

/// Two numbers, written `5,5`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pair {
    /// The first number.
    pub x: f64,
    /// The second number.
    pub y: f64,
}

impl From<(f64, f64)> for Pair {
    fn from((x, y): (f64, f64)) -> Self {
        Self { x, y }
    }
}

impl From<Pair> for (f64, f64) {
    fn from(pair: Pair) -> Self {
        (pair.x, pair.y)
    }
}

impl Display for Pair {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", Digits(self.x), Digits(self.y))
    }
}

/// The first number.
#[inline(always)]
pub fn x(pair: Pair) -> f64 {
    pair.x
}

/// The second number.
#[inline(always)]
pub fn y(pair: Pair) -> f64 {
    pair.y
}

/// `pair` with unsigned zeros, unless a part of it is NaN or infinite.
#[inline]
pub fn finite(pair: Pair) -> Option<Pair> {
    let part = |x| number::finite(x).map(number::unsigned_zero);
    Some(Pair { x: part(pair.x)?, y: part(pair.y)? })
}

/// Orders pairs by `x`, then by `y`.
#[inline]
pub fn compare(a: Pair, b: Pair) -> Ordering {
    number::compare(a.x, b.x).then(number::compare(a.y, b.y))
}

/// Whether two pairs differ by noise at most.
#[inline]
pub fn equal(a: Pair, b: Pair) -> bool {
    compare(a, b).is_eq()
}
