//! `rules odds`

use crate::failure::Failure;
use crate::list::Choice;
use num_rational::BigRational;
use num_traits::ToPrimitive;
use rules_compiler::Exact;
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

pub(crate) fn run(choice: &Choice, out: &mut impl Write) -> Result<(), Failure> {
    choice.run(|list, arguments| {
        let mut all = Vec::new();
        list.odds(arguments, |archetype, Fraction(odds)| all.push((archetype.name(), odds)))?;
        all.sort_by(|(_, a), (_, b)| b.cmp(a));
        for (name, odds) in all {
            let mean = odds.to_f64().unwrap_or_default();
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
fn rounded(x: f64) -> rules_compiler::Value {
    format!("{x:.3e}").parse().unwrap_or(x).into()
}
