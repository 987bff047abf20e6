//! What all sheets have in common.

mod chunk;
mod state;

pub use chunk::{Chunk, general, tuned};
pub use state::{Recompute, State};

use crate::error::{fault, name_value};
use crate::{Error, ErrorKind, Value};
use core::fmt::{self, Formatter};

/// A sheet's stats by name, for consoles, tooltips and scripts.
///
/// Names match ignoring case, spaces, `-` and `_`.
pub trait Sheet {
    /// The value of a stat, or `None` if there is none by that name.
    fn get(&self, name: &str) -> Option<Value>;

    /// Sets an input and recomputes what depends on it.
    ///
    /// # Errors
    /// If `name` is not an input, if `value` does not suit it, or if a rule faults.
    fn set(&mut self, name: &str, value: Value) -> Result<(), Error>;

    /// The names of all stats, as they were declared.
    fn names(&self) -> Names;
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

impl ExactSizeIterator for Names {}

/// Iterates over static names.
#[inline]
pub fn names(names: &'static [&'static str]) -> Names {
    Names(names.iter())
}

/// Why [`Sheet::set`] refused: `name` is unknown, or `known` but not an input.
#[cold]
pub fn not_settable(name: &str, known: bool) -> Error {
    if known {
        fault(ErrorKind::NotAnInput, "\n\n\t is calculated, so it cannot be set", &[name_value(name)])
    } else {
        fault(ErrorKind::UnknownName, "\n\nno stat is called \t", &[name_value(name)])
    }
}

/// Shows every stat, for a sheet's `Debug`.
pub fn debug(sheet: &impl Sheet, name: &str, f: &mut Formatter<'_>) -> fmt::Result {
    let mut fields = f.debug_struct(name);
    for (name, value) in sheet.names().filter_map(|name| Some((name, sheet.get(name)?))) {
        fields.field(name, &format_args!("{value}"));
    }
    fields.finish()
}
