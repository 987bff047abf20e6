//! Forms without a branch, for numbers that the compiler has proved to be below 2^46 in size.
//!
//! Noise is then less than 1, so different whole numbers cannot pass for equal.

use super::TOLERANCE;
use crate::cpu::{Bounded, Cpu};

/// The nearest whole number. It is never a negative zero.
#[inline(always)]
pub fn nearest(x: f64) -> f64 {
    Bounded.nearest(x)
}

/// [`equal`](super::equal).
#[inline(always)]
pub fn equal(a: f64, b: f64) -> bool {
    // The sum is twice the size of two close numbers.
    (a - b).abs() <= (a + b).abs() * (TOLERANCE / 2.0)
}

/// [`less`](super::less).
#[inline(always)]
pub fn less(a: f64, b: f64) -> bool {
    (a < b) & !equal(a, b)
}

/// [`subtract`](super::subtract).
#[inline(always)]
pub fn subtract(a: f64, b: f64) -> f64 {
    if equal(a, b) { 0.0 } else { a - b }
}

/// [`add`](super::add).
#[inline(always)]
pub fn add(a: f64, b: f64) -> f64 {
    subtract(a, -b)
}

/// `x`, if it lies from `low` to `high` without the help of any tolerance.
#[inline(always)]
pub fn exactly_within(x: f64, low: f64, high: f64) -> Option<f64> {
    if (low <= x) & (x <= high) { Some(x) } else { None }
}
