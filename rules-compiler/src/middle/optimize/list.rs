//! The formulas of lists.

use super::Optimizer;
use crate::base::diagnostic::Diagnostic;
use crate::program::schema::Signature;
use crate::program::{Instruction, Routine};

impl Optimizer<'_> {
    pub(super) fn list_formula(&mut self, routine: &Routine, formula: &Signature) -> Routine {
        let errors_before = self.diagnostics.error_count();
        let Routine { general, tuned } = self.export(routine, &formula.name, &formula.parameters);
        let fault = general.instructions().find_map(|instruction| match instruction {
            Instruction::Attempt(_, _, fault) => fault.as_ref(),
            _ => None,
        });
        // Only a list with parameters returns a `Result`.
        if let Some(fault) =
            fault.filter(|_| formula.parameters.is_empty() && self.diagnostics.error_count() == errors_before)
        {
            let problem = Diagnostic::at(fault.span, "this might fault, which a list without parameters cannot report")
                .label(fault.reason.message(&vec![None; fault.values.len()]));
            self.diagnostics.report(problem.help("give it a fallback with `iferror`, and bounds with `clamp`"));
        }
        // These are small and many, so one without checks is not worth a second form.
        Routine { tuned: tuned.filter(|_| fault.is_some()), general }
    }
}
