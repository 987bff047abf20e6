//! The game's own equipment: pieces with their own state, in the same slots as catalogue items.

use super::additions;
use super::catalog::Place;
use super::equipment::greatest_accepted;
use super::equipment::{Fitting, occupants};
use super::piece::{AnyPiece, Piece};
use super::swap::{lacking, leaving};
use super::{Contents, Edit, MOST_PIECES, Object, Removed, SlotHandle};
use crate::error::{Cause, name_value};
use crate::sheet::State;
use crate::{Error, Text};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::Any;

/// Names an installed [`Piece`] within its sheet, and in the clones and saves made since.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct PieceId(u64);

/// One kind of [`Piece`] in a slot.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct InstalledPiece<Slot> {
    /// What finds it again.
    pub id: PieceId,
    /// Its name.
    pub name: Text,
    /// Where it is.
    pub slot: Slot,
    /// How many there are.
    pub count: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Held {
    pub(crate) id: u64,
    pub(crate) name: Text,
    pub(crate) slot: u32,
    pub(crate) count: u32,
    pub(crate) positions: u32,
    pub(crate) piece: Arc<dyn AnyPiece>,
}

impl Held {
    pub(super) fn summary(&self) -> (&str, u32, u32, u32) {
        (&self.name, self.slot, self.count, self.positions)
    }

    pub(crate) fn downcast<P: Piece>(&self) -> Option<&P> {
        (&*self.piece as &dyn Any).downcast_ref()
    }

    pub(super) fn named(&self) -> (Object, u32) {
        (Object::new(Text::from_static("Piece"), self.name.clone()), self.count)
    }

    fn listed<Slot: SlotHandle>(&self) -> InstalledPiece<Slot> {
        InstalledPiece {
            id: PieceId(self.id),
            name: self.name.clone(),
            slot: Slot::from_number(self.slot),
            count: self.count,
        }
    }
}

impl<Values: Contents> State<Values> {
    /// Installs as many of `piece` as fit and as its hook accepts, up to `most`.
    pub fn install_piece<P: Piece>(
        &mut self,
        piece: &P,
        slot: Option<P::Slot>,
        most: u32,
    ) -> Result<InstalledPiece<P::Slot>, Error> {
        let slot = slot.unwrap_or_else(|| piece.default_slot());
        if !piece.is_valid_slot(slot) {
            return Err(self.wrong_slot(name_value(Piece::name(piece)), slot.number()));
        }
        let room = self
            .free_space(slot.number())
            .checked_div(Piece::size(piece))
            .unwrap_or(u32::MAX)
            .min(MOST_PIECES)
            .min(most);
        if room == 0 {
            return Err(self.no_room_in(name_value(Piece::name(piece)), slot.number(), most, false));
        }
        let id = self.values.additions().map_or(0, |additions| additions.next_piece);
        let offered = greatest_accepted(room, |count| self.clone().put_piece(id, piece, slot.number(), count))?;
        let mut piece = piece.clone();
        let count = piece.install(offered, slot).min(offered);
        if count == 0 {
            return Err(Cause::PieceDeclined.error(&[name_value(Piece::name(&piece))]));
        }
        self.put_piece(id, &piece, slot.number(), count).inspect_err(|_| _ = piece.uninstall(count, slot))?;
        Ok(InstalledPiece { id: PieceId(id), name: Piece::name(&piece).into(), slot, count })
    }

    /// Takes out as many as the piece's hook gives up, up to `most`. Gives the piece and their number.
    pub fn uninstall_piece<P: Piece>(&mut self, id: PieceId, most: u32) -> Result<(P, u32), Error> {
        let (mut piece, slot, count) = self.copy_of::<P>(id)?;
        let asked = most.min(count);
        // The hook may act on the world, so it only hears of a removal that the rules allow.
        self.clone().put_piece(id.0, &piece, slot, count - asked)?;
        let removed = piece.uninstall(asked, P::Slot::from_number(slot)).min(asked);
        self.put_piece(id.0, &piece, slot, count - removed)
            .inspect_err(|_| _ = piece.install(removed, P::Slot::from_number(slot)))?;
        Ok((piece, removed))
    }

    /// A swap for which items do not free enough. The hooks only hear of it once the rules have allowed it.
    pub(super) fn displace_pieces(
        &mut self,
        fitting: &Fitting<Values::Given>,
        place: Place,
    ) -> Result<Removed<Values>, Error> {
        let view = self.values.view();
        let freed =
            occupants(view, place.slot).map(|item| i64::from(item.count * view.catalog.traits_of(item.object).size));
        let mut lacking = lacking(&self.values, place.slot, fitting.traits.size) - freed.sum::<i64>();
        // Each with the count that leaves, and then the count that stays.
        let mut moved: Vec<(Held, u32)> = Vec::new();
        for held in self.held_pieces().iter().filter(|held| held.slot == place.slot) {
            let count = leaving(lacking, held.count, held.piece.size());
            lacking -= i64::from(count) * i64::from(held.piece.size());
            moved.extend((count > 0).then(|| (Held { count, ..held.clone() }, held.count - count)));
        }
        let swap = |state: &mut Self, moved: &[(Held, u32)]| {
            state.displace(fitting, place, |values, dirty| {
                moved
                    .iter()
                    .try_for_each(|(held, rest)| put(values, dirty, held.id, held.piece.clone(), held.slot, *rest))
            })
        };
        swap(&mut self.clone(), &moved)?;
        let mut have_agreed = true;
        for (held, _) in &mut moved {
            let asked = core::mem::take(&mut held.count);
            if have_agreed {
                (held.piece, held.count) = held.piece.uninstalled(asked, held.slot);
                have_agreed = held.count == asked;
            }
        }
        let removed = if have_agreed { swap(self, &moved) } else { Err(self.no_room(fitting, 1)) };
        let pieces = moved.into_iter().map(|(held, _)| held).filter(|held| held.count > 0);
        match removed {
            Ok(removed) => Ok(removed.with_pieces(pieces.collect())),
            Err(error) => {
                pieces.for_each(|held| held.piece.reinstall(held.count, held.slot));
                Err(error)
            }
        }
    }

    /// Changes a piece's own state, and with it its modifiers.
    pub fn update_piece<P: Piece>(&mut self, id: PieceId, change: impl FnOnce(&mut P)) -> Result<(), Error> {
        let (mut piece, slot, count) = self.copy_of::<P>(id)?;
        change(&mut piece);
        self.put_piece(id.0, &piece, slot, count)
    }

    /// An installed piece, if it is a `P`.
    pub fn piece<P: Piece>(&self, id: PieceId) -> Option<&P> {
        self.held_piece(id)?.downcast()
    }

    /// Every installed piece, oldest first.
    pub fn pieces<Slot: SlotHandle>(&self) -> impl Iterator<Item = InstalledPiece<Slot>> {
        self.held_pieces().iter().map(Held::listed)
    }

    pub(crate) fn held_pieces(&self) -> &[Held] {
        self.values.additions().map_or(&[], |additions| &additions.pieces)
    }

    fn held_piece(&self, id: PieceId) -> Option<&Held> {
        self.held_pieces().iter().find(|held| held.id == id.0)
    }

    /// A piece, its slot and its count.
    fn copy_of<P: Piece>(&self, id: PieceId) -> Result<(P, u32, u32), Error> {
        let copy = self.held_piece(id).and_then(|held| Some((held.downcast::<P>()?.clone(), held.slot, held.count)));
        copy.ok_or_else(|| Cause::UnknownPiece.error(&[]))
    }

    fn put_piece<P: Piece>(&mut self, id: u64, piece: &P, slot: u32, count: u32) -> Result<(), Error> {
        // A hook or an update may have changed the piece's mind, and a save of it would then not load.
        if count > 0 && !piece.is_valid_slot(P::Slot::from_number(slot)) {
            return Err(self.wrong_slot(name_value(Piece::name(piece)), slot));
        }
        let most = self.values.view().taken(slot) + i64::from(self.free_space(slot));
        let put = |values: &mut Values, dirty: &mut Values::Dirty| {
            put(values, dirty, id, Arc::new(piece.clone()), slot, count)?;
            if values.view().taken(slot) <= most { Ok(()) } else { Err(no_room(Piece::name(piece))) }
        };
        self.transact(put).map(drop)
    }
}

fn no_room(name: &str) -> Error {
    Cause::NoRoomForPiece.error(&[name_value(name)])
}

/// Makes the piece `id` be `count` of `piece`, whatever it was before.
pub(crate) fn put<Values: Contents>(
    values: &mut Values,
    dirty: &mut Values::Dirty,
    id: u64,
    piece: Arc<dyn AnyPiece>,
    slot: u32,
    count: u32,
) -> Result<(), Error> {
    let name = Text::from(piece.name());
    let taken = values.view().taken(slot);
    let no_room = || no_room(&name);
    let positions = count
        .checked_mul(piece.size())
        .filter(|&positions| taken + i64::from(positions) <= u32::MAX.into())
        .ok_or_else(no_room)?;
    // The game's code runs before anything changes, so a panic in it leaves the sheet whole.
    let modifiers = if count > 0 { piece.modifiers() } else { Vec::new() };
    let held = (count > 0).then(|| Held { id, name: name.clone(), slot, count, positions, piece });
    let additions = values.additions_mut().ok_or_else(no_room)?;
    additions.next_piece = additions.next_piece.max(id + 1);
    let place = additions.pieces.partition_point(|held| held.id < id);
    let old = additions.pieces.extract_if(.., |held| held.id == id).next().map_or(0, |old| old.positions);
    additions.pieces.splice(place..place, held);
    Edit::new(values, dirty).occupy(slot, positions.wrapping_sub(old));
    additions::remove(values, dirty, |held| held.piece == Some(id));
    modifiers.iter().try_for_each(|modifier| additions::insert(values, dirty, name.clone(), modifier, count, Some(id)))
}
