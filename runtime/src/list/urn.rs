//! A weighted pick among any number of lines, without room for their weights.
//!
//! It keeps the total weight of each block of lines, and works out the weights of one block again to pick from it.

use super::candidates::{Candidates, Taken};
use super::{Formulas, UNIT};
use crate::Error;
use crate::random::{Generator, below, draw};

const BLOCKS: usize = 32;

/// A line, and its position among the candidates.
#[derive(Clone, Copy)]
pub(super) struct Pick {
    pub(super) line: u32,
    position: u32,
    weight: u64,
}

pub(super) struct Urn<'u, 'b, F> {
    formulas: &'u F,
    candidates: &'u Candidates<'b>,
    blocks: [u64; BLOCKS],
    /// A block has two to the power of this many lines.
    block_shift: u32,
    are_whole: bool,
    /// What random weights follow from, so that they come out the same when they are worked out again.
    word: u64,
}

impl<'u, 'b, F: Formulas<'b>> Urn<'u, 'b, F> {
    pub(super) fn new(formulas: &'u F, candidates: &'u Candidates<'b>) -> Self {
        let block_shift = candidates.count().div_ceil(BLOCKS as u32).next_power_of_two().ilog2();
        Self { formulas, candidates, blocks: [0; BLOCKS], block_shift, are_whole: true, word: 0 }
    }

    /// Works out the weights of all lines that are not `taken`.
    pub(super) fn fill(&mut self, word: u64, taken: &Taken<'_>) -> Result<(), Error> {
        self.blocks = [0; BLOCKS];
        self.are_whole = true;
        self.word = word;
        self.candidates.lines().enumerate().try_for_each(|(position, line)| {
            let weight = self.weight(line, position as u32, taken)?;
            self.blocks[position >> self.block_shift] += weight;
            self.are_whole &= weight.is_multiple_of(UNIT as u64);
            Ok(())
        })
    }

    #[inline(always)]
    fn weight(&self, line: u32, position: u32, taken: &Taken<'_>) -> Result<u64, Error> {
        if taken.has(self.candidates.class(line)) {
            return Ok(0);
        }
        let chance = self.formulas.data().lines.at(line).chance;
        Ok(chance.get(self.formulas, &mut draw::for_line(self.word, position))? as u64)
    }

    /// Draws nothing if no weight is left.
    pub(super) fn pick(&self, taken: &Taken<'_>, rng: &mut (impl Generator + ?Sized)) -> Result<Option<Pick>, Error> {
        let total: u64 = self.blocks.iter().sum();
        if total == 0 {
            return Ok(None);
        }
        let mut ticket = if self.are_whole { below(rng, total / UNIT as u64) * UNIT as u64 } else { below(rng, total) };
        let mut block = 0;
        while ticket >= self.blocks[block] {
            ticket -= self.blocks[block];
            block += 1;
        }
        let first = block << self.block_shift;
        for (position, line) in (first as u32..).zip(self.candidates.lines().skip(first)) {
            let weight = self.weight(line, position, taken)?;
            if ticket < weight {
                return Ok(Some(Pick { line, position, weight }));
            }
            ticket -= weight;
        }
        unreachable!("the weights of a block add up to its total")
    }

    /// Takes out the weight of one line.
    pub(super) fn remove(&mut self, pick: Pick) {
        self.blocks[(pick.position >> self.block_shift) as usize] -= pick.weight;
    }

    /// Takes out the weights of all lines of `class`, which is not yet `taken`.
    pub(super) fn remove_class(&mut self, class: u32, taken: &Taken<'_>) -> Result<(), Error> {
        let candidates = self.candidates;
        let mut members = candidates.lines().enumerate().filter(|&(_, line)| candidates.class(line) == class);
        members.try_for_each(|(position, line)| {
            self.blocks[position >> self.block_shift] -= self.weight(line, position as u32, taken)?;
            Ok(())
        })
    }
}
