//! The generator whose sequence never changes.

use rand_core::{Infallible, SeedableRng, TryRng, utils};

/// A fast, seedable generator that gives the same sequence on every target and in every release.
///
/// It is xoshiro256++, seeded through SplitMix64, and is not for secrets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rng([u64; 4]);

impl Rng {
    /// The generator that `rules roll --seed` uses. The same as [`SeedableRng::seed_from_u64`].
    pub fn new(mut seed: u64) -> Self {
        Self(core::array::from_fn(|_| split_mix(&mut seed)))
    }

    /// The present state, from which [`SeedableRng::from_seed`] carries on.
    pub fn to_seed(&self) -> [u8; 32] {
        core::array::from_fn(|byte| self.0[byte / 8].to_le_bytes()[byte % 8])
    }
}

#[inline]
pub(super) fn split_mix(state: &mut u64) -> u64 {
    *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mixed = (*state ^ *state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 31
}

impl SeedableRng for Rng {
    type Seed = [u8; 32];

    fn from_seed(seed: [u8; 32]) -> Self {
        // A state of zeros would stay that way.
        if seed == [0; 32] { Self::new(0) } else { Self(utils::read_words(&seed)) }
    }

    fn seed_from_u64(seed: u64) -> Self {
        Self::new(seed)
    }
}

impl TryRng for Rng {
    type Error = Infallible;

    #[inline]
    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        self.try_next_u64().map(|word| (word >> 32) as u32)
    }

    #[inline]
    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        let [a, b, c, d] = self.0;
        self.0 = [a ^ b ^ d, a ^ b ^ c, a ^ c ^ b << 17, (b ^ d).rotate_left(45)];
        Ok(a.wrapping_add(d).rotate_left(23).wrapping_add(a))
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        utils::fill_bytes_via_next_word(bytes, || self.try_next_u64())
    }
}

/// A generator made of a function that gives words.
pub(crate) struct FromFn<F>(pub(crate) F);

impl<F: FnMut() -> u64> TryRng for FromFn<F> {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok((self.0)() as u32)
    }

    #[inline]
    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok((self.0)())
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        utils::fill_bytes_via_next_word(bytes, || self.try_next_u64())
    }
}
