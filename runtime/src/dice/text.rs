//! Dice as they are written.

use super::{Dice, Kind, Pool};
use core::fmt::{self, Debug, Display, Formatter};
use core::str::FromStr;

/// The dice with the most sides come first.
impl Display for Dice {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (position, Kind { count, sides }) in self.kinds().enumerate() {
            write!(f, "{}{count}d{sides}", if position > 0 { "+" } else { "" })?;
        }
        match self.bonus() {
            bonus if self.count() == 0 => write!(f, "{bonus}"),
            0 => Ok(()),
            bonus => write!(f, "{bonus:+}"),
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
pub struct ParseDiceError(Flaw);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Flaw {
    Spelling,
    Subtracted,
    TooVaried,
}

impl Display for ParseDiceError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let most = Dice::LIMIT;
        match self.0 {
            Flaw::Spelling => {
                write!(f, "dice are written like `2d6`, `d8`, `2d6+1` or `3`, with at most {most} dice or sides")
            }
            Flaw::Subtracted => f.write_str("dice can be added to each other, but only a number can be subtracted"),
            Flaw::TooVaried => write!(
                f,
                "a roll has at most {most} dice, and unlike ones must fit 64 bits, \
                 as four kinds up to d20 do with 28 of each and a bonus up to 2047"
            ),
        }
    }
}

impl core::error::Error for ParseDiceError {}

impl FromStr for Dice {
    type Err = ParseDiceError;

    fn from_str(text: &str) -> Result<Self, ParseDiceError> {
        parse(text.trim()).map_err(ParseDiceError)
    }
}

fn parse(text: &str) -> Result<Dice, Flaw> {
    // A sum of numbers alone is more likely a range or a date.
    if !text.contains(['d', 'D']) {
        return text.parse().ok().and_then(|bonus| Dice::new(0, 0, bonus)).ok_or(Flaw::Spelling);
    }
    let mut pool = Pool::default();
    let mut is_subtracted = false;
    for signed in text.split_inclusive(['+', '-']) {
        let term = signed.strip_suffix(['+', '-']).unwrap_or(signed).trim();
        match term.split_once(['d', 'D']) {
            Some((count, sides)) => {
                let kind = kind(count, sides).ok_or(Flaw::Spelling)?;
                if is_subtracted {
                    return Err(Flaw::Subtracted);
                }
                pool.add(kind).ok_or(Flaw::TooVaried)?;
            }
            None => {
                let size = i64::from(digits(term).ok_or(Flaw::Spelling)?);
                pool.bonus = pool.bonus.saturating_add(if is_subtracted { -size } else { size });
            }
        }
        is_subtracted = signed.ends_with('-');
    }
    if text.ends_with(['+', '-']) {
        return Err(Flaw::Spelling);
    }
    pool.dice().ok_or(if pool.largest_first().len() > 1 { Flaw::TooVaried } else { Flaw::Spelling })
}

fn kind(count: &str, sides: &str) -> Option<Kind> {
    let count = if count.is_empty() { 1 } else { digits(count)? };
    Some(Kind { count, sides: digits(sides)? }).filter(|kind| kind.count == 0 || kind.is_allowed())
}

fn digits(text: &str) -> Option<u32> {
    text.starts_with(|first: char| first.is_ascii_digit()).then(|| text.parse().ok())?
}
