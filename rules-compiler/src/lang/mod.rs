//! What the language is made of, whichever file it was written in and whichever back end runs it.

mod column;
mod datum;
mod format;
pub(crate) mod operation;
pub(crate) mod table;
mod ty;
pub(crate) mod unit;

pub(crate) use datum::Datum;
pub(crate) use format::Format;
pub(crate) use ty::Type;
