//! The list in one cell of a table.

use crate::{Dice, Pair, case, dice, number, pair};
use core::borrow::Borrow;
use core::fmt::{self, Debug, Formatter};
use core::iter::FusedIterator;
use core::ops::Range;
use core::slice;

/// The members of one cell's list. It only points at static data, so it is `Copy` and allocates nothing.
#[derive(Clone, Copy)]
pub struct List<T: Member> {
    stored: &'static [T::Stored],
    shared: T::Shared,
}

/// What a [`List`] can hold. Generated code implements it for rows, records and enums.
pub trait Member: Copy + 'static {
    /// What [`List::contains`] looks for: the member itself, or a `str`.
    type Wanted: ?Sized;
    #[doc(hidden)]
    type Stored: Bytes;
    /// What all members of one list need, or can use.
    #[doc(hidden)]
    type Shared: Copy;

    /// `texts` are those of the whole column, joined. `mask` has the bit of each row in the list, modulo 64.
    #[doc(hidden)]
    fn shared(texts: &'static str, mask: u64) -> Self::Shared;

    #[doc(hidden)]
    fn read(stored: Self::Stored, shared: Self::Shared) -> Self;

    #[doc(hidden)]
    fn is_in(wanted: &Self::Wanted, list: List<Self>) -> bool;
}

/// The bytes of one member.
pub trait Bytes: Copy + 'static {
    /// Those of each member.
    fn split(bytes: &[u8]) -> &[Self];
}

impl<const SIZE: usize> Bytes for [u8; SIZE] {
    #[inline(always)]
    fn split(bytes: &[u8]) -> &[Self] {
        bytes.as_chunks().0
    }
}

/// The members in `run`, of a column whose members are `bytes`. See [`Member::shared`] for the rest.
#[inline(always)]
pub fn list<T: Member>(bytes: &'static [u8], run: Range<usize>, texts: &'static str, mask: u64) -> List<T> {
    // Without a panic, a list whose mask gives the answer is never read.
    List { stored: T::Stored::split(bytes).get(run).unwrap_or(&[]), shared: T::shared(texts, mask) }
}

impl<T: Member> List<T> {
    /// How many members it has.
    #[inline]
    pub fn len(&self) -> usize {
        self.stored.len()
    }

    /// Whether it has none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.stored.is_empty()
    }

    /// The member at `index`, which counts from 0.
    #[inline]
    pub fn get(&self, index: usize) -> Option<T> {
        self.stored.get(index).map(|&stored| T::read(stored, self.shared))
    }

    /// Whether `wanted` is a member. As in formulas, text ignores case, and numbers forgive noise.
    #[inline]
    pub fn contains(&self, wanted: impl Borrow<T::Wanted>) -> bool {
        T::is_in(wanted.borrow(), *self)
    }

    /// The members, as they were written.
    #[inline]
    pub fn iter(&self) -> Members<T> {
        Members { stored: self.stored.iter(), shared: self.shared }
    }
}

impl<T: Member> IntoIterator for List<T> {
    type Item = T;
    type IntoIter = Members<T>;

    #[inline]
    fn into_iter(self) -> Members<T> {
        self.iter()
    }
}

impl<T: Member> IntoIterator for &List<T> {
    type Item = T;
    type IntoIter = Members<T>;

    #[inline]
    fn into_iter(self) -> Members<T> {
        self.iter()
    }
}

impl<T: Member + Debug> Debug for List<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self).finish()
    }
}

impl<T: Member + PartialEq> PartialEq for List<T> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other)
    }
}

impl<T: Member + Eq> Eq for List<T> {}

/// Iterates over a [`List`].
#[derive(Clone)]
pub struct Members<T: Member> {
    stored: slice::Iter<'static, T::Stored>,
    shared: T::Shared,
}

impl<T: Member + Debug> Debug for Members<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}

impl<T: Member> Iterator for Members<T> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        self.stored.next().map(|&stored| T::read(stored, self.shared))
    }

    #[inline]
    fn nth(&mut self, skipped: usize) -> Option<T> {
        self.stored.nth(skipped).map(|&stored| T::read(stored, self.shared))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.stored.size_hint()
    }

    #[inline]
    fn fold<B, F: FnMut(B, T) -> B>(self, first: B, mut add: F) -> B {
        self.stored.fold(first, |so_far, &stored| add(so_far, T::read(stored, self.shared)))
    }
}

impl<T: Member> DoubleEndedIterator for Members<T> {
    #[inline]
    fn next_back(&mut self) -> Option<T> {
        self.stored.next_back().map(|&stored| T::read(stored, self.shared))
    }
}

impl<T: Member> ExactSizeIterator for Members<T> {}

impl<T: Member> FusedIterator for Members<T> {}

macro_rules! members {
    ($($member:ty: $size:literal, $read:expr, $equal:expr;)*) => {$(
        impl Member for $member {
            type Wanted = Self;
            type Stored = [u8; $size];
            type Shared = ();

            #[inline(always)]
            fn shared(_: &'static str, _: u64) {}

            #[inline(always)]
            fn read(stored: Self::Stored, (): ()) -> Self {
                $read(stored)
            }

            #[inline]
            fn is_in(wanted: &Self, list: List<Self>) -> bool {
                list.iter().any(|member| $equal(member, *wanted))
            }
        }
    )*};
}

members! {
    i32: 4, i32::from_le_bytes, |a, b| a == b;
    f64: 8, f64::from_le_bytes, number::equal;
    bool: 1, |stored| stored != [0], |a, b| a == b;
    Dice: 8, |stored| dice::unpack(i64::from_le_bytes(stored)), |a, b| a == b;
    Pair: 16, read_pair, pair::equal;
}

#[inline(always)]
fn read_pair(stored: [u8; 16]) -> Pair {
    let both = u128::from_le_bytes(stored);
    Pair { x: f64::from_bits(both as u64), y: f64::from_bits((both >> 64) as u64) }
}

/// Each is stored as where it starts and ends among the texts of its column.
impl Member for &'static str {
    type Wanted = str;
    type Stored = [u8; 8];
    type Shared = &'static str;

    #[inline(always)]
    fn shared(texts: &'static str, _: u64) -> &'static str {
        texts
    }

    #[inline(always)]
    fn read(stored: [u8; 8], texts: &'static str) -> Self {
        let both = u64::from_le_bytes(stored);
        &texts[both as u32 as usize..(both >> 32) as usize]
    }

    #[inline]
    fn is_in(wanted: &str, list: List<Self>) -> bool {
        list.iter().any(|member| case::equal(member, wanted))
    }
}

/// A row, a record or a member of an enum, which lists hold by its number.
pub trait Numbered: Copy + 'static {
    /// Whether its numbers are sure to be below 64.
    const IS_FEW: bool;

    /// The one with this number.
    fn from_number(number: u32) -> Self;

    /// Its number.
    fn number(self) -> u32;
}

impl<T: Numbered> Member for T {
    type Wanted = Self;
    type Stored = [u8; 4];
    type Shared = u64;

    #[inline(always)]
    fn shared(_: &'static str, mask: u64) -> u64 {
        mask
    }

    #[inline(always)]
    fn read(stored: [u8; 4], _: u64) -> Self {
        Self::from_number(u32::from_le_bytes(stored))
    }

    #[inline(always)]
    fn is_in(wanted: &Self, list: List<Self>) -> bool {
        let number = wanted.number();
        list.shared >> (number % 64) & 1 != 0 && (Self::IS_FEW || list.stored.contains(&number.to_le_bytes()))
    }
}
