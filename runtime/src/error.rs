//! What goes wrong at run time.
//!
//! The compiler describes each place that can fault in one string, its *site*: the stat, the place
//! and the message, a line each. The message has a [`HOLE`] for each offending value.

use crate::number::unsigned_zero;
use crate::{Text, Value};
use core::fmt::{self, Debug, Display, Formatter};

/// Marks where a value goes in a site's message.
pub const HOLE: char = '\t';

/// The most values that an error holds. More would slow every `Result`.
pub const MAX_VALUES: usize = 3;

/// Why a change or a calculation was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A number was divided by zero.
    DivisionByZero,
    /// A number overflowed or has no value, like `sqrt(-1)`.
    NotFinite,
    /// A value is outside its declared range, or outside what its format or a function allows.
    OutOfRange,
    /// A table has no row with the key.
    MissingRow,
    /// A formula read an empty cell.
    EmptyCell,
    /// No case of `ifs`, `switch` or `choose` applies.
    NoMatch,
    /// No stat, table or column has the name.
    UnknownName,
    /// The stat is calculated, so it cannot be set.
    NotAnInput,
    /// The value does not have the input's format.
    WrongFormat,
    /// The change would break a `LIMIT`, or make a broken one worse.
    Limit,
    /// An object's `REQUIRES` does not hold.
    Requirement,
    /// A slot is full, or the change would shrink it below its contents.
    NoRoom,
    /// The item does not go in that slot, an item was granted, or an object without slots was installed.
    WrongSlot,
    /// A piece's own hook accepted none.
    Declined,
    /// A run-time modifier names a stat that is not marked `OPEN:YES`.
    NotOpen,
    /// A save would lose one of the game's own pieces.
    UnsavedPiece,
    /// The odds of a list depend on a random formula, or are too fine to hold.
    NoExactOdds,
    /// Reloaded rules lack the row, object or list, or have no place for a part of the sheet.
    Reload,
}

/// A fault in the rules or a refused change. Whatever returned it has changed nothing.
#[derive(Clone, PartialEq)]
pub struct Error {
    kind: ErrorKind,
    site: Text,
    values: [Value; MAX_VALUES],
    count: u8,
}

impl Error {
    /// Why it happened.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The stat or function whose rule failed.
    pub fn stat(&self) -> &str {
        self.line(0)
    }

    /// Where the rule is written, as `file:line:column`. Empty if no rule is involved.
    pub fn place(&self) -> &str {
        self.line(1)
    }

    /// The offending values, in the order that the message names them.
    pub fn values(&self) -> &[Value] {
        &self.values[..self.count.into()]
    }

    fn line(&self, index: usize) -> &str {
        self.site.split('\n').nth(index).unwrap_or_default()
    }
}

/// The error of a site that the interpreter holds.
#[cold]
#[inline(never)]
pub fn at_site(kind: ErrorKind, site: Text, offending: &[Value]) -> Error {
    let mut values = [const { Value::Boolean(false) }; MAX_VALUES];
    for (slot, value) in values.iter_mut().zip(offending) {
        *slot = value.as_number().map_or_else(|| value.clone(), |number| Value::Number(unsigned_zero(number)));
    }
    Error { kind, site, values, count: offending.len().min(MAX_VALUES) as u8 }
}

/// The error of a site in generated code.
#[cold]
#[inline(never)]
pub fn fault(kind: ErrorKind, site: &'static str, offending: &[Value]) -> Error {
    at_site(kind, Text::from_static(site), offending)
}

/// [`fault`], where all offending values are numbers.
#[cold]
#[inline(never)]
pub fn numeric(kind: ErrorKind, site: &'static str, offending: &[f64]) -> Error {
    let values: [Value; MAX_VALUES] = core::array::from_fn(|at| offending.get(at).copied().unwrap_or(0.0).into());
    fault(kind, site, &values[..offending.len().min(MAX_VALUES)])
}

/// A name that the game passed, as an offending value. It takes an allocator to keep one.
pub fn name_value(name: &str) -> Value {
    #[cfg(feature = "alloc")]
    return name.into();
    #[cfg(not(feature = "alloc"))]
    Value::Text(Text::from_static(if name.is_empty() { "" } else { "…" }))
}

/// A site's message with its holes filled.
#[derive(Debug)]
pub struct Message<'a>(pub &'a str, pub &'a [Value]);

impl Display for Message<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut pieces = self.0.split(HOLE);
        f.write_str(pieces.next().unwrap_or_default())?;
        for (index, piece) in pieces.enumerate() {
            match self.1.get(index) {
                Some(Value::Text(text)) => write!(f, "{text:?}{piece}")?,
                Some(value) => write!(f, "{value}{piece}")?,
                None => write!(f, "…{piece}")?,
            }
        }
        Ok(())
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if !self.stat().is_empty() {
            write!(f, "{}: ", self.stat())?;
        }
        write!(f, "{}", Message(self.line(2), self.values()))?;
        if self.place().is_empty() { Ok(()) } else { write!(f, " (at {})", self.place()) }
    }
}

/// Shows the message, because `main` and `unwrap` print errors this way.
impl Debug for Error {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind)
    }
}

impl core::error::Error for Error {}
