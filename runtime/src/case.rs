//! How keys and names match: keys ignore case, and names also ignore spaces, `-` and `_`.

use core::cmp::Ordering;

/// Spaces that do not break. Keys hold a plain space in their place.
pub const FIXED_SPACES: [char; 3] = ['\u{a0}', '\u{2007}', '\u{202f}'];

/// The lower-case form of one character. ASCII and other text never fold into each other.
#[inline]
pub fn fold(character: char) -> char {
    match character {
        '\0'..='\x7f' => character.to_ascii_lowercase(),
        'ς' => 'σ',
        // East Asian scripts have no case, and the search for one is slow.
        '\u{2e80}'..='\u{a63f}' | '\u{ac00}'..='\u{d7af}' => character,
        _ => character.to_lowercase().next().filter(|lower| !lower.is_ascii()).unwrap_or(character),
    }
}

/// Orders keys by their lower-cased code points.
pub fn compare(a: &str, b: &str) -> Ordering {
    let left = a.as_bytes();
    let right = b.as_bytes();
    let mut same = 0;
    while same < left.len() && same < right.len() && left[same] == right[same] {
        same += 1;
    }
    if same < left.len() && same < right.len() && (left[same] | right[same]).is_ascii() {
        let order = left[same].to_ascii_lowercase().cmp(&right[same].to_ascii_lowercase());
        if order.is_ne() {
            return order;
        }
    }
    let same = a.floor_char_boundary(same);
    a[same..].chars().map(fold).cmp(b[same..].chars().map(fold))
}

/// Whether two keys are the same, ignoring case.
#[inline]
pub fn equal(a: &str, b: &str) -> bool {
    a == b || compare(a, b).is_eq()
}

/// The characters that tell one name from another.
#[inline]
pub fn significant(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|&character| !matches!(character, '-' | '_') && !character.is_whitespace()).map(fold)
}

/// Whether two names are the same, ignoring case, spaces, `-` and `_`.
#[inline]
pub fn same_name(a: &str, b: &str) -> bool {
    a == b || significant(a).eq(significant(b))
}
