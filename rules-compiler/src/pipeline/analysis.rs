//! The front end: from the text of the rules to what it means.

use crate::base::diagnostic::Diagnostics;
use crate::base::references::Reference;
use crate::check::{Checked, check};
use crate::merge::merge;
use crate::source::{Mark, Report, Sources};
use crate::syntax::model::{Model, limits};
use crate::syntax::read;

/// The rules as they were written, with their layers merged.
pub(crate) struct Written<'s> {
    pub(crate) model: Model<'s>,
    pub(super) sources: &'s Sources,
    pub(super) diagnostics: Diagnostics,
}

impl<'s> Written<'s> {
    pub(crate) fn read(sources: &'s Sources) -> Self {
        let mut diagnostics = sources.problems.clone();
        let model = merge(read(sources, &mut diagnostics), sources, &mut diagnostics);
        if sources.incomplete {
            // After a file that could not be read, any other problem might only be its echo.
            diagnostics = sources.problems.clone();
        }
        Self { model, sources, diagnostics }
    }

    /// What the rules mean, as far as their mistakes let that be told.
    pub(super) fn check(&mut self) -> Checked {
        let is_checkable = !self.sources.incomplete && limits::admit(&self.model, &mut self.diagnostics).is_ok();
        let nothing = Model::default();
        check(if is_checkable { &self.model } else { &nothing }, &mut self.diagnostics)
    }
}

/// What the front end makes of any rules, whatever their mistakes.
#[derive(Clone, Debug)]
pub struct Analysis {
    /// Their mistakes and warnings.
    pub report: Report,
    /// Each use of a name that means something, and then where that is declared. They are in the order of the files.
    pub references: Vec<[Mark; 2]>,
}

impl Analysis {
    /// Reads and checks `sources`, and compiles nothing.
    pub fn of(sources: &Sources) -> Self {
        let mut written = Written::read(sources);
        written.check();
        let mut references = std::mem::take(&mut written.diagnostics.references);
        references.sort_unstable();
        references.dedup();
        let marks = |Reference { usage, declaration }| [usage, declaration].map(|span| Mark::new(span, "", sources));
        Self {
            references: references.into_iter().map(marks).collect(),
            report: written.diagnostics.into_report(sources),
        }
    }
}
