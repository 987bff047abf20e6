//! The `DICE` format.

use crate::number::whole;
use crate::random::{self, Generator};
use core::fmt::{self, Debug, Display, Formatter};
use core::str::FromStr;

/// Some equal dice plus a whole number: `2d6+1`, `d8`, or just `3`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Dice {
    count: u16,
    sides: u16,
    bonus: i32,
}

impl Dice {
    /// The most dice in one roll, and the most sides on one die.
    pub const LIMIT: u32 = 10_000;

    /// `count` dice of `sides` sides, plus `bonus`. `None` past [`Dice::LIMIT`], for dice without
    /// sides, or if a roll might not fit an `i32`.
    pub fn new(count: u32, sides: u32, bonus: i32) -> Option<Self> {
        if count == 0 {
            return Some(Self { count: 0, sides: 0, bonus });
        }
        let allowed = count <= Self::LIMIT && (1..=Self::LIMIT).contains(&sides);
        (allowed && bonus.checked_add_unsigned(count * sides).is_some()).then_some(Self {
            count: count as u16,
            sides: sides as u16,
            bonus,
        })
    }

    /// How many dice are rolled.
    pub fn count(self) -> u32 {
        self.count.into()
    }

    /// How many sides each die has; 0 if there are no dice.
    pub fn sides(self) -> u32 {
        self.sides.into()
    }

    /// The number that is added to the roll.
    pub fn bonus(self) -> i32 {
        self.bonus
    }

    /// Rolls the dice. Every face is exactly as likely as any other.
    #[inline]
    pub fn roll(self, rng: &mut (impl Generator + ?Sized)) -> i32 {
        let sides = u64::from(self.sides);
        let mut sum = self.min();
        let mut left = if sides > 1 { self.count } else { 0 };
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

    /// The lowest roll.
    #[inline]
    pub fn min(self) -> i32 {
        self.bonus + i32::from(self.count)
    }

    /// The highest roll.
    #[inline]
    pub fn max(self) -> i32 {
        self.bonus + i32::from(self.count) * i32::from(self.sides)
    }

    /// The average roll.
    #[inline]
    pub fn mean(self) -> f64 {
        (f64::from(self.min()) + f64::from(self.max())) / 2.0
    }
}

/// `dice` with `amount` added, which must be whole.
#[inline]
pub fn plus(dice: Dice, amount: f64) -> Option<Dice> {
    let bonus = i64::from(dice.bonus) + whole::exactly(amount)?;
    Dice::new(dice.count(), dice.sides(), bonus.try_into().ok()?)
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
    i64::from(dice.bonus) << 32 | i64::from(dice.count) << 16 | i64::from(dice.sides)
}

/// The inverse of [`pack`].
#[inline]
pub const fn unpack(word: i64) -> Dice {
    Dice { count: (word >> 16) as u16, sides: word as u16, bonus: (word >> 32) as i32 }
}

impl Display for Dice {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Self { count: 0, bonus, .. } => write!(f, "{bonus}"),
            Self { count, sides, bonus: 0 } => write!(f, "{count}d{sides}"),
            Self { count, sides, bonus } => write!(f, "{count}d{sides}{bonus:+}"),
        }
    }
}

impl Debug for Dice {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

/// Text that is not [`Dice`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParseDiceError;

impl Display for ParseDiceError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "dice are written like `2d6`, `d8`, `2d6+1` or `3`, with at most {} dice or sides", Dice::LIMIT)
    }
}

impl core::error::Error for ParseDiceError {}

impl FromStr for Dice {
    type Err = ParseDiceError;

    fn from_str(text: &str) -> Result<Self, ParseDiceError> {
        parse(text.trim()).ok_or(ParseDiceError)
    }
}

fn parse(text: &str) -> Option<Dice> {
    let digits = |text: &str| text.starts_with(|first: char| first.is_ascii_digit()).then(|| text.parse().ok())?;
    let Some((count, rest)) = text.split_once(['d', 'D']) else {
        return Dice::new(0, 0, text.parse().ok()?);
    };
    let (sides, bonus) = rest.split_at(rest.find(['+', '-']).unwrap_or(rest.len()));
    let bonus = match bonus.split_at_checked(1) {
        None => 0,
        Some(("-", size)) => 0_i32.checked_sub_unsigned(digits(size.trim_start())?)?,
        Some((_, size)) => 0_i32.checked_add_unsigned(digits(size.trim_start())?)?,
    };
    Dice::new(if count.is_empty() { 1 } else { digits(count)? }, digits(sides.trim_end())?, bonus)
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::string::ToString;

    #[test]
    fn spellings() {
        for (text, shown) in [("d8", "1d8"), ("2D6 + 1", "2d6+1"), ("1d8-1", "1d8-1"), ("-3", "-3"), ("0d6", "0")] {
            let dice: Dice = text.parse().unwrap();
            assert_eq!(dice.to_string(), shown);
            assert_eq!(unpack(pack(dice)), dice);
        }
        for text in ["", "2d", "1d0", "1d-4", "1d6+", "1d6+-1", "+1d6", "1.5", "10001d6", "1d6+2147483647", "d"] {
            assert_eq!(text.parse::<Dice>(), Err(ParseDiceError), "{text}");
        }
    }
}
