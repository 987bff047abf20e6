//! Granted objects, installed items and run-time modifiers.
//!
//! The compiler describes a sheet's objects as data, its [`Catalog`]. What a sheet holds is a few
//! fixed arrays, its [`Holdings`]. Constant modifiers are gathered in *accumulators* among those,
//! which the sheet's steps read as they read inputs.

mod by_name;
pub mod catalog;
mod edit;
mod equipment;
mod extras;
mod grants;
mod holdings;
#[cfg(feature = "alloc")]
mod pieces;
mod report;
mod timers;

pub use catalog::Catalog;
pub use equipment::{MOST_ALTERNATIVES, MOST_PIECES};
#[cfg(feature = "alloc")]
pub use extras::Modifier;
#[cfg(feature = "alloc")]
pub(crate) use extras::{Applied, Standing};
pub use extras::{Extras, stage};
pub use holdings::{Holdings, View, tally};
#[cfg(feature = "alloc")]
pub use pieces::{InstalledPiece, Piece, PieceId};
pub use report::{Object, Removed};

#[cfg(feature = "alloc")]
pub(crate) use {
    edit::Claim, edit::Edit, equipment::change_count, extras::insert as insert_modifier, pieces::put as put_piece,
};

use crate::error::Cause;
use crate::sheet::Recompute;
use crate::{Error, Text};
use core::ops::{Deref, Range};

/// What a sheet with these values holds.
pub type HoldingsOf<Values> = Holdings<<Values as Contents>::Words, <Values as Contents>::Cells>;

/// A sheet's values, with what it holds.
pub trait Contents: Recompute {
    /// How the catalogue's data is kept.
    type Bytes: Deref<Target = [u8]>;
    /// Room for the accumulators and a bit for each object.
    type Words: AsRef<[u64]> + AsMut<[u64]> + Clone;
    /// Room for the counts and timers.
    type Cells: AsRef<[u32]> + AsMut<[u32]> + Clone;
    /// A mask of steps.
    type Dirty: AsRef<[u64]> + AsMut<[u64]>;

    /// What is held, for reading.
    fn view(&self) -> View<'_, Self::Bytes>;

    /// What is held, for changing.
    fn parts(&mut self) -> (&Catalog<Self::Bytes>, &mut HoldingsOf<Self>);

    /// The mask that a change starts from. It has no step in it, unless the sheet is so short that all always run.
    fn clean(&self) -> Self::Dirty;

    /// One of the texts that the catalogue refers to.
    fn label(&self, label: u32) -> Text;

    /// The scope and key of an object.
    fn object(&self, _object: u32) -> Object {
        Object::of("", "")
    }

    /// The objects of a scope.
    fn scope(&self, _scope: &str) -> Option<Range<u32>> {
        None
    }

    /// The object with this scope and key.
    fn find(&self, _scope: &str, _key: &str) -> Option<u32> {
        None
    }

    /// Checks an object's `REQUIRES`.
    fn requirement(&self, _object: u32) -> Result<(), Error> {
        Ok(())
    }

    /// How many positions a slot has.
    fn slot_size(&self, _slot: u32) -> i64 {
        0
    }

    /// The game's own pieces and modifiers, if the sheet can hold any.
    fn extras(&self) -> Option<&Extras> {
        None
    }

    /// [`Contents::extras`] for changing.
    fn extras_mut(&mut self) -> Option<&mut Extras> {
        None
    }

    /// Hears of a change once it is accepted.
    #[inline(always)]
    fn follow(&mut self, _change: Change) {}

    /// What reloads have cut off its grants, if its rules can be reloaded.
    #[cfg(feature = "live")]
    fn withheld(&self) -> Option<&crate::save::Withheld> {
        None
    }

    /// Replaces [`Contents::withheld`].
    #[cfg(feature = "live")]
    fn withhold(&mut self, _withheld: crate::save::Withheld) {}
}

/// A change to the game's own grants.
#[derive(Clone, Copy, Debug)]
pub enum Change {
    /// This object was granted.
    Granted(u32),
    /// One grant of this object was taken back.
    Revoked(u32),
    /// This many ticks have passed.
    Ticked(u32),
}

/// A kind of object, such as `Race` or `Buff`.
///
/// Generated code implements it, and games must not: it may gain methods.
pub trait Scope: Copy {
    /// The scope's name as it was declared.
    const NAME: &'static str;

    /// The object with this key, ignoring case.
    fn get(key: &str) -> Option<Self>;
}

/// A scope whose objects the sheet `S` can hold.
///
/// Generated code implements it, and games must not: it may gain methods.
#[diagnostic::on_unimplemented(
    message = "the sheet `{S}` cannot hold a `{Self}`",
    note = "a sheet holds the objects of the scopes that `DYNAMICSCOPE` declares under its `SHEET` line"
)]
pub trait ScopeOf<S>: Scope {
    /// The local variables of one granted object.
    type Locals<'a>
    where
        S: 'a;

    /// The numbers that the scope's objects have in the sheet.
    #[doc(hidden)]
    fn objects(sheet: &S) -> Range<u32>;

    /// `None` if the sheet's live rules lack this object.
    #[doc(hidden)]
    fn number(self, sheet: &S) -> Option<u32>;

    #[doc(hidden)]
    fn from_number(number: u32, sheet: &S) -> Self;

    #[doc(hidden)]
    fn locals(self, sheet: &S) -> Self::Locals<'_>;
}

/// The generated `Slot` type.
pub trait SlotHandle: Copy + 'static {
    #[doc(hidden)]
    fn number(self) -> u32;

    #[doc(hidden)]
    fn from_number(number: u32) -> Self;
}

/// The number of an object that a sheet is to change.
#[inline(always)]
pub fn known<S>(object: impl ScopeOf<S>, sheet: &S) -> Result<u32, Error> {
    object.number(sheet).ok_or_else(|| Cause::ObjectReloaded.error(&[]))
}
