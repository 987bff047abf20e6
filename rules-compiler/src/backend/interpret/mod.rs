//! Runs the IR without compiling it, for the CLI, for live rules and for tests of generated code.

mod contents;
mod effects;
mod flat;
mod function;
mod inspect;
mod list;
mod plan;
mod sheet;
mod stats;
mod values;

pub use effects::Named;
pub use function::Argument;
pub(crate) use function::{Call, Passed};
pub use list::{Archetype, List, Loot};
pub use sheet::Instance;
pub use values::Values;

use crate::base::id::SheetId;
use crate::lang::Datum;
use crate::program::machine::Machine;
use crate::program::{Body, Place, Program};
use plan::Plan;
use rules_runtime::error::Cause;
use rules_runtime::{Error, Value};
use std::sync::{Arc, OnceLock};

/// Runs a set of rules.
#[derive(Clone, Debug)]
pub struct Interpreter {
    pub(crate) program: Arc<Program>,
    /// For each sheet, once it is needed.
    plans: Vec<OnceLock<Arc<Plan>>>,
}

impl Interpreter {
    pub(crate) fn of(program: Arc<Program>) -> Self {
        Self { plans: vec![OnceLock::new(); program.schema.sheets.len()], program }
    }

    /// A sheet with default inputs, and nothing worked out yet.
    pub(crate) fn blank(&self, sheet: SheetId) -> Values {
        Values::blank(self.plans[sheet].get_or_init(|| Plan::new(&self.program, sheet).into()))
    }

    fn machine<'m>(&'m self, registers: &'m mut Vec<Datum>, read: &'m dyn Fn(Place) -> Datum) -> Machine<'m> {
        Machine::new(&self.program.schema.tables, &self.program.code.names, registers, read)
    }

    /// What `body` has given, as users see it.
    pub(crate) fn result(&self, datum: Datum, body: &Body) -> Result<Value, Error> {
        let value = self.program.schema.tables.value(&datum, body.result_type().format());
        value.ok_or_else(|| Cause::RowWithoutValue.error(&[]))
    }
}
