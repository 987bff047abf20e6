//! A sheet's steps in chunks, where each has a bit in a mask.

use super::dependents::dependents;
use super::{Body, SheetProgram, Storage};
use crate::id::VariableId;

/// A chunk ends after about this many instructions, even if it has bits to spare.
const CHUNK_INSTRUCTIONS: usize = 1500;

#[derive(Debug)]
pub(crate) struct Schedule {
    /// The positions of each chunk's steps. There is at least one chunk.
    pub(crate) chunks: Vec<Vec<usize>>,
    /// The chunk and bit of each step, unless it has nothing to do.
    bits: Vec<Option<(usize, usize)>>,
}

impl Schedule {
    pub(crate) fn new(program: &SheetProgram) -> Self {
        let (mut schedule, mut size) = (Self { chunks: vec![Vec::new()], bits: Vec::new() }, 0);
        for (position, step) in program.steps.iter().enumerate() {
            let is_stored = matches!(program.storage[step.variable], Storage::Narrow | Storage::Field(_));
            if !is_stored && !step.routine.bodies().any(Body::attempts_anything) {
                schedule.bits.push(None);
                continue;
            }
            if schedule.chunks.last().is_some_and(|chunk| chunk.len() == 64) || size > CHUNK_INSTRUCTIONS {
                schedule.chunks.push(Vec::new());
                size = 0;
            }
            size += step.routine.general.instructions().count();
            let chunk = schedule.chunks.len() - 1;
            schedule.bits.push(Some((chunk, schedule.chunks[chunk].len())));
            schedule.chunks[chunk].push(position);
        }
        schedule
    }

    /// The positions of the steps in a mask.
    #[inline]
    pub(crate) fn steps(&self, mask: &[u64]) -> impl Iterator<Item = usize> {
        self.chunks.iter().zip(mask).flat_map(|(chunk, word)| {
            chunk.iter().enumerate().filter(move |(bit, _)| word >> bit & 1 != 0).map(|(_, &position)| position)
        })
    }

    /// For each of `changed`, the mask of its own step and those that depend on it. A full chunk has every bit set.
    pub(crate) fn masks(&self, program: &SheetProgram, changed: &[VariableId]) -> Vec<Vec<u64>> {
        let mask = |steps: Vec<usize>| {
            let mut words = vec![0_u64; self.chunks.len()];
            steps.into_iter().filter_map(|step| self.bits[step]).for_each(|(chunk, bit)| words[chunk] |= 1 << bit);
            words
                .iter()
                .zip(&self.chunks)
                .map(|(&word, chunk)| if word.count_ones() as usize == chunk.len() { u64::MAX } else { word })
                .collect()
        };
        dependents(program, changed).into_iter().map(mask).collect()
    }
}
