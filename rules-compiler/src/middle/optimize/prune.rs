//! Drops the instructions that nobody needs, and turns cheap branches into selects.

use crate::base::id::Reg;
use crate::lang::Type;
use crate::lang::operation::{Aspect, Builtin, Op, Question};
use crate::program::{Block, Body, Instruction};

/// Working out both sides beats a branch that the CPU mispredicts up to about this cost.
const SELECT_BUDGET: usize = 12;
const COSTLY: usize = SELECT_BUDGET + 1;

type Registers = Vec<(Instruction, Type)>;

pub(super) fn prune(mut body: Body) -> Body {
    let mut is_needed = vec![false; body.registers.len()];
    let mut root = body.root.clone();
    prune_block(&mut root, &mut body.registers, &mut is_needed);
    // Most registers are dead by now, and would take most of a large game's memory.
    let mut registers = Vec::new();
    let mut numbers = vec![root.result; body.registers.len()];
    renumber(&mut root, &mut body.registers, &mut numbers, &mut registers);
    registers.shrink_to_fit();
    Body { registers, root }
}

/// Moves the instructions of a block from `old` to `new`, and notes their new `numbers`.
fn renumber(block: &mut Block, old: &mut Registers, numbers: &mut Vec<Reg>, new: &mut Registers) {
    for reg in &mut block.order {
        let mut instruction = take(*reg, old);
        instruction.blocks_mut().iter_mut().for_each(|block| renumber(block, old, numbers, new));
        instruction.replace_operands(|operand| numbers[operand]);
        numbers[*reg] = new.len().into();
        new.push((instruction, old[*reg].1));
        *reg = numbers[*reg];
    }
    block.result = numbers[block.result];
}

fn take(reg: Reg, registers: &mut Registers) -> Instruction {
    std::mem::replace(&mut registers[reg].0, Instruction::Apply(Op::Select, Vec::new()))
}

fn has_effect(reg: Reg, registers: &[(Instruction, Type)]) -> bool {
    let any_has_effect =
        |blocks: &[Block]| blocks.iter().flat_map(|block| &block.order).any(|&reg| has_effect(reg, registers));
    match &registers[reg].0 {
        Instruction::Attempt(..) | Instruction::Apply(Op::Note(_), _) => true,
        Instruction::Recover(blocks) => any_has_effect(&blocks[1..]),
        other => any_has_effect(other.blocks()),
    }
}

fn prune_block(block: &mut Block, registers: &mut Registers, is_needed: &mut Vec<bool>) {
    is_needed[block.result] = true;
    let mut kept = Vec::new();
    for &reg in block.order.iter().rev() {
        if !is_needed[reg] && !has_effect(reg, registers) {
            continue;
        }
        kept.push(reg);
        let mut instruction = take(reg, registers);
        instruction.blocks_mut().iter_mut().for_each(|block| prune_block(block, registers, is_needed));
        if let Instruction::If(condition, blocks) = &instruction
            && registers[reg].1 != Type::Text
            && blocks.iter().flat_map(|block| &block.order).map(|&reg| cost(&registers[reg])).sum::<usize>()
                <= SELECT_BUDGET
        {
            kept.extend(blocks.iter().flat_map(|block| &block.order).rev());
            instruction = Instruction::Apply(Op::Select, vec![*condition, blocks[0].result, blocks[1].result]);
        }
        instruction.operands().for_each(|operand| is_needed[operand] = true);
        registers[reg].0 = instruction;
    }
    kept.reverse();
    block.order = kept;
}

fn cost((instruction, ty): &(Instruction, Type)) -> usize {
    use Builtin::*;
    match instruction {
        Instruction::Constant(_) | Instruction::Read(_) => 0,
        Instruction::Apply(..) if *ty == Type::Text => COSTLY,
        Instruction::Apply(Op::Builtin(builtin), _) => match builtin {
            _ if builtin.is_costly() => COSTLY,
            SmallAdd | SmallSubtract | SmallLess | SmallEqual => 4,
            Divide | Add | Subtract | Less | Equal | PairEqual | WholeRemainder | WholeModulo => 5,
            _ => 1,
        },
        Instruction::Apply(Op::Ask(Question::Object(Aspect::Acts, _)), _) => 1,
        Instruction::Apply(Op::Note(_) | Op::Find(_) | Op::Ask(_), _) => COSTLY,
        Instruction::Apply(Op::Round { .. } | Op::FloorDivide, _) => 4,
        Instruction::Apply(..) => 1,
        _ => COSTLY,
    }
}
