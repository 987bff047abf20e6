//! The functions that read text and make none. Positions count characters, from 1.

use super::{before, split, wildcard};
use crate::number;

/// Whether two texts are the same, case included.
#[inline]
pub fn identical(a: &str, b: &str) -> bool {
    a == b
}

/// The number of characters.
pub fn length(text: &str) -> f64 {
    text.chars().count() as f64
}

/// The code point of the first character.
pub fn code(text: &str) -> Option<f64> {
    text.chars().next().map(|first| u32::from(first).into())
}

/// The first position of `part` in `text`, from `start` on.
pub fn find(part: &str, text: &str, start: f64) -> Option<f64> {
    position(text, start, |rest| Some(rest[..rest.find(part)?].chars().count()))
}

/// [`find`], but ignoring case and with wildcards.
pub fn search(pattern: &str, text: &str, start: f64) -> Option<f64> {
    position(text, start, |rest| wildcard::Pattern::new(pattern)?.find_in(rest))
}

fn position(text: &str, start: f64, characters_before: impl FnOnce(&str) -> Option<usize>) -> Option<f64> {
    let skipped = before(start).filter(|&skipped| skipped <= text.chars().count())?;
    Some((skipped + characters_before(split(text, skipped).1)? + 1) as f64)
}

/// The number that `text` spells, with a decimal point and perhaps a percent sign.
pub fn to_number(text: &str) -> Option<f64> {
    let text = text.trim();
    let (digits, divisor) = text.strip_suffix('%').map_or((text, 1.0), |digits| (digits.trim_end(), 100.0));
    number::finite(digits.parse::<f64>().ok()? / divisor)
}
