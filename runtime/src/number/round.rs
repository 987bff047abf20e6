//! Rounding to whole numbers. A number within noise of a whole one counts as that number.

use super::TOLERANCE;
use crate::cpu::Cpu;

/// The whole number that `x` is within noise of, or else `x`.
#[inline(always)]
pub fn snap(cpu: impl Cpu, x: f64) -> f64 {
    let nearest = cpu.nearest(x);
    if (x - nearest).abs() <= x.abs() * TOLERANCE { nearest } else { x }
}

/// Towards minus infinity.
#[inline(always)]
pub fn floor(cpu: impl Cpu, x: f64) -> f64 {
    let nearest = cpu.nearest(x);
    nearest - if nearest - x > x.abs() * TOLERANCE { 1.0 } else { 0.0 }
}

/// Towards plus infinity.
#[inline(always)]
pub fn ceil(cpu: impl Cpu, x: f64) -> f64 {
    -floor(cpu, -x)
}

/// Towards zero.
#[inline(always)]
pub fn toward_zero(cpu: impl Cpu, x: f64) -> f64 {
    floor(cpu, x.abs()).copysign(x)
}

/// Away from zero.
#[inline(always)]
pub fn away_from_zero(cpu: impl Cpu, x: f64) -> f64 {
    ceil(cpu, x.abs()).copysign(x)
}

/// To the nearest whole number, with halves away from zero.
#[inline(always)]
pub fn half_away(cpu: impl Cpu, x: f64) -> f64 {
    let size = x.abs();
    let nearest = cpu.nearest(size);
    let excess = size - nearest;
    let noise = size * TOLERANCE;
    let reaches_half = (excess >= 0.5 - noise) & (excess > noise);
    (nearest + if reaches_half { 1.0 } else { 0.0 }).copysign(x)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::Portable;

    #[test]
    fn decimal_products_round_as_exact_arithmetic_does() {
        for amount in -1000..=1000_i32 {
            for percent in 1..=300_i32 {
                let product = f64::from(amount) * (f64::from(percent) / 100.0);
                let exact = amount * percent;
                assert_eq!(floor(Portable, product), f64::from(exact.div_euclid(100)));
                assert_eq!(ceil(Portable, product), f64::from(-(-exact).div_euclid(100)));
                assert_eq!(toward_zero(Portable, product), f64::from(exact / 100));
                assert_eq!(half_away(Portable, product), f64::from((exact + 50 * exact.signum()) / 100));
            }
        }
    }

    #[test]
    fn large_whole_numbers_stay_as_they_are() {
        for x in [libm::exp2(47.0) + 1.0, libm::exp2(52.0) + 1.0, -libm::exp2(53.0), f64::MAX] {
            for round in [floor, ceil, toward_zero, away_from_zero, half_away] {
                assert_eq!(round(Portable, x), x);
            }
        }
    }
}
