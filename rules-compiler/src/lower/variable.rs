//! One variable: its start, then its modifiers, then its bounds and its format.

use super::Lowering;
use crate::check::{Modifier, Start, Variable};
use crate::datum::Format;
use crate::diagnostic::Diagnostic;
use crate::id::{Reg, VariableId};
use crate::ir::{Body, Builtin, Instruction, Op, Place, Rounding, Type, with_holes};
use crate::model::Operation;
use rules_runtime::ErrorKind;

/// Whether a variable's value is its input, so that its step only checks it.
pub(super) fn is_plain_input(variable: &Variable) -> bool {
    matches!(variable.start, Start::Input(_)) && variable.modifiers.is_empty() && variable.format != Format::Pair
}

impl Lowering<'_> {
    pub(super) fn variable(mut self, id: VariableId, variable: &Variable) -> Result<Body, Diagnostic> {
        let mut value = match &variable.start {
            Start::Input(_) => self.input(id, variable)?,
            Start::Formula(formula) => self.formula(formula, None)?,
        };
        if is_plain_input(variable) {
            return Ok(self.code.finish(value));
        }
        for stage in variable.modifiers.chunk_by(|a, b| (a.priority, a.operation) == (b.priority, b.operation)) {
            value = self.stage(stage, value)?;
        }
        if let Start::Formula(_) = variable.start {
            for (bound, clamp) in variable.bounds.iter().zip([Builtin::Max, Builtin::Min]) {
                let Some(bound) = bound else { continue };
                let bound = self.formula(bound, None)?;
                value = self.code.apply(clamp, &[value, bound]);
            }
        }
        if variable.format == Format::Integer {
            let floor = Op::Round { rounding: Rounding::Floor, is_bounded: false };
            let whole = self.code.push(Instruction::Apply(floor, vec![value]), Type::Number);
            let [least, greatest] = [i32::MIN, i32::MAX].map(|end| self.code.number(end.into()));
            let message = with_holes("{} does not fit an INTEGER");
            value = self.check(
                Builtin::Within,
                &[whole, least, greatest],
                ErrorKind::OutOfRange,
                message,
                &[whole],
                variable.span,
            );
        }
        Ok(self.finish(value))
    }

    fn input(&mut self, id: VariableId, variable: &Variable) -> Result<Reg, Diagnostic> {
        let value = self.code.push(Instruction::Read(Place::Input(id)), Type::of(variable.format));
        let value = self.sound(value, "an input", variable.span);
        let message = match &variable.bounds {
            [None, None] => return Ok(value),
            [Some(_), None] => "{} is below the minimum of {}",
            [None, Some(_)] => "{} is above the maximum of {}",
            [Some(_), Some(_)] => "{} is outside the range {}..{}",
        };
        let (mut operands, mut shown) = (vec![value], vec![value]);
        for (bound, open) in variable.bounds.iter().zip([f64::MIN, f64::MAX]) {
            let bound = bound.as_ref().map(|bound| self.formula(bound, None)).transpose()?;
            shown.extend(bound);
            operands.push(bound.unwrap_or_else(|| self.code.number(open)));
        }
        Ok(self.check(Builtin::Within, &operands, ErrorKind::OutOfRange, with_holes(message), &shown, variable.span))
    }

    /// Applies the modifiers that share a priority and an operation.
    fn stage(&mut self, modifiers: &[Modifier], mut running: Reg) -> Result<Reg, Diagnostic> {
        let mut percent = None;
        for Modifier { operation, amount, .. } in modifiers {
            let (span, amount) = (amount.result().span, self.formula(amount, Some(running))?);
            let builtin = match operation {
                Operation::Set => {
                    running = amount;
                    continue;
                }
                Operation::Percent => {
                    let so_far = percent.map_or_else(|| self.code.number(100.0), |(so_far, _)| so_far);
                    percent = Some((self.arithmetic(Builtin::Add, &[so_far, amount], span), span));
                    continue;
                }
                Operation::Multiply => Builtin::Multiply,
                Operation::Divide => Builtin::Divide,
                Operation::Add => Builtin::Add,
                Operation::Max => Builtin::Max,
                Operation::Min => Builtin::Min,
            };
            running = self.arithmetic(builtin, &[running, amount], span);
        }
        // Dividing last keeps whole results exact.
        if let Some((percent, span)) = percent {
            let (scaled, hundred) =
                (self.arithmetic(Builtin::Multiply, &[running, percent], span), self.code.number(100.0));
            running = self.arithmetic(Builtin::Divide, &[scaled, hundred], span);
        }
        Ok(running)
    }
}
