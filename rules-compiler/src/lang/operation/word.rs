//! Values without their tags, for the interpreter's flat form.

use rules_runtime::{Dice, dice};

/// An operation on up to three words, which may fail.
pub(crate) type WordFn = fn(u64, u64, u64) -> Option<u64>;

/// A value that fits 64 bits.
pub(crate) trait Word {
    fn of(word: u64) -> Self;
    fn word(self) -> u64;
}

macro_rules! words {
    ($($rust:ty: $of:expr, $word:expr;)*) => {$(
        impl Word for $rust {
            #[inline(always)]
            fn of(word: u64) -> Self {
                $of(word)
            }

            #[inline(always)]
            fn word(self) -> u64 {
                $word(self)
            }
        }
    )*};
}

words! {
    f64: f64::from_bits, f64::to_bits;
    i64: u64::cast_signed, i64::cast_unsigned;
    bool: |word| word != 0, u64::from;
    Dice: |word| dice::unpack(Word::of(word)), |roll| dice::pack(roll).word();
}
