//! Installing catalogue items in slots.

use super::catalog::Traits;
use super::edit::Edit;
use super::{Contents, Object, Removed};
use crate::error::fault;
use crate::sheet::State;
use crate::{Error, ErrorKind, Value};

/// The most slots that one item can list.
pub const MOST_ALTERNATIVES: usize = 16;
/// The most pieces of one item in one sheet.
pub const MOST_PIECES: u32 = 1 << 24;

/// How many pieces of an item are in each of its slots.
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
    let (mut accepted, mut refused) = (1, most);
    while refused > accepted + 1 {
        let middle = accepted.midpoint(refused);
        *(if attempt(middle).is_ok() { &mut accepted } else { &mut refused }) = middle;
    }
    Ok(accepted)
}

impl<Values: Contents> State<Values> {
    /// How many positions of a slot are free.
    #[inline]
    pub fn free_space(&self, slot: u32) -> u32 {
        (self.values.slot_size(slot) - self.values.view().taken(slot)).max(0) as u32
    }

    /// How many pieces of an item are installed, in one slot or in all.
    #[inline]
    pub fn count(&self, item: u32, slot: Option<u32>) -> u32 {
        let (view, traits) = (self.values.view(), self.values.view().catalog.traits_of(item));
        view.catalog
            .places(&traits)
            .filter(|&(place, _)| slot.is_none_or(|slot| slot == place))
            .map(|(_, cell)| view.cells[cell])
            .sum()
    }

    /// The catalogue items in a slot, with their counts.
    pub fn contents(&self, slot: u32) -> impl Iterator<Item = (Object, u32)> {
        let counted = self.values.view().active().map(move |item| (item, self.count(item, Some(slot))));
        counted.filter(|&(_, count)| count > 0).map(|(item, count)| (self.values.object(item), count))
    }

    /// Installs exactly `count` pieces. Each takes the first of the item's slots that has room.
    #[inline]
    pub fn install(&mut self, item: u32, slot: Option<u32>, count: u32) -> Result<(), Error> {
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
    #[inline]
    pub fn uninstall(&mut self, item: u32, slot: Option<u32>, most: u32) -> Result<u32, Error> {
        let request = self.request(item, slot)?;
        let (view, mut counts, mut left) = (self.values.view(), [0; MOST_ALTERNATIVES], most);
        for (place, (slot, cell)) in view.catalog.places(&request.traits).enumerate().rev() {
            let taken = if request.allows(slot) { left.min(view.cells[cell]) } else { 0 };
            (counts[place], left) = (view.cells[cell] - taken, left - taken);
        }
        self.replace_counts(&request, counts).map(|()| most - left)
    }

    /// Installs one piece. If no slot has room, the items in the first make way, the last declared first.
    pub fn swap(&mut self, item: u32, slot: Option<u32>) -> Result<Removed<Values>, Error> {
        let request = self.request(item, slot)?;
        self.values.requirement(item)?;
        if self.room(&request) > 0 {
            return self.add_pieces(&request, 1).map(|()| Removed::NOTHING);
        }
        let is_large_enough =
            |&slot: &u32| request.allows(slot) && self.values.slot_size(slot) >= request.traits.size.into();
        let slot = self.values.view().catalog.places(&request.traits).map(|(slot, _)| slot).find(is_large_enough);
        let (slot, no_room) = (slot.ok_or_else(|| self.no_room(&request, 1))?, self.no_room(&request, 1));
        let mut lacking = self.values.view().taken(slot) + i64::from(request.traits.size) - self.values.slot_size(slot);
        let (cleared, before) = self.transact(|values, dirty| {
            let mut edit = Edit::new(values, dirty);
            while lacking > 0 {
                let view = edit.view();
                let occupant = |object| {
                    let (traits, mut places) =
                        (view.catalog.traits_of(object), view.catalog.places(&view.catalog.traits_of(object)));
                    places
                        .find(|&(place, cell)| place == slot && view.cells[cell] > 0)
                        .map(|(_, cell)| (object, traits.size, view.cells[cell]))
                };
                let (occupant, size, count) =
                    view.active().filter_map(occupant).last().ok_or_else(|| no_room.clone())?;
                let removed = count.min((lacking as u64).div_ceil(size.into()) as u32);
                change_count(&mut edit, occupant, slot, -i64::from(removed));
                lacking -= i64::from(removed) * i64::from(size);
            }
            let cleared = values.clone();
            change_count(&mut Edit::new(values, dirty), item, slot, 1);
            Ok(cleared)
        })?;
        Ok(Removed::between(before, &mut { cleared }))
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
        if catalog.places(&request.traits).any(|(slot, _)| request.allows(slot)) {
            return Ok(request);
        }
        Err(match slot {
            Some(slot) => self.wrong_slot(self.name_of(item), slot),
            None => fault(
                ErrorKind::WrongSlot,
                "\n\n\t has no slots, so it is granted and not installed",
                &[self.name_of(item)],
            ),
        })
    }

    /// How many more pieces the slots have room for.
    #[inline]
    fn room(&self, request: &Request) -> u32 {
        let view = self.values.view();
        let slots = view.catalog.places(&request.traits).filter(|&(slot, _)| request.allows(slot));
        let room =
            slots.fold(0_u32, |room, (slot, _)| room.saturating_add(self.free_space(slot) / request.traits.size));
        room.min(MOST_PIECES - view.cell(request.traits.own_cell))
    }

    #[inline]
    fn add_pieces(&mut self, request: &Request, count: u32) -> Result<(), Error> {
        let (view, mut counts, mut left) = (self.values.view(), [0; MOST_ALTERNATIVES], count);
        for (place, (slot, cell)) in view.catalog.places(&request.traits).enumerate() {
            let added = if request.allows(slot) { left.min(self.free_space(slot) / request.traits.size) } else { 0 };
            (counts[place], left) = (view.cells[cell] + added, left - added);
        }
        if left > 0 || count > MOST_PIECES - view.cell(request.traits.own_cell) {
            return Err(self.no_room(request, count));
        }
        self.replace_counts(request, counts)
    }

    fn replace_counts(&mut self, request: &Request, mut counts: Counts) -> Result<(), Error> {
        let mut dirty = self.values.clean();
        Edit::new(&mut self.values, &mut dirty).place(request.item, &request.traits, &mut counts);
        self.commit(dirty.as_ref(), |values| {
            let mut dirty = values.clean();
            Edit::new(values, &mut dirty).place(request.item, &request.traits, &mut counts);
        })
    }

    #[cold]
    fn no_room(&self, request: &Request, count: u32) -> Error {
        let mut slots = self
            .values
            .view()
            .catalog
            .places(&request.traits)
            .map(|(slot, _)| slot)
            .filter(|&slot| request.allows(slot));
        let (first, has_others) = (slots.next().unwrap_or(0), slots.next().is_some());
        self.no_room_in(self.name_of(request.item), first, count, has_others)
    }

    #[cold]
    pub(super) fn no_room_in(&self, name: Value, slot: u32, count: u32, has_others: bool) -> Error {
        let site = match has_others {
            true => "\n\nthere is no room for \t more of \t in the slot \t or its alternatives",
            false => "\n\nthere is no room for \t more of \t in the slot \t",
        };
        fault(ErrorKind::NoRoom, site, &[count.into(), name, self.slot_name(slot)])
    }

    #[cold]
    pub(super) fn wrong_slot(&self, name: Value, slot: u32) -> Error {
        fault(ErrorKind::WrongSlot, "\n\n\t does not go in the slot \t", &[name, self.slot_name(slot)])
    }

    fn slot_name(&self, slot: u32) -> Value {
        Value::Text(self.values.label(self.values.view().catalog.slots.start + slot))
    }
}

/// Adds pieces of an item to one slot, or takes some out.
pub(crate) fn change_count<Bytes: core::ops::Deref<Target = [u8]>>(
    edit: &mut Edit<'_, Bytes>,
    item: u32,
    slot: u32,
    change: i64,
) {
    let (traits, mut counts) = (edit.catalog.traits_of(item), [0; MOST_ALTERNATIVES]);
    for (count, (place, cell)) in counts.iter_mut().zip(edit.catalog.places(&traits)) {
        *count = (i64::from(edit.view().cells[cell]) + if place == slot { change } else { 0 }) as u32;
    }
    edit.place(item, &traits, &mut counts);
}
