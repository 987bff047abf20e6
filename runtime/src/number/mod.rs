//! Arithmetic on `f64` that forgives binary noise, as spreadsheets do.
//!
//! A function with no answer returns NaN or an infinity, and [`finite`] turns that into a fault.

mod display;
pub mod math;
pub mod round;
pub mod small;
pub mod whole;

pub use display::{Digits, from_f32};

use crate::cpu::{Cpu, Portable};
use core::cmp::Ordering;

/// Numbers this close, relative to their size, count as equal.
pub const TOLERANCE: f64 = 1.0 / (1_u64 << 48) as f64;

/// `x`, unless it is NaN or infinite.
#[inline(always)]
pub fn finite(x: f64) -> Option<f64> {
    bounded(x, f64::MAX)
}

/// `x`, unless it is NaN or larger in size than `limit`.
#[inline(always)]
pub fn bounded(x: f64, limit: f64) -> Option<f64> {
    if x.abs() <= limit { Some(x) } else { None }
}

/// `x`, unless it is zero.
#[inline(always)]
pub fn nonzero(x: f64) -> Option<f64> {
    if x == 0.0 { None } else { Some(x) }
}

/// `x`, if it lies from `low` to `high`.
#[inline(always)]
pub fn within(x: f64, low: f64, high: f64) -> Option<f64> {
    if less(x, low) | less(high, x) { None } else { Some(x) }
}

/// Fails unless `condition` holds.
#[inline(always)]
pub fn require(condition: bool) -> Option<bool> {
    if condition { Some(true) } else { None }
}

/// `x`, with zero always positive.
#[inline(always)]
pub fn unsigned_zero(x: f64) -> f64 {
    x + 0.0
}

/// 1 for true and 0 for false.
#[inline(always)]
pub fn from_boolean(x: bool) -> f64 {
    x as u8 as f64
}

/// Picks without a branch, which the CPU could not predict.
#[inline(always)]
pub fn select(condition: bool, then: f64, otherwise: f64) -> f64 {
    [otherwise, then][condition as usize]
}

/// Whether `x` has no fraction at all.
#[inline(always)]
pub fn is_whole(x: f64) -> bool {
    Portable.nearest(x) == x
}

/// Whether two numbers differ by noise at most. Different whole numbers never do.
#[inline(always)]
pub fn equal(a: f64, b: f64) -> bool {
    #[cold]
    fn has_fraction(a: f64, b: f64) -> bool {
        !is_whole(a) || !is_whole(b)
    }
    // Numbers whose sum overflows are both whole.
    small::equal(a, b) && ((a - b).abs() < 1.0 || has_fraction(a, b))
}

/// `a < b`, by more than noise.
#[inline(always)]
pub fn less(a: f64, b: f64) -> bool {
    (a < b) & !equal(a, b)
}

/// Orders two finite numbers as [`equal`] and [`less`] do.
#[inline(always)]
pub fn compare(a: f64, b: f64) -> Ordering {
    let apart = !equal(a, b);
    ((a > b) & apart).cmp(&((a < b) & apart))
}

/// `a - b`, and exactly 0 where the two are [`equal`].
#[inline(always)]
pub fn subtract(a: f64, b: f64) -> f64 {
    let difference = a - b;
    // This rules out nearly all pairs, and the result does not wait for it.
    if difference.abs() < a.abs() * (2.0 * TOLERANCE) {
        core::hint::cold_path();
        return if equal(a, b) { 0.0 } else { difference };
    }
    difference
}

/// `a + b`, and exactly 0 where one is [`equal`] to minus the other.
#[inline(always)]
pub fn add(a: f64, b: f64) -> f64 {
    subtract(a, -b)
}

/// The smaller number.
#[inline(always)]
pub fn min(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// The larger number.
#[inline(always)]
pub fn max(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// The size of `x`.
#[inline(always)]
pub fn abs(x: f64) -> f64 {
    x.abs()
}

/// -1, 0 or 1.
#[inline(always)]
pub fn sign(x: f64) -> f64 {
    from_boolean(x > 0.0) - from_boolean(x < 0.0)
}

/// What is left of `a` after dividing by `b`, with the sign of `a`.
#[inline]
pub fn remainder(a: f64, b: f64) -> f64 {
    let a = round::snap(Portable, a);
    let b = round::snap(Portable, b);
    if let (Some(a), Some(b)) = (whole::exactly(a), whole::exactly(b)) {
        return a.checked_rem(b).map_or(f64::NAN, |left| left as f64);
    }
    let quotient = round::snap(Portable, a / b);
    let divides = quotient != 0.0 && quotient.is_finite() && is_whole(quotient);
    if divides && !(is_whole(a) && is_whole(b)) { 0.0 } else { a % b }
}

/// What is left of `a` after dividing by `b`, with the sign of `b`.
#[inline]
pub fn modulo(a: f64, b: f64) -> f64 {
    let left = remainder(a, b);
    if left != 0.0 && (left < 0.0) != (b < 0.0) { left + round::snap(Portable, b) } else { left }
}
