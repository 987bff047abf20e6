//! Columns as little-endian bytes, which rustc compiles far faster than arrays of literals.
//!
//! The number in each type is that of its bytes.

use super::hash::same_text;
use crate::{Dice, Pair, dice};

/// A column of whole numbers, whatever its width.
pub trait Integers {
    /// How many there are.
    const LEN: usize;

    /// The one at `index`.
    fn get(&self, index: usize) -> i64;
}

macro_rules! columns {
    ($($name:ident: $stored:ty [$($byte:literal)*] => $read:ty),*) => {$(
        #[doc = concat!("A column of `", stringify!($stored), "`s.")]
        #[derive(Debug)]
        pub struct $name<const BYTES: usize>(pub [u8; BYTES]);

        impl<const BYTES: usize> $name<BYTES> {
            /// The one at `index`.
            #[inline(always)]
            pub fn at(&self, index: usize) -> $read {
                // Unoptimised, `as_chunks` makes half a dozen calls.
                if cfg!(debug_assertions) {
                    let first = index * size_of::<$stored>();
                    return <$stored>::from_le_bytes([$(self.0[first + $byte]),*]) as $read;
                }
                <$stored>::from_le_bytes(self.0.as_chunks().0[index]) as $read
            }
        }
    )*};
}

columns! {
    U8s: u8 [0] => i64,
    I8s: i8 [0] => i64,
    U16s: u16 [0 1] => i64,
    I16s: i16 [0 1] => i64,
    U32s: u32 [0 1 2 3] => i64,
    I32s: i32 [0 1 2 3] => i64,
    I64s: i64 [0 1 2 3 4 5 6 7] => i64,
    F64s: f64 [0 1 2 3 4 5 6 7] => f64
}

macro_rules! integers {
    ($($name:ident: $stored:ty),*) => {$(
        impl<const BYTES: usize> Integers for $name<BYTES> {
            const LEN: usize = BYTES / size_of::<$stored>();

            #[inline(always)]
            fn get(&self, index: usize) -> i64 {
                self.at(index)
            }
        }
    )*};
}

integers!(U8s: u8, I8s: i8, U16s: u16, I16s: i16, U32s: u32, I32s: i32, I64s: i64);

/// A column of Booleans, eight to a byte.
#[derive(Debug)]
pub struct Bits<const BYTES: usize>(pub [u8; BYTES]);

impl<const BYTES: usize> Bits<BYTES> {
    /// The one at `index`.
    #[inline(always)]
    pub fn at(&self, index: usize) -> bool {
        self.0[index / 8] >> (index % 8) & 1 != 0
    }
}

/// A column of rows, or of other positions.
#[derive(Debug)]
pub struct Indices<Numbers>(pub Numbers);

impl<Numbers: Integers> Indices<Numbers> {
    /// The one at `index`.
    #[inline(always)]
    pub fn at(&self, index: usize) -> usize {
        self.0.get(index) as usize
    }
}

/// A column of dice, each [packed](dice::pack) into a number.
#[derive(Debug)]
pub struct Rolls<Packed>(pub Packed);

impl<Packed: Integers> Rolls<Packed> {
    /// The one at `index`.
    #[inline(always)]
    pub fn at(&self, index: usize) -> Dice {
        dice::unpack(self.0.get(index))
    }
}

/// A column of pairs, as the two numbers of each in turn.
#[derive(Debug)]
pub struct Pairs<const BYTES: usize>(pub F64s<BYTES>);

impl<const BYTES: usize> Pairs<BYTES> {
    /// The one at `index`.
    #[inline(always)]
    pub fn at(&self, index: usize) -> Pair {
        Pair { x: self.0.at(2 * index), y: self.0.at(2 * index + 1) }
    }
}

/// A column of texts: all of them joined, and where each starts. One more number ends the last.
#[derive(Debug)]
pub struct Texts<Starts>(pub &'static str, pub Starts);

impl<Starts: Integers> Texts<Starts> {
    /// The one at `index`.
    #[inline(always)]
    pub fn at(&self, index: usize) -> &'static str {
        &self.0[self.1.get(index) as usize..self.1.get(index + 1) as usize]
    }

    /// Whether the one at `index` is `key`, ignoring case.
    #[inline(always)]
    pub fn matches(&self, index: usize, key: &str) -> bool {
        same_text(&self.0.as_bytes()[self.1.get(index) as usize..self.1.get(index + 1) as usize], key)
    }

    /// Finds `key` among a few texts by trying each.
    #[inline]
    pub fn position(&self, key: &str) -> Option<usize> {
        (0..Starts::LEN - 1).find(|&index| self.matches(index, key))
    }
}

/// The bytes of `records`.
pub const fn bytes_of<const BYTES: usize, const WORDS: usize>(records: &[[u32; WORDS]]) -> [u8; BYTES] {
    let words = records.as_flattened();
    let mut bytes = [0; BYTES];
    let mut at = 0;
    while at < words.len() {
        bytes.as_chunks_mut().0[at] = words[at].to_le_bytes();
        at += 1;
    }
    bytes
}
