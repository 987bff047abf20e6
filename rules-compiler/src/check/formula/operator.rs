//! Prefix, infix and postfix operators.

use super::convert::with_first_non_number;
use super::{Checker, Typed};
use crate::base::Span;
use crate::base::diagnostic::Diagnostic;
use crate::base::id::TermId;
use crate::lang::Format;
use crate::lang::operation::{Builtin, Op, Rounding};
use crate::lang::unit::Unit;
use crate::syntax::formula::{Expr, Infix, Link, Prefix};

/// A term, and the place to blame if its format is wrong.
pub(super) type Operand = (TermId, Span);

impl Checker<'_> {
    pub(super) fn prefix(&mut self, prefix: Prefix, operand: &Expr, span: Span) -> Typed {
        if prefix == Prefix::Not {
            let condition = self.expect(operand, Format::Boolean)?;
            return Ok(self.apply(Builtin::Not, [condition], span));
        }
        let number = self.numeric_operand(operand)?;
        Ok(if prefix == Prefix::Minus { self.apply(Builtin::Negate, [number], span) } else { number })
    }

    pub(super) fn percent(&mut self, operand: &Expr, span: Span) -> Typed {
        let number = self.numeric_operand(operand)?;
        let hundred = self.number(100.0, span);
        let share = self.apply(Builtin::Divide, [number, hundred], span);
        Ok(self.in_unit(share, Unit::Percentage))
    }

    fn numeric_operand(&mut self, operand: &Expr) -> Typed {
        let term = self.value(operand, Some(Format::Number))?;
        self.arithmetic(term, operand.span)
    }

    pub(super) fn chain(&mut self, first: &Expr, links: &[Link]) -> Typed {
        let mut left = self.value(first, None).map(|term| (term, first.span));
        for link in links {
            let right = self.value(&link.operand, left.ok().map(|(left, _)| self.format(left)));
            match (left, right) {
                (Ok((left, span)), Err(_)) => self.check_alone(left, link.operator, span),
                (Err(_), Ok(right)) => self.check_alone(right, link.operator, link.operand.span),
                _ => {}
            }
            let term = left.and_then(|left| self.infix(left, link, (right?, link.operand.span)));
            left = term.map(|term| (term, first.span.to(link.operand.span)));
        }
        left.map(|(term, _)| self.without_converted_percentage(term, first, links))
    }

    /// Reports an operand that is wrong for `operator`, whatever the other one was meant to be.
    fn check_alone(&mut self, operand: TermId, operator: Infix, span: Span) {
        match operator {
            Infix::And | Infix::Or => _ = self.convert(operand, Format::Boolean, span),
            Infix::Multiply | Infix::Divide | Infix::Remainder | Infix::Quotient | Infix::Power => {
                _ = self.arithmetic(operand, span);
            }
            _ => {}
        }
    }

    fn infix(&mut self, left: Operand, link: &Link, right: Operand) -> Typed {
        let operator = link.operator;
        let span = match operator {
            // A fault is placed at its operator, which tells it from the others of its formula.
            Infix::Add | Infix::Subtract | Infix::Multiply | Infix::Power | Infix::Join => link.span,
            Infix::Divide | Infix::Remainder | Infix::Quotient => link.span.to(right.1),
            _ => left.1.to(right.1),
        };
        let formats = (self.format(left.0), self.format(right.0));
        match (operator, formats) {
            (Infix::And | Infix::Or, _) => {
                let [a, b] =
                    self.both(left, right, |checker, term, span| checker.convert(term, Format::Boolean, span))?;
                let decided = self.boolean(operator == Infix::Or, span);
                Ok(if operator == Infix::Or {
                    self.branch(a, decided, b, span)
                } else {
                    self.branch(a, b, decided, span)
                })
            }
            (Infix::Identical | Infix::Equal, _) => self.equal(left, right, operator == Infix::Identical, span),
            (Infix::NotIdentical | Infix::NotEqual, _) => {
                let equal = self.equal(left, right, operator == Infix::NotIdentical, span)?;
                Ok(self.apply(Builtin::Not, [equal], span))
            }
            (Infix::Less | Infix::LessOrEqual | Infix::Greater | Infix::GreaterOrEqual, _) => {
                self.order(left, operator, right, span)
            }
            (Infix::Add, _)
                if let (Some(column), Some(_)) =
                    (self.column_of_mostly_numbers(left.0), self.column_of_mostly_numbers(right.0)) =>
            {
                let problem = Diagnostic::at(left.1.to(right.1), "this would join two texts, not add two numbers");
                self.fail(with_first_non_number(problem, column).help("to join them, write `&`"))
            }
            (Infix::Join, _) | (Infix::Add, (Format::Text, Format::Text)) => {
                let parts = self.both(left, right, Self::spelled)?;
                Ok(self.apply(Builtin::Join, parts, span))
            }
            (Infix::Add, (Format::Dice, Format::Dice)) => Ok(self.apply(Builtin::DiceSum, [left.0, right.0], span)),
            (Infix::Subtract, (Format::Dice, Format::Dice)) => self.fail(
                Diagnostic::at(right.1, "dice cannot be subtracted")
                    .help("subtract what they roll, with `roll(dice)` or `mean(dice)`"),
            ),
            (Infix::Add | Infix::Subtract, (Format::Dice, _)) => {
                let amount = self.arithmetic(right.0, right.1)?;
                let amount = if operator == Infix::Add { amount } else { self.apply(Builtin::Negate, [amount], span) };
                Ok(self.apply(Builtin::DicePlus, [left.0, amount], span))
            }
            (Infix::Add, (_, Format::Dice)) => self.infix(right, link, left),
            _ => {
                let operands = self.both(left, right, Self::arithmetic)?;
                let builtin = match operator {
                    Infix::Add => Builtin::Add,
                    Infix::Subtract => Builtin::Subtract,
                    Infix::Multiply => Builtin::Multiply,
                    Infix::Remainder => Builtin::Remainder,
                    Infix::Power => Builtin::Power,
                    _ => Builtin::Divide,
                };
                let result = self.apply(builtin, operands, span);
                Ok(if operator == Infix::Quotient { self.round(Rounding::TowardZero, result, span) } else { result })
            }
        }
    }

    fn both(
        &mut self,
        left: Operand,
        right: Operand,
        convert: impl Fn(&mut Self, TermId, Span) -> Typed,
    ) -> crate::base::diagnostic::Outcome<[TermId; 2]> {
        // If both are wrong, the operator is: one message is enough.
        Ok([convert(self, left.0, left.1)?, convert(self, right.0, right.1)?])
    }

    fn order(&mut self, left: Operand, operator: Infix, right: Operand, span: Span) -> Typed {
        if self.format(left.0) == Format::Boolean {
            let problem = Diagnostic::at(left.1, "only numbers have an order, but this is a BOOLEAN");
            return self.fail(problem.help("for a range, write `1 < x && x < 3`"));
        }
        let [a, b] = self.both(left, right, |checker, term, span| checker.convert(term, Format::Number, span))?;
        let is_flipped = matches!(operator, Infix::Greater | Infix::LessOrEqual);
        let less = self.apply(Builtin::Less, if is_flipped { [b, a] } else { [a, b] }, span);
        // The left side's faults come first, whichever way it is compared.
        let less = if is_flipped { self.after(a, less) } else { less };
        Ok(if matches!(operator, Infix::Less | Infix::Greater) { less } else { self.apply(Builtin::Not, [less], span) })
    }

    pub(super) fn equal(&mut self, mut left: Operand, mut right: Operand, mut minds_case: bool, span: Span) -> Typed {
        // A row compared with a key that is not known yet is just unequal if no row has that key.
        let first = left.0;
        let second = right.0;
        for (row, other) in [(&mut left, second), (&mut right, first)] {
            let is_row = |term| matches!(self.format(term), Format::Row(_));
            if is_row(row.0) && !is_row(other) && self.as_constant(other).is_none() {
                row.0 = self.key_of(row.0, span);
                minds_case = false;
            }
        }
        let terms = self.unify(&[left, right], None)?;
        let op = match self.format(terms[0]) {
            Format::Number | Format::Integer => Op::Builtin(Builtin::Equal),
            Format::Text => Op::Builtin(if minds_case { Builtin::TextIdentical } else { Builtin::TextEqual }),
            Format::Pair => Op::Builtin(Builtin::PairEqual),
            Format::Boolean | Format::Dice | Format::Row(_) => Op::Same,
        };
        Ok(self.operate(op, terms, Format::Boolean, span))
    }
}
