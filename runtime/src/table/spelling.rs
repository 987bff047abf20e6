//! Finding a name that is spelt as it was declared, but for the case of ASCII letters. Most are.

use super::column::Integers;
use super::hash::{self, EMPTY, LOWER, ODD, PerfectHash, scramble, words};
use crate::case;

/// A name of up to 16 bytes for each of its `PAIRS` of words, which are 1 or 2.
#[derive(Clone, Copy, Debug)]
pub struct Spelling<const PAIRS: usize> {
    pairs: [[u64; 2]; PAIRS],
    len: usize,
}

impl<const PAIRS: usize> Spelling<PAIRS> {
    /// The most bytes in a name.
    pub const LONGEST: usize = PAIRS * 16;

    /// The words in a record: the length, and then each word in lower case, with the bits that make its letters so.
    pub const RECORD: usize = 1 + PAIRS * 4;

    /// `None` if the name is too long.
    #[inline(always)]
    pub fn of(name: &str) -> Option<Self> {
        let [first, second, third, last] = words(name.as_bytes()).filter(|_| name.len() <= Self::LONGEST)?;
        Some(Self { pairs: core::array::from_fn(|pair| [[first, last], [second, third]][pair]), len: name.len() })
    }

    /// What the perfect hash starts from.
    #[inline(always)]
    pub fn fingerprint(self) -> u64 {
        self.pairs
            .iter()
            .fold(self.len as u64, |so_far, [a, b]| scramble((a | LOWER) ^ EMPTY, (b | LOWER) ^ ODD ^ so_far))
    }

    /// The record that [`Spelling::matches`] reads.
    pub fn record(self) -> impl Iterator<Item = u64> {
        let case_bits = |word: u64| {
            u64::from_le_bytes(word.to_le_bytes().map(|byte| if byte.is_ascii_alphabetic() { 0x20 } else { 0 }))
        };
        let masked = self.pairs.into_iter().flatten().flat_map(move |word| [word | case_bits(word), case_bits(word)]);
        [self.len as u64].into_iter().chain(masked)
    }

    /// Whether this is the name whose record is at `index`.
    #[inline(always)]
    pub fn matches(self, records: &[u8], index: usize) -> bool {
        let record = &records[index * Self::RECORD * 8..][..Self::RECORD * 8];
        let stored = |at: usize| u64::from_le_bytes(record.as_chunks().0[at]);
        let words = self.pairs.as_flattened();
        let difference = |at: usize| (words[at] | stored(2 + at * 2)) ^ stored(1 + at * 2);
        (0..words.len()).fold(stored(0) ^ self.len as u64, |bits, at| bits | difference(at)) == 0
    }
}

/// The position of `name` among those that have these `records`.
#[inline(always)]
pub fn as_declared<const PAIRS: usize>(
    name: &str,
    index: &PerfectHash<impl Integers, impl Integers>,
    records: &[u8],
) -> Option<usize> {
    let spelling = Spelling::<PAIRS>::of(name)?;
    let candidate = index.candidate(spelling.fingerprint());
    spelling.matches(records, candidate).then_some(candidate)
}

/// The slower search, which also ignores spaces, `-`, `_` and the case of any script.
#[cold]
#[inline]
pub fn respelt(name: &str, index: &PerfectHash<impl Integers, impl Integers>, names: &[&str]) -> Option<usize> {
    let candidate = index.candidate(hash::name(EMPTY, name));
    case::same_name(names[candidate], name).then_some(candidate)
}

/// Both searches, for so few `names` that each can be tried.
#[inline(always)]
pub fn among_few(name: &str, names: &[&str]) -> Option<usize> {
    let as_declared = names.iter().position(|&known| known == name);
    as_declared.or_else(|| super::pick(name, names).map(|position| position as usize))
}

#[cfg(test)]
mod tests {
    use super::Spelling;
    use alloc::string::String;
    use alloc::vec::Vec;

    fn check<const PAIRS: usize>() {
        let characters = || ('\0'..='\x7f').chain(['é', 'É']);
        for (before, after) in [(0, 0), (1, 1), (5, 0), (7, 1), (7, 7), (9, 12), (17, 3), (30, 0)] {
            let name = |middle: char| "x".repeat(before) + &String::from(middle) + &"Y".repeat(after);
            for (a, declared) in characters().filter_map(|a| Some((a, Spelling::<PAIRS>::of(&name(a))?))) {
                let record: Vec<u8> = declared.record().flat_map(u64::to_le_bytes).collect();
                for (b, sought) in characters().filter_map(|b| Some((b, Spelling::<PAIRS>::of(&name(b))?))) {
                    let is_same = a.eq_ignore_ascii_case(&b);
                    assert_eq!(sought.matches(&record, 0), is_same, "{a:?} and {b:?}");
                    assert!(!is_same || sought.fingerprint() == declared.fingerprint());
                }
            }
        }
    }

    #[test]
    fn only_the_case_of_ascii_letters_may_differ() {
        check::<1>();
        check::<2>();
    }
}
