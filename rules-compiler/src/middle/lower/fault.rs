//! The checks that go with each operation, and what they say when they fail.

use super::Lowering;
use crate::base::Span;
use crate::base::id::{Reg, TableId};
use crate::lang::Type;
use crate::lang::operation::{Builtin, Op};
use crate::lang::table::Search;
use crate::program::{Fault, Instruction, with_holes};
use rules_runtime::ErrorKind;
use rules_runtime::error::{HOLE, MAX_VALUES};
use std::sync::Arc;

/// How to show an operation whose result may not be finite.
fn written(builtin: Builtin) -> Option<&'static str> {
    Some(match builtin {
        Builtin::Add => "{} + {}",
        Builtin::Subtract => "{} - {}",
        Builtin::Multiply => "{} * {}",
        Builtin::Divide => "{} / {}",
        Builtin::Remainder => "{} % {}",
        Builtin::Modulo => "mod({}, {})",
        Builtin::Power => "{} ^ {}",
        Builtin::Sqrt => "sqrt({})",
        Builtin::Exp => "exp({})",
        Builtin::Ln => "ln({})",
        Builtin::Log10 => "log10({})",
        Builtin::Log => "log({}, {})",
        Builtin::Tan => "tan({})",
        Builtin::Asin => "asin({})",
        Builtin::Acos => "acos({})",
        Builtin::Sinh => "sinh({})",
        Builtin::Cosh => "cosh({})",
        _ => return None,
    })
}

impl Lowering<'_, '_> {
    /// Applies `op` with all the checks that it needs.
    pub(super) fn operation(&mut self, op: &Op, operands: &[Reg], ty: Type, span: Span) -> Reg {
        let (kind, message, shown) = match *op {
            Op::Builtin(builtin) if let Some(message) = builtin.refusal() => {
                (ErrorKind::OutOfRange, with_holes(&message), &operands[..message.matches("{}").count()])
            }
            Op::Tally(tally) => (ErrorKind::OutOfRange, tally.refusal(self.tables), &operands[..1]),
            Op::Builtin(builtin) => return self.arithmetic(builtin, operands, span),
            Op::Search(table, search) => {
                let message = format!(
                    "the table `{}` has no row with {}",
                    self.tables[table].name,
                    self.key_holes(table, search)
                );
                (ErrorKind::MissingRow, message, operands)
            }
            Op::Cell(table, column) if self.tables[table].columns[column].summary().has_blanks => {
                let keys: Vec<Reg> =
                    self.tables[table].key.iter().map(|&key| self.key_cell(table, key, operands[0])).collect();
                let column = &self.tables[table].columns[column].name;
                let row = self.key_holes(table, Search::Exact);
                let message =
                    format!("the table `{}` has no `{column}` in the row with {row}", self.tables[table].name);
                let fault = self.fault(ErrorKind::EmptyCell, message.into(), &keys, span);
                return self.code.push(Instruction::Attempt(op.clone(), operands.to_vec(), Some(fault)), ty);
            }
            Op::Pick { noun, .. } => {
                (ErrorKind::UnknownName, format!("{HOLE} is not a {noun} that this lookup can read"), operands)
            }
            _ => return self.code.push(Instruction::Apply(op.clone(), operands.to_vec()), ty),
        };
        let fault = self.fault(kind, message.into(), shown, span);
        self.code.push(Instruction::Attempt(op.clone(), operands.to_vec(), Some(fault)), ty)
    }

    pub(super) fn arithmetic(&mut self, builtin: Builtin, operands: &[Reg], span: Span) -> Reg {
        let Some(written) = written(builtin) else { return self.code.apply(builtin, operands) };
        let mut checked = operands.to_vec();
        if matches!(builtin, Builtin::Divide | Builtin::Remainder | Builtin::Modulo) {
            let message = with_holes(&format!("{written} is a division by zero"));
            checked[1] =
                self.check(Builtin::Nonzero, &[operands[1]], ErrorKind::DivisionByZero, message, operands, span);
        }
        let result = self.code.apply(builtin, &checked);
        let message = with_holes(&format!("{written} has no finite result"));
        self.check(Builtin::Finite, &[result], ErrorKind::NotFinite, message, operands, span)
    }

    /// A value from the game, once it is known to hold no NaN or infinity.
    pub(super) fn sound(&mut self, value: Reg, what: &str, span: Span) -> Reg {
        let builtin = match self.code.type_of(value) {
            Type::Number => Builtin::Finite,
            Type::Pair => Builtin::FinitePair,
            _ => return value,
        };
        self.check(
            builtin,
            &[value],
            ErrorKind::NotFinite,
            format!("{what} must be finite, but is {HOLE}"),
            &[value],
            span,
        )
    }

    pub(super) fn check(
        &mut self,
        builtin: Builtin,
        operands: &[Reg],
        kind: ErrorKind,
        message: String,
        shown: &[Reg],
        span: Span,
    ) -> Reg {
        let fault = self.fault(kind, message.into(), shown, span);
        self.code.push(Instruction::Attempt(Op::Builtin(builtin), operands.to_vec(), Some(fault)), builtin.result())
    }

    pub(super) fn fault(&mut self, kind: ErrorKind, message: Arc<str>, shown: &[Reg], span: Span) -> Fault {
        let values = shown.iter().take(MAX_VALUES).map(|&value| self.showable(value)).collect();
        Fault { kind, message, span, values, ranges: Vec::new() }
    }

    /// A row is shown by its key.
    pub(super) fn showable(&mut self, value: Reg) -> Reg {
        let Type::Row(table) = self.code.type_of(value) else { return value };
        let key = self.key_cell(table, self.tables[table].key[0], value);
        self.showable(key)
    }

    fn key_cell(&mut self, table: TableId, column: crate::base::id::ColumnId, row: Reg) -> Reg {
        let ty = Type::of(self.tables[table].columns[column].format);
        self.code.push(Instruction::Apply(Op::Cell(table, column), vec![row]), ty)
    }

    /// "Kind = … and Level = …"
    fn key_holes(&self, table: TableId, search: Search) -> String {
        let last = self.tables[table].key.len() - 1;
        let parts = self.tables[table].key_columns().enumerate().map(|(position, column)| {
            let relation = if position == last && search == Search::AtMost { "<=" } else { "=" };
            format!("{} {relation} {HOLE}", column.name)
        });
        parts.collect::<Vec<_>>().join(" and ")
    }
}
