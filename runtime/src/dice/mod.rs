//! The `DICE` format.

mod packing;
mod pool;
#[cfg(test)]
mod tests;
mod text;

pub use pool::Kind;
pub use text::ParseDiceError;

use crate::number::whole;
use crate::random::{self, Generator};
use pool::Pool;

/// Some dice plus a whole number: `2d6+1`, `d8`, `1d8+2d6+3`, or just `3`.
///
/// Two are equal if they roll the same dice and add the same number, in whatever order those were added.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Dice {
    /// The count and then the sides of equal dice. Unlike ones fill both fields with the code in [`packing`].
    shape: u32,
    bonus: i32,
}

impl Dice {
    /// The most dice in one roll, and the most sides on one die.
    pub const LIMIT: u32 = 10_000;

    /// `count` dice of `sides` sides, plus `bonus`. `None` past [`Dice::LIMIT`], for dice without
    /// sides, or if a roll might not fit an `i32`.
    #[inline]
    pub fn new(count: u32, sides: u32, bonus: i32) -> Option<Self> {
        if count == 0 {
            return Some(Self { shape: 0, bonus });
        }
        let is_allowed = Kind { count, sides }.is_allowed() && bonus.checked_add_unsigned(count * sides).is_some();
        is_allowed.then_some(Self { shape: count << 16 | sides, bonus })
    }

    /// Its one kind, unless it has several. That has no dice if this is only a number.
    #[inline(always)]
    fn only_kind(self) -> Option<Kind> {
        (self.shape & packing::UNLIKE == 0).then_some(Kind { count: self.shape >> 16, sides: self.shape & 0xffff })
    }

    /// How many dice are rolled, of all kinds.
    pub fn count(self) -> u32 {
        self.kinds().map(|kind| kind.count).sum()
    }

    /// How many sides each die has, or the largest of unlike dice; 0 if there are no dice.
    pub fn sides(self) -> u32 {
        self.kinds().next().map_or(0, |kind| kind.sides)
    }

    /// The number that is added to the roll.
    pub fn bonus(self) -> i32 {
        Pool::of(self).bonus as i32
    }

    /// The dice with each number of sides, from the most sides to the fewest.
    pub fn kinds(self) -> impl ExactSizeIterator<Item = Kind> + Clone {
        Pool::of(self).largest_first()
    }

    /// Both rolled together. `None` past [`Dice::LIMIT`], if a roll might not fit an `i32`, or if unlike dice do not
    /// fit 64 bits. Four kinds up to d20 always do, with 28 of each and a bonus within ±2,047.
    pub fn checked_add(self, other: Self) -> Option<Self> {
        let mut pool = Pool::of(self);
        pool.bonus += i64::from(other.bonus());
        other.kinds().try_for_each(|kind| pool.add(kind))?;
        pool.dice()
    }

    /// Rolls the dice. Every face is exactly as likely as any other.
    #[inline]
    pub fn roll(self, rng: &mut (impl Generator + ?Sized)) -> i32 {
        match self.only_kind() {
            Some(kind) => self.bonus + roll_kind(kind, rng),
            None => self.roll_unlike(rng),
        }
    }

    #[cold]
    #[inline]
    fn roll_unlike(self, rng: &mut (impl Generator + ?Sized)) -> i32 {
        let pool = Pool::of(self);
        pool.largest_first().fold(pool.bonus as i32, |sum, kind| sum + roll_kind(kind, rng))
    }

    /// The lowest roll.
    #[inline]
    pub fn min(self) -> i32 {
        self.total(|kind| kind.count)
    }

    /// The highest roll.
    #[inline]
    pub fn max(self) -> i32 {
        self.total(|kind| kind.count * kind.sides)
    }

    /// The bonus, plus what each kind gives.
    #[inline(always)]
    fn total(self, of_kind: fn(Kind) -> u32) -> i32 {
        match self.only_kind() {
            Some(kind) => self.bonus + of_kind(kind) as i32,
            None => self.total_of_unlike(of_kind),
        }
    }

    #[cold]
    fn total_of_unlike(self, of_kind: fn(Kind) -> u32) -> i32 {
        let pool = Pool::of(self);
        pool.bonus as i32 + pool.largest_first().map(of_kind).sum::<u32>() as i32
    }

    /// The average roll.
    #[inline]
    pub fn mean(self) -> f64 {
        (f64::from(self.min()) + f64::from(self.max())) / 2.0
    }
}

#[inline(always)]
fn roll_kind(kind: Kind, rng: &mut (impl Generator + ?Sized)) -> i32 {
    let sides = u64::from(kind.sides);
    let mut sum = kind.count as i32;
    let mut left = if sides > 1 { kind.count } else { 0 };
    while left > 0 {
        // One word serves as many dice as have at most 2^32 outcomes together.
        let mut dice = 1;
        let mut outcomes = sides;
        while dice < left && outcomes * sides <= 1 << 32 {
            dice += 1;
            outcomes *= sides;
        }
        let mut word = random::fair_word(rng, outcomes);
        for _ in 0..dice {
            let (face, rest) = random::split(word, sides);
            sum += face as i32;
            word = rest;
        }
        left -= dice;
    }
    sum
}

/// A number that must be whole, and not negative.
#[inline]
fn natural(number: f64) -> Option<u32> {
    whole::exactly(number)?.try_into().ok()
}

/// `count` dice of `sides` sides, which must both be whole.
#[inline]
pub fn of(count: f64, sides: f64) -> Option<Dice> {
    Dice::new(natural(count)?, natural(sides)?, 0)
}

/// `dice` with `amount` added, which must be whole.
#[inline]
pub fn plus(dice: Dice, amount: f64) -> Option<Dice> {
    let amount = whole::exactly(amount)?;
    let Some(kind) = dice.only_kind() else { return sum(dice, Dice::new(0, 0, amount.try_into().ok()?)?) };
    Dice::new(kind.count, kind.sides, (i64::from(dice.bonus) + amount).try_into().ok()?)
}

/// Both rolled together.
#[inline]
pub fn sum(first: Dice, second: Dice) -> Option<Dice> {
    first.checked_add(second)
}

/// The sum of `times` of `dice`, each with its bonus. `times` must be whole, and not negative.
pub fn repeat(dice: Dice, times: f64) -> Option<Dice> {
    let times = natural(times)?;
    let mut pool = Pool::default();
    pool.bonus = i64::from(dice.bonus()) * i64::from(times);
    dice.kinds().try_for_each(|kind| pool.add(Kind { count: kind.count.checked_mul(times)?, ..kind }))?;
    pool.dice()
}

/// The average roll.
#[inline]
pub fn mean(dice: Dice) -> f64 {
    dice.mean()
}

/// The lowest roll.
#[inline]
pub fn lowest(dice: Dice) -> f64 {
    dice.min().into()
}

/// The highest roll.
#[inline]
pub fn highest(dice: Dice) -> f64 {
    dice.max().into()
}

/// `dice` as one word, for static data and hashing.
#[inline]
pub fn pack(dice: Dice) -> i64 {
    i64::from(dice.bonus) << 32 | i64::from(dice.shape)
}

/// The inverse of [`pack`].
#[inline]
pub const fn unpack(word: i64) -> Dice {
    Dice { shape: word as u32, bonus: (word >> 32) as i32 }
}
