//! Which steps must run again after a change.

use super::Step;
use crate::id::VariableId;

/// For each of `changed`, the positions in `steps` of itself and of all that depend on it.
pub(crate) fn dependents(steps: &[Step], changed: &[VariableId]) -> Vec<Vec<usize>> {
    let reads: Vec<Vec<VariableId>> = steps.iter().map(|step| step.routine.general.stats_read().collect()).collect();
    let mut dependents = vec![Vec::new(); changed.len()];
    // One pass over the steps serves as many variables as a word has bits.
    for (changed, dependents) in changed.chunks(64).zip(dependents.chunks_mut(64)) {
        let mut reached_by = vec![0_u64; steps.len()];
        changed.iter().enumerate().for_each(|(bit, &variable)| reached_by[variable] |= 1 << bit);
        for (position, (step, reads)) in steps.iter().zip(&reads).enumerate() {
            let mut bits = reads.iter().fold(reached_by[step.variable], |bits, &read| bits | reached_by[read]);
            reached_by[step.variable] = bits;
            while bits != 0 {
                dependents[bits.trailing_zeros() as usize].push(position);
                bits &= bits - 1;
            }
        }
    }
    dependents
}
