//! Runs the IR without compiling it, for the CLI, for live rules and for tests of generated code.

mod comparison;
mod contents;
mod function;
mod list;
#[cfg(feature = "review")]
pub(crate) mod partial;
mod plan;
mod query;
mod quick;
mod sheet;
mod stats;
mod values;

pub use comparison::Comparison;
pub use function::Argument;
#[cfg(feature = "live")]
pub(crate) use function::Passed;
pub use list::{Archetype, List, Loot};
pub use query::Query;
pub use sheet::Instance;
pub use values::Values;

use crate::check::literal;
use crate::datum::{Datum, Format};
use crate::diagnostic::Diagnostic;
use crate::id::SheetId;
use crate::ir::{Body, Place, Program};
use crate::machine::{Machine, refusal};
use crate::rules::Rules;
use plan::Plan;
use rules_runtime::{Error, ErrorKind, Value};
use std::sync::{Arc, OnceLock};

/// Which form of the IR to run. All give the same results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tuning {
    /// The rules as they were lowered, with every check in place.
    Plain,
    /// The same code that is emitted.
    Optimized,
}

impl Tuning {
    #[inline]
    fn program(self, rules: &Rules) -> &Program {
        match self {
            Self::Plain => &rules.0.plain,
            Self::Optimized => &rules.0.optimized,
        }
    }
}

/// Runs a set of [`Rules`].
#[derive(Clone, Debug)]
pub struct Interpreter {
    pub(crate) rules: Rules,
    tuning: Tuning,
    /// For each sheet, once it is needed.
    plans: Vec<OnceLock<Arc<Plan>>>,
}

impl Interpreter {
    /// An interpreter for `rules`.
    pub fn new(rules: &Rules, tuning: Tuning) -> Self {
        Self { rules: rules.clone(), tuning, plans: vec![OnceLock::new(); rules.0.checked.sheets.len()] }
    }

    fn program(&self) -> &Program {
        self.tuning.program(&self.rules)
    }

    /// A sheet with default inputs, and nothing worked out yet.
    pub(crate) fn blank(&self, sheet: SheetId) -> Values {
        Values::blank(self.plans[sheet].get_or_init(|| Plan::new(&self.rules, self.tuning, sheet).into()))
    }

    fn machine<'m>(&'m self, registers: &'m mut Vec<Datum>, read: &'m dyn Fn(Place) -> Datum) -> Machine<'m> {
        Machine::new(&self.rules.0.checked.tables, &self.program().names, registers, read)
    }

    /// Reads `text` as it would be written in a cell.
    fn parse(&self, text: &str, format: Format) -> Result<Value, Diagnostic> {
        let tables = &self.rules.0.checked.tables;
        let value = literal::parse(text.into(), format, tables).and_then(|datum| tables.value(&datum, format));
        value.ok_or_else(|| literal::refusal(text.into(), format, tables, &mut Default::default()))
    }

    fn result(&self, datum: Datum, body: &Body) -> Result<Value, Error> {
        let value = self.rules.0.checked.tables.value(&datum, body.result_type().format());
        value.ok_or_else(|| {
            refusal(
                ErrorKind::WrongFormat,
                "a row with a key of several columns has no value: name one of its columns",
                &[],
            )
        })
    }
}
