//! Weights, percentages, ranges and dice.

use super::words::formula_length;
use crate::base::diagnostic::Diagnostic;
use crate::source::Snippet;
use crate::syntax::formula::Dialect;
use crate::syntax::model::formula::Formula;
use crate::syntax::model::list::{Amount, Quantity};
use rules_runtime::Dice;
use rules_runtime::list::UNIT;

type Read<T> = Result<T, Diagnostic>;

const BRACKETS: &str = "a formula goes in brackets, like `(1+luck)`";

/// What is between the brackets, if `value` starts with one.
pub(super) fn formula<'a>(value: &Snippet<'a>) -> Option<Read<Formula<'a>>> {
    Some(match formula_length(value)? {
        length if length == value.len() => Ok(Formula::read(value.slice(1..length - 1), Dialect::Common)),
        _ => Err(Diagnostic::at(value.span, "this goes on after its closing bracket")
            .help("put the whole formula in one pair of brackets, or put text in quotes")),
    })
}

fn quantity<'a>(value: &Snippet<'a>, fixed: impl FnOnce() -> Read<f64>) -> Read<Quantity<'a>> {
    match formula(value) {
        Some(formula) => formula.map(Quantity::Formula),
        None => fixed().map(|number| Quantity::Fixed(number, value.span)),
    }
}

pub(super) fn decimal(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

pub(super) fn weight<'a>(value: &Snippet<'a>) -> Read<Quantity<'a>> {
    quantity(value, || {
        let help = match decimal(value) {
            _ if value.ends_with('%') => "`chance` is a weight; for a percentage, use `percent` under `@each`",
            Some(number) if !(0.0..=u32::MAX.into()).contains(&number) => "a weight is from 0 to 4294967295",
            Some(number) if is_in_units(number) => return Ok(number),
            Some(_) => "a weight has at most seven decimals",
            None if value.starts_with(char::is_alphabetic) || value.contains(['+', '*', '/']) => BRACKETS,
            None => "a number here has a decimal point, and no comma",
        };
        Err(Diagnostic::at(value.span, format!("`{value}` is not a weight")).help(help))
    })
}

/// Whether a line can hold `number` exactly.
fn is_in_units(number: f64) -> bool {
    let units = number * UNIT as f64;
    rules_runtime::number::equal(units, units.round())
}

pub(super) fn percent<'a>(value: &Snippet<'a>) -> Read<Quantity<'a>> {
    quantity(value, || {
        let help = match decimal(value.strip_suffix('%').unwrap_or(value)) {
            Some(number) if !(0.0..=100.0).contains(&number) => "a percentage is from 0 to 100",
            Some(number) if is_in_units(number) => return Ok(number),
            Some(_) => "a percentage has at most seven decimals",
            None if decimal(&value.trim_end_matches('%').replace(',', ".")).is_some() => {
                "a number here has a decimal point, and no comma"
            }
            None => BRACKETS,
        };
        Err(Diagnostic::at(value.span, format!("`{value}` is not a percentage")).help(help))
    })
}

/// The two ends, if `value` is written as a range of numbers or formulas.
pub(super) fn range_ends<'a>(value: &Snippet<'a>) -> Option<[Snippet<'a>; 2]> {
    let skipped = formula_length(value).unwrap_or(0);
    let at = skipped + value[skipped..].find("..")?;
    let ends = [value.slice(0..at), value.slice(at + 2..value.len())];
    ends.iter().all(|end| end.starts_with('(') || decimal(end.trim_start_matches('=')).is_some()).then_some(ends)
}

/// One end of the range `value`, which is written with a decimal point.
fn decimal_end<'a>(number: f64, end: &Snippet<'a>, value: &Snippet<'a>) -> Read<Quantity<'a>> {
    let is_digit = |character: char| character.is_ascii_digit();
    let help = match () {
        // `0...5` could be either of two ranges.
        () if !end.trim_start_matches('-').starts_with(is_digit) || !end.ends_with(is_digit) => {
            "write a digit on each side of a decimal point, like `0.5..1.0`"
        }
        () if !(i32::MIN.into()..=i32::MAX.into()).contains(&number) => "its ends are from -2147483648 to 2147483647",
        () if !is_in_units(number) => "its ends have at most seven decimals",
        () => return Ok(Quantity::Decimal(number, end.span)),
    };
    Err(Diagnostic::at(value.span, format!("`{value}` is not a range that can be drawn from")).help(help))
}

/// A whole number, a formula, a range or dice.
fn amount<'a>(value: &Snippet<'a>) -> Read<Amount<'a>> {
    let whole = |end: &Snippet<'a>| {
        quantity(end, || {
            end.parse::<i32>().map(f64::from).map_err(|_| {
                let help = match decimal(end) {
                    Some(_) if end.contains('.') => "for fractions, name both ends of a range, like `0.5..1.5`",
                    Some(_) => "only whole numbers from -2147483648 to 2147483647 are drawn",
                    None => "write `5..10`, which includes both ends, or `2d6`, or a formula in brackets",
                };
                Diagnostic::at(value.span, format!("`{value}` is not a whole number, a range or dice")).help(help)
            })
        })
    };
    let end = |end: &Snippet<'a>| match decimal(end).filter(|_| end.contains('.')) {
        Some(number) => decimal_end(number, end, value),
        None => whole(end),
    };
    if let Some([low, high]) = range_ends(value) {
        let first = end(&low)?;
        let last = end(&high)?;
        if first.number().zip(last.number()).is_some_and(|(first, last)| first > last) {
            let problem = Diagnostic::at(value.span, format!("the range `{value}` is empty"));
            return Err(problem.help(format!("did you mean `{high}..{low}`?")));
        }
        return Ok(Amount::Between(first, last));
    }
    match value.parse::<Dice>() {
        Ok(dice) if dice.count() > 0 => Ok(Amount::Dice(dice)),
        _ => whole(value).map(Amount::Exactly),
    }
}

/// The value of a `random-` property, where one number is the top of a range from 1.
pub(super) fn random<'a>(value: &Snippet<'a>) -> Read<Amount<'a>> {
    match amount(value)? {
        Amount::Exactly(Quantity::Fixed(top, _)) if top < 1.0 => {
            Err(Diagnostic::at(value.span, format!("there is no number from 1 to {value}"))
                .help(format!("name both ends, like `{value}..1`")))
        }
        Amount::Exactly(Quantity::Formula(formula)) => Ok(Amount::UpTo(formula)),
        Amount::Exactly(top) => Ok(Amount::Between(Quantity::Fixed(1.0, value.span), top)),
        other => Ok(other),
    }
}

fn fractional_rolls(value: &Snippet<'_>) -> Diagnostic {
    Diagnostic::at(value.span, format!("`{value}` is not a whole number of rolls"))
        .help("for a pick that may not happen, add the line `nothing`")
}

pub(super) fn rolls<'a>(value: &Snippet<'a>) -> Read<Amount<'a>> {
    if decimal(value).is_some() && value.contains('.') {
        return Err(fractional_rolls(value));
    }
    let rolls = amount(value)?;
    if rolls.has_decimals() {
        return Err(fractional_rolls(value));
    }
    let least = match rolls {
        Amount::Exactly(Quantity::Fixed(least, _))
        | Amount::Between(Quantity::Fixed(least, _), _)
        | Amount::Between(_, Quantity::Fixed(least, _)) => least,
        Amount::Dice(dice) => dice.min().into(),
        _ => 0.0,
    };
    if least < 0.0 {
        Err(Diagnostic::at(value.span, format!("`{value}` can be fewer than 0 rolls")))
    } else {
        Ok(rolls)
    }
}
