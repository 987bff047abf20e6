//! Powers, logarithms and angles. They come from `libm`, whose results do not vary by platform.

pub use libm::{acos, asin, atan, cos, cosh, exp, log as ln, log10, sin, sinh, sqrt, tan, tanh};

use super::unsigned_zero;

/// The exponents that [`power`] works out by multiplying from the left.
pub const MULTIPLIED_EXPONENTS: [f64; 3] = [2.0, 3.0, 4.0];

/// `base` to the power of `exponent`.
#[inline]
pub fn power(base: f64, exponent: f64) -> f64 {
    if MULTIPLIED_EXPONENTS.contains(&exponent) {
        (1..exponent as u8).fold(base, |product, _| product * base)
    } else if exponent == 0.5 {
        sqrt(base)
    } else {
        libm::pow(base, exponent)
    }
}

/// The logarithm of `x` to any base.
#[inline]
pub fn log(x: f64, base: f64) -> f64 {
    if base > 0.0 { ln(x) / ln(base) } else { f64::NAN }
}

/// The angle of the point (`x`, `y`), with `x` first as in spreadsheets.
#[inline]
pub fn atan2(x: f64, y: f64) -> f64 {
    libm::atan2(unsigned_zero(y), unsigned_zero(x))
}
