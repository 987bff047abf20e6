//! What goes wrong at run time.
//!
//! An error is data: a [`Cause`], the offending values, and the [`Site`] in the rules if one is to blame.
//! It only becomes English when it is shown.

mod cause;
mod kind;
mod message;
mod site;

pub use cause::Cause;
pub use kind::ErrorKind;
pub use message::write_message;
#[cfg(feature = "alloc")]
pub use site::OwnedSite;
pub use site::{Site, Sites, site};

use crate::Value;
use crate::number::unsigned_zero;
use core::fmt::{self, Debug, Display, Formatter};
use site::Origin;

/// The most values that an error holds. More would slow every `Result`.
pub const MAX_VALUES: usize = 3;

/// A fault in the rules or a refused change. Whatever returned it has changed nothing.
#[derive(Clone)]
pub struct Error {
    cause: Cause,
    origin: Origin,
    values: [Value; MAX_VALUES],
    count: u8,
}

impl Error {
    #[cold]
    #[inline(never)]
    fn new(cause: Cause, origin: Origin, offending: &[Value]) -> Self {
        let mut values = [const { Value::Boolean(false) }; MAX_VALUES];
        for (slot, value) in values.iter_mut().zip(offending) {
            *slot = value.as_number().map_or_else(|| value.clone(), |number| Value::Number(unsigned_zero(number)));
        }
        Self { cause, origin, values, count: offending.len().min(MAX_VALUES) as u8 }
    }

    /// Why it happened.
    pub fn kind(&self) -> ErrorKind {
        self.cause.kind()
    }

    /// The stat or function whose rule failed.
    pub fn stat(&self) -> &str {
        self.origin.subject()
    }

    /// Where the rule is written, as `file:line:column`. Empty if no rule is involved.
    pub fn place(&self) -> &str {
        self.origin.place()
    }

    /// The offending values, in the order that the message names them.
    pub fn values(&self) -> &[Value] {
        &self.values[..self.count.into()]
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        (0..).map_while(|position| self.origin.name(position))
    }
}

impl Cause {
    /// The error where no rule is to blame.
    #[cold]
    pub fn error(self, offending: &[Value]) -> Error {
        Error::new(self, Origin::Game, offending)
    }
}

/// A name that the game passed, as an offending value. It takes an allocator to keep one.
pub fn name_value(name: &str) -> Value {
    #[cfg(feature = "alloc")]
    return name.into();
    #[cfg(not(feature = "alloc"))]
    Value::Text(crate::Text::from_static(if name.is_empty() { "" } else { "…" }))
}

impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        self.cause == other.cause
            && self.stat() == other.stat()
            && self.place() == other.place()
            && self.values() == other.values()
            && self.names().eq(other.names())
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if !self.stat().is_empty() {
            write!(f, "{}: ", self.stat())?;
        }
        write_message(f, self.cause, &mut self.names(), &mut self.values().iter().map(Some))?;
        if self.place().is_empty() { Ok(()) } else { write!(f, " (at {})", self.place()) }
    }
}

/// Shows the message, because `main` and `unwrap` print errors this way.
impl Debug for Error {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind())
    }
}

impl core::error::Error for Error {}
