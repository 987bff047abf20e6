//! One variable: its start, then its modifiers, then its bounds and its format.

use super::Lowering;
use super::line;
use crate::base::diagnostic::Diagnostic;
use crate::base::id::{Reg, VariableId};
use crate::check::term::Formula;
use crate::check::{Start, Variable};
use crate::lang::operation::{Builtin, Op, Rounding};
use crate::lang::{Datum, Format, Type};
use crate::program::{Body, Instruction, Place};
use rules_runtime::error::Cause;

impl Lowering<'_, '_> {
    /// A variable's step. That of a local takes its object to be active.
    pub(super) fn variable(mut self, id: VariableId, variable: &Variable) -> Result<Body, Diagnostic> {
        let value = self.value(id, variable)?;
        Ok(self.code.finish(value))
    }

    /// The body that notes the amounts of a variable's breakdown, if any come from formulas.
    pub(super) fn breakdown(mut self, id: VariableId, variable: &Variable) -> Option<Body> {
        let is_constant = |formula: &Formula| formula.as_constant().is_some();
        let starts_constant = matches!(&variable.start, Start::Formula(start) if is_constant(start));
        let has_constants = variable.stack.members.iter().all(|member| member.constant().is_some());
        if starts_constant && has_constants && variable.bounds.iter().flatten().all(is_constant) {
            return None;
        }
        self.takes_notes = true;
        let done = self.code.constant(Datum::Boolean(true), Type::Boolean);
        self.value(id, variable).ok()?;
        let mut body = self.code.finish(done);
        let last_note = body.root.order.iter().rposition(|&reg| body.takes_note(reg))?;
        body.root.order.truncate(last_note + 1);
        // The sheet has worked all this out before, so nobody will ask why it fails.
        for (instruction, _) in &mut body.registers {
            if let Instruction::Attempt(.., fault) = instruction {
                *fault = None;
            }
        }
        Some(body)
    }

    /// A formula whose value is a line of the breakdown.
    fn noted(&mut self, formula: &Formula, line: u32) -> Result<Reg, Diagnostic> {
        let value = self.formula(formula, None)?;
        if formula.as_constant().is_none() {
            self.note(line, value);
        }
        Ok(value)
    }

    pub(super) fn value(&mut self, id: VariableId, variable: &Variable) -> Result<Reg, Diagnostic> {
        self.active = variable.owner;
        let start = match &variable.start {
            Start::Input(_) => self.input(id, variable).inspect(|&input| self.note(line::START, input))?,
            Start::Pool(_) => {
                let pool = self.data().checked.holdable.pool_of(id).expect("each pool has a number");
                let level = self.code.push(Instruction::Read(Place::Accumulator(pool)), Type::Number);
                self.note(line::START, level);
                level
            }
            Start::Formula(formula) => self.noted(formula, line::START)?,
        };
        if variable.is_plain_input() {
            return Ok(start);
        }
        let mut value = self.stack(id, variable, start)?;
        for (which, (bound, clamp)) in variable.clamps().iter().zip([Builtin::Max, Builtin::Min]).enumerate() {
            let Some(bound) = bound else { continue };
            let bound = self.noted(bound, line::bound(variable, which))?;
            value = self.code.apply(clamp, &[value, bound]);
        }
        if variable.format == Format::Integer {
            let floor = Op::Round { rounding: Rounding::Floor, is_bounded: false };
            let whole = self.code.push(Instruction::Apply(floor, vec![value]), Type::Number);
            let [least, greatest] = [i32::MIN, i32::MAX].map(|end| self.code.number(end.into()));
            let fault = self.fault(Cause::NotAnInteger.into(), &[whole], variable.span);
            value = self.check(Builtin::Within, &[whole, least, greatest], fault);
        }
        Ok(value)
    }

    fn input(&mut self, id: VariableId, variable: &Variable) -> Result<Reg, Diagnostic> {
        let value = self.code.push(Instruction::Read(Place::Input(id)), Type::of(variable.format));
        let value = self.check_finite(value, Cause::InputNotFinite.into(), variable.span);
        let mut value = self.within_constant_range(value, variable);
        for (end, clamp) in variable.moving_ends().into_iter().zip([Builtin::Max, Builtin::Min]) {
            let Some(end) = end else { continue };
            let mut end = self.formula(end, None)?;
            if variable.format == Format::Integer {
                let rounding = if clamp == Builtin::Max { Rounding::Ceil } else { Rounding::Floor };
                end = self
                    .code
                    .push(Instruction::Apply(Op::Round { rounding, is_bounded: false }, vec![end]), Type::Number);
            }
            value = self.code.apply(clamp, &[value, end]);
        }
        Ok(value)
    }

    fn within_constant_range(&mut self, value: Reg, variable: &Variable) -> Reg {
        let range = variable.constant_range();
        let cause = match [range[0] > f64::MIN, range[1] < f64::MAX] {
            [false, false] => return value,
            [true, false] => Cause::BelowMinimum,
            [false, true] => Cause::AboveMaximum,
            [true, true] => Cause::OutsideRange,
        };
        let ends = range.map(|end| self.code.number(end));
        let declared = ends.into_iter().zip(range).filter(|(_, end)| end.abs() < f64::MAX).map(|(end, _)| end);
        let shown: Vec<Reg> = [value].into_iter().chain(declared).collect();
        let fault = self.fault(cause.into(), &shown, variable.span);
        self.check(Builtin::Within, &[value, ends[0], ends[1]], fault)
    }
}
