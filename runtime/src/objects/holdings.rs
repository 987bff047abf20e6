//! What a sheet holds, and which objects act.

use super::catalog::{Catalog, NONE, Traits};
use super::{Contents, Held};
use crate::modifier::{self, Operation};
use core::fmt::{self, Debug, Formatter};
use core::ops::Range;

/// What a sheet with these values holds.
pub struct Holdings<Values: Contents> {
    /// The levels of the pools, the accumulators, and the bits of the objects that act.
    pub words: Values::Words,
    /// The positions taken in each slot, then the gates, and the counts and timers of the objects that have any.
    pub cells: Values::Cells,
    /// The effects that have no cells, in the order of [`Held::order`].
    pub(super) effects: Values::Effects,
    /// The objects that act, in order, if they have no bits.
    pub(super) acting: Values::Acting,
}

impl<Values: Contents> Clone for Holdings<Values> {
    #[inline(always)]
    fn clone(&self) -> Self {
        let Self { words, cells, effects, acting } = self;
        Self { words: words.clone(), cells: cells.clone(), effects: effects.clone(), acting: acting.clone() }
    }
}

impl<Values: Contents> PartialEq for Holdings<Values> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.words.as_ref() == other.words.as_ref()
            && self.cells.as_ref() == other.cells.as_ref()
            && *self.effects == *other.effects
            && *self.acting == *other.acting
    }
}

impl<Values: Contents> Debug for Holdings<Values> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("Holdings").finish_non_exhaustive()
    }
}

impl<Values: Contents> Holdings<Values> {
    /// Holdings of nothing, given words and cells that are all zero.
    #[inline(always)]
    pub fn new(words: Values::Words, cells: Values::Cells) -> Self {
        Self { words, cells, effects: Default::default(), acting: Default::default() }
    }

    /// These holdings, for reading.
    #[inline(always)]
    pub fn view<'a>(&'a self, catalog: &'a Catalog<Values::Bytes>) -> View<'a, Values> {
        View {
            catalog,
            words: self.words.as_ref(),
            cells: self.cells.as_ref(),
            effects: &self.effects,
            acting: &self.acting,
        }
    }
}

/// Generated steps read these directly, since a debug build would take time to make a [`View`].
impl<Values, const WORDS: usize, const CELLS: usize> Holdings<Values>
where
    Values: Contents<Words = [u64; WORDS], Cells = [u32; CELLS]>,
{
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
        f64::from_bits(self.words[accumulator])
    }

    /// [`View::gathered`], for those two.
    #[inline]
    pub fn factor(&self, accumulator: usize) -> f64 {
        gathered(self.words[accumulator], Operation::Multiply)
    }
}

/// What an accumulator of floats is stored relative to, so that it starts as zero.
#[inline(always)]
pub(crate) fn origin(operation: Operation) -> f64 {
    modifier::neutral(operation).unwrap_or(0.0)
}

#[inline(always)]
fn gathered(word: u64, operation: Operation) -> f64 {
    f64::from_bits(word ^ origin(operation).to_bits())
}

/// Takes the lowest set bit out of a word, and gives its position.
#[inline(always)]
fn take_bit(word: &mut u64) -> usize {
    let bit = word.trailing_zeros() as usize;
    *word &= *word - 1;
    bit
}

/// Holdings with their catalogue.
pub struct View<'a, Values: Contents> {
    pub(crate) catalog: &'a Catalog<Values::Bytes>,
    pub(crate) words: &'a [u64],
    pub(crate) cells: &'a [u32],
    pub(crate) effects: &'a [Held<Values::Given>],
    pub(crate) acting: &'a [u32],
}

impl<Values: Contents> Clone for View<'_, Values> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Values: Contents> Copy for View<'_, Values> {}

impl<'a, Values: Contents> View<'a, Values> {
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

    /// Whether an object acts.
    #[inline(always)]
    pub fn has(self, object: u32) -> bool {
        if self.catalog.is_sparse {
            return self.acting.binary_search(&object).is_ok();
        }
        self.words[(self.catalog.accumulators + object / 64) as usize] >> (object % 64) & 1 != 0
    }

    /// Whether an object is granted or installed, and the sheet is not immune to it. It may still not act.
    #[inline]
    pub fn holds(self, object: u32) -> bool {
        let traits = self.catalog.traits_of(object);
        self.claims(object, &traits) > 0 && self.blocker(&traits).is_none()
    }

    /// How many stacks, effects or pieces of an object act.
    #[inline]
    pub fn stacks(self, object: u32) -> u32 {
        if self.has(object) { self.claims(object, &self.catalog.traits_of(object)).max(1) } else { 0 }
    }

    /// How many stacks one modifier of an object has. Where that `competes` under a `TYPE`, each separate effect is a rival.
    #[inline]
    pub(crate) fn stacks_that_count(self, object: u32, competes: bool) -> u32 {
        let is_separate = || self.catalog.traits_of(object).stacking() == super::Stacking::Separate;
        if competes && is_separate() { 1 } else { self.stacks(object) }
    }

    /// The row of the object that acts, among those of an `EXCLUSIVE` scope.
    #[inline]
    pub fn current(self, objects: Range<u32>) -> Option<usize> {
        let first = objects.clone().next()?;
        let winner = self.object_in(self.catalog.traits_of(first).choice_cell + 1)?;
        self.has(winner).then(|| (winner - first) as usize)
    }

    /// The objects that act, in the order of their numbers.
    #[inline]
    pub fn active(self) -> impl Iterator<Item = u32> + Clone + use<'a, Values> {
        let bits = &self.words[self.catalog.bit_words()];
        let mut summaries = self.words[self.catalog.summary_words()].iter().enumerate();
        let mut listed = self.acting.iter().copied();
        // What is left of the present word of each kind, and where those are.
        let mut objects = if let &[only] = bits { only } else { 0 };
        let mut words = 0;
        let mut at = 0;
        let mut summary = 0;
        core::iter::from_fn(move || {
            if self.catalog.is_sparse {
                return listed.next();
            }
            while objects == 0 {
                while words == 0 {
                    (summary, words) = summaries.next().map(|(position, &words)| (position, words))?;
                }
                at = summary * 64 + take_bit(&mut words);
                objects = bits[at];
            }
            Some((at * 64 + take_bit(&mut objects)) as u32)
        })
    }

    /// Whether no object with a greater number than this active one is active.
    #[inline]
    pub(crate) fn is_last_active(self, object: u32) -> bool {
        if self.catalog.is_sparse {
            return self.acting.last() == Some(&object);
        }
        let at = object as usize / 64;
        let is_last_word = match &self.words[self.catalog.summary_words()][at / 64..] {
            [] => true,
            [own, later @ ..] => own >> (at % 64) == 1 && later.iter().all(|&words| words == 0),
        };
        is_last_word && self.words[self.catalog.accumulators as usize + at] >> (object % 64) == 1
    }

    /// The active ones among `objects`.
    #[inline]
    pub fn active_in(self, objects: Range<u32>) -> impl Iterator<Item = u32> + Clone + use<'a, Values> {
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

    /// How many stacks an object has, whether or not they act.
    #[inline]
    pub(crate) fn claims(self, object: u32, traits: &Traits) -> u32 {
        self.own(object, traits).saturating_add(self.cell(traits.grantors_cell)).min(traits.most)
    }

    /// An object that acts, and is `IMMUNE` to another with these traits.
    #[inline]
    pub(crate) fn blocker(self, traits: &Traits) -> Option<u32> {
        let extras = self.catalog.extras_of(traits);
        self.catalog.linked(extras.blockers..extras.blockers_end).find(|&blocker| self.has(blocker))
    }
}
