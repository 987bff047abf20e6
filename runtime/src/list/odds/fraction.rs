//! Exact fractions.

use core::fmt::{self, Debug, Display, Formatter};

/// Fractions that are never rounded. An operation gives `None` if its result does not fit.
pub trait Exact: Clone {
    /// The fraction of two numbers, of which the second is not zero.
    fn ratio(numerator: u64, denominator: u64) -> Self;
    /// The sum.
    fn plus(&self, other: &Self) -> Option<Self>;
    /// The product.
    fn times(&self, other: &Self) -> Option<Self>;
}

/// How many of something one roll drops on average, as a reduced fraction.
///
/// For a list that drops at most one thing, that is its probability.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Odds {
    numerator: u128,
    denominator: u128,
}

impl Odds {
    /// The 5 in 5/8.
    pub fn numerator(self) -> u128 {
        self.numerator
    }

    /// The 8 in 5/8.
    pub fn denominator(self) -> u128 {
        self.denominator
    }

    /// The fraction, rounded.
    pub fn to_f64(self) -> f64 {
        self.numerator as f64 / self.denominator as f64
    }

    fn reduced(numerator: u128, denominator: u128) -> Self {
        let mut common = denominator;
        let mut rest = numerator;
        while rest != 0 {
            (common, rest) = (rest, common % rest);
        }
        Self { numerator: numerator / common, denominator: denominator / common }
    }
}

#[doc(hidden)]
impl Exact for Odds {
    fn ratio(numerator: u64, denominator: u64) -> Self {
        Self::reduced(numerator.into(), denominator.into())
    }

    fn plus(&self, other: &Self) -> Option<Self> {
        let scales = Self::reduced(other.denominator, self.denominator);
        let left = self.numerator.checked_mul(scales.numerator)?;
        let right = other.numerator.checked_mul(scales.denominator)?;
        Some(Self::reduced(left.checked_add(right)?, self.denominator.checked_mul(scales.numerator)?))
    }

    fn times(&self, other: &Self) -> Option<Self> {
        let a = Self::reduced(self.numerator, other.denominator);
        let b = Self::reduced(other.numerator, self.denominator);
        Some(Self {
            numerator: a.numerator.checked_mul(b.numerator)?,
            denominator: a.denominator.checked_mul(b.denominator)?,
        })
    }
}

/// `5/8`, or `2` for a whole number.
impl Display for Odds {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.denominator {
            1 => write!(f, "{}", self.numerator),
            denominator => write!(f, "{}/{denominator}", self.numerator),
        }
    }
}

impl Debug for Odds {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}
