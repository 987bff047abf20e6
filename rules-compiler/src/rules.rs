//! The pipeline.

use crate::check::{Checked, check};
use crate::diagnostic::{Diagnostics, Outcome, Report};
use crate::emit::{self, Idents};
use crate::id::SheetId;
use crate::interpret::{Quick, Tuning};
use crate::ir::{Layout, Pages, Program};
use crate::lower::lower;
use crate::merge::merge;
use crate::model::Model;
use crate::optimize::optimize;
use crate::read::read;
use crate::source::Sources;
use std::sync::{Arc, OnceLock};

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
    /// For each [`Tuning`], once it is needed.
    layouts: [OnceLock<Vec<Layout>>; 2],
    /// The quick form of each optimised sheet, once it is needed.
    quick: OnceLock<Vec<Quick>>,
    #[cfg(feature = "live")]
    pub(crate) links: OnceLock<crate::live::Links>,
    pub(crate) stored: Vec<crate::stored::StoredValue>,
    /// Where the formula of each function is written.
    #[cfg(feature = "review")]
    pub(crate) function_bodies: Vec<crate::source::Span>,
    warnings: Report,
}

impl Compiled {
    pub(crate) fn program(&self, tuning: Tuning) -> &Program {
        match tuning {
            Tuning::Plain => &self.plain,
            Tuning::Optimized => &self.optimized,
        }
    }

    pub(crate) fn quick(&self, sheet: SheetId) -> &Quick {
        &self.quick.get_or_init(|| self.optimized.sheets.iter().map(Quick::new).collect())[sheet]
    }

    pub(crate) fn layouts(&self, tuning: Tuning) -> &[Layout] {
        self.layouts[tuning as usize].get_or_init(|| {
            let sheets = self.program(tuning).sheets.iter().zip(&self.checked.sheets);
            sheets.map(|(program, sheet)| Layout::new(program, sheet, &self.checked, &self.sources)).collect()
        })
    }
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
            layouts: Default::default(),
            quick: OnceLock::new(),
            #[cfg(feature = "live")]
            links: OnceLock::new(),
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
