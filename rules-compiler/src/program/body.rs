//! A body: the instructions that work out one value.
//!
//! It is in SSA form with structured control flow. Operations are pure, and total unless they
//! are *attempted*, so a fault can only come from [`Instruction::Attempt`].

use crate::base::Span;
use crate::base::id::{ObjectId, Reg, SheetId, VariableId};
use crate::lang::operation::{Op, Question, Reason};
use crate::lang::{Datum, Format, Type};

#[derive(Clone, Debug)]
pub(crate) struct Body {
    /// What defines each register. Only those in a block are run.
    pub(crate) registers: Vec<(Instruction, Type)>,
    pub(crate) root: Block,
}

#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub(crate) order: Vec<Reg>,
    pub(crate) result: Reg,
}

#[derive(Clone, Debug)]
pub(crate) enum Instruction {
    Constant(Datum),
    Read(Place),
    Apply(Op, Vec<Reg>),
    /// An operation that can fail. Inside `Recover` and on the fast path, nobody asks why.
    Attempt(Op, Vec<Reg>, Option<Fault>),
    If(Reg, Box<[Block; 2]>),
    /// The first block, or the second if an attempt in the first fails.
    Recover(Box<[Block; 2]>),
    /// Runs the block for each effect of an object. It makes the next value of the last, starting from the register.
    Each(ObjectId, Reg, Box<Block>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Place {
    /// An input as it was set.
    Input(VariableId),
    Stat(VariableId),
    Accumulator(usize),
    Parameter(usize),
    /// One of the words that were drawn for this run.
    Draw(usize),
    /// A stat of a parameter that is a sheet.
    StatOf(usize, SheetId, VariableId),
    Effect(OfEffect),
}

/// What a body reads of the effect that it runs for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum OfEffect {
    /// One of its parameters.
    Given(usize, Format),
    /// In an [`Instruction::Each`], how many stacks it has.
    Stacks,
    /// There, the value so far.
    Carried(Format),
}

#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub(crate) reason: Reason,
    pub(crate) span: Span,
    /// The offending values.
    pub(crate) values: Vec<Reg>,
    /// Once it is optimised, the least and the greatest value of each operand that is a number.
    #[cfg_attr(not(feature = "review"), expect(dead_code))]
    pub(crate) ranges: Vec<Option<[f64; 2]>>,
}

impl Instruction {
    pub(crate) fn op(&self) -> Option<&Op> {
        if let Self::Apply(op, _) | Self::Attempt(op, ..) = self { Some(op) } else { None }
    }

    /// The registers that it reads, apart from those in its blocks.
    pub(crate) fn operands(&self) -> impl Iterator<Item = Reg> {
        let (operands, shown): (&[Reg], &[Reg]) = match self {
            Self::Apply(_, operands) | Self::Attempt(_, operands, None) => (operands, &[]),
            Self::Attempt(_, operands, Some(fault)) => (operands, &fault.values),
            Self::If(first, _) | Self::Each(_, first, _) => (std::slice::from_ref(first), &[]),
            Self::Constant(_) | Self::Read(_) | Self::Recover(_) => (&[], &[]),
        };
        operands.iter().chain(shown).copied()
    }

    /// Changes each of [`Instruction::operands`].
    pub(crate) fn replace_operands(&mut self, replacement: impl Fn(Reg) -> Reg) {
        let (operands, shown): (&mut [Reg], &mut [Reg]) = match self {
            Self::Apply(_, operands) | Self::Attempt(_, operands, None) => (operands, &mut []),
            Self::Attempt(_, operands, Some(fault)) => (operands, &mut fault.values),
            Self::If(first, _) | Self::Each(_, first, _) => (std::slice::from_mut(first), &mut []),
            Self::Constant(_) | Self::Read(_) | Self::Recover(_) => return,
        };
        for operand in operands.iter_mut().chain(shown) {
            *operand = replacement(*operand);
        }
    }

    pub(crate) fn blocks(&self) -> &[Block] {
        match self {
            Self::If(_, blocks) | Self::Recover(blocks) => &**blocks,
            Self::Each(.., block) => std::slice::from_ref(block),
            _ => &[],
        }
    }

    pub(crate) fn blocks_mut(&mut self) -> &mut [Block] {
        match self {
            Self::If(_, blocks) | Self::Recover(blocks) => &mut **blocks,
            Self::Each(.., block) => std::slice::from_mut(block),
            _ => &mut [],
        }
    }

    /// Whether it reads anything from outside its body.
    pub(crate) fn reads(&self) -> bool {
        matches!(self, Self::Read(_) | Self::Apply(Op::Ask(_), _) | Self::Each(..))
    }

    /// The parameter of a function that it reads.
    pub(crate) fn parameter_read(&self) -> Option<usize> {
        match self {
            Self::Read(Place::Parameter(position) | Place::StatOf(position, ..)) => Some(*position),
            Self::Apply(Op::Ask(Question::Object(_, among)), _) => among.parameter,
            _ => None,
        }
    }
}

impl Body {
    pub(crate) fn instruction(&self, reg: Reg) -> &Instruction {
        &self.registers[reg].0
    }

    pub(crate) fn type_of(&self, reg: Reg) -> Type {
        self.registers[reg].1
    }

    pub(crate) fn result_type(&self) -> Type {
        self.type_of(self.root.result)
    }

    /// Every instruction that can run, in no particular order.
    pub(crate) fn typed_instructions(&self) -> impl Iterator<Item = (&Instruction, Type)> {
        let mut pending: Vec<Reg> = self.root.order.clone();
        std::iter::from_fn(move || {
            let (instruction, ty) = &self.registers[pending.pop()?];
            instruction.blocks().iter().for_each(|block| pending.extend(&block.order));
            Some((instruction, *ty))
        })
    }

    pub(crate) fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.typed_instructions().map(|(instruction, _)| instruction)
    }

    /// Whether an instruction is a note, or holds one.
    pub(crate) fn takes_note(&self, reg: Reg) -> bool {
        match self.instruction(reg) {
            Instruction::Apply(op, _) => matches!(op, Op::Note(_)),
            other => other.blocks().iter().flat_map(|block| &block.order).any(|&reg| self.takes_note(reg)),
        }
    }

    pub(crate) fn attempts_anything(&self) -> bool {
        self.instructions().any(|instruction| matches!(instruction, Instruction::Attempt(..)))
    }

    /// The stats and inputs of its own sheet that it reads.
    pub(crate) fn variables_read(&self) -> impl Iterator<Item = VariableId> {
        self.instructions().filter_map(|instruction| match instruction {
            Instruction::Read(Place::Stat(variable) | Place::Input(variable)) => Some(*variable),
            _ => None,
        })
    }

    /// The stats of its own sheet that it reads.
    pub(crate) fn stats_read(&self) -> impl Iterator<Item = VariableId> {
        self.instructions().filter_map(|instruction| match instruction {
            Instruction::Read(Place::Stat(variable)) => Some(*variable),
            _ => None,
        })
    }
}
