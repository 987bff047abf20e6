//! Installing catalogue items in slots.

use super::catalog::{Place, Traits};
use super::edit::Edit;
use super::{Contents, Object, Removed, View};
use crate::error::Cause;
use crate::sheet::State;
use crate::{Error, Value};
use core::ops::Deref;

/// The most slots that one item can list.
pub const MOST_ALTERNATIVES: usize = 16;
/// The most pieces of one item in one sheet.
pub const MOST_PIECES: u32 = 1 << 24;

/// How many pieces join each of an item's slots. A count that has wrapped around leaves.
type Counts = [u32; MOST_ALTERNATIVES];

/// An item, and the one slot that the game has named for it, if any.
#[derive(Clone, Copy)]
struct Request {
    item: u32,
    traits: Traits,
    slot: Option<u32>,
}

impl Request {
    fn allows(&self, slot: u32) -> bool {
        self.slot.is_none_or(|named| named == slot)
    }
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
        (self.values.slot_size(slot) - self.values.view().taken(slot)).max(0) as u32
    }

    /// How many pieces of an item are installed, in one slot or in all.
    #[inline]
    pub fn count(&self, item: u32, slot: Option<u32>) -> u32 {
        let view = self.values.view();
        let traits = self.values.view().catalog.traits_of(item);
        view.catalog
            .places(&traits)
            .filter(|place| slot.is_none_or(|slot| slot == place.slot))
            .map(|place| view.cells[place.cell])
            .sum()
    }

    /// The catalogue items in a slot, with their counts.
    pub fn contents(&self, slot: u32) -> impl Iterator<Item = (Object, u32)> {
        occupants(self.values.view(), slot).map(|(item, _, count)| (self.values.object(item), count))
    }

    /// Installs exactly `count` pieces. Each takes the first of the item's slots that has room.
    #[inline(always)]
    pub fn install(&mut self, item: u32, slot: Option<u32>, count: u32) -> Result<(), Error> {
        // Nearly always, the first slot takes them all.
        let view = self.values.view();
        let traits = self.values.view().catalog.traits_of(item);
        if let Some(place) = first_place(view, &traits, slot)
            && traits.grants == traits.grants_end
            && u64::from(count) * u64::from(traits.size) <= self.free_space(place.slot).into()
            && count <= MOST_PIECES - view.cells[traits.own_cell as usize]
        {
            self.values.requirement(item)?;
            return self.change_place(item, &traits, place, count);
        }
        self.install_across(item, slot, count)
    }

    #[cold]
    #[inline(never)]
    fn install_across(&mut self, item: u32, slot: Option<u32>, count: u32) -> Result<(), Error> {
        let request = self.request(item, slot)?;
        self.values.requirement(item)?;
        self.add_pieces(&request, count)
    }

    /// How many pieces, up to `most`, [`State::install`] would accept, or why it accepts none.
    pub fn fits(&self, item: u32, slot: Option<u32>, most: u32) -> Result<u32, Error> {
        let request = self.request(item, slot)?;
        self.values.requirement(item)?;
        greatest_accepted(self.room(&request).max(1).min(most), |count| self.clone().add_pieces(&request, count))
    }

    /// Installs as many pieces as fit, up to `most`.
    #[inline]
    pub fn install_up_to(&mut self, item: u32, slot: Option<u32>, most: u32) -> Result<u32, Error> {
        let count = self.room(&self.request(item, slot)?).max(1).min(most);
        if self.install(item, slot, count).is_ok() {
            return Ok(count);
        }
        let count = self.fits(item, slot, count)?;
        self.install(item, slot, count).map(|()| count)
    }

    /// Takes out up to `most` pieces, from the item's last slot first.
    #[inline(always)]
    pub fn uninstall(&mut self, item: u32, slot: Option<u32>, most: u32) -> Result<u32, Error> {
        // Nearly always, they are all in the first slot.
        let view = self.values.view();
        let traits = self.values.view().catalog.traits_of(item);
        if let Some(place) = first_place(view, &traits, slot)
            && traits.grants == traits.grants_end
            && (slot.is_some() || view.cells[place.cell] == view.cells[traits.own_cell as usize])
        {
            let count = most.min(view.cells[place.cell]);
            return self.change_place(item, &traits, place, count.wrapping_neg()).map(|()| count);
        }
        self.uninstall_across(item, slot, most)
    }

    #[cold]
    #[inline(never)]
    fn uninstall_across(&mut self, item: u32, slot: Option<u32>, most: u32) -> Result<u32, Error> {
        let request = self.request(item, slot)?;
        let view = self.values.view();
        let mut counts = [0; MOST_ALTERNATIVES];
        let mut left = most;
        for (place, Place { slot, cell }) in view.catalog.places(&request.traits).enumerate().rev() {
            let taken = if request.allows(slot) { left.min(view.cells[cell]) } else { 0 };
            counts[place] = taken.wrapping_neg();
            left -= taken;
        }
        self.change_places(&request, counts).map(|()| most - left)
    }

    /// Installs one piece. If no slot has room, items make way in the first where that helps, the last declared first.
    pub fn swap(&mut self, item: u32, slot: Option<u32>) -> Result<Removed<Values>, Error> {
        let request = self.request(item, slot)?;
        self.values.requirement(item)?;
        let view = self.values.view();
        if self.room(&request) > 0 || view.cell(request.traits.own_cell) == MOST_PIECES {
            return self.add_pieces(&request, 1).map(|()| Removed::NOTHING);
        }
        let lacking = |slot| view.taken(slot) + i64::from(request.traits.size) - self.values.slot_size(slot);
        // The game's own pieces stay, because only their hooks can let them go.
        let can_clear = |&Place { slot, .. }: &Place| {
            let movable = occupants(view, slot).map(|(_, size, count)| i64::from(size) * i64::from(count));
            request.allows(slot) && movable.sum::<i64>() >= lacking(slot)
        };
        let place = view.catalog.places(&request.traits).find(can_clear).ok_or_else(|| self.no_room(&request, 1))?;
        let slot = place.slot;
        let mut lacking = lacking(place.slot);
        let (cleared, before) = self.transact(|values, dirty| {
            while lacking > 0
                && let Some((occupant, size, count)) = occupants(values.view(), slot).last()
            {
                let removed = count.min((lacking as u64).div_ceil(size.into()) as u32);
                change_count(&mut Edit::new(values, dirty), occupant, slot, -i64::from(removed));
                lacking -= i64::from(removed) * i64::from(size);
            }
            let cleared = values.clone();
            Edit::new(values, dirty).place(item, &request.traits, place, 1);
            Ok(cleared)
        })?;
        Ok(Removed::between(before, &cleared))
    }

    /// Grants an object or installs a piece of it, whichever it takes.
    #[inline(never)]
    pub fn add(&mut self, object: u32) -> Result<(), Error> {
        if self.request(object, None).is_ok() { self.install(object, None, 1) } else { self.grant(object) }
    }

    /// The opposite of [`State::add`].
    #[inline(never)]
    pub fn remove(&mut self, object: u32) -> Result<(), Error> {
        if self.request(object, None).is_ok() { self.uninstall(object, None, 1).map(drop) } else { self.revoke(object) }
    }

    #[inline]
    fn request(&self, item: u32, slot: Option<u32>) -> Result<Request, Error> {
        let catalog = self.values.view().catalog;
        let request = Request { item, traits: catalog.traits_of(item), slot };
        if catalog.places(&request.traits).any(|Place { slot, .. }| request.allows(slot)) {
            return Ok(request);
        }
        Err(match slot {
            Some(slot) => self.wrong_slot(self.name_of(item), slot),
            None => Cause::NotAnItem.error(&[self.name_of(item)]),
        })
    }

    /// How many more pieces the slots have room for.
    #[inline]
    fn room(&self, request: &Request) -> u32 {
        let view = self.values.view();
        let slots = view.catalog.places(&request.traits).filter(|&Place { slot, .. }| request.allows(slot));
        let room = slots
            .fold(0_u32, |room, Place { slot, .. }| room.saturating_add(self.free_space(slot) / request.traits.size));
        room.min(MOST_PIECES - view.cell(request.traits.own_cell))
    }

    #[inline]
    fn add_pieces(&mut self, request: &Request, count: u32) -> Result<(), Error> {
        let view = self.values.view();
        let mut counts = [0; MOST_ALTERNATIVES];
        let mut left = count;
        for (place, Place { slot, .. }) in view.catalog.places(&request.traits).enumerate() {
            let added = if request.allows(slot) { left.min(self.free_space(slot) / request.traits.size) } else { 0 };
            counts[place] = added;
            left -= added;
        }
        if left > 0 || count > MOST_PIECES - view.cell(request.traits.own_cell) {
            return Err(self.no_room(request, count));
        }
        self.change_places(request, counts)
    }

    /// [`State::change_places`] for one place of an item that grants nothing, with no call to hide the catalogue.
    #[inline(always)]
    fn change_place(&mut self, item: u32, traits: &Traits, place: Place, count: u32) -> Result<(), Error> {
        let mut dirty = self.values.clean();
        let mut edit = Edit::new(&mut self.values, &mut dirty);
        let (before, after) = edit.count_pieces(traits, place, count);
        edit.act(item, before, after);
        self.commit(dirty.as_ref(), move |values| {
            let mut dirty = values.clean();
            change_count(&mut Edit::new(values, &mut dirty), item, place.slot, -i64::from(count));
        })
    }

    fn change_places(&mut self, request: &Request, counts: Counts) -> Result<(), Error> {
        let change = |values: &mut Values, counts: Counts| {
            let mut dirty = values.clean();
            let mut edit = Edit::new(values, &mut dirty);
            for (place, count) in edit.catalog.places(&request.traits).zip(counts) {
                edit.place(request.item, &request.traits, place, count);
            }
            dirty
        };
        let dirty = change(&mut self.values, counts);
        self.commit(dirty.as_ref(), |values| _ = change(values, counts.map(u32::wrapping_neg)))
    }

    #[cold]
    fn no_room(&self, request: &Request, count: u32) -> Error {
        let mut slots = self
            .values
            .view()
            .catalog
            .places(&request.traits)
            .map(|Place { slot, .. }| slot)
            .filter(|&slot| request.allows(slot));
        let first = slots.next().unwrap_or(0);
        let has_others = slots.next().is_some();
        self.no_room_in(self.name_of(request.item), first, count, has_others)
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

/// An item's place in `slot`, or else in the first of its slots.
#[inline(always)]
fn first_place<Bytes: Deref<Target = [u8]>>(
    view: View<'_, Bytes>,
    traits: &Traits,
    slot: Option<u32>,
) -> Option<Place> {
    view.catalog.places(traits).find(|place| slot.is_none_or(|slot| slot == place.slot))
}

/// The items in a slot, each with its size and its count there.
fn occupants<Bytes: Deref<Target = [u8]>>(view: View<'_, Bytes>, slot: u32) -> impl Iterator<Item = (u32, u32, u32)> {
    view.active().filter_map(move |item| {
        let traits = view.catalog.traits_of(item);
        let cell = first_place(view, &traits, Some(slot))?.cell;
        (view.cells[cell] > 0).then(|| (item, traits.size, view.cells[cell]))
    })
}

/// Adds pieces of an item to one slot, or takes some out.
#[inline(never)]
pub(crate) fn change_count<Bytes: Deref<Target = [u8]>>(edit: &mut Edit<'_, Bytes>, item: u32, slot: u32, change: i64) {
    let traits = edit.catalog.traits_of(item);
    if let Some(place) = first_place(edit.view(), &traits, Some(slot)) {
        edit.place(item, &traits, place, change as u32);
    }
}
