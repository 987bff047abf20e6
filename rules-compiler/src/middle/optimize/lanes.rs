//! The form of a sheet's steps for a batch.

use super::facts::Facts;
use super::known::{Number, Summary};
use super::rewrite::{Arithmetic, Path, Rewriter};
use crate::lang::operation::{Builtin, Op, Rounding};
use crate::lang::table::Tables;
use crate::lang::{Datum, Type};
use crate::program::schema::Sheet;
use crate::program::{BatchCode, Instruction, KnownTexts, SheetCode, Step, Storage};

/// Each stat of an unoptimised sheet with its body, in the order of the steps.
pub(crate) fn lanes(plain: &SheetCode, sheet: &Sheet, tables: &Tables) -> BatchCode {
    let mut stats: Vec<Summary> = sheet.variables.iter().map(|variable| Summary::of_format(variable.format)).collect();
    let step = |&Step { variable, ref routine }: &Step| {
        let read = |place| Summary::of_place(place, &stats, plain, sheet);
        let mut rewritten = Rewriter::run(&routine.general, Path::Lanes, tables, &mut KnownTexts::default(), &read);
        if plain.storage[variable] == Storage::Input {
            rewritten.guard_input();
        }
        let (body, summary) = rewritten.finish(false, false);
        stats[variable] = summary;
        (variable, body)
    };
    plain.steps.iter().map(step).collect()
}

impl Arithmetic {
    /// Guards an `INTEGER` input as the integer that it is stored as, which spares converting it.
    pub(super) fn small_input_in_lanes(&mut self, x: Number, size: i64) -> Number {
        let whole = match self.builder.instruction(x.float) {
            Instruction::Apply(Op::Builtin(Builtin::FromWhole), whole) => whole[0],
            _ => self.builder.apply(Builtin::ToWhole, &[x.float]),
        };
        let [low, high] = [-size, size].map(|end| self.builder.constant(Datum::Number(end as f64), Type::Whole));
        self.attempt(Builtin::WholeWithin, &[whole, low, high], None);
        Number { facts: x.facts.narrowed(-size as f64, size as f64), ..x }
    }

    /// The floor of a whole number over a whole constant, without dividing.
    ///
    /// Moved down by just under a half, the quotient is nearest to its floor, with a margin far above any noise.
    pub(super) fn floored_in_lanes(&mut self, rounding: Rounding, x: Number) -> Option<Number> {
        let (quotient, [a, b]) = self.last_quotient?;
        let divisor = self.builder.as_constant(b.float)?.as_number()?;
        let applies =
            self.path == Path::Lanes && self.can_guard() && rounding == Rounding::Floor && quotient == x.float;
        if !(applies && a.facts.is_whole() && b.facts.is_whole() && (1.0..1e9).contains(&divisor)) {
            return None;
        }
        let a = self.small(a);
        let shift = self.builder.number(0.5 - divisor / 2.0);
        let reciprocal = self.builder.number(1.0 / divisor);
        let moved = self.builder.apply(Builtin::ExactlyAdd, &[a.float, shift]);
        let scaled = self.builder.apply(Builtin::Multiply, &[moved, reciprocal]);
        let float = self.builder.apply(Builtin::Nearest, &[scaled]);
        Some(self.of_float(float, Facts::whole((a.facts.low / divisor).floor(), (a.facts.high / divisor).floor())))
    }
}
