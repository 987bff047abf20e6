//! What is worth knowing about rules that compile, and that a build does not look for.

use crate::failure::print_problems;
use crate::progress::Progress;
use rules_compiler::{Comparison, Problem, Report, Risk, Rules};

pub(crate) struct Review {
    /// Of the results with those that their workbooks store.
    pub(crate) comparison: Comparison,
    idle_rules: Report,
    pub(crate) risks: Vec<Risk>,
}

impl Review {
    pub(crate) fn of(rules: &Rules) -> Self {
        let _progress = Progress::start("Reviewing the rules", 0);
        Self { comparison: rules.compare_with_workbooks(), idle_rules: rules.idle_rules(), risks: rules.risks() }
    }

    pub(crate) fn print_warnings(&self) {
        self.warnings().into_iter().for_each(print_problems);
    }

    /// The warnings of the build, and then its own.
    pub(crate) fn problems<'r>(&'r self, rules: &'r Rules) -> impl Iterator<Item = &'r Problem> {
        [rules.warnings()].into_iter().chain(self.warnings()).flat_map(Report::problems)
    }

    fn warnings(&self) -> [&Report; 2] {
        [&self.comparison.report, &self.idle_rules]
    }
}
