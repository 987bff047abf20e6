//! The built-in functions.

use super::criteria::Summary;
use super::statistics::{Of, Statistic};
use super::{Checker, Typed};
use crate::base::Span;
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::base::names::significant;
use crate::check::function::Functions;
use crate::lang::Format;
use crate::lang::operation::{Builtin, Rounding};
use crate::syntax::formula::{Expr, Name};
use rules_runtime::functions::criterion::Total;
use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

pub(super) struct Call<'e> {
    pub(super) arguments: &'e [Expr],
    pub(super) wanted: Option<Format>,
    pub(super) span: Span,
}

pub(in crate::check) struct BuiltIn {
    /// How it is written, starting with its name in small letters.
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
    "iferror(x, fallback)" 2..=2 => |checker, call| checker.recover(call, false);
    "ifna(x, fallback)" 2..=2 => |checker, call| checker.recover(call, true);
    "isblank(cell)" 1..=1 => |checker, call| checker.is_blank(call);
    "let(name, value, …, result)" 3..=MANY => |checker, call| checker.bind(call);
    "and(condition, …)" 1..=MANY => |checker, call| checker.fold(call, Builtin::And);
    "or(condition, …)" 1..=MANY => |checker, call| checker.fold(call, Builtin::Or);
    "xor(condition, …)" 1..=MANY => |checker, call| checker.odd(call);
    "not(condition)" 1..=1 => |checker, call| checker.direct(call, Builtin::Not);
    "true()" 0..=0 => |checker, call| Ok(checker.boolean(true, call.span));
    "false()" 0..=0 => |checker, call| Ok(checker.boolean(false, call.span));

    "floor(x, step)" 1..=2 => |checker, call| checker.round_to_step(call, Rounding::Floor);
    "ceil(x, step)" 1..=2 => |checker, call| checker.round_to_step(call, Rounding::Ceil);
    "ceiling(x, step)" 1..=2 => |checker, call| checker.round_to_step(call, Rounding::Ceil);
    "floor.math(x, step, mode)" 1..=3 => |checker, call| checker.round_math(call, Rounding::Floor, Rounding::TowardZero);
    "ceiling.math(x, step, mode)" 1..=3 => |checker, call| checker.round_math(call, Rounding::Ceil, Rounding::AwayFromZero);
    "mround(x, step)" 2..=2 => |checker, call| checker.round_to_step(call, Rounding::HalfAway);
    "int(x)" 1..=1 => |checker, call| checker.round_to_step(call, Rounding::Floor);
    "round(x, digits)" 1..=2 => |checker, call| checker.round_to_decimals(call, Rounding::HalfAway);
    "roundhalfup(x)" 1..=1 => |checker, call| checker.round_half_up(call);
    "rounddown(x, digits)" 1..=2 => |checker, call| checker.round_to_decimals(call, Rounding::TowardZero);
    "trunc(x, digits)" 1..=2 => |checker, call| checker.round_to_decimals(call, Rounding::TowardZero);
    "roundup(x, digits)" 1..=2 => |checker, call| checker.round_to_decimals(call, Rounding::AwayFromZero);
    "mod(a, b)" 2..=2 => |checker, call| checker.direct(call, Builtin::Modulo);
    "quotient(a, b)" 2..=2 => |checker, call| checker.quotient(call);

    "clamp(x, low, high)" 3..=3 => |checker, call| checker.clamp(call);
    "lerp(from, to, t)" 3..=3 => |checker, call| checker.lerp(call);
    "weighted(x, weight)" 2..=2 => |checker, call| checker.weighted(call);
    "dice(count, sides)" 2..=2 => |checker, call| checker.dice(call);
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

    "min(x, …)" 1..=MANY => |checker, call| checker.extreme(call, Statistic::Min, Builtin::DiceLowest);
    "max(x, …)" 1..=MANY => |checker, call| checker.extreme(call, Statistic::Max, Builtin::DiceHighest);
    "sum(x, …)" 1..=MANY => |checker, call| checker.statistic(call, Statistic::Sum);
    "product(x, …)" 1..=MANY => |checker, call| checker.statistic(call, Statistic::Product);
    "average(x, …)" 1..=MANY => |checker, call| checker.statistic(call, Statistic::Average);
    "median(x, …)" 1..=MANY => |checker, call| checker.statistic(call, Statistic::Median);
    "range(x, …)" 1..=MANY => |checker, call| checker.statistic(call, Statistic::Range);
    "count(x, …)" 1..=MANY => |checker, call| checker.statistic(call, Statistic::Count);
    "var(x, …)" 1..=MANY => |checker, call| checker.statistic(call, Statistic::Variance(Of::Sample));
    "varp(x, …)" 1..=MANY => |checker, call| checker.statistic(call, Statistic::Variance(Of::Population));
    "stdev(x, …)" 1..=MANY => |checker, call| checker.statistic(call, Statistic::Deviation(Of::Sample));
    "stdevp(x, …)" 1..=MANY => |checker, call| checker.statistic(call, Statistic::Deviation(Of::Population));
    "mina(x, …)" 1..=MANY => |checker, call| checker.statistic_with_booleans(call, Statistic::Min);
    "maxa(x, …)" 1..=MANY => |checker, call| checker.statistic_with_booleans(call, Statistic::Max);
    "averagea(x, …)" 1..=MANY => |checker, call| checker.statistic_with_booleans(call, Statistic::Average);
    "vara(x, …)" 1..=MANY => |checker, call| checker.statistic_with_booleans(call, Statistic::Variance(Of::Sample));
    "varpa(x, …)" 1..=MANY => |checker, call| checker.statistic_with_booleans(call, Statistic::Variance(Of::Population));
    "stdeva(x, …)" 1..=MANY => |checker, call| checker.statistic_with_booleans(call, Statistic::Deviation(Of::Sample));
    "stdevpa(x, …)" 1..=MANY => |checker, call| checker.statistic_with_booleans(call, Statistic::Deviation(Of::Population));
    "counta(x, …)" 1..=MANY => |checker, call| checker.count_filled(call);
    "countblank(column, …)" 1..=MANY => |checker, call| checker.count_blank(call);
    "sumproduct(column, …)" 1..=MANY => |checker, call| checker.sum_of_products(call);
    "large(column, rank)" 2..=2 => |checker, call| checker.ranked(call, true);
    "small(column, rank)" 2..=2 => |checker, call| checker.ranked(call, false);
    "countif(column, criterion)" 2..=2 => |checker, call| checker.count_if(call);
    "sumif(column, criterion, summed)" 2..=3 => |checker, call| checker.of_one_criterion(call, Summary::Total(Total::Sum));
    "averageif(column, criterion, averaged)" 2..=3 => |checker, call| checker.of_one_criterion(call, Summary::Average);
    "countifs(column, criterion, …)" 2..=MANY => |checker, call| checker.count_if(call);
    "sumifs(summed, column, criterion, …)" 3..=MANY => |checker, call| checker.of_criteria(call, Summary::Total(Total::Sum));
    "averageifs(averaged, column, criterion, …)" 3..=MANY => |checker, call| checker.of_criteria(call, Summary::Average);
    "minifs(compared, column, criterion, …)" 3..=MANY => |checker, call| checker.of_criteria(call, Summary::Total(Total::Min));
    "maxifs(compared, column, criterion, …)" 3..=MANY => |checker, call| checker.of_criteria(call, Summary::Total(Total::Max));

    "contains(list, member, …)" 2..=MANY => |checker, call| checker.contains(call);
    "index(list, position)" 2..=2 => |checker, call| checker.nth(call);
    "match(x, column, mode)" 2..=3 => |checker, call| checker.matching(call);
    "xlookup(x, column, results, fallback, mode)" 3..=5 => |checker, call| checker.cross_lookup(call);
    "na()" 0..=0 => |checker, call| checker.not_available(call);

    "concatenate(text, …)" 1..=MANY => |checker, call| checker.concatenate(call);
    "textjoin(separator, skips_empty, text, …)" 3..=MANY => |checker, call| checker.join_texts(call);
    "len(text)" 1..=1 => |checker, call| checker.textual(call, Builtin::Length);
    "left(text, count)" 1..=2 => |checker, call| checker.textual(call, Builtin::Left);
    "right(text, count)" 1..=2 => |checker, call| checker.textual(call, Builtin::Right);
    "mid(text, start, count)" 3..=3 => |checker, call| checker.textual(call, Builtin::Middle);
    "find(part, text, start)" 2..=3 => |checker, call| checker.textual(call, Builtin::Find);
    "search(pattern, text, start)" 2..=3 => |checker, call| checker.textual(call, Builtin::Search);
    "replace(text, start, count, new)" 4..=4 => |checker, call| checker.textual(call, Builtin::Replace);
    "rept(text, count)" 2..=2 => |checker, call| checker.textual(call, Builtin::Repeat);
    "lower(text)" 1..=1 => |checker, call| checker.textual(call, Builtin::Lower);
    "upper(text)" 1..=1 => |checker, call| checker.textual(call, Builtin::Upper);
    "proper(text)" 1..=1 => |checker, call| checker.textual(call, Builtin::Proper);
    "trim(text)" 1..=1 => |checker, call| checker.textual(call, Builtin::Trim);
    "char(code)" 1..=1 => |checker, call| checker.textual(call, Builtin::Character);
    "code(text)" 1..=1 => |checker, call| checker.textual(call, Builtin::Code);
    "substitute(text, old, new, occurrence)" 3..=4 => |checker, call| checker.textual(call, if call.arguments.len() == 3 { Builtin::Substitute } else { Builtin::SubstituteNth });
    "t(x)" 1..=1 => |checker, call| checker.only_text(call);
    "text(x, picture)" 2..=2 => |checker, call| checker.write_number(call);

    "rand()" 0..=0 => |checker, call| checker.rand(call);
    "randbetween(low, high)" 2..=2 => |checker, call| checker.rand_between(call);
    "roll(dice)" 1..=1 => |checker, call| checker.roll(call);

    "lookup(table, key, …, column, mode)" 3..=MANY => |checker, call| checker.lookup(call);
    "get(format, text)" 2..=2 => |checker, call| checker.get(call);
    "getother(scope, object, formula)" 3..=3 => |checker, call| checker.get_other(call);
    "this()" 0..=0 => |checker, call| checker.this(call);
    "key(row)" 1..=1 => |checker, call| checker.key(call);
    "has(object)" 1..=1 => |checker, call| checker.holds(call, false);
    "current(Scope)" 1..=1 => |checker, call| checker.current(call);
    "stacks(object)" 1..=1 => |checker, call| checker.holds(call, true);
    "value(text)" 0..=1 => |checker, call| if call.arguments.is_empty() { checker.running(call) } else { checker.read_number(call) };
    "arg(position)" 1..=1 => |checker, call| checker.argument(call);
}

/// How each built-in function is written, with all of its arguments.
pub fn built_in_functions() -> impl Iterator<Item = &'static str> {
    LIBRARY.iter().map(|built_in| built_in.usage)
}

pub(in crate::check) fn find_built_in(
    callee: &Name,
    functions: &Functions,
    diagnostics: &mut Diagnostics,
) -> Result<&'static BuiltIn, Diagnostic> {
    static BY_NAME: LazyLock<HashMap<&str, &BuiltIn>> =
        LazyLock::new(|| LIBRARY.iter().map(|built_in| (built_in.name(), built_in)).collect());
    let name = &callee.text;
    BY_NAME.get(&*significant(name)).copied().ok_or_else(|| {
        let known =
            diagnostics.candidates(functions.names.iter().chain(LIBRARY.iter().map(|built_in| built_in.name())));
        Diagnostic::at(callee.span, format!("there is no function called `{name}`")).suggest(name, known)
    })
}
