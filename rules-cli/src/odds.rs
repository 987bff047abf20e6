//! `rules odds`

use crate::failure::Failure;
use crate::list::Choice;
use num_rational::BigRational;
use num_traits::ToPrimitive;
use rules_compiler::{Error, Exact, List, Value};
use std::io::Write;

/// A fraction of any size, so that no nesting is too deep to show.
struct Fraction(BigRational);

impl Exact for Fraction {
    fn ratio(numerator: u64, denominator: u64) -> Self {
        Self(BigRational::new(numerator.into(), denominator.into()))
    }

    fn plus(&self, other: &Self) -> Option<Self> {
        Some(Self(&self.0 + &other.0))
    }

    fn times(&self, other: &Self) -> Option<Self> {
        Some(Self(&self.0 * &other.0))
    }
}

/// How many of one archetype a roll drops on average.
pub(crate) struct Share<'i> {
    pub(crate) name: &'i str,
    pub(crate) exact: BigRational,
    pub(crate) mean: f64,
}

/// The commonest first.
pub(crate) fn shares<'i>(list: List<'i>, arguments: &[(&str, Value)]) -> Result<Vec<Share<'i>>, Error> {
    let mut shares = Vec::new();
    list.odds(arguments, |archetype, Fraction(exact)| {
        shares.push(Share { name: archetype.name(), mean: exact.to_f64().unwrap_or_default(), exact });
    })?;
    shares.sort_by(|a, b| b.exact.cmp(&a.exact));
    Ok(shares)
}

pub(crate) fn run(choice: &Choice, out: &mut impl Write) -> Result<(), Failure> {
    choice.run(|list, arguments| {
        for Share { name, exact: odds, mean } in shares(list, arguments)? {
            match list.drops_at_most_one() {
                true => write!(out, "{name}\t{odds}\t{}%", rounded(mean * 100.0))?,
                false => write!(out, "{name}\t{odds}\t{} per roll", rounded(mean))?,
            }
            if mean > 0.0 && mean < 0.1 {
                write!(out, ", 1 in {}", rounded(mean.recip()))?;
            }
            writeln!(out)?;
        }
        Ok(())
    })
}

/// To four significant digits.
fn rounded(x: f64) -> Value {
    format!("{x:.3e}").parse().unwrap_or(x).into()
}
