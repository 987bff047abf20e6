use crate::Error;
use crate::cpu::{self, Cpu, Kernel, Portable};
use core::ops::Range;

/// Up to 64 steps of a sheet. Long sheets are split, because rustc is slow on long functions.
pub trait Chunk {
    /// The sheet's values.
    type Values;

    /// Whether the general path rounds, and so gains from CPU dispatch.
    const ROUNDS: bool;

    /// This chunk's part of [`Recompute::tuned`](super::Recompute::tuned).
    fn tuned(values: &mut Self::Values, dirty: u64) -> Option<()>;

    /// This chunk's part of [`Recompute::general`](super::Recompute::general).
    fn general(cpu: impl Cpu, values: &mut Self::Values, dirty: u64) -> Result<(), Error>;
}

/// The mask that has each word of `runs` for the chunks of its range.
#[inline]
pub fn mask<const CHUNKS: usize>(runs: &[(Range<usize>, u64)]) -> [u64; CHUNKS] {
    let mut mask = [0; CHUNKS];
    runs.iter().for_each(|(chunks, word)| mask[chunks.clone()].fill(*word));
    mask
}

/// Runs the tuned path of one chunk among several, as a function of its own.
#[inline(always)]
pub fn tuned<C: Chunk>(values: &mut C::Values, dirty: u64) -> Option<()> {
    #[inline(never)]
    fn all<C: Chunk>(values: &mut C::Values) -> Option<()> {
        C::tuned(values, u64::MAX)
    }
    match dirty {
        0 => Some(()),
        u64::MAX => all::<C>(values),
        _ => called::<C>(values, dirty),
    }
}

/// [`Chunk::tuned`] behind a call, which keeps its code out of the caller.
#[inline(never)]
pub fn called<C: Chunk>(values: &mut C::Values, dirty: u64) -> Option<()> {
    C::tuned(values, dirty)
}

/// Runs the general path of a chunk with the best instructions of this CPU.
#[inline(never)]
pub fn general<C: Chunk>(values: &mut C::Values, dirty: u64) -> Result<(), Error> {
    struct General<'a, C: Chunk>(&'a mut C::Values, u64);

    impl<C: Chunk> Kernel for General<'_, C> {
        type Output = Result<(), Error>;

        #[inline(always)]
        fn run<P: Cpu>(self, cpu: P) -> Self::Output {
            C::general(cpu, self.0, self.1)
        }
    }

    if dirty == 0 {
        Ok(())
    } else if C::ROUNDS {
        cpu::dispatch(General::<C>(values, dirty))
    } else {
        C::general(Portable, values, dirty)
    }
}
