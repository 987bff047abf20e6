//! Installing catalogue items in slots.

use super::catalog::{Place, Traits};
use super::edit::{Edit, Exchange};
use super::{Contents, Held, Object, Request, View};
use crate::error::Cause;
use crate::sheet::State;
use crate::{Error, Value};

/// The most slots that one item can list.
pub const MOST_ALTERNATIVES: usize = 16;
/// The most pieces of one item in one sheet.
pub const MOST_PIECES: u32 = 1 << 24;

/// An item that may be installed, and the one slot that the game has named for it, if any.
#[derive(Clone, Copy)]
pub(super) struct Fitting<Given> {
    pub(super) item: u32,
    pub(super) traits: Traits,
    slot: Option<u32>,
    values: Given,
}

impl<Given: super::Given> Fitting<Given> {
    /// Where it can go.
    #[inline(always)]
    pub(super) fn places<Values: Contents>(&self, view: View<'_, Values>) -> impl DoubleEndedIterator<Item = Place> {
        allowed(view, &self.traits, self.slot)
    }

    /// The exchange that adds `count` pieces in one place.
    #[inline(always)]
    pub(super) fn added<Values: Contents<Given = Given>>(
        &self,
        view: View<'_, Values>,
        place: Place,
        count: u32,
    ) -> Exchange<Given> {
        let alike = view.pieces_like(self.item, &self.traits, place, self.values);
        Exchange::recounted(alike, alike.count + count)
    }
}

/// Whether an item's counts are all that the sheet keeps of it, and no other object depends on them.
#[inline(always)]
fn is_plain(traits: &Traits) -> bool {
    !traits.is_listed() && traits.stands_alone()
}

/// An item's place in `slot`, or else all its places.
#[inline(always)]
fn allowed<'a, Values: Contents>(
    view: View<'a, Values>,
    traits: &Traits,
    slot: Option<u32>,
) -> impl DoubleEndedIterator<Item = Place> + use<'a, Values> {
    view.catalog.places(traits).filter(move |place| slot.is_none_or(|slot| slot == place.slot))
}

/// How many positions of a slot are free.
#[inline(always)]
fn free_space(values: &impl Contents, slot: u32) -> u32 {
    (values.slot_size(slot) - values.view().taken(slot)).max(0) as u32
}

/// The pieces that `request` is to take out next: some in its last slot.
#[inline(always)]
fn last_pieces<Values: Contents>(
    view: View<'_, Values>,
    request: &Request<Values::Given>,
    traits: &Traits,
    slot: Option<u32>,
) -> Option<Held<Values::Given>> {
    allowed(view, traits, slot).rev().find_map(|place| {
        if traits.is_listed() {
            let is_meant = |pieces: &&Held<Values::Given>| pieces.place == place.slot && request.matches(pieces);
            return view.listed(request.object).iter().rfind(is_meant).copied();
        }
        Some(view.pieces_like(request.object, traits, place, request.values)).filter(|pieces| pieces.count > 0)
    })
}

/// The pieces of catalogue items in a slot.
pub(super) fn occupants<Values: Contents>(
    view: View<'_, Values>,
    slot: u32,
) -> impl Iterator<Item = Held<Values::Given>> {
    view.all_effects().filter(move |effect| effect.place == slot && view.catalog.traits_of(effect.object).is_item())
}

/// The greatest count up to `most` that `attempt` accepts, or why it refuses even one.
///
/// Halving finds it in a few tries, because a limit that refuses a count also refuses more.
pub(super) fn greatest_accepted(most: u32, mut attempt: impl FnMut(u32) -> Result<(), Error>) -> Result<u32, Error> {
    if attempt(most).is_ok() {
        return Ok(most);
    }
    attempt(1)?;
    let mut accepted = 1;
    let mut refused = most;
    while refused > accepted + 1 {
        let middle = accepted.midpoint(refused);
        *(if attempt(middle).is_ok() { &mut accepted } else { &mut refused }) = middle;
    }
    Ok(accepted)
}

impl<Values: Contents> State<Values> {
    /// How many positions of a slot are free.
    #[inline(always)]
    pub fn free_space(&self, slot: u32) -> u32 {
        free_space(&self.values, slot)
    }

    /// How many pieces of an item are installed, in one slot or in all.
    #[inline]
    pub fn count(&self, item: u32, slot: Option<u32>) -> u32 {
        let view = self.values.view();
        let is_counted = |pieces: &Held<Values::Given>| slot.is_none_or(|slot| slot == pieces.place);
        let is_item = view.catalog.traits_of(item).is_item();
        if is_item { view.effects_of(item).filter(is_counted).map(|pieces| pieces.count).sum() } else { 0 }
    }

    /// The items in a slot with their counts, and then the game's own pieces.
    pub fn contents(&self, slot: u32) -> impl Iterator<Item = (Object, u32)> {
        let counts = self.values.view().present().map(move |item| (item, self.count(item, Some(slot))));
        let items = counts.filter(|&(_, count)| count > 0).map(|(item, count)| (self.values.object(item), count));
        #[cfg(feature = "alloc")]
        let items =
            items.chain(self.held_pieces().iter().filter(move |held| held.slot == slot).map(|held| held.named()));
        items
    }

    /// Installs exactly `count` pieces. Each takes the first of the item's slots that has room.
    #[inline(always)]
    pub fn install(&mut self, request: Request<Values::Given>, slot: Option<u32>, count: u32) -> Result<(), Error> {
        self.add_pieces(&self.fitting(&request, slot)?, count)
    }

    /// How many pieces, up to `most`, [`State::install`] would accept, or why it accepts none.
    pub fn fits(&self, request: Request<Values::Given>, slot: Option<u32>, most: u32) -> Result<u32, Error> {
        let fitting = self.fitting(&request, slot)?;
        greatest_accepted(self.room(&fitting).max(1).min(most), |count| self.clone().add_pieces(&fitting, count))
    }

    /// Installs as many pieces as fit, up to `most`.
    #[inline]
    pub fn install_up_to(
        &mut self,
        request: Request<Values::Given>,
        slot: Option<u32>,
        most: u32,
    ) -> Result<u32, Error> {
        let fitting = self.fitting(&request, slot)?;
        let count = self.room(&fitting).max(1).min(most);
        if self.add_pieces(&fitting, count).is_ok() {
            return Ok(count);
        }
        let count = self.fits(request, slot, count)?;
        self.add_across(&fitting, count).map(|()| count)
    }

    /// Takes out up to `most` pieces that have the values of `request`, from the item's last slot first.
    #[inline(always)]
    pub fn uninstall(&mut self, request: Request<Values::Given>, slot: Option<u32>, most: u32) -> Result<u32, Error> {
        let view = self.values.view();
        let item = request.object;
        let traits = view.catalog.traits_of(item);
        // Nearly always, they are all in the first slot.
        let first = allowed(view, &traits, slot).next();
        if let Some(place) = first
            && is_plain(&traits)
            && (slot.is_some() || view.cells[place.cell] == view.cell(traits.own_cell))
        {
            let count = most.min(view.cells[place.cell]);
            return self.add_plain_pieces(item, &traits, place, count.wrapping_neg()).map(|()| count);
        }
        self.uninstall_effects(request, slot, most)
    }

    #[inline(never)]
    fn uninstall_effects(
        &mut self,
        request: Request<Values::Given>,
        slot: Option<u32>,
        most: u32,
    ) -> Result<u32, Error> {
        let view = self.values.view();
        let traits = view.catalog.traits_of(request.object);
        self.require_place(request.object, &traits, slot)?;
        let Some(last) = last_pieces(view, &request, &traits, slot) else { return Ok(0) };
        // One exchange does for pieces that are alike and in one slot.
        if most <= last.count || last.count == view.own(request.object, &traits) {
            let count = most.min(last.count);
            return self.exchange(Exchange::recounted(last, last.count - count), &traits).map(|()| count);
        }
        self.uninstall_across(request, slot, most)
    }

    #[cold]
    #[inline(never)]
    fn uninstall_across(
        &mut self,
        request: Request<Values::Given>,
        slot: Option<u32>,
        most: u32,
    ) -> Result<u32, Error> {
        let traits = self.values.view().catalog.traits_of(request.object);
        let take_out = |values: &mut Values, dirty: &mut Values::Dirty| {
            let mut left = most;
            while let Some(last) = last_pieces(values.view(), &request, &traits, slot).filter(|_| left > 0) {
                let count = left.min(last.count);
                Edit::new(values, dirty).exchange(Exchange::recounted(last, last.count - count));
                left -= count;
            }
            Ok(most - left)
        };
        self.transact(take_out).map(|(count, _)| count)
    }

    /// Grants an object or installs a piece of it, whichever it takes.
    #[inline(never)]
    pub fn add(&mut self, request: Request<Values::Given>) -> Result<(), Error> {
        if self.is_item(request.object) { self.install(request, None, 1) } else { self.grant(request) }
    }

    /// The opposite of [`State::add`].
    #[inline(never)]
    pub fn remove(&mut self, request: Request<Values::Given>) -> Result<(), Error> {
        if self.is_item(request.object) { self.uninstall(request, None, 1).map(drop) } else { self.revoke(request) }
    }

    fn is_item(&self, object: u32) -> bool {
        self.values.view().catalog.traits_of(object).is_item()
    }

    /// Checks all but the room.
    #[inline(always)]
    pub(super) fn fitting(
        &self,
        request: &Request<Values::Given>,
        slot: Option<u32>,
    ) -> Result<Fitting<Values::Given>, Error> {
        let item = request.object;
        let traits = self.values.view().catalog.traits_of(item);
        self.require_place(item, &traits, slot)?;
        if request.ticks > 0 {
            return Err(Cause::TimedItem.error(&[self.name_of(item)]));
        }
        Ok(Fitting { item, traits, slot, values: self.admit(request, &traits)? })
    }

    #[inline(always)]
    fn require_place(&self, item: u32, traits: &Traits, slot: Option<u32>) -> Result<(), Error> {
        match slot {
            _ if allowed(self.values.view(), traits, slot).next().is_some() => Ok(()),
            Some(slot) => Err(self.wrong_slot(self.name_of(item), slot)),
            None => Err(Cause::NotAnItem.error(&[self.name_of(item)])),
        }
    }

    /// How many more pieces the slots have room for.
    #[inline]
    pub(super) fn room(&self, fitting: &Fitting<Values::Given>) -> u32 {
        let view = self.values.view();
        let in_each = fitting.places(view).map(|place| self.free_space(place.slot) / fitting.traits.size);
        in_each.fold(0, u32::saturating_add).min(MOST_PIECES - view.own(fitting.item, &fitting.traits))
    }

    #[inline(always)]
    fn add_pieces(&mut self, fitting: &Fitting<Values::Given>, count: u32) -> Result<(), Error> {
        // Nearly always, the first slot takes them all.
        let view = self.values.view();
        let first = fitting.places(view).next();
        if let Some(place) = first
            && u64::from(count) * u64::from(fitting.traits.size) <= self.free_space(place.slot).into()
            && count <= MOST_PIECES - view.own(fitting.item, &fitting.traits)
        {
            if is_plain(&fitting.traits) {
                return self.add_plain_pieces(fitting.item, &fitting.traits, place, count);
            }
            return self.add_effects(fitting.added(view, place, count));
        }
        self.add_across(&{ *fitting }, count)
    }

    #[inline(never)]
    fn add_effects(&mut self, exchange: Exchange<Values::Given>) -> Result<(), Error> {
        self.exchange(exchange, &self.values.view().catalog.traits_of(exchange.object))
    }

    /// A `count` that has wrapped around takes pieces out.
    #[inline(always)]
    fn add_plain_pieces(&mut self, item: u32, traits: &Traits, place: Place, count: u32) -> Result<(), Error> {
        let mut dirty = self.values.clean();
        Edit::new(&mut self.values, &mut dirty).add_plain_pieces(item, traits, place, count);
        self.commit(dirty.as_ref(), move |values| {
            let traits = values.view().catalog.traits_of(item);
            let mut dirty = values.clean();
            Edit::new(values, &mut dirty).add_plain_pieces(item, &traits, place, count.wrapping_neg());
        })
    }

    #[cold]
    #[inline(never)]
    pub(super) fn add_across(&mut self, fitting: &Fitting<Values::Given>, count: u32) -> Result<(), Error> {
        if count > self.room(fitting) {
            return Err(self.no_room(fitting, count));
        }
        let fill = |values: &mut Values, dirty: &mut Values::Dirty| {
            let mut left = count;
            for position in 0..MOST_ALTERNATIVES {
                let Some(place) = fitting.places(values.view()).nth(position) else { break };
                let added = left.min(free_space(values, place.slot) / fitting.traits.size);
                let exchange = fitting.added(values.view(), place, added);
                Edit::new(values, dirty).exchange(exchange);
                left -= added;
            }
            Ok(())
        };
        self.transact(fill).map(drop)
    }

    #[cold]
    pub(super) fn no_room(&self, fitting: &Fitting<Values::Given>, count: u32) -> Error {
        let mut slots = fitting.places(self.values.view()).map(|place| place.slot);
        let first = slots.next().unwrap_or(0);
        self.no_room_in(self.name_of(fitting.item), first, count, slots.next().is_some())
    }

    #[cold]
    pub(super) fn no_room_in(&self, name: Value, slot: u32, count: u32, has_others: bool) -> Error {
        let cause = if has_others { Cause::SlotsFull } else { Cause::SlotFull };
        cause.error(&[count.into(), name, self.slot_name(slot)])
    }

    #[cold]
    pub(super) fn wrong_slot(&self, name: Value, slot: u32) -> Error {
        Cause::WrongSlot.error(&[name, self.slot_name(slot)])
    }

    fn slot_name(&self, slot: u32) -> Value {
        Value::Text(self.values.label(self.values.view().catalog.slots.start + slot))
    }
}
