//! The perfect hash of sparse and text keys. The compiler builds it with these same functions.
//!
//! A key is first folded into one word, its *fingerprint*; a lone whole number is its own. That
//! times the table's multiplier is the hash. Its top bits pick a bucket, and the next ones a slot,
//! which the bucket's *pilot* moves so that every key has a slot of its own.

use super::column::{Integers, Texts};
use super::offset;
use crate::case;

/// The fingerprint of no key at all.
pub const EMPTY: u64 = 0x243f_6a88_85a3_08d3;
pub(super) const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
/// Setting this bit in every byte makes ASCII letters lower-case.
pub(super) const LOWER: u64 = 0x2020_2020_2020_2020;
/// Up to this many keys, 16 bits leave room for a useful tag.
const MOST_KEYS_IN_NARROW_SLOTS: usize = 1 << 12;
const NOT_ASCII: u64 = 0x8080_8080_8080_8080;

#[inline(always)]
pub(super) fn scramble(a: u64, b: u64) -> u64 {
    let product = a as u128 * b as u128;
    product as u64 ^ (product >> 64) as u64
}

/// Adds a whole number to a fingerprint, which starts as [`EMPTY`].
#[inline(always)]
pub fn whole(hash: u64, key: i64) -> u64 {
    scramble(hash ^ key as u64, ODD)
}

/// Adds a text to a fingerprint, ignoring its case.
#[inline(always)]
pub fn text(hash: u64, key: &str) -> u64 {
    let Some([a, b, c, d]) = words(key.as_bytes()) else { return long_text(hash, key) };
    if (a | b | c | d) & NOT_ASCII != 0 {
        return any_text(hash, key);
    }
    let other = hash.rotate_left(32) ^ ODD;
    let halves = scramble((a | LOWER) ^ hash, (d | LOWER) ^ other);
    halves.wrapping_add(scramble((b | LOWER) ^ other, (c | LOWER) ^ ODD ^ key.len() as u64))
}

/// [`text`] for tables where that cannot tell two keys apart, as with `[` and `{`.
pub fn any_text(hash: u64, key: &str) -> u64 {
    characters(hash, key.chars().map(case::fold))
}

/// Adds a name to a fingerprint, ignoring its case, spaces, `-` and `_`.
#[inline]
pub fn name(hash: u64, key: &str) -> u64 {
    characters(hash, case::significant(key))
}

#[inline(never)]
fn long_text(hash: u64, key: &str) -> u64 {
    if !key.is_ascii() {
        return any_text(hash, key);
    }
    let bytes = key.as_bytes();
    let chunks = bytes.as_chunks().0.iter().chain(bytes.last_chunk());
    chunks.fold(hash ^ bytes.len() as u64, |hash, &chunk| whole(hash, (u64::from_le_bytes(chunk) | LOWER) as i64))
}

#[inline(never)]
fn characters(hash: u64, characters: impl Iterator<Item = char>) -> u64 {
    let step = hash | 1;
    whole(characters.fold(hash, |hash, character| (hash.rotate_left(23) ^ character as u64).wrapping_mul(step)), 0)
}

/// Overlapping words that cover up to 32 bytes, read with few branches on the length. The first and the last cover 16.
#[inline(always)]
pub(super) fn words(bytes: &[u8]) -> Option<[u64; 4]> {
    let len = bytes.len();
    if len >= 8 {
        let word = |start: usize| bytes[start..].first_chunk().map_or(0, |&word| u64::from_le_bytes(word));
        let last = len - 8;
        (len <= 32).then(|| [word(0), word(last.min(8)), word(last.min(16)), word(last)])
    } else if let (Some(&head), Some(&tail)) = (bytes.first_chunk(), bytes.last_chunk()) {
        Some([u32::from_le_bytes(head).into(), 0, 0, u32::from_le_bytes(tail).into()])
    } else if let [first, ..] = *bytes {
        Some([u16::from_le_bytes([first, bytes[len / 2]]).into(), 0, 0, bytes[len - 1].into()])
    } else {
        Some([0; 4])
    }
}

/// Whether the key in a slot is the one asked for, ignoring case.
#[inline(always)]
pub fn same_text(stored: &[u8], key: &str) -> bool {
    #[inline(never)]
    fn same_but_for_case(stored: &[u8], key: &str) -> bool {
        match key.is_ascii() {
            true => stored.eq_ignore_ascii_case(key.as_bytes()),
            false => str::from_utf8(stored).is_ok_and(|stored| case::equal(stored, key)),
        }
    }
    let sought = words(key.as_bytes());
    if stored.len() != key.len() {
        // ASCII only folds into ASCII, which keeps its length.
        let is_ascii = sought.is_some_and(|[a, b, c, d]| (a | b | c | d) & NOT_ASCII == 0);
        return !is_ascii && same_but_for_case(stored, key);
    }
    let identical = match (words(stored), sought) {
        (Some(a), Some(b)) => (a[0] ^ b[0]) | (a[1] ^ b[1]) | (a[2] ^ b[2]) | (a[3] ^ b[3]) == 0,
        _ => stored == key.as_bytes(),
    };
    identical || same_but_for_case(stored, key)
}

/// The multiplier, the pilots, and the key in each slot.
#[derive(Debug)]
pub struct PerfectHash<Pilots, Slots>(pub u64, pub Pilots, pub Slots);

impl<Pilots: Integers, Slots: Integers> PerfectHash<Pilots, Slots> {
    #[inline(always)]
    fn in_slot(&self, hash: u64) -> i64 {
        let bucket_bits = const { Pilots::LEN.ilog2() };
        let pilot = self.1.get(bucket(hash, bucket_bits));
        self.2.get(slot(hash, pilot, bucket_bits, const { Slots::LEN.ilog2() }))
    }

    /// The only key that can have this fingerprint.
    #[inline(always)]
    pub fn candidate(&self, fingerprint: u64) -> usize {
        self.in_slot(fingerprint.wrapping_mul(self.0)) as usize
    }

    /// [`PerfectHash::candidate`] among `count` keys whose slots have [tags](tag).
    #[inline(always)]
    pub fn tagged_candidate(&self, fingerprint: u64, count: usize) -> Option<usize> {
        let hash = fingerprint.wrapping_mul(self.0);
        offset(self.in_slot(hash) ^ tag(hash, count), 0, count)
    }

    /// The position of `key` among `keys`, ignoring case.
    #[inline(always)]
    pub fn find<Starts: Integers>(&self, keys: &Texts<Starts>, key: &str) -> Option<usize> {
        let candidate = self.tagged_candidate(text(EMPTY, key), Starts::LEN - 1)?;
        if keys.matches(candidate, key) { Some(candidate) } else { None }
    }
}

/// The bits of a hash that a slot has room for beside the number of one of `count` keys. With those of another hash,
/// the number is too large, which ends most searches for a missing key before it is compared.
#[inline(always)]
pub fn tag(hash: u64, count: usize) -> i64 {
    let width = if count <= MOST_KEYS_IN_NARROW_SLOTS { u16::MAX.into() } else { u32::MAX };
    (hash as u32 & width & !(count.next_power_of_two() - 1) as u32).into()
}

/// The bucket of a hash, among 2 to the `bucket_bits`.
#[inline(always)]
pub fn bucket(hash: u64, bucket_bits: u32) -> usize {
    (hash >> (64 - bucket_bits)) as usize
}

/// The slot of a hash, among 2 to the `slot_bits`.
#[inline(always)]
pub fn slot(hash: u64, pilot: i64, bucket_bits: u32, slot_bits: u32) -> usize {
    ((hash >> (64 - bucket_bits - slot_bits)) ^ pilot as u64) as usize & ((1 << slot_bits) - 1)
}

#[cfg(test)]
mod tests {
    use super::{case, same_text};
    use alloc::string::String;

    #[test]
    fn texts_match_as_keys_do() {
        let characters = || ('\0'..='\x7f').chain(['é', 'É', 'ẞ', 'ß']);
        for (before, after) in [(0, 0), (1, 1), (5, 0), (7, 1), (9, 12), (31, 0), (20, 20)] {
            let text = |middle: char| "x".repeat(before) + &String::from(middle) + &"Y".repeat(after);
            for (a, b) in characters().flat_map(|a| characters().map(move |b| (a, b))) {
                assert_eq!(same_text(text(a).as_bytes(), &text(b)), case::fold(a) == case::fold(b), "{a:?} and {b:?}");
            }
        }
    }
}
