//! Which steps must run again after a change.

use super::SheetProgram;
use crate::id::VariableId;

/// For each of `changed`, the positions among the steps of itself and of all that depend on it.
pub(super) fn dependents(program: &SheetProgram, changed: &[VariableId]) -> Vec<Vec<usize>> {
    let steps = &program.steps;
    let reads: Vec<Vec<VariableId>> =
        steps.iter().map(|step| step.routine.bodies().flat_map(super::Body::variables_read).collect()).collect();
    let mut dependents = vec![Vec::new(); changed.len()];
    // One pass over the steps serves as many variables as a word has bits.
    for (changed, dependents) in changed.chunks(64).zip(dependents.chunks_mut(64)) {
        let mut reached_by = vec![0_u64; program.storage.len()];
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
