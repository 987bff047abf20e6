//! The functions of text.

#[cfg(feature = "alloc")]
pub mod make_text;
#[cfg(feature = "alloc")]
mod picture;
mod read;
pub mod wildcard;

#[cfg(feature = "alloc")]
use crate::Text;
pub use read::{code, find, identical, length, search, to_number};

/// The most bytes in a text that a formula makes.
pub const LIMIT: usize = 65_536;

/// The most characters in a pattern. Matching takes this times the length of the text.
pub const PATTERN_LIMIT: usize = 255;

/// A count of characters, which rounds down and cannot be negative.
fn count(x: f64) -> Option<usize> {
    let whole = crate::number::round::floor(crate::cpu::Portable, x);
    (whole >= 0.0).then_some(whole as usize)
}

/// The number of characters before a position, which counts from 1.
fn before(position: f64) -> Option<usize> {
    count(position)?.checked_sub(1)
}

/// The first `characters` of `text`, or all that it has, and the rest.
fn split(text: &str, characters: usize) -> (&str, &str) {
    text.split_at(text.char_indices().nth(characters).map_or(text.len(), |(at, _)| at))
}

/// A text that a formula has made, unless it passes [`LIMIT`].
#[cfg(feature = "alloc")]
fn made(text: &str) -> Option<Text> {
    (text.len() <= LIMIT).then(|| text.into())
}
