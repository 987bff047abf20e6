//! Runs one body.

use crate::datum::Datum;
use crate::id::Reg;
use crate::ir::{Block, Body, Fault, Instruction, Names, Op, Place, Routine, Type};
use crate::source::Sources;
use crate::table::Tables;
use rules_runtime::error::at_site;
use rules_runtime::{Error, ErrorKind, Value};

/// An attempt that failed, with its fault and the offending values if anybody will ask.
pub(super) struct Failure(Option<Box<(Fault, Vec<Value>)>>);

impl Failure {
    pub(super) fn into_error(self, stat: &str, sources: &Sources) -> Error {
        match self.0 {
            Some(reported) => at_site(reported.0.kind, reported.0.site(stat, sources).into(), &reported.1),
            None => super::refusal(ErrorKind::NotFinite, "an operation that cannot fail has failed", &[]),
        }
    }
}

pub(super) struct Machine<'m> {
    tables: &'m Tables,
    names: &'m Names,
    registers: &'m mut Vec<Datum>,
    read: &'m dyn Fn(Place) -> Datum,
    /// Does what only a sheet can.
    host: &'m dyn Fn(&Op, &Datum) -> Option<Datum>,
}

impl<'m> Machine<'m> {
    pub(super) fn new(
        tables: &'m Tables,
        names: &'m Names,
        registers: &'m mut Vec<Datum>,
        read: &'m dyn Fn(Place) -> Datum,
    ) -> Self {
        Self { tables, names, registers, read, host: &|_, _| None }
    }

    pub(super) fn with_host(self, host: &'m dyn Fn(&Op, &Datum) -> Option<Datum>) -> Self {
        Self { host, ..self }
    }

    /// The body's result, as a number or text even if the IR holds it otherwise.
    pub(super) fn run(&mut self, body: &Body) -> Result<Datum, Failure> {
        if self.registers.len() < body.registers.len() {
            self.registers.resize(body.registers.len(), Datum::Boolean(false));
        }
        Ok(match self.block(body, &body.root)? {
            Datum::Whole(whole) => Datum::Number(whole as f64),
            Datum::Name(name) => Datum::Text(self.names[name].clone()),
            other => other,
        })
    }

    /// The result of the tuned body if that gives one, or else of the general one.
    pub(super) fn run_routine(&mut self, routine: &Routine) -> Result<Datum, Failure> {
        routine.tuned.as_ref().and_then(|tuned| self.run(tuned).ok()).map_or_else(|| self.run(&routine.general), Ok)
    }

    fn block(&mut self, body: &Body, block: &Block) -> Result<Datum, Failure> {
        for &reg in &block.order {
            let (instruction, ty) = &body.registers[reg];
            let datum = match instruction {
                Instruction::Constant(datum) => datum.clone(),
                Instruction::Read(place) => self.cast((self.read)(*place), *ty),
                Instruction::Apply(op, operands) => self.apply(op, operands, *ty).ok_or(Failure(None))?,
                Instruction::Attempt(op, operands, fault) => {
                    self.apply(op, operands, *ty).ok_or_else(|| self.failure(fault.as_ref()))?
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
    fn apply(&self, op: &Op, operands: &[Reg], ty: Type) -> Option<Datum> {
        if let Op::Ask(_) | Op::Note(_) = op {
            return Some(self.cast((self.host)(op, &self.registers[operands[0]])?, ty));
        }
        let datum = op.apply(operands.iter().map(|&operand| &self.registers[operand]), self.tables, self.names)?;
        Some(self.cast(datum, ty))
    }

    /// A stored value in the form that its register has.
    #[inline]
    pub(super) fn cast(&self, datum: Datum, ty: Type) -> Datum {
        match (datum, ty) {
            (Datum::Number(number), Type::Whole) => Datum::Whole(number as i64),
            (Datum::Whole(whole), Type::Number) => Datum::Number(whole as f64),
            (Datum::Text(text), Type::Name) => self.names.index_of(&text).map_or(Datum::Text(text), Datum::Name),
            (datum, _) => datum,
        }
    }

    #[cold]
    fn failure(&self, fault: Option<&Fault>) -> Failure {
        let values =
            |fault: &Fault| fault.values.iter().filter_map(|&value| self.registers[value].as_value()).collect();
        Failure(fault.map(|fault| Box::new((fault.clone(), values(fault)))))
    }
}
