//! A sheet's steps in chunks, where each has a bit in a mask.

use super::{Body, SheetCode, Step, Storage};
use crate::base::id::VariableId;

/// A chunk ends after about this many instructions, even if it has bits to spare.
const CHUNK_INSTRUCTIONS: usize = 1500;

#[derive(Debug)]
pub(crate) struct Schedule {
    /// The positions of each chunk's steps. There is at least one chunk.
    pub(crate) chunks: Vec<Vec<usize>>,
}

impl Schedule {
    pub(crate) fn new(program: &SheetCode) -> Self {
        let mut schedule = Self { chunks: vec![Vec::new()] };
        let mut size = 0;
        for (position, step) in program.steps.iter().enumerate() {
            let is_stored = matches!(program.storage[step.variable], Storage::Narrow | Storage::Field(_));
            if !is_stored && !step.routine.bodies().any(Body::attempts_anything) {
                continue;
            }
            if schedule.chunks.last().is_some_and(|chunk| chunk.len() == 64) || size > CHUNK_INSTRUCTIONS {
                schedule.chunks.push(Vec::new());
                size = 0;
            }
            size += step.routine.general.instructions().count();
            let chunk = schedule.chunks.len() - 1;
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
    pub(crate) fn masks(&self, program: &SheetCode, changed: &[VariableId]) -> Vec<Vec<u64>> {
        let reads = |step: &Step| {
            let gates = program.awaits.get(step.variable.index()).into_iter().flatten().copied();
            step.routine.bodies().flat_map(Body::variables_read).chain(gates).collect()
        };
        let reads: Vec<Vec<VariableId>> = program.steps.iter().map(reads).collect();
        let mut masks = vec![vec![0_u64; self.chunks.len()]; changed.len()];
        // One pass over the steps serves as many variables as a word has bits.
        for (changed, masks) in changed.chunks(64).zip(masks.chunks_mut(64)) {
            let mut reached_by = vec![0_u64; program.storage.len()];
            changed.iter().enumerate().for_each(|(bit, &variable)| reached_by[variable] |= 1 << bit);
            for (step, reads) in program.steps.iter().zip(&reads) {
                reached_by[step.variable] |= reads.iter().fold(0, |bits, &read| bits | reached_by[read]);
            }
            for (chunk, steps) in self.chunks.iter().enumerate() {
                let causes = steps.iter().map(|&step| reached_by[program.steps[step].variable]);
                let of_all = causes.clone().fold(u64::MAX >> (64 - changed.len()), |all, causes| all & causes);
                set_bits(of_all).for_each(|variable| masks[variable][chunk] = u64::MAX);
                for (bit, causes) in causes.enumerate() {
                    set_bits(causes & !of_all).for_each(|variable| masks[variable][chunk] |= 1 << bit);
                }
            }
        }
        masks
    }
}

fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}
