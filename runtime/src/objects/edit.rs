//! The one way to change effects: an old one gives way to a new one.
//!
//! All else in the holdings follows from the effects and the gates, so the opposite change restores every bit.

use super::catalog::{Catalog, NONE, Place, Steps, Target, Traits, joined};
use super::stock::Stock;
use super::{Contents, Held, Holdings, View};
use crate::Error;
use crate::error::Cause;
use crate::sheet::State;

/// Changes holdings, and notes the steps that must run again.
pub(crate) struct Edit<'a, Values: Contents> {
    pub(crate) catalog: &'a Catalog<Values::Bytes>,
    pub(super) holdings: &'a mut Holdings<Values>,
    pub(super) dirty: &'a mut Values::Dirty,
}

/// A change to one effect of an object. One that begins has no `old`, and one that ends no `new`.
#[derive(Clone, Copy)]
pub(crate) struct Exchange<Given> {
    pub(crate) object: u32,
    pub(crate) old: Option<Held<Given>>,
    pub(crate) new: Option<Held<Given>>,
}

impl<Given: super::Given> Exchange<Given> {
    /// `effect` as it is, or with a count of 0, gets another count.
    #[inline(always)]
    pub(crate) fn recounted(effect: Held<Given>, count: u32) -> Self {
        Self { object: effect.object, old: effect.with_count(effect.count), new: effect.with_count(count) }
    }

    #[inline(always)]
    fn reversed(self) -> Self {
        Self { old: self.new, new: self.old, ..self }
    }
}

/// Whether the list holds `effect`. For an object with cells, it only does so to keep a timer that has no cell.
#[inline(always)]
fn is_in_list<Given>(effect: &Held<Given>, traits: &Traits) -> bool {
    traits.is_listed() || effect.ticks > 0 && traits.timer_cell == NONE
}

impl<'a, Values: Contents> Edit<'a, Values> {
    #[inline(always)]
    pub(crate) fn new(values: &'a mut Values, dirty: &'a mut Values::Dirty) -> Self {
        let (catalog, holdings) = values.parts();
        Self { catalog, holdings, dirty }
    }

    #[inline(always)]
    pub(crate) fn view(&self) -> View<'_, Values> {
        self.holdings.view(self.catalog)
    }

    /// [`Edit::exchange_inlined`] behind a call.
    #[inline(never)]
    pub(crate) fn exchange(&mut self, exchange: Exchange<Values::Given>) {
        self.exchange_inlined(&exchange, &self.catalog.traits_of(exchange.object));
    }

    /// For an object that the game's code names, most of this is worked out by rustc.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn exchange_inlined(&mut self, exchange: &Exchange<Values::Given>, traits: &Traits) {
        let object = exchange.object;
        let own_before = self.view().own(object, traits);
        let before = if traits.stands_alone() { own_before.min(traits.most) } else { self.view().stacks(object) };
        let mut own = own_before;
        if let Some(old) = &exchange.old {
            self.unstore(old, traits);
            own -= old.count;
        }
        if let Some(new) = &exchange.new {
            self.store(new, traits);
            own += new.count;
        }
        if !traits.is_listed() {
            self.set_cell(traits.own_cell, own);
        }
        if traits.stands_alone() {
            self.act(object, before, own.min(traits.most));
        } else {
            // A copy of `self` leaves the original in registers.
            let Self { catalog, holdings, dirty } = self;
            Edit { catalog, holdings, dirty }.spread(object, before, [own_before, own]);
        }
    }

    #[inline(always)]
    fn store(&mut self, effect: &Held<Values::Given>, traits: &Traits) {
        if is_in_list(effect, traits) {
            let run = self.view().run_of(effect.object);
            let earlier = self.holdings.effects[run.clone()].iter().take_while(|other| other.order(effect).is_le());
            let position = run.start + earlier.count();
            self.holdings.effects.insert(position, *effect);
        }
        self.set_cell(traits.timer_cell, effect.ticks);
        self.count_pieces(effect, traits, effect.count);
    }

    #[inline(always)]
    fn unstore(&mut self, effect: &Held<Values::Given>, traits: &Traits) {
        if is_in_list(effect, traits)
            && let Some(position) = self.holdings.effects.iter().position(|other| other == effect)
        {
            self.holdings.effects.remove(position);
        }
        self.set_cell(traits.timer_cell, 0);
        self.count_pieces(effect, traits, effect.count.wrapping_neg());
    }

    /// If `effect` is of an item, adds so many pieces to its slot. A `count` that has wrapped around takes some out.
    #[inline(always)]
    fn count_pieces(&mut self, effect: &Held<Values::Given>, traits: &Traits, count: u32) {
        if let Some(place) = self.catalog.places(traits).find(|place| place.slot == effect.place) {
            self.count_pieces_in(place, traits, count);
        }
    }

    #[inline(always)]
    fn count_pieces_in(&mut self, place: Place, traits: &Traits, count: u32) {
        self.occupy(place.slot, count.wrapping_mul(traits.size));
        if !traits.is_listed() {
            let pieces = &mut self.holdings.cells.as_mut()[place.cell];
            *pieces = pieces.wrapping_add(count);
        }
    }

    /// A shorter way to make the exchange that adds `count` pieces of a plain item.
    #[inline(always)]
    pub(super) fn add_plain_pieces(&mut self, item: u32, traits: &Traits, place: Place, count: u32) {
        let before = self.view().cell(traits.own_cell);
        let after = before.wrapping_add(count);
        self.count_pieces_in(place, traits, count);
        self.set_cell(traits.own_cell, after);
        self.act(item, before.min(traits.most), after.min(traits.most));
    }

    /// Takes more positions of a slot, or fewer if `positions` has wrapped around.
    #[inline(always)]
    pub(crate) fn occupy(&mut self, slot: u32, positions: u32) {
        let taken = &mut self.holdings.cells.as_mut()[slot as usize];
        *taken = taken.wrapping_add(positions);
    }

    /// Ends all of the game's effects of an object.
    pub(crate) fn clear(&mut self, object: u32) {
        while let Some(effect) = { self.view().effects_of(object).next() } {
            self.exchange(Exchange::recounted(effect, 0));
        }
    }

    #[inline(always)]
    pub(super) fn set_cell(&mut self, cell: u32, value: u32) {
        if cell != NONE {
            self.holdings.cells.as_mut()[cell as usize] = value;
        }
    }

    /// Notes that the run-time modifiers of an `OPEN` variable have changed.
    #[cfg(feature = "alloc")]
    pub(crate) fn touch_open(&mut self, variable: u32) {
        self.touch(&Target::read(self.catalog, self.catalog.accumulators + variable));
    }

    #[inline(always)]
    pub(super) fn touch(&mut self, target: &Target) {
        let dirty = self.dirty.as_mut();
        // Generated code knows the length, so a short sheet keeps its mask in a register.
        if let [only] = dirty {
            return *only |= joined(target.low, target.high);
        }
        dirty[target.chunk as usize] |= joined(target.low, target.high);
        for steps in target.steps..target.steps_end {
            let steps = Steps::read(self.catalog, steps);
            dirty[steps.chunk as usize] |= joined(steps.low, steps.high);
        }
    }
}

impl<Values: Contents> State<Values> {
    /// Makes one exchange, and takes it back if it is refused.
    #[inline(always)]
    pub(super) fn exchange(&mut self, exchange: Exchange<Values::Given>, traits: &Traits) -> Result<(), Error> {
        self.require_room(&exchange, traits)?;
        let mut dirty = self.values.clean();
        Edit::new(&mut self.values, &mut dirty).exchange_inlined(&exchange, traits);
        self.commit(dirty.as_ref(), move |values| {
            let mut dirty = values.clean();
            Edit::new(values, &mut dirty).exchange(exchange.reversed());
        })
    }

    /// Only a sheet without an allocator can lack it, for a timer that its rules did not foresee.
    #[inline(always)]
    pub(super) fn require_room(&mut self, exchange: &Exchange<Values::Given>, traits: &Traits) -> Result<(), Error> {
        let is_listed = |effect: Option<Held<Values::Given>>| effect.is_some_and(|effect| is_in_list(&effect, traits));
        if self.values.parts().1.effects.has_room() || is_listed(exchange.old) || !is_listed(exchange.new) {
            return Ok(());
        }
        Err(Cause::NoRoomForEffect.error(&[self.name_of(exchange.object)]))
    }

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
