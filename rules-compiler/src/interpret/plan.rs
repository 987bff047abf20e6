//! What all interpreted sheets of one kind share.

use super::Tuning;
use super::quick::Quick;
use crate::datum::Datum;
use crate::id::{SheetId, VariableId};
use crate::ir::{Layout, Program};
use crate::rules::Rules;
use std::sync::OnceLock;

#[derive(Debug)]
pub(super) struct Plan {
    pub(super) rules: Rules,
    tuning: Tuning,
    pub(super) sheet: SheetId,
    pub(super) layout: Layout,
    /// The tuned path, which plain rules do not have.
    pub(super) quick: Option<Quick>,
    /// An entry for each variable up to the last input.
    pub(super) default_inputs: Vec<Datum>,
    pub(super) all_steps: Vec<u64>,
    /// For each input, once it has been set.
    dependents: Vec<OnceLock<Vec<u64>>>,
}

impl Plan {
    pub(super) fn new(rules: &Rules, tuning: Tuning, sheet: SheetId) -> Self {
        let (checked, program) = (&rules.0.checked.sheets[sheet], &tuning.program(rules).sheets[sheet]);
        let layout = Layout::new(program, checked, &rules.0.checked, &rules.0.sources);
        let count = checked.inputs().last().map_or(0, |(input, _)| input.index() + 1);
        let defaults = checked.variables[..count].iter().map(|variable| variable.input_default().cloned());
        Self {
            rules: rules.clone(),
            tuning,
            sheet,
            quick: (tuning == Tuning::Optimized).then(|| Quick::new(program)),
            default_inputs: defaults.map(|default| default.unwrap_or(Datum::Boolean(false))).collect(),
            all_steps: vec![u64::MAX; layout.schedule.chunks.len()],
            dependents: vec![OnceLock::new(); count],
            layout,
        }
    }

    #[inline]
    pub(super) fn program(&self) -> &Program {
        self.tuning.program(&self.rules)
    }

    /// The mask of the steps that must run when `input` changes.
    pub(super) fn dependents(&self, input: VariableId) -> &[u64] {
        let program = &self.program().sheets[self.sheet];
        self.dependents[input].get_or_init(|| self.layout.schedule.masks(program, &[input]).concat())
    }
}
