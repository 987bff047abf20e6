//! The front end: from the text of the rules to what it means.

use crate::base::diagnostic::Diagnostics;
use crate::check::{Checked, check};
use crate::merge::merge;
use crate::source::Sources;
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

    /// What the rules mean, as far as their mistakes let that be told. It is `None` if they are not worth checking.
    pub(super) fn check(&mut self) -> Option<Checked> {
        let is_checkable = !self.sources.incomplete && limits::admit(&self.model, &mut self.diagnostics).is_ok();
        is_checkable.then(|| check(&self.model, &mut self.diagnostics))
    }
}
