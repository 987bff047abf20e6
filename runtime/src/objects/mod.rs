//! Granted objects, installed items and run-time modifiers.
//!
//! The compiler describes a sheet's objects as data, its [`Catalog`]. What a sheet holds is a few
//! fixed arrays, its [`Holdings`]. Constant modifiers are gathered in *accumulators* among those,
//! which the sheet's steps read as they read inputs.

mod additions;
mod by_name;
pub mod catalog;
mod edit;
mod equipment;
mod grants;
mod holdings;
mod nothing;
#[cfg(feature = "alloc")]
mod pieces;
mod report;
mod timers;

#[cfg(feature = "alloc")]
pub use additions::Modifier;
pub use additions::{Additions, stage};
#[cfg(feature = "alloc")]
pub(crate) use additions::{Applied, Standing};
pub use catalog::{Breakdowns, Catalog};
pub use equipment::{MOST_ALTERNATIVES, MOST_PIECES};
pub use holdings::{Holdings, Parts, View};
pub use nothing::HoldsNothing;
#[cfg(feature = "alloc")]
pub use pieces::{InstalledPiece, Piece, PieceId};
pub use report::{Object, Removed};

#[cfg(feature = "alloc")]
pub(crate) use {
    additions::insert as insert_modifier, edit::Claim, edit::Edit, equipment::change_count, pieces::put as put_piece,
};

use crate::error::Cause;
use crate::sheet::Recompute;
use crate::{Error, Text, case};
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

    /// The scopes of generated code. Rules that are read at run time answer the methods that use these by themselves.
    const SCOPES: &'static [HeldScope] = &[];

    /// What is held, for reading.
    fn view(&self) -> View<'_, Self::Bytes>;

    /// What is held, for changing.
    fn parts(&mut self) -> Parts<'_, Self::Bytes>;

    /// A copy of what is held.
    fn holdings(&self) -> HoldingsOf<Self>;

    /// The mask that a change starts from. It has no step in it, unless the sheet is so short that all always run.
    fn clean(&self) -> Self::Dirty;

    /// One of the texts that the catalogue refers to.
    fn label(&self, label: u32) -> Text;

    /// The scope and key of an object.
    #[inline]
    fn object(&self, object: u32) -> Object {
        let scope = Self::SCOPES.iter().find(|scope| object < scope.objects.end);
        scope.map_or(Object::of("", ""), |scope| {
            Object::of(scope.name, (scope.key)((object - scope.objects.start) as usize))
        })
    }

    /// The objects of a scope.
    #[inline]
    fn scope(&self, scope: &str) -> Option<Range<u32>> {
        Self::SCOPES.iter().find(|known| case::same_name(known.name, scope)).map(|scope| scope.objects.clone())
    }

    /// The object with this scope and key.
    #[inline]
    fn find(&self, scope: &str, key: &str) -> Option<u32> {
        let scope = Self::SCOPES.iter().find(|known| case::same_name(known.name, scope))?;
        (scope.row)(key).map(|row| scope.objects.start + row as u32)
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
    fn additions(&self) -> Option<&Additions> {
        None
    }

    /// [`Contents::additions`] for changing.
    fn additions_mut(&mut self) -> Option<&mut Additions> {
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

/// One scope of a generated sheet.
#[derive(Debug)]
pub struct HeldScope {
    /// As it was declared.
    pub name: &'static str,
    /// The numbers of its objects.
    pub objects: Range<u32>,
    /// The names of its locals.
    pub locals: &'static [&'static str],
    /// Gives the key in a row.
    pub key: fn(usize) -> &'static str,
    /// Finds the row with a key.
    pub row: fn(&str) -> Option<usize>,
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

    #[doc(hidden)]
    fn __row(self) -> u32;

    #[doc(hidden)]
    fn __from_row(row: u32) -> Self;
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
    #[inline(always)]
    fn number(self, sheet: &S) -> Option<u32> {
        Some(Self::objects(sheet).start + self.__row())
    }

    #[doc(hidden)]
    #[inline(always)]
    fn from_number(number: u32, sheet: &S) -> Self {
        Self::__from_row(number - Self::objects(sheet).start)
    }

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
