//! Long sheets are split into chunks of steps, because rustc is slow on long functions.

use crate::Error;
use crate::cpu::{self, Cpu, Kernel, Portable};
use crate::path::{Fast, General, Path};
use core::ops::Range;

/// Up to 64 of the steps of a sheet with these values.
pub trait Chunk<const NUMBER: usize> {
    /// Whether the general path rounds, and so gains from CPU dispatch.
    const ROUNDS: bool = false;

    /// Runs each step that has its bit in `dirty`.
    fn run<P: Path>(&mut self, path: P, dirty: u64) -> Result<(), P::Stop>;
}

/// The mask that has each word of `runs` for the chunks of its range.
#[inline]
pub fn mask<const CHUNKS: usize>(runs: &[(Range<usize>, u64)]) -> [u64; CHUNKS] {
    let mut mask = [0; CHUNKS];
    runs.iter().for_each(|(chunks, word)| mask[chunks.clone()].fill(*word));
    mask
}

/// Runs the fast path of a chunk within the caller, where a constant mask leaves only the steps that it names.
#[inline(always)]
pub fn inlined<const NUMBER: usize>(values: &mut impl Chunk<NUMBER>, dirty: u64) -> Option<()> {
    values.run(Fast, dirty).ok()
}

/// Runs the fast path of one chunk among several, as a function of its own.
#[inline(always)]
pub fn fast<const NUMBER: usize>(values: &mut impl Chunk<NUMBER>, dirty: u64) -> Option<()> {
    #[inline(never)]
    fn all<const NUMBER: usize>(values: &mut impl Chunk<NUMBER>) -> Option<()> {
        inlined(values, u64::MAX)
    }
    match dirty {
        0 => Some(()),
        u64::MAX => all(values),
        _ => called(values, dirty),
    }
}

/// [`inlined`] behind a call, which keeps its code out of the caller.
#[inline(never)]
pub fn called<const NUMBER: usize>(values: &mut impl Chunk<NUMBER>, dirty: u64) -> Option<()> {
    inlined(values, dirty)
}

/// Runs the general path of a chunk with the best instructions of this CPU.
#[inline(never)]
pub fn general<const NUMBER: usize>(values: &mut impl Chunk<NUMBER>, dirty: u64) -> Result<(), Error> {
    if dirty == 0 { Ok(()) } else { Steps { values, dirty }.dispatch() }
}

struct Steps<'v, Values, const NUMBER: usize> {
    values: &'v mut Values,
    dirty: u64,
}

impl<Values: Chunk<NUMBER>, const NUMBER: usize> Steps<'_, Values, NUMBER> {
    #[inline(always)]
    fn dispatch(self) -> Result<(), Error> {
        if Values::ROUNDS { cpu::dispatch(self) } else { self.run(Portable) }
    }
}

impl<Values: Chunk<NUMBER>, const NUMBER: usize> Kernel for Steps<'_, Values, NUMBER> {
    type Output = Result<(), Error>;

    #[inline(always)]
    fn run<C: Cpu>(self, cpu: C) -> Self::Output {
        self.values.run(General(cpu), self.dirty)
    }
}
