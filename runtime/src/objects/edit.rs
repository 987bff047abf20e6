//! Changes holdings, and notes the steps that must run again.
//!
//! Everything here follows from the game's own grants and pieces, so undoing a change to those
//! restores every bit.

use super::Contents;
use super::catalog::Place;
use super::catalog::{self, Catalog, Effect, Fold, NONE, Steps, Target, Traits, joined};
use super::holdings::{Parts, View, origin};
use crate::modifier::{self, Operation};
use crate::sheet::State;
use crate::{Error, number};
use core::ops::Deref;

pub(crate) struct Edit<'a, Bytes> {
    pub(crate) catalog: &'a Catalog<Bytes>,
    words: &'a mut [u64],
    cells: &'a mut [u32],
    dirty: &'a mut [u64],
}

/// The game's own grant of one object.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Claim {
    pub(crate) object: u32,
    pub(crate) count: u32,
    pub(crate) ticks: u32,
}

impl Claim {
    pub(crate) fn none(object: u32) -> Self {
        Self { object, count: 0, ticks: 0 }
    }
}

impl<'a, Bytes: Deref<Target = [u8]>> Edit<'a, Bytes> {
    #[inline(always)]
    pub(crate) fn new<Values: Contents<Bytes = Bytes>>(values: &'a mut Values, dirty: &'a mut Values::Dirty) -> Self {
        let Parts { catalog, words, cells } = values.parts();
        Self { catalog, words, cells, dirty: dirty.as_mut() }
    }

    #[inline(always)]
    pub(crate) fn view(&self) -> View<'_, Bytes> {
        View { catalog: self.catalog, words: self.words, cells: self.cells }
    }

    /// Grants what the rules themselves grant.
    pub(crate) fn grant_always(&mut self) {
        self.catalog.linked(self.catalog.always.clone()).for_each(|object| self.count_grantor(object, 1));
    }

    /// Replaces the game's grant of an object, and gives back the one that it had.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn claim(&mut self, claim: Claim) -> Claim {
        let Claim { object, count, ticks } = claim;
        let traits = self.catalog.traits_of(claim.object);
        let old = Claim { object, count: self.view().own(object, &traits), ticks: self.view().cell(traits.timer_cell) };
        let before = if traits.stands_alone() { old.count } else { self.view().stacks(object) };
        self.set_cell(traits.own_cell, count);
        self.set_cell(traits.timer_cell, ticks);
        if traits.stands_alone() {
            self.act(object, before, count);
        } else {
            // A copy of `self` leaves the original in registers.
            let Self { catalog, words, cells, dirty } = self;
            Edit { catalog, words, cells, dirty }.spread(old, count, before);
        }
        old
    }

    /// Carries a claim that has gone from `old` to `count` on to other objects. Its own had `before` stacks.
    #[inline(never)]
    fn spread(&mut self, old: Claim, count: u32, before: u32) {
        let object = old.object;
        let traits = self.catalog.traits_of(old.object);
        if count > 0 || old.count > 0 {
            self.set_cell(traits.choice_cell, if count > 0 { object + 1 } else { 0 });
        }
        if (traits.own_cell, traits.choice_cell) == (NONE, NONE) {
            self.shift(object, &traits, before, count);
        } else {
            self.settle(object, &traits, before);
        }
    }

    /// Adds pieces of an item to one of its [places](Catalog::places), or takes some out if `count` has wrapped around.
    pub(crate) fn place(&mut self, item: u32, traits: &Traits, place: Place, count: u32) {
        let (before, after) = self.count_pieces(traits, place, count);
        self.shift(item, traits, before, after);
    }

    /// The bookkeeping of [`Edit::place`]. Gives the item's count before and after.
    #[inline(always)]
    pub(crate) fn count_pieces(&mut self, traits: &Traits, place: Place, count: u32) -> (u32, u32) {
        let before = self.cells[traits.own_cell as usize];
        let after = before.wrapping_add(count);
        self.cells[place.cell] = self.cells[place.cell].wrapping_add(count);
        self.occupy(place.slot, count.wrapping_mul(traits.size));
        self.cells[traits.own_cell as usize] = after;
        (before, after)
    }

    /// Takes more positions of a slot, or fewer if `positions` has wrapped around.
    #[inline]
    pub(crate) fn occupy(&mut self, slot: u32, positions: u32) {
        self.cells[slot as usize] = self.cells[slot as usize].wrapping_add(positions);
    }

    /// Notes that the run-time modifiers of an `OPEN` variable have changed.
    #[cfg(feature = "alloc")]
    pub(crate) fn touch_open(&mut self, variable: u32) {
        self.touch(&Target::read(self.catalog, self.catalog.accumulators + variable));
    }

    #[inline(always)]
    fn set_cell(&mut self, cell: u32, value: u32) {
        if cell != NONE {
            self.cells[cell as usize] = value;
        }
    }

    fn count_grantor(&mut self, object: u32, change: i32) {
        let traits = self.catalog.traits_of(object);
        let before = self.view().stacks(object);
        self.set_cell(traits.grantors_cell, self.view().cell(traits.grantors_cell).wrapping_add_signed(change));
        self.settle(object, &traits, before);
    }

    /// Makes an object act as its claims now say. It had `before` stacks.
    fn settle(&mut self, object: u32, traits: &Traits, before: u32) {
        if traits.choice_cell == NONE {
            return self.shift(object, traits, before, self.view().claims(object, traits));
        }
        let view = self.view();
        let catalog = self.catalog;
        let winner_cell = traits.choice_cell + 1;
        let is_granted = |&rival: &u32| view.cell(catalog.traits_of(rival).grantors_cell) > 0;
        let winner = view
            .object_in(traits.choice_cell)
            .or_else(|| catalog.linked(traits.rivals..traits.rivals_end).rfind(is_granted));
        let loser = view.object_in(winner_cell);
        self.set_cell(winner_cell, winner.map_or(0, |winner| winner + 1));
        for rival in [loser, winner].into_iter().flatten().filter(|&rival| rival != object && loser != winner) {
            let traits = catalog.traits_of(rival);
            let stacks = self.view().claims(rival, &traits);
            let (before, after) = if Some(rival) == winner { (0, stacks) } else { (stacks, 0) };
            self.shift(rival, &traits, before, after);
        }
        self.shift(object, traits, before, if winner == Some(object) { self.view().claims(object, traits) } else { 0 });
    }

    /// Changes how many stacks of an object act, and so what it grants.
    #[inline]
    fn shift(&mut self, object: u32, traits: &Traits, before: u32, after: u32) {
        if before != after {
            self.act(object, before, after);
        }
        if (before > 0) != (after > 0) {
            let change = if after > 0 { 1 } else { -1 };
            self.catalog
                .linked(traits.grants..traits.grants_end)
                .for_each(|granted| self.count_grantor(granted, change));
        }
    }

    /// Changes how many stacks of an object act. For a plain object, that is all there is to do.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn act(&mut self, object: u32, before: u32, after: u32) {
        let at = object as usize / 64;
        let word = &mut self.words[self.catalog.accumulators as usize + at];
        *word = *word & !(1 << (object % 64)) | u64::from(after > 0) << (object % 64);
        let any = u64::from(*word != 0);
        let summary = &mut self.words[self.catalog.first_summary_word() + at / 64];
        *summary = *summary & !(1 << (at % 64)) | any << (at % 64);

        let change = u64::from(after).wrapping_sub(before.into());
        for effect in self.catalog.object(object).0 {
            let effect = Effect::read(self.catalog, effect);
            let target = Target::read(self.catalog, effect.target);
            self.touch(&target);
            if self.catalog.only_tallies || target.fold == Fold::Tally as u32 {
                let tally = &mut self.words[effect.target as usize];
                *tally = tally.wrapping_add(joined(effect.low, effect.high).wrapping_mul(change));
            } else if target.fold != Fold::Watch as u32 {
                self.words[effect.target as usize] = gather(self.view(), effect, (before == 0).then_some(object));
            }
        }
    }

    #[inline(always)]
    fn touch(&mut self, target: &Target) {
        // Generated code knows the length, so a short sheet keeps its mask in a register.
        if let [only] = self.dirty {
            return *only |= joined(target.low, target.high);
        }
        self.dirty[target.chunk as usize] |= joined(target.low, target.high);
        for steps in target.steps..target.steps_end {
            let steps = Steps::read(self.catalog, steps);
            self.dirty[steps.chunk as usize] |= joined(steps.low, steps.high);
        }
    }
}

/// The accumulator of `effect` once that has changed. `joined_by` is its object, if that has just begun to act.
///
/// It is worked out from the active objects, so its cost does not grow with the rules.
#[inline(never)]
fn gather<Bytes: Deref<Target = [u8]>>(view: View<'_, Bytes>, effect: Effect, joined_by: Option<u32>) -> u64 {
    let accumulator = effect.target;
    let target = Target::read(view.catalog, accumulator);
    let operation = catalog::operation(target.operation);
    let competes = target.fold != Fold::Total as u32;
    let with = |gathered: f64, object: u32, effect: Effect| {
        let is_plain = view.catalog.object(object).1 == 0;
        let stacks = if is_plain { 1 } else { view.stacks_that_count(object, competes) };
        let amount = modifier::stacked(operation, f64::from_bits(joined(effect.low, effect.high)), stacks);
        match operation {
            _ if target.fold == Fold::Greatest as u32 => number::max(gathered, amount),
            _ if target.fold == Fold::Least as u32 => number::min(gathered, amount),
            Operation::Multiply | Operation::Divide => gathered * amount,
            _ => number::add(gathered, amount),
        }
    };
    // Sums and products have the same bits only in the same order, which is that of the objects' numbers.
    let gathered = match joined_by.filter(|&object| view.has(object) && (competes || view.is_last_active(object))) {
        Some(object) => with(view.gathered(accumulator as usize, operation), object, effect),
        None => view.active().fold(origin(operation), |gathered, object| {
            let effects = view.catalog.object(object).0.map(|effect| Effect::read(view.catalog, effect));
            let own = effects.filter(|effect| effect.target == accumulator);
            own.fold(gathered, |gathered, effect| with(gathered, object, effect))
        }),
    };
    gathered.to_bits() ^ origin(operation).to_bits()
}

impl<Values: Contents> State<Values> {
    /// Makes a change of any size. It keeps a copy of the values, and goes back to that if the change is refused. Also gives that copy.
    #[inline(never)]
    pub(crate) fn transact<T>(
        &mut self,
        change: impl FnOnce(&mut Values, &mut Values::Dirty) -> Result<T, Error>,
    ) -> Result<(T, Values), Error> {
        let before = self.values.clone();
        let mut dirty = self.values.clean();
        let result = change(&mut self.values, &mut dirty).inspect_err(|_| self.values.clone_from(&before))?;
        self.commit(dirty.as_ref(), |values| values.clone_from(&before))?;
        Ok((result, before))
    }
}
