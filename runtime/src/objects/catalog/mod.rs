//! The description of a sheet's objects. The compiler writes these records, as little-endian `u32`s.

mod records;

pub use records::*;

use crate::modifier::{OPERATIONS, Operation};
use core::ops::{Deref, Range};

/// Stands for no cell, object or label.
pub const NONE: u32 = u32::MAX;

/// In place of the cell of an object's count: the game's effects of it are all in the sheet's list.
pub const LISTED: u32 = NONE - 1;

/// In place of a duration: a formula gives it.
pub const COMPUTED: u32 = NONE;

/// Everything about a sheet that is data and not code.
#[derive(Clone, Debug, Default)]
pub struct Catalog<Bytes> {
    /// For each object, its first [`Contribution`] and its [`Traits`]. One more word ends the last object's contributions.
    pub objects: Bytes,
    /// [`Contribution`] records.
    pub contributions: Bytes,
    /// [`Target`] records: the accumulators, the `OPEN` variables, then steps that watch an object.
    pub targets: Bytes,
    /// [`Steps`] records.
    pub steps: Bytes,
    /// [`Traits`] records. The first is that of a plain object.
    pub traits: Bytes,
    /// [`Rivalry`] records.
    pub rivalries: Bytes,
    /// [`Extras`] records.
    pub extras: Bytes,
    /// [`Parameter`] records.
    pub parameters: Bytes,
    /// [`Gate`] records.
    pub gates: Bytes,
    /// [`Pool`] records. Each pool's level is the accumulator of the same number.
    pub pools: Bytes,
    /// [`Membership`] records, in the order of their objects.
    pub groups: Bytes,
    /// Lists of objects and slots, which other records hold ranges of.
    pub links: Bytes,
    /// How many objects there are.
    pub object_count: u32,
    /// How many accumulators there are.
    pub accumulators: u32,
    /// Whether every contribution goes to a [`Fold::Tally`], so that code for other folds can be left out.
    pub only_tallies: bool,
    /// Whether the objects that act are kept in a list, because they are too many to have a bit each.
    pub is_sparse: bool,
    /// Whether any object is `IMMUNE` to another.
    pub has_immunity: bool,
    /// The links to the objects that the rules themselves grant.
    pub always: Range<u32>,
    /// The cells that are timers.
    pub timers: Range<u32>,
    /// The links to the object of each of those.
    pub timed: Range<u32>,
    /// The labels that name the slots.
    pub slots: Range<u32>,
    /// The labels that name the `OPEN` variables.
    pub open: Range<u32>,
}

impl Catalog<&[u8]> {
    /// That of a sheet that can hold nothing.
    pub const EMPTY: Self = Self {
        objects: &[],
        contributions: &[],
        targets: &[],
        steps: &[],
        traits: &[],
        rivalries: &[],
        extras: &[],
        parameters: &[],
        gates: &[],
        pools: &[],
        groups: &[],
        links: &[],
        object_count: 0,
        accumulators: 0,
        only_tallies: false,
        is_sparse: false,
        has_immunity: false,
        always: 0..0,
        timers: 0..0,
        timed: 0..0,
        slots: 0..0,
        open: 0..0,
    };
}

/// What `explain` replays. It is apart from the catalogue, so that a game that explains nothing does not hold it.
#[derive(Clone, Debug, Default)]
pub struct Breakdowns<Bytes> {
    /// For each stat and then each local, its first [`Line`], and one more to end them. It is empty if none has any.
    pub stacks: Bytes,
    /// [`Line`] records.
    pub lines: Bytes,
    /// The two `f64`s of each constant that is an `ORDEREDPAIR`.
    pub pairs: Bytes,
    /// [`Instance`] records, in the order of the variables.
    pub instances: Bytes,
}

impl Breakdowns<&[u8]> {
    /// Those of a sheet that has no modifiers.
    pub const EMPTY: Self = Self { stacks: &[], lines: &[], pairs: &[], instances: &[] };
}

#[inline(always)]
pub(crate) fn words<const N: usize>(bytes: &[u8], first: usize) -> [u32; N] {
    let words = &bytes.as_chunks::<4>().0[first..][..N];
    core::array::from_fn(|word| u32::from_le_bytes(words[word]))
}

/// A slot that an item fits.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub(crate) slot: u32,
    /// Counts the item's pieces there, unless those are listed.
    pub(crate) cell: usize,
}

/// The two halves of a record's 64-bit field.
pub fn halves(bits: u64) -> [u32; 2] {
    [bits as u32, (bits >> 32) as u32]
}

#[inline(always)]
pub(crate) fn joined(low: u32, high: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

#[inline(always)]
pub(crate) fn operation(code: u32) -> Operation {
    OPERATIONS[code as usize].1
}

impl<Bytes: Deref<Target = [u8]>> Catalog<Bytes> {
    /// How many words the holdings need.
    pub fn word_count(&self) -> usize {
        self.summary_words().end
    }

    /// After the accumulators comes a bit for each object.
    #[inline(always)]
    pub(crate) fn bit_words(&self) -> Range<usize> {
        let count = if self.is_sparse { 0 } else { self.object_count.div_ceil(64) };
        self.accumulators as usize..(self.accumulators + count) as usize
    }

    /// Then comes a bit for each of those words that is not zero, if there are several.
    #[inline(always)]
    pub(crate) fn summary_words(&self) -> Range<usize> {
        let bits = self.bit_words();
        bits.end..bits.end + if bits.len() > 1 { bits.len().div_ceil(64) } else { 0 }
    }

    #[inline(always)]
    pub(crate) fn extras_of(&self, traits: &Traits) -> Extras {
        if self.extras.is_empty() || traits.extras == NONE { Extras::NONE } else { Extras::read(self, traits.extras) }
    }

    /// The numbers of an object's parameters.
    #[inline(always)]
    pub(crate) fn parameters_of(&self, traits: &Traits) -> Range<u32> {
        let extras = self.extras_of(traits);
        extras.parameters..extras.parameters_end
    }

    #[inline(always)]
    pub(crate) fn pool_count(&self) -> u32 {
        Pool::all(self).len() as u32
    }

    /// An object's contributions, and the number of its traits.
    #[inline(always)]
    pub(crate) fn object(&self, object: u32) -> (Range<u32>, u32) {
        let [first, traits, end] = words(&self.objects, object as usize * 2);
        (first..end, traits)
    }

    #[inline(always)]
    pub(crate) fn traits_of(&self, object: u32) -> Traits {
        Traits::read(self, self.object(object).1)
    }

    #[inline(always)]
    pub(crate) fn linked(&self, links: Range<u32>) -> impl DoubleEndedIterator<Item = u32> + ExactSizeIterator + Clone {
        links.map(|link| self.link(link))
    }

    #[inline(always)]
    pub(crate) fn link(&self, link: u32) -> u32 {
        words::<1>(&self.links, link as usize)[0]
    }

    /// Where an object can be installed.
    #[inline(always)]
    pub(crate) fn places(
        &self,
        traits: &Traits,
    ) -> impl DoubleEndedIterator<Item = Place> + ExactSizeIterator + Clone + use<'_, Bytes> {
        let first_cell = traits.own_cell.wrapping_add(1) as usize;
        self.linked(traits.slots..traits.slots_end)
            .enumerate()
            .map(move |(place, slot)| Place { slot, cell: first_cell.wrapping_add(place) })
    }
}
