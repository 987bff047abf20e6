//! The checks that go with each operation.

use super::Lowering;
use crate::base::Span;
use crate::base::id::Reg;
use crate::lang::Type;
use crate::lang::operation::{Builtin, Op, Reason, Refusal};
use crate::program::{Fault, Instruction};
use rules_runtime::error::MAX_VALUES;

impl Lowering<'_, '_> {
    /// Applies `op` with all the checks that it needs.
    pub(super) fn operation(&mut self, op: &Op, operands: &[Reg], ty: Type, span: Span) -> Reg {
        let instruction = match (op.refusal(self.tables), op) {
            (Some(Refusal { reason, shown }), _) => {
                let fault = self.fault(reason, &operands[..shown], span);
                Instruction::Attempt(op.clone(), operands.to_vec(), Some(fault))
            }
            (None, &Op::Builtin(builtin)) => return self.arithmetic(builtin, operands, span),
            (None, _) => Instruction::Apply(op.clone(), operands.to_vec()),
        };
        self.code.push(instruction, ty)
    }

    pub(super) fn arithmetic(&mut self, builtin: Builtin, operands: &[Reg], span: Span) -> Reg {
        let op = Op::Builtin(builtin);
        let Some(overflow) = op.no_finite_result() else { return self.code.apply(builtin, operands) };
        let mut checked = operands.to_vec();
        if let Some(by_zero) = op.division_by_zero() {
            let fault = self.fault(by_zero.reason, operands, span);
            checked[1] = self.check(Builtin::Nonzero, &[operands[1]], fault);
        }
        let result = self.code.apply(builtin, &checked);
        let fault = self.fault(overflow.reason, operands, span);
        self.check(Builtin::Finite, &[result], fault)
    }

    /// A value from the game, once it is known to hold no NaN or infinity.
    pub(super) fn check_finite(&mut self, value: Reg, reason: Reason, span: Span) -> Reg {
        let builtin = match self.code.type_of(value) {
            Type::Number => Builtin::Finite,
            Type::Pair => Builtin::FinitePair,
            _ => return value,
        };
        let fault = self.fault(reason, &[value], span);
        self.check(builtin, &[value], fault)
    }

    pub(super) fn check(&mut self, builtin: Builtin, operands: &[Reg], fault: Fault) -> Reg {
        self.code.push(Instruction::Attempt(Op::Builtin(builtin), operands.to_vec(), Some(fault)), builtin.result())
    }

    pub(super) fn fault(&mut self, reason: Reason, offending: &[Reg], span: Span) -> Fault {
        let mut values: Vec<Reg> = offending.iter().flat_map(|&value| self.showable(value)).collect();
        values.truncate(MAX_VALUES);
        Fault { reason, span, values, ranges: Vec::new() }
    }

    /// A value as users see it. A row is shown by each column of its key.
    pub(super) fn showable(&mut self, value: Reg) -> Vec<Reg> {
        let Type::Row(id) = self.code.type_of(value) else { return vec![value] };
        let table = &self.tables[id];
        let keys = table.key.iter().flat_map(|&column| {
            let cell = Instruction::Apply(Op::Cell(id, column), vec![value]);
            let key = self.code.push(cell, Type::of(table.columns[column].format));
            self.showable(key)
        });
        keys.collect()
    }
}
