//! Whether the two bodies of a routine can be written as one.
//!
//! They can if they differ only where the runtime's `Path` does: the fast path checks that a number is small
//! where the general one checks that it is finite, and then rounds it as a small number.

use crate::base::id::Reg;
use crate::lang::Datum;
use crate::lang::operation::{Builtin, Op};
use crate::program::{Block, Body, Instruction};
use rules_runtime::path::SMALL;
use std::collections::{HashMap, HashSet};

/// If they can, the checks of `general` that the path is to make.
pub(super) fn admissions(general: &Body, fast: &Body) -> Option<HashSet<Reg>> {
    let mut comparison =
        Comparison { general, fast, needed: needed(general), partners: HashMap::new(), admissions: HashSet::new() };
    comparison.blocks(&general.root, &fast.root).then_some(comparison.admissions)
}

/// For each register, whether anything but the message of a fault needs it.
fn needed(body: &Body) -> Vec<bool> {
    let mut needed = vec![false; body.registers.len()];
    mark(body, &body.root, &mut needed);
    needed
}

fn mark(body: &Body, block: &Block, needed: &mut Vec<bool>) {
    needed[block.result] = true;
    for &reg in block.order.iter().rev() {
        let instruction = body.instruction(reg);
        needed[reg] |= !matches!(instruction, Instruction::Apply(..));
        instruction.blocks().iter().for_each(|inner| mark(body, inner, needed));
        match instruction {
            Instruction::Apply(..) if !needed[reg] => {}
            Instruction::Attempt(_, operands, _) => operands.iter().for_each(|&operand| needed[operand] = true),
            _ => instruction.operands().for_each(|operand| needed[operand] = true),
        }
    }
}

struct Comparison<'b> {
    general: &'b Body,
    fast: &'b Body,
    needed: Vec<bool>,
    /// For each register of the general body so far, that of the fast one.
    partners: HashMap<Reg, Reg>,
    admissions: HashSet<Reg>,
}

impl Comparison<'_> {
    fn blocks(&mut self, general: &Block, fast: &Block) -> bool {
        // Constants and reads are compared where they are used.
        let works =
            |body: &Body, reg: Reg| !matches!(body.instruction(reg), Instruction::Constant(_) | Instruction::Read(_));
        let ours: Vec<Reg> =
            general.order.iter().copied().filter(|&reg| self.needed[reg] && works(self.general, reg)).collect();
        let theirs: Vec<Reg> = fast.order.iter().copied().filter(|&reg| works(self.fast, reg)).collect();
        ours.len() == theirs.len()
            && ours.into_iter().zip(theirs).all(|(a, b)| self.pair_up(a, b))
            && self.is_same(general.result, fast.result)
    }

    fn pair_up(&mut self, general: Reg, fast: Reg) -> bool {
        use Instruction::{Apply, Attempt, Each, If, Recover};
        self.partners.insert(general, fast);
        let agree = match (self.general.instruction(general), self.fast.instruction(fast)) {
            (Attempt(Op::Builtin(Builtin::Finite), a, _), Attempt(Op::Builtin(Builtin::Bounded), b, _)) => {
                self.admissions.insert(general);
                let is_small = matches!(self.fast.instruction(b[1]), &Instruction::Constant(Datum::Number(SMALL)));
                is_small && self.is_same(a[0], b[0])
            }
            (Apply(Op::Round { rounding: ours, .. }, a), Apply(Op::Round { rounding: theirs, is_bounded }, b)) => {
                *is_bounded && ours == theirs && self.are_same(a, b)
            }
            (Apply(ours, a), Apply(theirs, b)) | (Attempt(ours, a, _), Attempt(theirs, b, _)) => {
                ours == theirs && self.are_same(a, b)
            }
            (If(a, ours), If(b, theirs)) => self.is_same(*a, *b) && self.branches(ours, theirs),
            (Each(one, a, ours), Each(other, b, theirs)) => {
                one == other && self.is_same(*a, *b) && self.blocks(ours, theirs)
            }
            (Recover(ours), Recover(theirs)) => self.branches(ours, theirs),
            _ => false,
        };
        agree && self.general.type_of(general) == self.fast.type_of(fast)
    }

    fn branches(&mut self, general: &[Block; 2], fast: &[Block; 2]) -> bool {
        general.iter().zip(fast).all(|(a, b)| self.blocks(a, b))
    }

    fn are_same(&self, general: &[Reg], fast: &[Reg]) -> bool {
        general.len() == fast.len() && general.iter().zip(fast).all(|(&a, &b)| self.is_same(a, b))
    }

    fn is_same(&self, general: Reg, fast: Reg) -> bool {
        let agree = match (self.general.instruction(general), self.fast.instruction(fast)) {
            (Instruction::Constant(Datum::Number(a)), Instruction::Constant(Datum::Number(b))) => {
                a.to_bits() == b.to_bits()
            }
            (Instruction::Constant(a), Instruction::Constant(b)) => a == b,
            (Instruction::Read(a), Instruction::Read(b)) => a == b,
            _ => self.partners.get(&general) == Some(&fast),
        };
        agree && self.general.type_of(general) == self.fast.type_of(fast)
    }
}
