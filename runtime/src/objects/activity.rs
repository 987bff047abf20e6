//! Works out which objects act, and keeps the accumulators of their constant modifiers.
//!
//! An object acts while anything grants it, no rival of an `EXCLUSIVE` scope wins, its `WHILE` holds, and no object
//! that acts is `IMMUNE` to it.

use super::catalog::{self, Contribution, Fold, Gate, NONE, Target, Traits, joined};
use super::holdings::{View, origin};
use super::stock::Stock;
use super::{Change, Contents, Edit};
use crate::modifier::{self, Operation};
use crate::number;

impl<Values: Contents> Edit<'_, Values> {
    /// Grants what the rules themselves grant.
    pub(super) fn grant_always(&mut self) {
        self.catalog.linked(self.catalog.always.clone()).for_each(|object| self.count_grantor(object, 1));
    }

    /// Carries on to other objects that the game's `own` count of one has changed. It had `before` stacks.
    #[inline(never)]
    pub(super) fn spread(&mut self, object: u32, before: u32, own: [u32; 2]) {
        let traits = self.catalog.traits_of(object);
        if own != [0, 0] {
            self.set_cell(traits.choice_cell, if own[1] > 0 { object + 1 } else { 0 });
        }
        // Its own bit is then the only record of the grant.
        if (traits.own_cell, traits.choice_cell) == (NONE, NONE) {
            self.shift(object, &traits, before, own[1]);
        } else {
            self.settle(object, &traits, before);
        }
    }

    fn count_grantor(&mut self, object: u32, change: i32) {
        let traits = self.catalog.traits_of(object);
        let before = self.view().stacks(object);
        self.set_cell(traits.grantors_cell, self.view().cell(traits.grantors_cell).wrapping_add_signed(change));
        self.settle(object, &traits, before);
    }

    /// Looks again at an object whose claims are as they were.
    fn reconsider(&mut self, object: u32) {
        self.settle(object, &self.catalog.traits_of(object), self.view().stacks(object));
    }

    /// How many stacks of an object act, if no rival wins.
    fn due_stacks(&self, object: u32, traits: &Traits) -> u32 {
        let view = self.view();
        let while_cell = self.catalog.extras_of(traits).while_cell;
        let is_held_back = while_cell != NONE && view.cell(while_cell) == 0 || view.blocker(traits).is_some();
        if is_held_back { 0 } else { view.claims(object, traits) }
    }

    /// Makes an object act as its claims now say. It had `before` stacks.
    fn settle(&mut self, object: u32, traits: &Traits, before: u32) {
        if traits.choice_cell == NONE {
            return self.shift(object, traits, before, self.due_stacks(object, traits));
        }
        let view = self.view();
        let catalog = self.catalog;
        let winner_cell = traits.choice_cell + 1;
        let is_granted = |&rival: &u32| view.cell(catalog.traits_of(rival).grantors_cell) > 0;
        let is_allowed = |&member: &u32| view.blocker(&catalog.traits_of(member)).is_none();
        let rivals = catalog.linked(traits.rivals..traits.rivals_end);
        let winner = (view.object_in(traits.choice_cell).filter(is_allowed))
            .or_else(|| rivals.filter(is_granted).rfind(is_allowed));
        let loser = view.object_in(winner_cell);
        self.set_cell(winner_cell, winner.map_or(0, |winner| winner + 1));
        let rivals = [loser, winner].into_iter().flatten().filter(|&rival| rival != object && loser != winner);
        for member in [object].into_iter().chain(rivals) {
            let traits = catalog.traits_of(member);
            let before = if member == object { before } else { self.view().stacks(member) };
            self.shift(
                member,
                &traits,
                before,
                if Some(member) == winner { self.due_stacks(member, &traits) } else { 0 },
            );
        }
    }

    /// Changes how many stacks of an object act, and so what it grants and blocks.
    fn shift(&mut self, object: u32, traits: &Traits, before: u32, after: u32) {
        // Even with as many stacks, its values may be others, or its `WHILE` may need working out.
        self.act(object, before, after);
        if (before > 0) != (after > 0) {
            let change = if after > 0 { 1 } else { -1 };
            let catalog = self.catalog;
            let extras = catalog.extras_of(traits);
            catalog.linked(traits.grants..traits.grants_end).for_each(|granted| self.count_grantor(granted, change));
            catalog.linked(extras.blocked..extras.blocked_end).for_each(|blocked| self.reconsider(blocked));
        }
    }

    /// Changes how many stacks of an object act. For one that stands alone, that is all there is to do.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn act(&mut self, object: u32, before: u32, after: u32) {
        self.mark(object, after > 0);
        let change = u64::from(after).wrapping_sub(before.into());
        for given in self.catalog.object(object).0 {
            let given = Contribution::read(self.catalog, given);
            let target = Target::read(self.catalog, given.target);
            self.touch(&target);
            if self.catalog.only_tallies || target.fold == Fold::Tally as u32 {
                let tally = &mut self.holdings.words.as_mut()[given.target as usize];
                *tally = tally.wrapping_add(joined(given.low, given.high).wrapping_mul(change));
            } else if target.fold != Fold::Watch as u32 {
                let gathered = gather(self.view(), given, (before == 0).then_some(object));
                self.holdings.words.as_mut()[given.target as usize] = gathered;
            }
        }
    }

    #[inline(always)]
    fn mark(&mut self, object: u32, acts: bool) {
        if self.catalog.is_sparse {
            return match (self.holdings.acting.binary_search(&object), acts) {
                (Err(position), true) => self.holdings.acting.insert(position, object),
                (Ok(position), false) => self.holdings.acting.remove(position),
                _ => {}
            };
        }
        let words = self.holdings.words.as_mut();
        let at = object as usize / 64;
        let word = &mut words[self.catalog.accumulators as usize + at];
        *word = *word & !(1 << (object % 64)) | u64::from(acts) << (object % 64);
        let any = u64::from(*word != 0);
        let summaries = self.catalog.summary_words();
        if !summaries.is_empty() {
            let summary = &mut words[summaries.start + at / 64];
            *summary = *summary & !(1 << (at % 64)) | any << (at % 64);
        }
    }
}

/// What the step of a condition ends with. All steps that the gate bears on come later, and run whenever that one does.
#[inline(always)]
pub fn set_gate<Values: Contents>(values: &mut Values, gate: u32, holds: bool) {
    #[inline(never)]
    fn turn<Values: Contents>(values: &mut Values, gate: Gate, holds: bool) {
        let mut dirty = values.clean();
        let mut edit = Edit::new(values, &mut dirty);
        edit.set_cell(gate.cell, holds.into());
        if gate.object != NONE {
            edit.reconsider(gate.object);
        }
        let granted = edit.catalog.linked(gate.grants..gate.grants_end);
        granted.for_each(|object| edit.count_grantor(object, if holds { 1 } else { -1 }));
    }

    let gate = Gate::read(values.view().catalog, gate);
    if values.view().cell(gate.cell) != u32::from(holds) {
        turn(values, gate, holds);
    }
}

/// Ends the game's grants of what the sheet is immune to. They already count for nothing, so no stat moves.
#[inline(never)]
pub(crate) fn end_blocked<Values: Contents>(values: &mut Values) {
    let mut position = 0;
    while let Some(object) = values.view().effects.get(position).map(|effect| effect.object) {
        let traits = values.view().catalog.traits_of(object);
        if traits.is_item() || values.view().blocker(&traits).is_none() {
            position += 1;
            continue;
        }
        let mut dirty = values.clean();
        Edit::new(values, &mut dirty).clear(object);
        values.follow(Change::Replaced(object));
        position = values.view().run_of(object).start;
    }
}

/// The accumulator of `given` once that has changed. `joined_by` is its object, if that has just begun to act.
///
/// It is worked out from the active objects, so its cost does not grow with the rules.
#[inline(never)]
fn gather<Values: Contents>(view: View<'_, Values>, given: Contribution, joined_by: Option<u32>) -> u64 {
    let accumulator = given.target;
    let target = Target::read(view.catalog, accumulator);
    let operation = catalog::operation(target.operation);
    let competes = target.fold != Fold::Total as u32;
    let with = |gathered: f64, object: u32, given: Contribution| {
        let is_plain = view.catalog.object(object).1 == 0;
        let stacks = if is_plain { 1 } else { view.stacks_that_count(object, competes) };
        let amount = modifier::stacked(operation, f64::from_bits(joined(given.low, given.high)), stacks);
        match operation {
            _ if target.fold == Fold::Greatest as u32 => number::max(gathered, amount),
            _ if target.fold == Fold::Least as u32 => number::min(gathered, amount),
            Operation::Multiply | Operation::Divide => gathered * amount,
            _ => number::add(gathered, amount),
        }
    };
    // Sums and products have the same bits only in the same order, which is that of the objects' numbers.
    let gathered = match joined_by.filter(|&object| view.has(object) && (competes || view.is_last_active(object))) {
        Some(object) => with(view.gathered(accumulator as usize, operation), object, given),
        None => view.active().fold(origin(operation), |gathered, object| {
            let all = view.catalog.object(object).0.map(|given| Contribution::read(view.catalog, given));
            let own = all.filter(|given| given.target == accumulator);
            own.fold(gathered, |gathered, given| with(gathered, object, given))
        }),
    };
    gathered.to_bits() ^ origin(operation).to_bits()
}
