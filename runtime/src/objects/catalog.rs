//! The description of a sheet's objects. The compiler writes these records, as little-endian `u32`s.

use crate::modifier::{OPERATIONS, Operation};
use core::ops::{Deref, Range};

/// Stands for no cell, object or label.
pub const NONE: u32 = u32::MAX;

/// Everything about a sheet that is data and not code.
#[derive(Clone, Debug, Default)]
pub struct Catalog<Bytes> {
    /// For each object, its first [`Effect`] and its [`Traits`]. One more word ends the last object's effects.
    pub objects: Bytes,
    /// [`Effect`] records.
    pub effects: Bytes,
    /// [`Target`] records: the accumulators, the `OPEN` variables, then steps that watch an object.
    pub targets: Bytes,
    /// [`Steps`] records.
    pub steps: Bytes,
    /// [`Traits`] records. The first is that of a plain object.
    pub traits: Bytes,
    /// [`Rivalry`] records.
    pub rivalries: Bytes,
    /// Lists of objects and slots, which other records hold ranges of.
    pub links: Bytes,
    /// How many objects there are.
    pub object_count: u32,
    /// How many accumulators there are.
    pub accumulators: u32,
    /// Whether every effect goes to a [`Fold::Tally`], so that code for other folds can be left out.
    pub only_tallies: bool,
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
        effects: &[],
        targets: &[],
        steps: &[],
        traits: &[],
        rivalries: &[],
        links: &[],
        object_count: 0,
        accumulators: 0,
        only_tallies: false,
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
    /// For each stat, its first [`Line`], and one more to end them. It is empty if no stat has any.
    pub stacks: Bytes,
    /// [`Line`] records.
    pub lines: Bytes,
    /// The two `f64`s of each constant that is an `ORDEREDPAIR`.
    pub pairs: Bytes,
}

#[inline(always)]
pub(crate) fn words<const N: usize>(bytes: &[u8], first: usize) -> [u32; N] {
    let words = &bytes.as_chunks::<4>().0[first..][..N];
    core::array::from_fn(|word| u32::from_le_bytes(words[word]))
}

macro_rules! records {
    ($($(#[$doc:meta])* $name:ident in $owner:ident.$list:ident { $($(#[$field_doc:meta])* $field:ident),* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name {
            $($(#[$field_doc])* pub $field: u32),*
        }

        impl $name {
            const WORDS: usize = [$(stringify!($field)),*].len();

            /// The record as it is stored.
            pub fn words(self) -> [u32; Self::WORDS] {
                [$(self.$field),*]
            }

            #[allow(dead_code, reason = "most records are only found by their index")]
            pub(crate) fn all(owner: &$owner<impl Deref<Target = [u8]>>) -> impl Iterator<Item = Self> {
                (0..owner.$list.len() / size_of::<Self>()).map(|index| Self::read(owner, index as u32))
            }

            #[inline(always)]
            #[cfg_attr(not(feature = "alloc"), allow(dead_code, reason = "only breakdowns read lines"))]
            pub(crate) fn read(owner: &$owner<impl Deref<Target = [u8]>>, index: u32) -> Self {
                let records = owner.$list.as_chunks::<4>().0.as_chunks::<{ Self::WORDS }>().0;
                let [$($field),*] = &records[index as usize];
                Self { $($field: u32::from_le_bytes(*$field)),* }
            }
        }
    )*};
}

records! {
    /// What an active object gives to a target.
    Effect in Catalog.effects {
        /// The target.
        target,
        /// The low half of the amount: an `i64` for a tally, and else an `f64`.
        low,
        /// The high half.
        high
    }

    /// Something that steps depend on.
    Target in Catalog.targets {
        /// A [`Fold`].
        fold,
        /// The [`Operation`] that says how amounts stack, and what the fold starts from.
        operation,
        /// The first chunk with steps that depend on it. Most targets have no other.
        chunk,
        /// The low half of the mask of those steps.
        low,
        /// The high half.
        high,
        /// The first of the [`Steps`] of later chunks.
        steps,
        /// The end of those.
        steps_end
    }

    /// Some steps of one chunk.
    Steps in Catalog.steps {
        /// The chunk.
        chunk,
        /// The low half of its mask.
        low,
        /// The high half.
        high
    }

    /// What sets an object apart from one that is simply held or not.
    Traits in Catalog.traits {
        /// The most stacks or pieces.
        most,
        /// The cell that counts the game's own grants. An item has one more for each of its slots.
        own_cell,
        /// The cell that counts the objects and rules that grant it.
        grantors_cell,
        /// How many ticks a grant lasts, or 0.
        duration,
        /// The cell for the ticks that are left.
        timer_cell,
        /// In an `EXCLUSIVE` scope, the cell for the game's choice. The next holds the active member.
        choice_cell,
        /// The links to the members of that scope that others can grant.
        rivals,
        /// The end of those.
        rivals_end,
        /// The links to the objects that it grants.
        grants,
        /// The end of those.
        grants_end,
        /// The links to the slots that it fits.
        slots,
        /// The end of those.
        slots_end,
        /// How many positions a piece takes.
        size
    }

    /// The declared modifiers of one `TYPE` on an `OPEN` variable, with which the game's own of that type compete.
    Rivalry in Catalog.rivalries {
        /// The variable, among the `OPEN` ones.
        variable,
        /// An [`Operation`].
        operation,
        /// The priority, as its bits.
        priority,
        /// The label that names the type.
        kind,
        /// What the variable's code calls it.
        number
    }

    /// One step of a breakdown, if its object is active.
    Line in Breakdowns.lines {
        /// What it stands for: an `explain::Role`.
        role,
        /// The object whose modifier it is.
        object,
        /// The object that it is aimed at, which must be active too.
        owner,
        /// The label that names its source, if no object does.
        source,
        /// The label that quotes its condition.
        condition,
        /// The label that names its `TYPE`.
        kind,
        /// An [`Operation`].
        operation,
        /// The priority, as its bits.
        priority,
        /// If it applies as one with its neighbours, the position of the first of them among the stat's lines.
        part,
        /// If they are summed in whole fractions, how many of those make 1. Otherwise 0.
        scale,
        /// An [`Amount`].
        amount,
        /// The low half of the amount, or its label.
        low,
        /// The high half.
        high
    }
}

impl Traits {
    /// Whether it is installed in a slot, and not granted.
    #[inline(always)]
    pub(crate) fn is_item(&self) -> bool {
        self.slots != self.slots_end
    }

    /// Whether only the game grants it, and it neither grants nor replaces another object.
    #[inline(always)]
    pub(crate) fn stands_alone(&self) -> bool {
        self.grantors_cell == NONE && self.choice_cell == NONE && self.grants == self.grants_end
    }
}

/// A slot that an item fits.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub(crate) slot: u32,
    /// Counts the item's pieces there.
    pub(crate) cell: usize,
}

/// How a [`Target`] gathers amounts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fold {
    /// A sum of integers. It is exact, so it can be kept up to date by adding and subtracting.
    Tally,
    /// It gathers nothing: its steps read the holdings themselves.
    Watch,
    /// A sum or a product. It is worked out afresh, so that the order of grants leaves no trace.
    Total,
    /// The greatest amount.
    Greatest,
    /// The least amount.
    Least,
}

/// Where a [`Line`]'s amount comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Amount {
    /// The line holds a number.
    Number,
    /// It holds 0 or 1.
    Boolean,
    /// It holds a label.
    Text,
    /// It holds packed dice.
    Dice,
    /// It holds a position in [`Breakdowns::pairs`].
    Pair,
    /// The stat's code notes it.
    Noted,
}

impl Amount {
    #[cfg(feature = "alloc")]
    pub(crate) const ALL: [Self; 6] = [Self::Number, Self::Boolean, Self::Text, Self::Dice, Self::Pair, Self::Noted];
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
        self.first_summary_word() + self.object_count.div_ceil(64 * 64) as usize
    }

    /// After the accumulators comes a bit for each object, then a bit for each word of those that is not zero.
    #[inline(always)]
    pub(crate) fn first_summary_word(&self) -> usize {
        (self.accumulators + self.object_count.div_ceil(64)) as usize
    }

    /// An object's effects, and the number of its traits.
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
            .map(move |(place, slot)| Place { slot, cell: first_cell + place })
    }
}
