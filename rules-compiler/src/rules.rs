//! The pipeline.

use crate::check::{Checked, check};
use crate::diagnostic::{Diagnostics, Outcome, Report};
use crate::emit::{self, Idents};
use crate::ir::{Pages, Program};
use crate::lower::lower;
use crate::merge::merge;
use crate::model::Model;
use crate::optimize::optimize;
use crate::read::read;
use crate::source::Sources;
use std::sync::Arc;

/// Rules that have passed every check. Cloning them is cheap.
#[derive(Clone, Debug)]
pub struct Rules(pub(crate) Arc<Compiled>);

#[derive(Debug)]
pub(crate) struct Compiled {
    pub(crate) sources: Sources,
    pub(crate) checked: Checked,
    pub(crate) idents: Idents,
    pub(crate) plain: Program,
    pub(crate) optimized: Program,
    pub(crate) pages: Pages,
    #[cfg(feature = "live")]
    pub(crate) links: std::sync::OnceLock<crate::live::Links>,
    pub(crate) stored: Vec<crate::stored::StoredValue>,
    /// Where the formula of each function is written.
    #[cfg(feature = "review")]
    pub(crate) function_bodies: Vec<crate::source::Span>,
    warnings: Report,
}

impl Rules {
    /// Reads and checks `sources`.
    ///
    /// # Errors
    /// With every mistake in them.
    pub fn compile(sources: Sources) -> Result<Self, Report> {
        Self::compile_with(sources, |_, _| {})
    }

    /// Lets `adapt` change what was read before it is checked.
    pub(crate) fn compile_with(
        sources: Sources,
        adapt: impl for<'a> FnOnce(&mut Model<'a>, &'a Sources),
    ) -> Result<Self, Report> {
        let mut diagnostics = sources.problems.clone();
        // After a file that could not be read, any other problem might only be its echo.
        let mut unreliable = Diagnostics::default();
        let while_reading = if sources.incomplete { &mut unreliable } else { &mut diagnostics };
        let mut model = merge(read(&sources, while_reading), &sources, while_reading);
        if !sources.incomplete {
            adapt(&mut model, &sources);
        }
        let stages = |diagnostics: &mut Diagnostics| -> Outcome<_> {
            if sources.incomplete {
                return Err(diagnostics.earlier());
            }
            crate::limits::admit(&model, diagnostics)?;
            let checked = check(&model, diagnostics);
            let idents = Idents::new(&checked, diagnostics);
            diagnostics.outcome()?;
            let plain = lower(&checked, diagnostics)?;
            let optimized = optimize(&plain, &checked, diagnostics);
            diagnostics.outcome().map(|()| (checked, idents, plain, optimized))
        };
        let result = stages(&mut diagnostics);
        let mut report = diagnostics.into_report(&sources);
        let Ok((checked, idents, plain, optimized)) = result else {
            report.items = emit::items(&model);
            return Err(report);
        };
        let pages = crate::lower::list::pages(&checked, &sources);
        #[cfg(feature = "review")]
        let function_bodies =
            model.functions.iter().filter_map(|function| Some(function.body.as_ref()?.span)).collect();
        let stored = { model }.stored;
        Ok(Self(Arc::new(Compiled {
            sources,
            checked,
            idents,
            plain,
            optimized,
            pages,
            stored,
            #[cfg(feature = "review")]
            function_bodies,
            #[cfg(feature = "live")]
            links: Default::default(),
            warnings: report,
        })))
    }

    /// What is allowed, but probably not meant.
    pub fn warnings(&self) -> &Report {
        &self.0.warnings
    }

    /// The files that the rules came from.
    pub fn sources(&self) -> &Sources {
        &self.0.sources
    }
}
