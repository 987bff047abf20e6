//! The typed IR that the emitter and the interpreter both consume.
//!
//! A body is in SSA form with structured control flow. Operations are pure, and total unless they
//! are *attempted*, so a fault can only come from [`Instruction::Attempt`].

mod builder;
mod builtin;
mod catalog;
mod names;
mod op;
mod pages;
mod schedule;
mod tally;
mod word;

pub(crate) use builder::Builder;
pub(crate) use builtin::{Builtin, Syntax};
pub(crate) use catalog::{Layout, line};
pub(crate) use names::Names;
pub(crate) use op::{Ask, Constants, Op, Rounding};
pub(crate) use pages::Pages;
pub(crate) use schedule::Schedule;
pub(crate) use tally::Tally;
pub(crate) use word::{Word, WordFn};

use crate::check::object::ObjectId;
use crate::datum::{Datum, Format};
use crate::id::{Reg, SheetId, TableId, VariableId};
use crate::source::{Sources, Span};
use rules_runtime::error::HOLE;
use rules_runtime::objects::catalog::Fold;
use rules_runtime::{ErrorKind, Operation};
use std::sync::Arc;

#[derive(Debug)]
pub(crate) struct Program {
    pub(crate) sheets: Vec<SheetProgram>,
    pub(crate) exports: Vec<Routine>,
    pub(crate) list_formulas: Vec<Routine>,
    /// The texts that [`Type::Name`] indexes.
    pub(crate) names: Names,
}

#[derive(Debug)]
pub(crate) struct SheetProgram {
    /// In dependency order.
    pub(crate) steps: Vec<Step>,
    /// For each variable.
    pub(crate) storage: Vec<Storage>,
    pub(crate) accumulators: Arc<[Accumulator]>,
    /// For each local of each scope, its value in each object unless a step computes that.
    pub(crate) locals: Vec<Vec<Arc<Constants>>>,
    /// Each fails unless its object may be granted.
    pub(crate) requirements: Vec<(ObjectId, Body)>,
    /// Each notes the amounts that a stat's breakdown needs from formulas.
    pub(crate) breakdowns: Vec<(VariableId, Body)>,
}

impl SheetProgram {
    pub(crate) fn bodies(&self) -> impl Iterator<Item = &Body> {
        let others = self.requirements.iter().map(|(_, body)| body).chain(self.breakdowns.iter().map(|(_, body)| body));
        self.steps.iter().flat_map(|step| step.routine.bodies()).chain(others)
    }
}

/// Constant modifiers that the runtime gathers into one number as their objects come and go.
#[derive(Debug)]
pub(crate) struct Accumulator {
    pub(crate) fold: Fold,
    pub(crate) operation: Operation,
    pub(crate) amounts: Vec<(ObjectId, f64)>,
    /// The least and the greatest that it can be, if that is known.
    pub(crate) range: Option<[f64; 2]>,
    pub(crate) is_whole: bool,
}

/// Computes one variable.
#[derive(Debug)]
pub(crate) struct Step {
    pub(crate) variable: VariableId,
    pub(crate) routine: Routine,
}

#[derive(Debug)]
pub(crate) struct Routine {
    pub(crate) general: Body,
    /// Gives the same result or none at all: it also fails if a value is not small.
    pub(crate) tuned: Option<Body>,
}

impl Routine {
    pub(crate) fn fastest(&self) -> &Body {
        self.tuned.as_ref().unwrap_or(&self.general)
    }

    pub(crate) fn bodies(&self) -> impl Iterator<Item = &Body> {
        [&self.general].into_iter().chain(&self.tuned)
    }
}

/// Where a sheet keeps a variable's value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Storage {
    /// The input is the value.
    Input,
    Constant(Datum),
    /// A whole number that fits 32 bits.
    Narrow,
    Field(Type),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Type {
    Number,
    /// A number held as an `i64`.
    Whole,
    Boolean,
    Text,
    /// A text held as an index into [`Program::names`].
    Name,
    Dice,
    Pair,
    Row(TableId),
    /// 64 random bits.
    Word,
}

impl Type {
    pub(crate) fn of(format: Format) -> Self {
        match format {
            Format::Number | Format::Integer => Self::Number,
            Format::Boolean => Self::Boolean,
            Format::Text => Self::Text,
            Format::Dice => Self::Dice,
            Format::Pair => Self::Pair,
            Format::Row(table) => Self::Row(table),
        }
    }

    pub(crate) fn format(self) -> Format {
        match self {
            Self::Number | Self::Whole | Self::Word => Format::Number,
            Self::Boolean => Format::Boolean,
            Self::Text | Self::Name => Format::Text,
            Self::Dice => Format::Dice,
            Self::Pair => Format::Pair,
            Self::Row(table) => Format::Row(table),
        }
    }
}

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
    /// An operation that can fail. Inside `Recover` and on the tuned path, nobody asks why.
    Attempt(Op, Vec<Reg>, Option<Fault>),
    If(Reg, Box<[Block; 2]>),
    /// The first block, or the second if an attempt in the first fails.
    Recover(Box<[Block; 2]>),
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
}

#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub(crate) kind: ErrorKind,
    /// With a hole for each of `values`.
    pub(crate) message: Arc<str>,
    pub(crate) span: Span,
    pub(crate) values: Vec<Reg>,
    /// Once it is optimised, the least and the greatest value of each operand that is a number.
    #[cfg_attr(not(feature = "review"), expect(dead_code))]
    pub(crate) ranges: Vec<Option<[f64; 2]>>,
}

impl Fault {
    /// The runtime's description of this fault in the rule of `stat`.
    pub(crate) fn site(&self, stat: &str, sources: &Sources) -> String {
        site(stat, self.span, &self.message, sources)
    }
}

pub(crate) fn site(stat: &str, span: Span, message: &str, sources: &Sources) -> String {
    let line = |text: &str| text.replace(char::is_control, " ");
    format!("{}\n{}\n{message}", line(stat), line(&sources.place(span)))
}

/// The site that refuses a value of the wrong format for an input.
pub(crate) fn wrong_format_site(
    input: &crate::check::Variable,
    tables: &crate::table::Tables,
    sources: &Sources,
) -> String {
    site(&input.name, input.span, &format!("{HOLE} is not {}", tables.described(input.format)), sources)
}

/// A fault's message, from one that has `{}` for each value and no text of the user's.
pub(crate) fn with_holes(message: &str) -> String {
    message.replace("{}", HOLE.encode_utf8(&mut [0; 4]))
}

impl Instruction {
    /// The registers that it reads, apart from those in its blocks.
    pub(crate) fn operands(&self) -> impl Iterator<Item = Reg> {
        let (operands, shown): (&[Reg], &[Reg]) = match self {
            Self::Apply(_, operands) | Self::Attempt(_, operands, None) => (operands, &[]),
            Self::Attempt(_, operands, Some(fault)) => (operands, &fault.values),
            Self::If(condition, _) => (std::slice::from_ref(condition), &[]),
            Self::Constant(_) | Self::Read(_) | Self::Recover(_) => (&[], &[]),
        };
        operands.iter().chain(shown).copied()
    }

    /// Changes each of [`Instruction::operands`].
    pub(crate) fn replace_operands(&mut self, replacement: impl Fn(Reg) -> Reg) {
        let (operands, shown): (&mut [Reg], &mut [Reg]) = match self {
            Self::Apply(_, operands) | Self::Attempt(_, operands, None) => (operands, &mut []),
            Self::Attempt(_, operands, Some(fault)) => (operands, &mut fault.values),
            Self::If(condition, _) => (std::slice::from_mut(condition), &mut []),
            Self::Constant(_) | Self::Read(_) | Self::Recover(_) => return,
        };
        for operand in operands.iter_mut().chain(shown) {
            *operand = replacement(*operand);
        }
    }

    pub(crate) fn blocks(&self) -> &[Block] {
        match self {
            Self::If(_, blocks) | Self::Recover(blocks) => &**blocks,
            _ => &[],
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
