//! Integer arithmetic, for numbers that the compiler has proved whole and small.

use super::round;
use crate::cpu::{Bounded, Portable};

/// The largest size of a number that is held as an integer.
pub const LIMIT: i64 = (1 << 51) - 1;

/// `x`, which must be whole and within [`LIMIT`].
#[inline(always)]
pub fn from_float(x: f64) -> i64 {
    ((x + Bounded::SHIFT).to_bits() as i64).wrapping_sub(Bounded::SHIFT.to_bits() as i64)
}

/// `x`, which must be within [`LIMIT`], as a float.
///
/// The x86 instruction for `as f64` keeps half of its target register, and so waits for whatever
/// wrote that last: often the final stat of the sheet before.
#[inline(always)]
pub fn to_float(x: i64) -> f64 {
    // Unoptimised, the other way makes two calls.
    if cfg!(debug_assertions) {
        return x as f64;
    }
    f64::from_bits((Bounded::SHIFT.to_bits() as i64).wrapping_add(x) as u64) - Bounded::SHIFT
}

/// 1 for true and 0 for false.
#[inline(always)]
pub fn from_boolean(x: bool) -> i64 {
    x as i64
}

/// The whole number within [`LIMIT`] that `x` is, give or take noise.
#[inline(always)]
pub fn exactly(x: f64) -> Option<i64> {
    let snapped = round::snap(Portable, x);
    if (snapped.abs() <= LIMIT as f64) & super::is_whole(snapped) { Some(from_float(snapped)) } else { None }
}

/// `x`, if it lies from `low` to `high`.
#[inline(always)]
pub fn within(x: i64, low: i64, high: i64) -> Option<i64> {
    if low <= x && x <= high { Some(x) } else { None }
}

/// `x`, unless it is zero.
#[inline(always)]
pub fn nonzero(x: i64) -> Option<i64> {
    if x == 0 { None } else { Some(x) }
}

/// The smaller number.
#[inline(always)]
pub fn min(a: i64, b: i64) -> i64 {
    if a < b { a } else { b }
}

/// The larger number.
#[inline(always)]
pub fn max(a: i64, b: i64) -> i64 {
    if a > b { a } else { b }
}

/// The size of `x`.
#[inline(always)]
pub fn abs(x: i64) -> i64 {
    x.wrapping_abs()
}

/// `size`, negated where `sign` is negative.
#[inline(always)]
pub fn with_sign(size: i64, sign: i64) -> i64 {
    let negative = sign >> 63;
    (size ^ negative) - negative
}

/// `a / b` rounded down, for `a >= 0` and `b > 0`.
#[inline(always)]
pub fn divide(a: i64, b: i64) -> i64 {
    (a as u64 / b as u64) as i64
}

/// [`divide`] for numbers below 2^32, where a constant divisor costs one plain multiplication.
#[inline(always)]
pub fn divide_narrow(a: i64, b: i64) -> i64 {
    (a as u32 / b as u32) as i64
}

/// `a / b` rounded down, for any `a` and any `b` but zero.
#[inline(always)]
pub fn floor_divide(a: i64, b: i64) -> i64 {
    a / b - ((a % b != 0) & ((a ^ b) < 0)) as i64
}

/// What is left of `a` after dividing by `b`, with the sign of `a`. `b` is not zero.
#[inline(always)]
pub fn remainder(a: i64, b: i64) -> i64 {
    a % b
}

/// What is left of `a` after dividing by `b`, with the sign of `b`. `b` is not zero.
#[inline(always)]
pub fn modulo(a: i64, b: i64) -> i64 {
    let left = a % b;
    left + if (left != 0) & ((left ^ b) < 0) { b } else { 0 }
}
