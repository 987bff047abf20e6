//! The trait for the game's own equipment.

use super::{Modifier, SlotHandle};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::Any;
use core::fmt::{self, Debug, Formatter};

/// A piece of equipment that the game defines, such as a ring with a rolled bonus.
///
/// The sheet keeps its own copy, and calls the hooks on that.
pub trait Piece: Clone + Send + Sync + 'static {
    /// The generated `Slot` type.
    type Slot: SlotHandle;

    /// Its name in breakdowns and errors.
    fn name(&self) -> &str;

    /// Whether it can go in `slot`.
    fn is_valid_slot(&self, slot: Self::Slot) -> bool;

    /// Where it goes unless the game names a slot.
    fn default_slot(&self) -> Self::Slot;

    /// How many positions it takes. With 0, only limits hold its count back.
    fn size(&self) -> u32 {
        1
    }

    /// What each installed piece does to the sheet's `OPEN` stats.
    fn modifiers(&self) -> Vec<Modifier> {
        Vec::new()
    }

    /// Is offered `count` pieces that fit in `slot`, and returns how many to install. More counts as `count`.
    fn install(&mut self, count: u32, _slot: Self::Slot) -> u32 {
        count
    }

    /// Is asked to give up `count` pieces, and returns how many come out. More counts as `count`.
    fn uninstall(&mut self, count: u32, _slot: Self::Slot) -> u32 {
        count
    }
}

/// A [`Piece`] of any type.
pub(crate) trait AnyPiece: Any + Send + Sync {
    fn name(&self) -> &str;
    fn size(&self) -> u32;
    fn modifiers(&self) -> Vec<Modifier>;
    /// A copy that has heard of it, and how many it gives up.
    fn uninstalled(&self, count: u32, slot: u32) -> (Arc<dyn AnyPiece>, u32);
    /// Tells a copy that those it gave up stay after all.
    fn reinstall(&self, count: u32, slot: u32);
}

impl<P: Piece> AnyPiece for P {
    fn name(&self) -> &str {
        Piece::name(self)
    }

    fn size(&self) -> u32 {
        Piece::size(self)
    }

    fn modifiers(&self) -> Vec<Modifier> {
        Piece::modifiers(self)
    }

    fn uninstalled(&self, count: u32, slot: u32) -> (Arc<dyn AnyPiece>, u32) {
        let mut piece = self.clone();
        let removed = piece.uninstall(count, P::Slot::from_number(slot)).min(count);
        (Arc::new(piece), removed)
    }

    fn reinstall(&self, count: u32, slot: u32) {
        self.clone().install(count, P::Slot::from_number(slot));
    }
}

impl Debug for dyn AnyPiece {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
