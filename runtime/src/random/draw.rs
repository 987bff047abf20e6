//! `rand`, `randbetween` and `roll`.
//!
//! Each call in a formula gets one word, drawn before the formula runs. The formula is then a pure
//! function, which can be optimised or run again without touching the generator.

use super::rng::split_mix;
use super::{FromFn, Generator};
use crate::Dice;

/// The words for a formula with `N` calls.
#[inline(always)]
pub fn words<const N: usize>(rng: &mut (impl Generator + ?Sized)) -> [u64; N] {
    core::array::from_fn(|_| rng.next_u64())
}

/// `word`, and then words that follow from it, for the few draws that need more.
#[inline]
fn stretched(mut word: u64) -> impl Generator {
    let mut first = Some(word);
    FromFn(move || first.take().unwrap_or_else(|| split_mix(&mut word)))
}

/// The generator for the formula of the line at `position`, in a pick that drew `word` for all its lines.
#[inline]
pub(crate) fn for_line(word: u64, position: u32) -> impl Generator {
    let mut state = word.wrapping_add(u64::from(position) << 32);
    FromFn(move || split_mix(&mut state))
}

/// At least 0, and less than 1.
#[inline]
pub fn fraction(word: u64) -> f64 {
    (word >> 11) as f64 / (1_u64 << 53) as f64
}

/// A whole number from `low` to `high`, which are `INTEGER`s.
#[inline]
pub fn between(word: u64, low: f64, high: f64) -> f64 {
    super::between(&mut stretched(word), (low as i32).into(), (high as i32).into()) as f64
}

/// One roll of `dice`.
#[inline]
pub fn roll(word: u64, dice: Dice) -> f64 {
    dice.roll(&mut stretched(word)).into()
}
