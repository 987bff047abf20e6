//! Branches that only choose among the cells of one row become one read.

use crate::base::id::{ColumnId, Reg, TableId};
use crate::lang::Type;
use crate::lang::operation::{Builtin, Op};
use crate::program::{Block, Body, Instruction};

/// With fewer columns, reading them all costs no more.
const FEWEST_COLUMNS: usize = 3;

/// The cell of `row` in the column at `position`, which counts from 0.
pub(super) struct Grid {
    pub(super) table: TableId,
    pub(super) columns: Vec<ColumnId>,
    pub(super) row: Reg,
    pub(super) position: Reg,
}

impl Grid {
    /// The grid that the `If` in `reg` stands for, given that its position is a whole number within it.
    pub(super) fn of(body: &Body, reg: Reg) -> Option<Self> {
        let (position, _) = threshold(body, reg).filter(|_| body.type_of(reg) == Type::Number)?;
        let mut cells = Vec::new();
        collect(body, reg, position, &mut cells)?;
        let (table, _, row) = *cells.first()?;
        let is_one_row = cells.iter().all(|&(other_table, _, other_row)| (other_table, other_row) == (table, row));
        let columns = cells.iter().map(|&(_, column, _)| column).collect();
        (is_one_row && cells.len() >= FEWEST_COLUMNS).then_some(Self { table, columns, row, position })
    }
}

/// The position that an `If` tests, and the first value that takes its second branch.
fn threshold(body: &Body, reg: Reg) -> Option<(Reg, f64)> {
    let Instruction::If(condition, _) = body.instruction(reg) else { return None };
    let Instruction::Apply(Op::Builtin(Builtin::Less), operands) = body.instruction(*condition) else { return None };
    let Instruction::Constant(first) = body.instruction(operands[1]) else { return None };
    Some((operands[0], first.as_number()?))
}

/// Adds the cells that `reg` chooses among, unless it does anything else.
fn collect(body: &Body, reg: Reg, position: Reg, cells: &mut Vec<(TableId, ColumnId, Reg)>) -> Option<()> {
    let only_chooses = |block: &Block| {
        block.order.iter().all(|&reg| {
            let is_test = matches!(body.instruction(reg), Instruction::Apply(Op::Builtin(Builtin::Less), _));
            reg == block.result || is_test || matches!(body.instruction(reg), Instruction::Constant(_))
        })
    };
    match body.instruction(reg) {
        &Instruction::Apply(Op::Cell(table, column), ref row) => cells.push((table, column, row[0])),
        Instruction::If(_, blocks) if blocks.iter().all(only_chooses) => {
            collect(body, blocks[0].result, position, cells)?;
            (threshold(body, reg)? == (position, cells.len() as f64)).then_some(())?;
            collect(body, blocks[1].result, position, cells)?;
        }
        _ => return None,
    }
    Some(())
}
