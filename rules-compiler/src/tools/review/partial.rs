//! Runs a body of which only some inputs are known, to tell what it could do.

use crate::base::id::Reg;
use crate::lang::Datum;
use crate::lang::operation::Op;
use crate::lang::table::Tables;
use crate::program::{Block, Body, Instruction, KnownTexts, Place};

/// Every way through the body faults.
pub(crate) struct Faults;

/// A value, or `None` if it could be any.
pub(crate) type MaybeKnown = Option<Datum>;

/// An attempt that was reached, and that failed or could have.
pub(crate) struct PossibleFault<'d> {
    pub(crate) reg: Reg,
    pub(crate) registers: &'d [MaybeKnown],
    /// Whether it did fail, and nothing unknown decided that it was reached.
    pub(crate) is_certain: bool,
}

struct Run<'r> {
    body: &'r Body,
    tables: &'r Tables,
    names: &'r KnownTexts,
    read: &'r dyn Fn(Place) -> MaybeKnown,
    notice: &'r mut dyn FnMut(PossibleFault<'_>),
    registers: Vec<MaybeKnown>,
    possible_faults: usize,
}

pub(crate) fn run(
    body: &Body,
    tables: &Tables,
    names: &KnownTexts,
    read: &dyn Fn(Place) -> MaybeKnown,
    notice: &mut dyn FnMut(PossibleFault<'_>),
) -> Result<MaybeKnown, Faults> {
    let registers = vec![None; body.registers.len()];
    Run { body, tables, names, read, notice, registers, possible_faults: 0 }.block(&body.root, true)
}

/// What holds whichever of two values it is.
fn either(a: MaybeKnown, b: MaybeKnown) -> MaybeKnown {
    a.filter(|a| Some(a) == b.as_ref())
}

/// The result of a choice between two blocks that nothing known decides.
fn join(a: Result<MaybeKnown, Faults>, b: Result<MaybeKnown, Faults>) -> Result<MaybeKnown, Faults> {
    match (a, b) {
        (Ok(a), Ok(b)) => Ok(either(a, b)),
        (a, b) => a.or(b),
    }
}

impl Run<'_> {
    fn block(&mut self, block: &Block, is_certain: bool) -> Result<MaybeKnown, Faults> {
        for &reg in &block.order {
            self.registers[reg] = self.instruction(reg, is_certain)?;
        }
        Ok(self.registers[block.result].clone())
    }

    fn instruction(&mut self, reg: Reg, is_certain: bool) -> Result<MaybeKnown, Faults> {
        Ok(match self.body.instruction(reg) {
            Instruction::Constant(datum) => Some(datum.clone()),
            Instruction::Read(place) => (self.read)(*place),
            Instruction::Apply(Op::Select, operands) => {
                let [condition, a, b] = [0, 1, 2].map(|position| self.registers[operands[position]].clone());
                match condition {
                    Some(Datum::Boolean(true)) => a,
                    Some(_) => b,
                    None => either(a, b),
                }
            }
            Instruction::Apply(op, operands) => self.apply(op, operands).flatten(),
            Instruction::Attempt(op, operands, _) => {
                let result = self.apply(op, operands);
                if let Some(Some(datum)) = result {
                    return Ok(Some(datum));
                }
                self.possible_faults += 1;
                (self.notice)(PossibleFault {
                    reg,
                    registers: &self.registers,
                    is_certain: is_certain && result.is_some(),
                });
                result.map_or(Ok(None), |_| Err(Faults))?
            }
            Instruction::If(condition, blocks) => match &self.registers[*condition] {
                Some(holds) => self.block(&blocks[usize::from(*holds != Datum::Boolean(true))], is_certain)?,
                None => join(self.block(&blocks[0], false), self.block(&blocks[1], false))?,
            },
            Instruction::Each(.., block) => self.block(block, false).ok().and(None),
            Instruction::Recover(blocks) => {
                let possible_faults = self.possible_faults;
                match self.block(&blocks[0], is_certain) {
                    Ok(guess) if self.possible_faults == possible_faults => guess,
                    first => {
                        let is_certain = is_certain && first.is_err();
                        join(first, self.block(&blocks[1], is_certain))?
                    }
                }
            }
        })
    }

    /// The outcome of `op`, if its operands are known.
    fn apply(&self, op: &Op, operands: &[Reg]) -> Option<Option<Datum>> {
        let known = operands.iter().filter_map(|&operand| self.registers[operand].as_ref());
        (known.clone().count() == operands.len()).then(|| op.apply(known, self.tables, self.names))
    }
}
