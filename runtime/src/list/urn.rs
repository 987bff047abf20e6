//! A weighted pick among any number of lines, without room for their weights.
//!
//! It keeps the total weight of each block of lines, and works out the weights of one block again to pick from it.

use super::candidates::{Candidates, Piece, Taken};
use super::record::Quantity;
use super::{Formulas, UNIT};
use crate::Error;
use crate::random::{Generator, below, draw};
use core::ops::Range;

const BLOCKS: usize = 32;
/// Smaller blocks would cost more to set up than they save.
const SMALLEST_BLOCK: u32 = 16;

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
        let block_shift = candidates.count().div_ceil(BLOCKS as u32).max(SMALLEST_BLOCK).next_power_of_two().ilog2();
        Self { formulas, candidates, blocks: [0; BLOCKS], block_shift, are_whole: true, word: 0 }
    }

    /// Works out the weights of all lines that are not `taken`.
    pub(super) fn fill(&mut self, word: u64, taken: &Taken<'_>) -> Result<(), Error> {
        self.word = word;
        let mut are_whole = true;
        let checks_classes = !taken.is_empty();
        for block in 0..self.candidates.count().div_ceil(1 << self.block_shift) as usize {
            let mut total = 0;
            for Piece { first, run } in self.candidates.pieces(self.positions(block)) {
                for (line, offset) in self.formulas.data().lines.part(run).iter().zip(0..) {
                    if !(checks_classes && taken.has(self.candidates.class(run.start + offset))) {
                        let weight = self.weight(line.chance, first + offset)?;
                        total += weight;
                        are_whole &= weight.is_multiple_of(UNIT as u64);
                    }
                }
            }
            self.blocks[block] = total;
        }
        self.are_whole = are_whole;
        Ok(())
    }

    #[inline(always)]
    fn positions(&self, block: usize) -> Range<u32> {
        (block as u32) << self.block_shift..(block as u32 + 1) << self.block_shift
    }

    #[inline(always)]
    fn weight(&self, chance: Quantity, position: u32) -> Result<u64, Error> {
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
        for Piece { first, run } in self.candidates.pieces(self.positions(block)) {
            for (line, position) in run.indices().zip(first..) {
                if !taken.has(self.candidates.class(line)) {
                    let weight = self.weight(self.formulas.data().lines.at(line).chance, position)?;
                    let Some(rest) = ticket.checked_sub(weight) else {
                        return Ok(Some(Pick { line, position, weight }));
                    };
                    ticket = rest;
                }
            }
        }
        unreachable!("the weights of a block add up to its total")
    }

    /// Takes out the weight of one line.
    pub(super) fn remove(&mut self, pick: Pick) {
        self.blocks[(pick.position >> self.block_shift) as usize] -= pick.weight;
    }

    /// Takes out the weights of all lines of `class`.
    pub(super) fn remove_class(&mut self, class: u32) -> Result<(), Error> {
        let candidates = self.candidates;
        for Piece { first, run } in candidates.pieces(0..u32::MAX) {
            for (own, offset) in candidates.classes_of(run).zip(0..) {
                if own == class {
                    let line = run.start + offset;
                    let position = first + offset;
                    let weight = self.weight(self.formulas.data().lines.at(line).chance, position)?;
                    self.remove(Pick { line, position, weight });
                }
            }
        }
        Ok(())
    }
}
