//! Builds a body.

use super::{Block, Body, Instruction};
use crate::base::id::Reg;
use crate::lang::operation::{Builtin, Op};
use crate::lang::{Datum, Type};

/// Appends instructions to the innermost open block of a body.
#[derive(Default)]
pub(crate) struct Builder {
    registers: Vec<(Instruction, Type)>,
    current: Vec<Reg>,
    outer: Vec<Vec<Reg>>,
}

impl Builder {
    pub(crate) fn len(&self) -> usize {
        self.registers.len()
    }

    pub(crate) fn push(&mut self, instruction: Instruction, ty: Type) -> Reg {
        let reg = self.registers.len().into();
        self.registers.push((instruction, ty));
        self.current.push(reg);
        reg
    }

    pub(crate) fn constant(&mut self, datum: Datum, ty: Type) -> Reg {
        self.push(Instruction::Constant(datum), ty)
    }

    pub(crate) fn number(&mut self, number: f64) -> Reg {
        self.constant(Datum::Number(number), Type::Number)
    }

    pub(crate) fn apply(&mut self, builtin: Builtin, operands: &[Reg]) -> Reg {
        self.push(Instruction::Apply(Op::Builtin(builtin), operands.to_vec()), builtin.result())
    }

    pub(crate) fn instruction(&self, reg: Reg) -> &Instruction {
        &self.registers[reg].0
    }

    pub(crate) fn type_of(&self, reg: Reg) -> Type {
        self.registers[reg].1
    }

    pub(crate) fn as_constant(&self, reg: Reg) -> Option<&Datum> {
        if let Instruction::Constant(datum) = self.instruction(reg) { Some(datum) } else { None }
    }

    pub(crate) fn open(&mut self) {
        self.outer.push(std::mem::take(&mut self.current));
    }

    /// The instructions since the matching [`Builder::open`].
    pub(crate) fn close(&mut self) -> Vec<Reg> {
        std::mem::replace(&mut self.current, self.outer.pop().unwrap_or_default())
    }

    /// Runs the instructions of a closed block here after all.
    pub(crate) fn splice(&mut self, order: Vec<Reg>) {
        self.current.extend(order);
    }

    pub(crate) fn is_in_branch(&self) -> bool {
        !self.outer.is_empty()
    }

    pub(crate) fn finish(self, result: Reg) -> Body {
        Body { registers: self.registers, root: Block { order: self.current, result } }
    }
}
