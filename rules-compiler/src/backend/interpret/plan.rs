//! What all interpreted sheets of one kind share.

use super::flat::Flat;
use crate::base::id::{SheetId, VariableId};
use crate::lang::Datum;
use crate::program::{Layout, Program, SheetCode};
use std::sync::{Arc, OnceLock};

#[derive(Debug)]
pub(super) struct Plan {
    pub(super) program: Arc<Program>,
    pub(super) sheet: SheetId,
    /// The fast path, which plain rules do not have.
    pub(super) flat: Option<Flat>,
    /// The variable of each input.
    pub(super) inputs: Vec<VariableId>,
    /// An entry for each variable up to the last input.
    pub(super) default_inputs: Vec<Datum>,
    pub(super) all_steps: Vec<u64>,
    /// For each input, once it has been set.
    dependents: Vec<OnceLock<Vec<u64>>>,
    pub(super) fingerprint: OnceLock<u64>,
}

impl Plan {
    pub(super) fn new(program: &Arc<Program>, sheet: SheetId) -> Self {
        let schema = &program.schema.sheets[sheet];
        let code = &program.code.sheets[sheet];
        let inputs: Vec<VariableId> = schema.inputs().map(|(input, _)| input).collect();
        let count = inputs.last().map_or(0, |input| input.index() + 1);
        let defaults = schema.variables[..count].iter().map(|variable| variable.input_default.clone());
        Self {
            program: Arc::clone(program),
            sheet,
            flat: code.steps.iter().any(|step| step.routine.fast.is_some()).then(|| Flat::new(code)),
            inputs,
            default_inputs: defaults.map(|default| default.unwrap_or(Datum::Boolean(false))).collect(),
            all_steps: vec![u64::MAX; program.layouts[sheet].schedule.chunks.len()],
            dependents: vec![OnceLock::new(); count],
            fingerprint: OnceLock::new(),
        }
    }

    #[inline]
    pub(super) fn code(&self) -> &SheetCode {
        &self.program.code.sheets[self.sheet]
    }

    #[inline]
    pub(super) fn layout(&self) -> &Layout {
        &self.program.layouts[self.sheet]
    }

    /// The mask of the steps that must run when `input` changes.
    pub(super) fn dependents(&self, input: VariableId) -> &[u64] {
        self.dependents[input].get_or_init(|| self.layout().schedule.masks(self.code(), &[input]).concat())
    }
}
