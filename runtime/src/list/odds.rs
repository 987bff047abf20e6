//! The expected number of each archetype in one roll of a list, as an exact fraction.

use super::record::{Amount, Group, Method, Quantity, Target};
use super::{CERTAIN, Formulas, UNIT};
use crate::Error;
use crate::error::Cause;
use crate::random::FromFn;
use core::fmt::{self, Debug, Display, Formatter};

/// Fractions that are never rounded. An operation gives `None` if its result does not fit.
pub trait Exact: Sized {
    /// The fraction of two numbers, of which the second is not zero.
    fn ratio(numerator: u64, denominator: u64) -> Self;
    /// The sum.
    fn plus(&self, other: &Self) -> Option<Self>;
    /// The product.
    fn times(&self, other: &Self) -> Option<Self>;
}

/// How many of something one roll drops on average, as a reduced fraction.
///
/// For a list that drops at most one thing, that is its probability.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Odds {
    numerator: u128,
    denominator: u128,
}

impl Odds {
    /// The 5 in 5/8.
    pub fn numerator(self) -> u128 {
        self.numerator
    }

    /// The 8 in 5/8.
    pub fn denominator(self) -> u128 {
        self.denominator
    }

    /// The fraction, rounded.
    pub fn to_f64(self) -> f64 {
        self.numerator as f64 / self.denominator as f64
    }

    fn reduced(numerator: u128, denominator: u128) -> Self {
        let mut common = denominator;
        let mut rest = numerator;
        while rest != 0 {
            (common, rest) = (rest, common % rest);
        }
        Self { numerator: numerator / common, denominator: denominator / common }
    }
}

#[doc(hidden)]
impl Exact for Odds {
    fn ratio(numerator: u64, denominator: u64) -> Self {
        Self::reduced(numerator.into(), denominator.into())
    }

    fn plus(&self, other: &Self) -> Option<Self> {
        let scales = Self::reduced(other.denominator, self.denominator);
        let left = self.numerator.checked_mul(scales.numerator)?;
        let right = other.numerator.checked_mul(scales.denominator)?;
        Some(Self::reduced(left.checked_add(right)?, self.denominator.checked_mul(scales.numerator)?))
    }

    fn times(&self, other: &Self) -> Option<Self> {
        let a = Self::reduced(self.numerator, other.denominator);
        let b = Self::reduced(other.numerator, self.denominator);
        Some(Self {
            numerator: a.numerator.checked_mul(b.numerator)?,
            denominator: a.denominator.checked_mul(b.denominator)?,
        })
    }
}

/// `5/8`, or `2` for a whole number.
impl Display for Odds {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.denominator {
            1 => write!(f, "{}", self.numerator),
            denominator => write!(f, "{}/{denominator}", self.numerator),
        }
    }
}

impl Debug for Odds {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

/// Visits each archetype that `list` can drop. `shares` is a `None` for each group of the list data.
///
/// Each line is read once, however many routes lead to it.
pub fn odds<'b, T: Exact>(
    formulas: &impl Formulas<'b>,
    list: u32,
    shares: &mut [Option<T>],
    mut visit: impl FnMut(u32, T),
) -> Result<(), Error> {
    let data = formulas.data();
    let mut reach = Reach { formulas, list, shares };
    reach.reach(list, &T::ratio(1, 1))?;
    let mut lines = data.by_target.iter().map(|line| data.lines.at(line)).peekable();
    while let Some(target) = lines.peek().map(|line| line.target) {
        let mut sum: Option<T> = None;
        while let Some(line) = lines.next_if(|line| line.target == target) {
            let Some(share) = &reach.shares[line.group as usize] else { continue };
            let chance @ 1.. = reach.settled(line.chance)? else { continue };
            let part = share.times(&T::ratio(chance, UNIT as u64));
            sum =
                Some(reach.fitting(if let Some(sum) = sum { part.and_then(|part| sum.plus(&part)) } else { part })?);
        }
        match (target, sum) {
            (Target::List(list), Some(sum)) => reach.reach(list, &sum)?,
            (Target::Archetype(archetype), Some(sum)) => visit(archetype, sum),
            _ => {}
        }
    }
    Ok(())
}

struct Reach<'t, F, T> {
    formulas: &'t F,
    list: u32,
    /// For each group that is rolled at all, the odds of a line for each unit of its chance.
    shares: &'t mut [Option<T>],
}

impl<'b, F: Formulas<'b>, T: Exact> Reach<'_, F, T> {
    /// Notes that `list` is rolled this many `times` on average.
    fn reach(&mut self, list: u32, times: &T) -> Result<(), Error> {
        let data = self.formulas.data();
        for index in data.lists.at(list).groups.indices() {
            let group = data.groups.at(index);
            let twice_rolls @ 1.. = self.twice_mean(group.rolls)? else { continue };
            let total @ 1.. = self.total(&group)? else { continue };
            self.shares[index as usize] =
                Some(self.fitting(times.times(&T::ratio(twice_rolls * UNIT as u64, total * 2)))?);
        }
        Ok(())
    }

    fn twice_mean(&self, amount: Amount) -> Result<u64, Error> {
        Ok(match amount {
            Amount::Exactly(value) => self.settled(value)? * 2,
            Amount::Between(low, high) => self.settled(low)? + self.settled(high)?,
            Amount::Dice(dice) => dice.min() as u64 + dice.max() as u64,
        })
    }

    fn total(&self, group: &Group) -> Result<u64, Error> {
        match group.method {
            Method::Each => Ok(CERTAIN.into()),
            _ => self.formulas.data().lines.part(group.lines).iter().map(|line| self.settled(line.chance)).sum(),
        }
    }

    /// The value of a quantity that must not depend on a generator.
    fn settled(&self, quantity: Quantity) -> Result<u64, Error> {
        let mut has_drawn = false;
        let mut spy = FromFn(|| {
            has_drawn = true;
            0
        });
        let value = quantity.get(self.formulas, &mut spy);
        if has_drawn {
            return Err(self.refusal(Cause::RandomOdds));
        }
        value.map(|value| value as u64)
    }

    fn fitting(&self, result: Option<T>) -> Result<T, Error> {
        result.ok_or_else(|| self.refusal(Cause::OddsTooFine))
    }

    fn refusal(&self, cause: Cause) -> Error {
        let data = self.formulas.data();
        cause.error(&[data.kept(data.lists.at(self.list).name).into()])
    }
}
