//! `rules odds`

use crate::failure::Failure;
use crate::list::Choice;
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};
use rules_compiler::{Error, Exact, List, Value};
use std::io::Write;

/// A fraction of any size, so that no nesting is too deep to show.
#[derive(Clone)]
struct Fraction(BigRational);

impl Exact for Fraction {
    fn ratio(numerator: u64, denominator: u64) -> Self {
        Self(BigRational::new(numerator.into(), denominator.into()))
    }

    fn plus(&self, other: &Self) -> Option<Self> {
        // Only a factor that the denominators share can be left to cancel, and that is small if either of them is.
        let [a, b] = [&self.0, &other.0];
        let shared = gcd(a.denom(), b.denom());
        let numerator = a.numer() * (b.denom() / &shared) + b.numer() * (a.denom() / &shared);
        let left = gcd(&numerator, &shared);
        Some(Self(BigRational::new_raw(numerator / &left, a.denom() / shared * (b.denom() / left))))
    }

    fn times(&self, other: &Self) -> Option<Self> {
        let [a, b] = [&self.0, &other.0];
        let [first, second] = [gcd(a.numer(), b.denom()), gcd(b.numer(), a.denom())];
        let numerator = (a.numer() / &first) * (b.numer() / &second);
        Some(Self(BigRational::new_raw(numerator, (a.denom() / second) * (b.denom() / first))))
    }
}

/// Euclid's way, which is done with a long number after one division. `BigRational` goes through it bit by bit.
fn gcd(a: &BigInt, b: &BigInt) -> BigInt {
    let mut pair = [a.clone(), b.clone()];
    while !pair[1].is_zero() {
        pair[0] %= pair[1].clone();
        pair.swap(0, 1);
    }
    let [divisor, _] = pair;
    divisor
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
    shares.sort_by(|a, b| b.mean.total_cmp(&a.mean).then_with(|| b.exact.cmp(&a.exact)));
    Ok(shares)
}

pub(crate) fn run(choice: &Choice, out: &mut impl Write) -> Result<(), Failure> {
    choice.run(|list, arguments| {
        for Share { name, exact: odds, mean } in shares(list, arguments)? {
            match list.drops_at_most_one() {
                true => write!(out, "{name}\t{odds}\t{}%", percent(mean, odds.is_integer()))?,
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

/// A probability, with enough digits to show that it is not certain, unless it `is_certain`.
fn percent(probability: f64, is_certain: bool) -> Value {
    let mut candidates = (3..=14).filter_map(|digits| format!("{:.digits$e}", probability * 100.0).parse::<f64>().ok());
    candidates.find(|&shown| is_certain || shown < 100.0).unwrap_or(100.0 - 1e-13).into()
}

/// To four significant digits.
fn rounded(x: f64) -> Value {
    format!("{x:.3e}").parse().unwrap_or(x).into()
}
