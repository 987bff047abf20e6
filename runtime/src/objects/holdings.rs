//! What a sheet holds, and reading it.

use super::catalog::{Catalog, NONE, Traits};
use crate::modifier::{self, Operation};
use core::ops::{Deref, Range};

/// What a sheet holds. It is all zeros when the sheet holds nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Holdings<Words, Cells> {
    /// The accumulators, and the bits of the active objects.
    pub words: Words,
    /// The positions taken in each slot, then the counts and timers of the objects that have any.
    pub cells: Cells,
}

/// Holdings with their catalogue.
#[derive(Debug)]
pub struct View<'a, Bytes> {
    pub(crate) catalog: &'a Catalog<Bytes>,
    pub(crate) words: &'a [u64],
    pub(crate) cells: &'a [u32],
}

impl<Bytes> Clone for View<'_, Bytes> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Bytes> Copy for View<'_, Bytes> {}

impl<Words: AsRef<[u64]>, Cells: AsRef<[u32]>> Holdings<Words, Cells> {
    /// These holdings, for reading.
    #[inline(always)]
    pub fn view<'a, Bytes>(&'a self, catalog: &'a Catalog<Bytes>) -> View<'a, Bytes> {
        View { catalog, words: self.words.as_ref(), cells: self.cells.as_ref() }
    }
}

/// Holdings with their catalogue, for changing.
#[derive(Debug)]
pub struct Parts<'a, Bytes> {
    pub(crate) catalog: &'a Catalog<Bytes>,
    pub(crate) words: &'a mut [u64],
    pub(crate) cells: &'a mut [u32],
}

impl<Words: AsMut<[u64]>, Cells: AsMut<[u32]>> Holdings<Words, Cells> {
    /// These holdings, for changing.
    #[inline(always)]
    pub fn parts<'a, Bytes>(&'a mut self, catalog: &'a Catalog<Bytes>) -> Parts<'a, Bytes> {
        Parts { catalog, words: self.words.as_mut(), cells: self.cells.as_mut() }
    }
}

/// What an accumulator of floats is stored relative to, so that it starts as zero.
#[inline(always)]
pub(crate) fn origin(operation: Operation) -> f64 {
    modifier::neutral(operation).unwrap_or(0.0)
}

/// Generated steps read these directly, since a debug build would take time to make a [`View`].
impl<const WORDS: usize, const CELLS: usize> Holdings<[u64; WORDS], [u32; CELLS]> {
    /// What a new sheet holds.
    pub const NOTHING: Self = Self { words: [0; _], cells: [0; _] };

    /// [`View::tally`].
    #[inline(always)]
    pub fn tally(&self, accumulator: usize) -> i64 {
        self.words[accumulator] as i64
    }

    /// [`View::taken`].
    #[inline(always)]
    pub fn taken(&self, slot: usize) -> i64 {
        self.cells[slot].into()
    }

    /// [`View::gathered`], for any operation but `MULTIPLY` and `DIVIDE`.
    #[inline]
    pub fn gathered(&self, accumulator: usize) -> f64 {
        gathered(self.words[accumulator], Operation::Add)
    }

    /// [`View::gathered`], for those two.
    #[inline]
    pub fn factor(&self, accumulator: usize) -> f64 {
        gathered(self.words[accumulator], Operation::Multiply)
    }
}

#[inline(always)]
fn gathered(word: u64, operation: Operation) -> f64 {
    f64::from_bits(word ^ origin(operation).to_bits())
}

/// Takes the lowest set bit out of a word, and gives its position.
#[inline(always)]
pub(super) fn take_bit(word: &mut u64) -> usize {
    let bit = word.trailing_zeros() as usize;
    *word &= *word - 1;
    bit
}

impl<'a, Bytes: Deref<Target = [u8]>> View<'a, Bytes> {
    /// An accumulator that is a tally.
    #[inline(always)]
    pub fn tally(self, accumulator: usize) -> i64 {
        self.words[accumulator] as i64
    }

    /// Any other accumulator.
    #[inline(always)]
    pub fn gathered(self, accumulator: usize, operation: Operation) -> f64 {
        gathered(self.words[accumulator], operation)
    }

    /// How many positions of a slot are taken.
    #[inline(always)]
    pub fn taken(self, slot: u32) -> i64 {
        self.cells[slot as usize].into()
    }

    /// Whether an object is granted or installed, and so acts.
    #[inline(always)]
    pub fn has(self, object: u32) -> bool {
        self.words[(self.catalog.accumulators + object / 64) as usize] >> (object % 64) & 1 != 0
    }

    /// How many stacks or pieces of an object act.
    #[inline]
    pub fn stacks(self, object: u32) -> u32 {
        if self.has(object) { self.claims(object, &self.catalog.traits_of(object)).max(1) } else { 0 }
    }

    /// How many stacks one modifier of an object has. Where that `competes` under a `TYPE`, each piece of an item is a rival.
    #[inline]
    pub(crate) fn stacks_that_count(self, object: u32, competes: bool) -> u32 {
        if competes && self.catalog.traits_of(object).is_item() { 1 } else { self.stacks(object) }
    }

    /// How many ticks are left of the game's grant of an object that has a `DURATION`.
    #[inline]
    pub fn ticks_left(self, object: u32) -> Option<u32> {
        Some(self.cell(self.catalog.traits_of(object).timer_cell)).filter(|&ticks| ticks > 0)
    }

    /// The active objects, in the order of their numbers.
    #[inline]
    pub fn active(self) -> impl Iterator<Item = u32> + Clone + use<'a, Bytes> {
        let bits = &self.words[self.catalog.accumulators as usize..];
        let summary = &self.words[self.catalog.first_summary_word()..];
        // What is left of the present word of each kind, and where those are.
        let mut objects = 0;
        let mut words = 0;
        let mut at = 0;
        let mut summaries_read = 0;
        core::iter::from_fn(move || {
            while objects == 0 {
                while words == 0 {
                    words = *summary.get(summaries_read)?;
                    summaries_read += 1;
                }
                at = (summaries_read - 1) * 64 + take_bit(&mut words);
                objects = bits[at];
            }
            Some((at * 64 + take_bit(&mut objects)) as u32)
        })
    }

    /// Whether no object with a greater number than this active one is active.
    #[inline]
    pub(crate) fn is_last_active(self, object: u32) -> bool {
        let at = object as usize / 64;
        let summary = &self.words[self.catalog.first_summary_word() + at / 64..];
        self.words[self.catalog.accumulators as usize + at] >> (object % 64) == 1
            && summary[0] >> (at % 64) == 1
            && summary[1..].iter().all(|&words| words == 0)
    }

    /// The active ones among `objects`.
    #[inline]
    pub fn active_in(self, objects: Range<u32>) -> impl Iterator<Item = u32> + Clone + use<'a, Bytes> {
        self.active().skip_while(move |&object| object < objects.start).take_while(move |&object| object < objects.end)
    }

    #[inline(always)]
    pub(crate) fn cell(self, cell: u32) -> u32 {
        if cell == NONE { 0 } else { self.cells[cell as usize] }
    }

    /// The object in a cell, which holds one more than its number.
    #[inline(always)]
    pub(crate) fn object_in(self, cell: u32) -> Option<u32> {
        self.cell(cell).checked_sub(1)
    }

    /// How often the game itself has granted an object.
    #[inline]
    pub(crate) fn own(self, object: u32, traits: &Traits) -> u32 {
        match (traits.own_cell, traits.choice_cell) {
            (NONE, NONE) => self.has(object).into(),
            (NONE, choice) => (self.object_in(choice) == Some(object)).into(),
            (own, _) => self.cell(own),
        }
    }

    /// How many stacks an object has, unless a rival keeps it from acting.
    #[inline]
    pub(crate) fn claims(self, object: u32, traits: &Traits) -> u32 {
        self.own(object, traits).saturating_add(self.cell(traits.grantors_cell)).min(traits.most)
    }
}
