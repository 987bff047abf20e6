//! Runs one body, for the interpreter and for constants at build time.

use crate::base::id::Reg;
use crate::lang::Datum;
use crate::lang::operation::Op;
use crate::lang::table::Tables;
use crate::program::{Block, Body, Fault, Instruction, KnownTexts, Place, Routine};
use crate::source::Sources;
use rules_runtime::error::Cause;
use rules_runtime::{Error, Value};

/// An attempt that failed, with its fault and the offending values if anybody will ask.
pub(crate) struct Failure(Option<Box<(Fault, Vec<Value>)>>);

impl Failure {
    pub(crate) fn into_error(self, stat: &str, sources: &Sources) -> Error {
        match self.0 {
            Some(reported) => reported.0.site(stat, sources).into_error(&reported.1),
            None => Cause::Unforeseen.error(&[]),
        }
    }
}

/// The value of a body that reads nothing, unless it faults.
pub(crate) fn constant(body: &Body, tables: &Tables) -> Option<Datum> {
    let reads =
        |instruction: &Instruction| matches!(instruction, Instruction::Read(_) | Instruction::Apply(Op::Ask(_), _));
    if body.instructions().any(reads) {
        return None;
    }
    Machine::new(tables, &KnownTexts::default(), &mut Vec::new(), &no_places).run(body).ok()
}

/// What reads places for a body that has none.
pub(crate) fn no_places(_: Place) -> Datum {
    unreachable!("this body reads nothing")
}

pub(crate) struct Machine<'m> {
    tables: &'m Tables,
    names: &'m KnownTexts,
    registers: &'m mut Vec<Datum>,
    read: &'m dyn Fn(Place) -> Datum,
    /// Does what only a sheet can.
    host: &'m dyn Fn(&Op, &Datum) -> Option<Datum>,
}

impl<'m> Machine<'m> {
    pub(crate) fn new(
        tables: &'m Tables,
        names: &'m KnownTexts,
        registers: &'m mut Vec<Datum>,
        read: &'m dyn Fn(Place) -> Datum,
    ) -> Self {
        Self { tables, names, registers, read, host: &|_, _| None }
    }

    pub(crate) fn with_host(self, host: &'m dyn Fn(&Op, &Datum) -> Option<Datum>) -> Self {
        Self { host, ..self }
    }

    pub(crate) fn run(&mut self, body: &Body) -> Result<Datum, Failure> {
        if self.registers.len() < body.registers.len() {
            self.registers.resize(body.registers.len(), Datum::Boolean(false));
        }
        self.block(body, &body.root)
    }

    /// The result of the fast body if that gives one, or else of the general one.
    pub(crate) fn run_routine(&mut self, routine: &Routine) -> Result<Datum, Failure> {
        routine.fast.as_ref().and_then(|fast| self.run(fast).ok()).map_or_else(|| self.run(&routine.general), Ok)
    }

    fn block(&mut self, body: &Body, block: &Block) -> Result<Datum, Failure> {
        for &reg in &block.order {
            let datum = match body.instruction(reg) {
                Instruction::Constant(datum) => datum.clone(),
                Instruction::Read(place) => (self.read)(*place),
                Instruction::Apply(op, operands) => self.apply(op, operands).ok_or(Failure(None))?,
                Instruction::Attempt(op, operands, fault) => {
                    self.apply(op, operands).ok_or_else(|| self.failure(fault.as_ref()))?
                }
                Instruction::If(condition, blocks) => {
                    self.block(body, &blocks[usize::from(self.registers[*condition] != Datum::Boolean(true))])?
                }
                Instruction::Recover(blocks) => {
                    self.block(body, &blocks[0]).or_else(|_| self.block(body, &blocks[1]))?
                }
            };
            self.registers[reg] = datum;
        }
        Ok(self.registers[block.result].clone())
    }

    #[inline]
    fn apply(&self, op: &Op, operands: &[Reg]) -> Option<Datum> {
        if let Op::Ask(_) | Op::Note(_) = op {
            return (self.host)(op, &self.registers[operands[0]]);
        }
        op.apply(operands.iter().map(|&operand| &self.registers[operand]), self.tables, self.names)
    }

    #[cold]
    fn failure(&self, fault: Option<&Fault>) -> Failure {
        let values =
            |fault: &Fault| fault.values.iter().filter_map(|&value| self.registers[value].as_value()).collect();
        Failure(fault.map(|fault| Box::new((fault.clone(), values(fault)))))
    }
}
