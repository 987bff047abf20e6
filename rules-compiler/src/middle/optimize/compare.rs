//! Comparisons, without their tolerance wherever it cannot matter.

use super::known::Number;
use super::rewrite::Arithmetic;
use super::whole::Whole;
use crate::base::id::Reg;
use crate::lang::operation::{Builtin, Op};
use crate::lang::{Datum, Type};
use crate::program::Instruction;
use rules_runtime::number;

impl Arithmetic {
    fn boolean(&mut self, holds: bool) -> Reg {
        self.builder.constant(Datum::Boolean(holds), Type::Boolean)
    }

    fn same(&mut self, a: Reg, b: Reg) -> Reg {
        self.builder.push(Instruction::Apply(Op::Same, vec![a, b]), Type::Boolean)
    }

    fn compare(&mut self, forms: [Builtin; 2], operands: [Number; 2]) -> Reg {
        let (builtin, operands) = self.tolerant(forms, operands);
        self.builder.apply(builtin, &operands.map(|operand| operand.float))
    }

    /// Integers that compare as `a` and `b` do, unless the floats do so for less.
    fn integers(&mut self, a: Number, b: Number) -> Option<[Whole; 2]> {
        if let Some(wholes) = self.native_whole(a).zip(self.native_whole(b)) {
            return Some(wholes.into());
        }
        if a.facts.needs_no_tolerance(b.facts) { None } else { self.comparable(a.ratio?, b.ratio?) }
    }

    /// `a < b`, if their ranges tell.
    pub(super) fn decided_less(&mut self, a: Number, b: Number) -> Option<Reg> {
        let holds = a.facts.is_well_below(b.facts);
        (holds || a.facts.low >= b.facts.high).then(|| self.boolean(holds))
    }

    pub(super) fn less(&mut self, a: Number, b: Number) -> Reg {
        if let Some(decided) = self.decided_less(a, b) {
            return decided;
        }
        if let Some([x, y]) = self.integers(a, b) {
            return self.builder.apply(Builtin::WholeLess, &[x.reg, y.reg]);
        }
        let operands = match (last_equal(a, f64::next_up), last_equal(b, f64::next_down)) {
            _ if a.facts.needs_no_tolerance(b.facts) => [a.float, b.float],
            (Some(edge), _) => [self.builder.number(edge), b.float],
            (_, Some(edge)) => [a.float, self.builder.number(edge)],
            _ => return self.compare([Builtin::Less, Builtin::SmallLess], [a, b]),
        };
        self.builder.apply(Builtin::ExactlyLess, &operands)
    }

    pub(super) fn equal(&mut self, a: Number, b: Number) -> Reg {
        if a.facts.is_well_below(b.facts) || b.facts.is_well_below(a.facts) {
            return self.boolean(false);
        }
        match self.integers(a, b) {
            Some([x, y]) => self.same(x.reg, y.reg),
            None if a.facts.needs_no_tolerance(b.facts) => self.same(a.float, b.float),
            None => self.compare([Builtin::Equal, Builtin::SmallEqual], [a, b]),
        }
    }
}

/// The furthest float in one direction that still equals a constant. It is at most 32 steps away.
fn last_equal(constant: Number, step: fn(f64) -> f64) -> Option<f64> {
    let start = constant.facts.low;
    let is_plain = start == constant.facts.high && (1e-200..1e13).contains(&start.abs());
    is_plain.then(|| {
        std::iter::successors(Some(start), |&edge| Some(step(edge)).filter(|&next| number::equal(next, start))).last()
    })?
}
