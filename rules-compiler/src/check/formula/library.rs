//! The built-in functions.

use super::{Checker, Typed};
use crate::check::function::Functions;
use crate::datum::Format;
use crate::diagnostic::Diagnostic;
use crate::formula::{Expr, Word};
use crate::ir::{Builtin, Rounding};
use crate::source::Span;
use rules_runtime::case;
use std::ops::RangeInclusive;

pub(super) struct Call<'e> {
    pub(super) arguments: &'e [Expr],
    pub(super) wanted: Option<Format>,
    pub(super) span: Span,
}

pub(in crate::check) struct BuiltIn {
    /// How it is written, starting with its name.
    pub(super) usage: &'static str,
    pub(super) arguments: RangeInclusive<usize>,
    pub(super) check: fn(&mut Checker<'_>, &Call<'_>) -> Typed,
}

impl BuiltIn {
    fn name(&self) -> &'static str {
        self.usage.split('(').next().unwrap_or_default()
    }
}

const MANY: usize = usize::MAX;

macro_rules! library {
    ($($usage:literal $arguments:expr => $check:expr;)*) => {
        const LIBRARY: &[BuiltIn] = &[$(BuiltIn { usage: $usage, arguments: $arguments, check: $check }),*];
    };
}

library! {
    "if(condition, then, otherwise)" 3..=3 => |checker, call| checker.conditions(call);
    "ifs(condition, value, …)" 2..=MANY => |checker, call| checker.ifs(call);
    "switch(x, case, value, …, otherwise)" 3..=MANY => |checker, call| checker.switch(call);
    "choose(position, first, …)" 2..=MANY => |checker, call| checker.choose(call);
    "iferror(x, fallback)" 2..=2 => |checker, call| checker.recover(call);
    "and(condition, …)" 1..=MANY => |checker, call| checker.fold(call, Builtin::And);
    "or(condition, …)" 1..=MANY => |checker, call| checker.fold(call, Builtin::Or);
    "not(condition)" 1..=1 => |checker, call| checker.direct(call, Builtin::Not);
    "true()" 0..=0 => |checker, call| Ok(checker.boolean(true, call.span));
    "false()" 0..=0 => |checker, call| Ok(checker.boolean(false, call.span));

    "floor(x, step)" 1..=2 => |checker, call| checker.to_step(call, Rounding::Floor);
    "ceil(x, step)" 1..=2 => |checker, call| checker.to_step(call, Rounding::Ceil);
    "ceiling(x, step)" 1..=2 => |checker, call| checker.to_step(call, Rounding::Ceil);
    "mround(x, step)" 2..=2 => |checker, call| checker.to_step(call, Rounding::HalfAway);
    "int(x)" 1..=1 => |checker, call| checker.to_step(call, Rounding::Floor);
    "round(x, digits)" 1..=2 => |checker, call| checker.to_digits(call, Rounding::HalfAway);
    "rounddown(x, digits)" 1..=2 => |checker, call| checker.to_digits(call, Rounding::TowardZero);
    "trunc(x, digits)" 1..=2 => |checker, call| checker.to_digits(call, Rounding::TowardZero);
    "roundup(x, digits)" 1..=2 => |checker, call| checker.to_digits(call, Rounding::AwayFromZero);
    "mod(a, b)" 2..=2 => |checker, call| checker.direct(call, Builtin::Modulo);
    "quotient(a, b)" 2..=2 => |checker, call| checker.quotient(call);

    "min(x, …)" 1..=MANY => |checker, call| checker.extreme(call, Builtin::Min, Builtin::DiceLowest);
    "max(x, …)" 1..=MANY => |checker, call| checker.extreme(call, Builtin::Max, Builtin::DiceHighest);
    "clamp(x, low, high)" 3..=3 => |checker, call| checker.clamp(call);
    "lerp(from, to, t)" 3..=3 => |checker, call| checker.lerp(call);
    "sum(x, …)" 1..=MANY => |checker, call| checker.fold(call, Builtin::Add);
    "average(x, …)" 1..=MANY => |checker, call| checker.average(call);
    "mean(dice)" 1..=1 => |checker, call| checker.direct(call, Builtin::DiceMean);
    "abs(x)" 1..=1 => |checker, call| checker.direct(call, Builtin::Abs);
    "sign(x)" 1..=1 => |checker, call| checker.direct(call, Builtin::Sign);

    "power(base, exponent)" 2..=2 => |checker, call| checker.direct(call, Builtin::Power);
    "sqrt(x)" 1..=1 => |checker, call| checker.direct(call, Builtin::Sqrt);
    "exp(x)" 1..=1 => |checker, call| checker.direct(call, Builtin::Exp);
    "ln(x)" 1..=1 => |checker, call| checker.direct(call, Builtin::Ln);
    "log10(x)" 1..=1 => |checker, call| checker.direct(call, Builtin::Log10);
    "log(x, base)" 1..=2 => |checker, call| checker.direct(call, if call.arguments.len() == 1 { Builtin::Log10 } else { Builtin::Log });
    "pi()" 0..=0 => |checker, call| Ok(checker.number(std::f64::consts::PI, call.span));
    "sin(x)" 1..=1 => |checker, call| checker.direct(call, Builtin::Sin);
    "cos(x)" 1..=1 => |checker, call| checker.direct(call, Builtin::Cos);
    "tan(x)" 1..=1 => |checker, call| checker.direct(call, Builtin::Tan);
    "asin(x)" 1..=1 => |checker, call| checker.direct(call, Builtin::Asin);
    "acos(x)" 1..=1 => |checker, call| checker.direct(call, Builtin::Acos);
    "atan(x)" 1..=1 => |checker, call| checker.direct(call, Builtin::Atan);
    "atan2(x, y)" 2..=2 => |checker, call| checker.direct(call, Builtin::Atan2);
    "sinh(x)" 1..=1 => |checker, call| checker.direct(call, Builtin::Sinh);
    "cosh(x)" 1..=1 => |checker, call| checker.direct(call, Builtin::Cosh);
    "tanh(x)" 1..=1 => |checker, call| checker.direct(call, Builtin::Tanh);

    "lookup(table, key, …, column, mode)" 3..=MANY => |checker, call| checker.lookup(call);
    "get(format, text)" 2..=2 => |checker, call| checker.get(call);
    "has(object)" 1..=1 => |checker, call| checker.holds(call, false);
    "stacks(object)" 1..=1 => |checker, call| checker.holds(call, true);
    "value()" 0..=0 => |checker, call| checker.running(call);
    "arg(position)" 1..=1 => |checker, call| checker.argument(call);
}

pub(in crate::check) fn find_built_in(callee: &Word, functions: &Functions) -> Result<&'static BuiltIn, Diagnostic> {
    let name = &callee.text;
    LIBRARY.iter().find(|built_in| case::same_name(built_in.name(), name)).ok_or_else(|| {
        if ["rand", "randbetween", "roll"].iter().any(|random| case::same_name(random, name)) {
            let problem = Diagnostic::at(
                callee.span,
                format!("`{name}` cannot be used here: a stat must follow from its inputs"),
            );
            return problem.help("draw the number in the game, and pass it as an input");
        }
        let known = functions.names.iter().chain(LIBRARY.iter().map(|built_in| built_in.name()));
        Diagnostic::at(callee.span, format!("there is no function called `{name}`")).suggest(name, known)
    })
}
