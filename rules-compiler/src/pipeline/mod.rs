//! Calls the stages in turn. Start reading at [`Rules::of`].

mod analysis;
#[cfg(feature = "format")]
mod build_script;
mod derive;
mod rust;

pub use analysis::Analysis;
pub(crate) use analysis::Written;
#[cfg(feature = "format")]
pub use build_script::Build;
pub use derive::{Host, Mismatch, Unfilled};

use crate::backend::rust::Idents;
use crate::check::Checked;
use crate::middle::layout::lay_out;
use crate::middle::lower::lower;
use crate::middle::optimize::optimize;
use crate::program::schema::Schema;
use crate::program::{Code, Program};
use crate::source::{Report, Sources};
use crate::syntax::model::stored::StoredValue;
use std::sync::{Arc, OnceLock};

/// Rules that have passed every check. Cloning them is cheap.
#[derive(Clone, Debug)]
pub struct Rules(Arc<Compiled>);

#[derive(Debug)]
struct Compiled {
    sources: Arc<Sources>,
    checked: Checked,
    schema: Arc<Schema>,
    plain: Form,
    optimized: Form,
    stored: Vec<StoredValue>,
    warnings: Report,
}

/// The code at one [`Tuning`]. It is laid out when it is first needed.
#[derive(Debug)]
struct Form {
    code: Arc<Code>,
    program: OnceLock<Arc<Program>>,
}

impl From<Code> for Form {
    fn from(code: Code) -> Self {
        Self { code: Arc::new(code), program: OnceLock::new() }
    }
}

/// Which form of the code to run. Both give the same results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tuning {
    /// The rules as they were lowered, with every check in place.
    Plain,
    /// The same code that is emitted.
    Optimized,
}

/// What the rules are compiled for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Any,
    /// Rust cannot tell all names apart that the rules can.
    Rust,
}

impl Rules {
    /// Reads and checks `sources`.
    ///
    /// # Errors
    /// With every mistake in them.
    pub fn compile(sources: Sources) -> Result<Self, Report> {
        let sources = Arc::new(sources);
        Self::of(&mut Written::read(&sources), &sources, Purpose::Any)
    }

    /// [`Rules::compile`], for rules that are to become Rust.
    ///
    /// # Errors
    /// Also if two of their names would be one in Rust.
    pub fn compile_for_rust(sources: Sources) -> Result<Self, Report> {
        let sources = Arc::new(sources);
        Self::of(&mut Written::read(&sources), &sources, Purpose::Rust)
    }

    pub(crate) fn of(written: &mut Written<'_>, sources: &Arc<Sources>, purpose: Purpose) -> Result<Self, Report> {
        let checked = written.check();
        let schema = checked.schema();
        let diagnostics = &mut written.diagnostics;
        if purpose == Purpose::Rust {
            Idents::new(&schema, diagnostics);
        }
        let Ok(plain) = diagnostics.outcome().and_then(|()| lower(&checked, diagnostics)) else {
            return Err(rust::failure(written));
        };
        let optimized = optimize(&plain, &schema);
        Ok(Self(Arc::new(Compiled {
            sources: Arc::clone(sources),
            checked,
            schema: Arc::new(schema),
            plain: plain.into(),
            optimized: optimized.into(),
            stored: std::mem::take(&mut written.model.stored),
            warnings: std::mem::take(diagnostics).into_report(sources),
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

    pub(crate) fn checked(&self) -> &Checked {
        &self.0.checked
    }

    pub(crate) fn schema(&self) -> &Arc<Schema> {
        &self.0.schema
    }

    /// What workbooks have stored beside their cell formulas.
    pub(crate) fn stored(&self) -> &[StoredValue] {
        &self.0.stored
    }

    fn form(&self, tuning: Tuning) -> &Form {
        match tuning {
            Tuning::Plain => &self.0.plain,
            Tuning::Optimized => &self.0.optimized,
        }
    }

    pub(crate) fn code(&self, tuning: Tuning) -> &Code {
        &self.form(tuning).code
    }

    pub(crate) fn program(&self, tuning: Tuning) -> &Arc<Program> {
        let Compiled { sources, checked, schema, .. } = &*self.0;
        let form = self.form(tuning);
        form.program.get_or_init(|| Arc::new(lay_out(form.code.clone(), checked, schema.clone(), sources.clone())))
    }
}

#[cfg(feature = "interpreter")]
impl crate::backend::interpret::Interpreter {
    /// An interpreter for `rules`.
    pub fn new(rules: &Rules, tuning: Tuning) -> Self {
        Self::of(Arc::clone(rules.program(tuning)))
    }
}
