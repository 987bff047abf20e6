//! Runs one body, for the interpreter and for constants at build time.

use crate::base::id::{ObjectId, Reg};
use crate::lang::Datum;
use crate::lang::operation::{Op, Question};
use crate::lang::table::Tables;
use crate::program::{Block, Body, Fault, Instruction, KnownTexts, OfEffect, Place, Routine};
use crate::source::Sources;
use rules_runtime::error::Cause;
use rules_runtime::objects::MOST_PARAMETERS;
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
    if body.instructions().any(Instruction::reads) {
        return None;
    }
    Machine::new(tables, &KnownTexts::default(), &mut Vec::new(), &no_places).run(body).ok()
}

/// What reads places for a body that has none.
fn no_places(_: Place) -> Datum {
    unreachable!("this body reads nothing")
}

pub(crate) struct Machine<'m> {
    tables: &'m Tables,
    names: &'m KnownTexts,
    registers: &'m mut Vec<Datum>,
    read: &'m dyn Fn(Place) -> Datum,
    host: &'m dyn Host,
}

/// Does what only a sheet can.
pub(crate) trait Host {
    fn answer(&self, _question: &Question, _operand: &Datum) -> Option<Datum> {
        None
    }

    fn note(&self, _line: u32, _amount: Value) {}

    /// The values and the stacks of each effect of an object.
    fn effects(&self, _object: ObjectId) -> Vec<(Given, u32)> {
        Vec::new()
    }
}

impl Host for () {}

/// The values of an interpreted effect.
pub(crate) type Given = [u64; MOST_PARAMETERS];

/// One turn of an [`Instruction::Each`].
struct Turn<'t> {
    given: &'t [u64],
    stacks: u32,
    carried: &'t Datum,
}

impl<'m> Machine<'m> {
    pub(crate) fn new(
        tables: &'m Tables,
        names: &'m KnownTexts,
        registers: &'m mut Vec<Datum>,
        read: &'m dyn Fn(Place) -> Datum,
    ) -> Self {
        Self { tables, names, registers, read, host: &() }
    }

    pub(crate) fn with_host(self, host: &'m dyn Host) -> Self {
        Self { host, ..self }
    }

    pub(crate) fn run(&mut self, body: &Body) -> Result<Datum, Failure> {
        self.run_for(body, &[])
    }

    /// Runs a body of an object, for an effect with these values.
    pub(crate) fn run_for(&mut self, body: &Body, given: &[u64]) -> Result<Datum, Failure> {
        if self.registers.len() < body.registers.len() {
            self.registers.resize(body.registers.len(), Datum::Boolean(false));
        }
        self.block(body, &body.root, &Turn { given, stacks: 1, carried: &Datum::Boolean(false) })
    }

    /// The result of the fast body if that gives one, or else of the general one.
    pub(crate) fn run_routine(&mut self, routine: &Routine) -> Result<Datum, Failure> {
        routine.fast.as_ref().and_then(|fast| self.run(fast).ok()).map_or_else(|| self.run(&routine.general), Ok)
    }

    fn block(&mut self, body: &Body, block: &Block, turn: &Turn<'_>) -> Result<Datum, Failure> {
        for &reg in &block.order {
            let datum = match body.instruction(reg) {
                Instruction::Constant(datum) => datum.clone(),
                &Instruction::Read(Place::Effect(part)) => match part {
                    OfEffect::Given(position, format) => Datum::of_word(turn.given[position], format),
                    OfEffect::Stacks => Datum::Number(turn.stacks.into()),
                    OfEffect::Carried(_) => turn.carried.clone(),
                },
                Instruction::Read(place) => (self.read)(*place),
                Instruction::Apply(op, operands) => self.apply(op, operands).ok_or(Failure(None))?,
                Instruction::Attempt(op, operands, fault) => {
                    self.apply(op, operands).ok_or_else(|| self.failure(fault.as_ref()))?
                }
                Instruction::If(condition, blocks) => {
                    self.block(body, &blocks[usize::from(self.registers[*condition] != Datum::Boolean(true))], turn)?
                }
                Instruction::Recover(blocks) => {
                    self.block(body, &blocks[0], turn).or_else(|_| self.block(body, &blocks[1], turn))?
                }
                Instruction::Each(object, first, block) => {
                    let mut carried = self.registers[*first].clone();
                    for (given, stacks) in self.host.effects(*object) {
                        carried = self.block(body, block, &Turn { given: &given, stacks, carried: &carried })?;
                    }
                    carried
                }
            };
            self.registers[reg] = datum;
        }
        Ok(self.registers[block.result].clone())
    }

    #[inline]
    fn apply(&self, op: &Op, operands: &[Reg]) -> Option<Datum> {
        match op {
            Op::Ask(question) => self.host.answer(question, &self.registers[operands[0]]),
            Op::Note(line) => {
                self.host.note(*line, self.registers[operands[0]].as_value()?);
                Some(Datum::Boolean(true))
            }
            _ => op.apply(operands.iter().map(|&operand| &self.registers[operand]), self.tables, self.names),
        }
    }

    #[cold]
    fn failure(&self, fault: Option<&Fault>) -> Failure {
        let values =
            |fault: &Fault| fault.values.iter().filter_map(|&value| self.registers[value].as_value()).collect();
        Failure(fault.map(|fault| Box::new((fault.clone(), values(fault)))))
    }
}
