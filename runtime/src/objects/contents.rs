//! What the runtime needs of a sheet's values, whether they are generated or interpreted.

use super::{Additions, Catalog, Flow, Given, Held, Holdings, Object, Stock, View};
use crate::sheet::Recompute;
use crate::{Error, Text, Value, case};
use core::ops::{Deref, Range};

/// A sheet's values, with what it holds.
pub trait Contents: Recompute {
    /// How the catalogue's data is kept.
    type Bytes: Deref<Target = [u8]>;
    /// Room for the accumulators and a bit for each object.
    type Words: AsRef<[u64]> + AsMut<[u64]> + Clone;
    /// Room for the counts and timers.
    type Cells: AsRef<[u32]> + AsMut<[u32]> + Clone;
    /// Room for the values of one effect.
    type Given: Given;
    /// Room for the effects that have no cells.
    type Effects: Stock<Held<Self::Given>>;
    /// Room for the objects that act, if they have no bits.
    type Acting: Stock<u32>;
    /// A mask of steps.
    type Dirty: AsRef<[u64]> + AsMut<[u64]>;

    /// The scopes of generated code. Rules that are read at run time answer the methods that use these by themselves.
    const SCOPES: &'static [HeldScope] = &[];

    /// What is held, for reading.
    fn view(&self) -> View<'_, Self>;

    /// What is held, for changing.
    fn parts(&mut self) -> (&Catalog<Self::Bytes>, &mut Holdings<Self>);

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

    /// Checks an object's `REQUIRES`, for an effect with these values.
    #[inline(always)]
    fn requirement(&self, _object: u32, _given: &Self::Given) -> Result<(), Error> {
        Ok(())
    }

    /// Works out a `DURATION` that is a formula.
    fn duration(&self, _object: u32, _given: &Self::Given) -> Result<u32, Error> {
        Ok(1)
    }

    /// The range and the rate of a pool.
    fn flow(&self, _pool: u32) -> Flow {
        Flow::FREE
    }

    /// For a parameter whose values are rows, the one with this key.
    fn row_with_key(&self, _parameter: u32, _key: &Value) -> Option<usize> {
        None
    }

    /// The inverse of [`Contents::row_with_key`].
    fn key_of_row(&self, _parameter: u32, _row: usize) -> Value {
        Value::Boolean(false)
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
    /// This object's effects were ended, or given a count or a time that its rules do not give.
    Replaced(u32),
    /// This many ticks have passed.
    Ticked(u32),
}

/// Writes what follows from a change that is accepted. Pools wait for the end of a transaction, which is the last change.
#[inline(always)]
pub fn keep_result<Values: Contents>(values: &mut Values, is_last: bool) {
    if values.view().catalog.has_immunity {
        super::activity::end_blocked(values);
    }
    if is_last {
        super::pools::bring_into_range(values);
    }
}
