//! What all sheets have in common.

mod by_name;
mod chunk;
mod inspect;
mod numbers;
mod state;

pub use by_name::{Generated, Stats, WithScopes};
pub use chunk::{Chunk, called, fast, general, inlined, mask};
pub use inspect::{Inspect, Stateful};
pub use numbers::{Numbers, number_at};
pub use state::{Recompute, State, as_one_change};

use crate::error::{Cause, name_value};
use crate::objects::Terms;
use crate::{Error, Value};
use core::fmt::{self, Formatter};
use core::iter::FusedIterator;

/// A sheet's stats by name, for consoles, tooltips and scripts.
///
/// Names match ignoring case, spaces, `-` and `_`. Generated code implements it, and games must not: it may gain methods.
pub trait Sheet {
    /// The value of a stat, or `None` if there is none by that name.
    fn get(&self, name: &str) -> Option<Value>;

    /// Sets an input or a pool, and recomputes what depends on it.
    ///
    /// # Errors
    /// If `name` is neither, if `value` does not suit it, or if a rule faults.
    fn set(&mut self, name: &str, value: Value) -> Result<(), Error>;

    /// The names of all stats, as they were declared.
    fn names(&self) -> Names;

    /// How a stat came to its value, or `None` if there is none by that name.
    ///
    /// A local of an object that acts is named as in a formula: `Skill["Fireball"].Damage`.
    #[cfg(feature = "alloc")]
    fn explain(&self, name: &str) -> Option<crate::explain::Explanation>;
}

/// A sheet's objects by name, if it has scopes.
///
/// Scopes and locals match as the names of stats do, and objects ignoring case.
/// Generated code implements it, and games must not: it may gain methods.
pub trait Objects: Sheet {
    /// Grants an object, or installs one piece of an item.
    ///
    /// # Errors
    /// If there is no such object, or the sheet refuses it.
    fn grant_named(&mut self, scope: &str, name: &str) -> Result<(), Error> {
        self.grant_named_with(scope, name, Terms::default())
    }

    /// The same, with values for its parameters or a time of its own.
    ///
    /// # Errors
    /// Also if there is no such parameter, or its value does not suit it.
    fn grant_named_with(&mut self, scope: &str, name: &str, terms: Terms<'_>) -> Result<(), Error>;

    /// Revokes an object, or uninstalls one piece of an item.
    ///
    /// # Errors
    /// If there is no such object, or the sheet refuses to lose it.
    fn revoke_named(&mut self, scope: &str, name: &str) -> Result<(), Error> {
        self.revoke_named_with(scope, name, Terms::default())
    }

    /// The same, for an effect that has these values.
    ///
    /// # Errors
    /// Also if there is no such parameter, or its value does not suit it.
    fn revoke_named_with(&mut self, scope: &str, name: &str, terms: Terms<'_>) -> Result<(), Error>;

    /// Visits each granted or installed object, with its stacks or pieces.
    fn for_each_granted(&self, visit: &mut dyn FnMut(crate::objects::Object, u32));

    /// The names of a scope's local variables.
    fn local_names(&self, scope: &str) -> Option<Names>;

    /// A local variable of an object, if that is granted.
    fn local(&self, scope: &str, name: &str, local: &str) -> Option<Value>;
}

/// The names of a sheet's stats.
#[derive(Clone, Debug)]
pub struct Names(core::slice::Iter<'static, &'static str>);

impl Iterator for Names {
    type Item = &'static str;

    fn next(&mut self) -> Option<&'static str> {
        self.0.next().copied()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl DoubleEndedIterator for Names {
    fn next_back(&mut self) -> Option<&'static str> {
        self.0.next_back().copied()
    }
}

impl ExactSizeIterator for Names {}

impl FusedIterator for Names {}

/// Iterates over static names.
#[inline]
pub fn names(names: &'static [&'static str]) -> Names {
    Names(names.iter())
}

/// Why [`Sheet::set`] refused: `name` is unknown, or `known` but not an input.
#[cold]
pub fn not_settable(name: &str, known: bool) -> Error {
    if known { Cause::NotAnInput.error(&[name_value(name)]) } else { Cause::UnknownStat.error(&[name_value(name)]) }
}

/// Shows every stat, for a sheet's `Debug`.
pub fn debug(sheet: &impl Sheet, name: &str, f: &mut Formatter<'_>) -> fmt::Result {
    let mut fields = f.debug_struct(name);
    for (name, value) in sheet.names().filter_map(|name| Some((name, sheet.get(name)?))) {
        fields.field(name, &format_args!("{value}"));
    }
    fields.finish()
}
