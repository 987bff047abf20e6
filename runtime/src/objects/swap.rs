//! Installing an item in place of what is in its way.

use super::catalog::Place;
use super::edit::{Edit, Exchange};
use super::equipment::{Fitting, occupants};
use super::{Contents, MOST_PIECES, Removed, Request};
use crate::Error;
use crate::sheet::State;

/// How many positions a slot lacks for one more piece of this `size`.
pub(super) fn lacking(values: &impl Contents, slot: u32, size: u32) -> i64 {
    values.view().taken(slot) + i64::from(size) - values.slot_size(slot)
}

/// How many of `count` pieces of one `size` must leave, to free the positions that are `lacking`.
pub(super) fn leaving(lacking: i64, count: u32, size: u32) -> u32 {
    if lacking <= 0 || size == 0 { 0 } else { count.min((lacking as u64).div_ceil(size.into()) as u32) }
}

impl<Values: Contents> State<Values> {
    /// Installs one piece. If no slot has room, others make way in the first where that helps: items, the last
    /// declared first, and only then the game's own pieces, the oldest first.
    pub fn swap(&mut self, request: Request<Values::Given>, slot: Option<u32>) -> Result<Removed<Values>, Error> {
        let fitting = self.fitting(&request, slot)?;
        let view = self.values.view();
        if self.room(&fitting) > 0 || view.own(fitting.item, &fitting.traits) == MOST_PIECES {
            return self.add_across(&fitting, 1).map(|()| Removed::nothing());
        }
        let size = fitting.traits.size;
        let items_suffice = |place: &Place| {
            let positions = |item, count: u32| i64::from(view.catalog.traits_of(item).size) * i64::from(count);
            let movable = occupants(view, place.slot).map(|pieces| positions(pieces.object, pieces.count));
            movable.sum::<i64>() >= lacking(&self.values, place.slot, size)
        };
        let cleared_of_items = fitting.places(view).find(items_suffice);
        if let Some(place) = cleared_of_items {
            return self.displace(&fitting, place, |_, _| Ok(()));
        }
        #[cfg(feature = "alloc")]
        if let Some(place) = { fitting.places(view).find(|place| self.values.slot_size(place.slot) >= size.into()) } {
            return self.displace_pieces(&fitting, place);
        }
        Err(self.no_room(&fitting, 1))
    }

    /// Clears `place` of as many items as need be, and lets `clear_further` do the rest.
    pub(super) fn displace(
        &mut self,
        fitting: &Fitting<Values::Given>,
        place: Place,
        clear_further: impl FnOnce(&mut Values, &mut Values::Dirty) -> Result<(), Error>,
    ) -> Result<Removed<Values>, Error> {
        let (mut cleared, before) = self.transact(|values, dirty| {
            while let Some(last) = { occupants(values.view(), place.slot).last() } {
                let size = values.view().catalog.traits_of(last.object).size;
                let count = leaving(lacking(values, place.slot, fitting.traits.size), last.count, size);
                if count == 0 {
                    break;
                }
                Edit::new(values, dirty).exchange(Exchange::recounted(last, last.count - count));
            }
            clear_further(values, dirty)?;
            let cleared = values.clone();
            let added = fitting.added(values.view(), place, 1);
            Edit::new(values, dirty).exchange(added);
            Ok(cleared)
        })?;
        Ok(Removed::between(before, &mut cleared))
    }
}
