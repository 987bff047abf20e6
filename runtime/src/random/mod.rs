//! From a generator's 64-bit words to numbers. Seeded results depend on every line here, so none may change.

pub mod draw;
mod rng;

pub use rand_core::{self, Rng as Generator};
pub(crate) use rng::FromFn;
pub use rng::Rng;

/// Splits `word`, as a fraction of one, into a whole number below `bound` and the fraction that is left.
#[inline(always)]
pub fn split(word: u64, bound: u64) -> (u64, u64) {
    let product = u128::from(word) * u128::from(bound);
    ((product >> 64) as u64, product as u64)
}

/// Whether a word that left `rest` after a split into `outcomes` is kept. As many are for each outcome.
///
/// The surplus is cut from the top, so that a mock generator of all zeros or all ones is never asked twice.
#[inline(always)]
pub fn is_fair(rest: u64, outcomes: u64) -> bool {
    // The first test almost always spares the division.
    !rest >= outcomes || !rest >= outcomes.wrapping_neg() % outcomes
}

/// The next word that is fair to a split into `outcomes`, which must not be zero.
#[inline(always)]
pub fn fair_word(rng: &mut (impl Generator + ?Sized), outcomes: u64) -> u64 {
    loop {
        let word = rng.next_u64();
        if is_fair(word.wrapping_mul(outcomes), outcomes) {
            return word;
        }
        core::hint::cold_path();
    }
}

/// A whole number below `bound`, which must not be zero.
#[inline(always)]
pub fn below(rng: &mut (impl Generator + ?Sized), bound: u64) -> u64 {
    split(fair_word(rng, bound), bound).0
}

/// A whole number from `low` to `high`, both included. It draws nothing unless there is a choice.
#[inline]
pub fn between(rng: &mut (impl Generator + ?Sized), low: i64, high: i64) -> i64 {
    if low < high { low + below(rng, high.abs_diff(low) + 1) as i64 } else { low }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The words that split into `outcome` are a run, and only its last can be unfair, so they can be counted.
    #[test]
    fn every_outcome_has_as_many_fair_words() {
        for outcomes in [1, 2, 3, 7, 1000, 1_000_000_000, (1 << 32) + 1, (1 << 63) + 1, u64::MAX] {
            let first_word = |outcome: u64| (u128::from(outcome) << 64).div_ceil(outcomes.into());
            for outcome in (0..outcomes).take(1000).chain((0..outcomes).rev().take(1000)) {
                let first = first_word(outcome) as u64;
                let last = (first_word(outcome + 1) - 1) as u64;
                assert_eq!([split(first, outcomes).0, split(last, outcomes).0], [outcome; 2]);
                let unfair = (first..=last).rev().take(3).filter(|&word| !is_fair(split(word, outcomes).1, outcomes));
                let fair = u128::from(last - first) + 1 - unfair.count() as u128;
                assert_eq!(fair, (1 << 64) / u128::from(outcomes), "{outcome} of {outcomes}");
            }
        }
    }
}
