//! The functions that make text. Each fails if its result would pass [`LIMIT`], if a count is
//! negative, or if a position is below 1.

pub use super::picture::format;
use super::{LIMIT, Text, before, count, made, split};
use crate::Dice;
use crate::number::Digits;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

/// One text after the other.
pub fn join(a: &str, b: &str) -> Option<Text> {
    (a.len() + b.len() <= LIMIT).then(|| [a, b].concat().into())
}

/// A number as a formula writes it into text.
pub fn from_number(x: f64) -> Text {
    Digits(x).to_string().into()
}

/// Dice as a formula writes them into text.
pub fn from_dice(dice: Dice) -> Text {
    dice.to_string().into()
}

/// The character with a code point.
pub fn character(code: f64) -> Option<Text> {
    let character = char::from_u32(count(code)?.try_into().ok()?).filter(|&character| character != '\0')?;
    made(character.encode_utf8(&mut [0; 4]))
}

/// The first `characters`.
pub fn left(text: &str, characters: f64) -> Option<Text> {
    middle(text, 1.0, characters)
}

/// The last `characters`.
pub fn right(text: &str, characters: f64) -> Option<Text> {
    made(split(text, text.chars().count().saturating_sub(count(characters)?)).1)
}

/// The `characters` from `start` on.
pub fn middle(text: &str, start: f64, characters: f64) -> Option<Text> {
    made(split(split(text, before(start)?).1, count(characters)?).0)
}

/// `text` with `new` in place of its [`middle`].
pub fn replace(text: &str, start: f64, characters: f64, new: &str) -> Option<Text> {
    let (head, rest) = split(text, before(start)?);
    made(&[head, new, split(rest, count(characters)?).1].concat())
}

/// `text` with `new` in place of every `old`.
pub fn substitute(text: &str, old: &str, new: &str) -> Option<Text> {
    if old.is_empty() {
        return made(text);
    }
    // The result could be too large even to build.
    let added = text.matches(old).count().checked_mul(new.len())?;
    (added <= LIMIT).then(|| made(&text.replace(old, new)))?
}

/// `text` with `new` in place of the `nth` `old`, if it has that many.
pub fn substitute_nth(text: &str, old: &str, new: &str, nth: f64) -> Option<Text> {
    match text.match_indices(old).nth(before(nth)?) {
        Some((at, _)) if !old.is_empty() => made(&[&text[..at], new, &text[at + old.len()..]].concat()),
        _ => made(text),
    }
}

/// `text`, a number of `times`.
pub fn repeat(text: &str, times: f64) -> Option<Text> {
    let times = count(times)?;
    (text.len().checked_mul(times)? <= LIMIT).then(|| text.repeat(times).into())
}

/// In small letters.
pub fn lower(text: &str) -> Option<Text> {
    made(&text.to_lowercase())
}

/// In capitals.
pub fn upper(text: &str) -> Option<Text> {
    made(&text.to_uppercase())
}

/// With a capital at the start of each run of letters, and small letters after it.
pub fn proper(text: &str) -> Option<Text> {
    let mut result = String::new();
    for word in text.split_inclusive(|character: char| !character.is_alphabetic()) {
        let (first, _) = split(word, 1);
        // A letter's small form can depend on its place in the word.
        result.extend([&first.to_uppercase(), &word.to_lowercase()[first.to_lowercase().len()..]]);
    }
    made(&result)
}

/// Without spaces at its ends, and with one in place of each run of them.
pub fn trim(text: &str) -> Option<Text> {
    made(&text.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" "))
}
