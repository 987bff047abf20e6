//! The places in the rules that can fault.

use super::{Cause, Error, MAX_VALUES};
use crate::{FromValue, Value};
#[cfg(feature = "alloc")]
use alloc::{string::String, sync::Arc, vec::Vec};

/// One place that can fault, with all that is known of the fault at build time.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Site<Name = &'static str, Names = &'static [&'static str]> {
    /// What goes wrong.
    pub cause: Cause,
    /// The stat, object, function or list whose rule it is in.
    pub subject: Name,
    /// `file:line:column`.
    pub place: Name,
    /// The tables, columns, operators and conditions that the wording of the cause names.
    pub names: Names,
}

/// A site of rules that were read at run time.
#[cfg(feature = "alloc")]
pub type OwnedSite = Site<String, Vec<String>>;

/// A site of generated code.
pub const fn site(cause: Cause, subject: &'static str, place: &'static str, names: &'static [&'static str]) -> Site {
    Site { cause, subject, place, names }
}

impl Site {
    /// The error for a fault here.
    #[cold]
    #[inline(never)]
    pub fn error(&'static self, offending: &[Value]) -> Error {
        Error::new(self.cause, Origin::Static(self), offending)
    }

    /// `value` as a `T`, or else the error here.
    #[inline(always)]
    pub fn typed<T: FromValue>(&'static self, value: Value) -> Result<T, Error> {
        T::from_value(&value).ok_or_else(|| self.error(&[value]))
    }

    /// [`Site::error`], where all offending values are numbers. Those need no dropping, which spares rustc much work.
    #[cold]
    #[inline(never)]
    pub fn numeric_error(&'static self, offending: &[f64]) -> Error {
        let values: [Value; MAX_VALUES] = core::array::from_fn(|at| offending.get(at).copied().unwrap_or(0.0).into());
        self.error(&values[..offending.len().min(MAX_VALUES)])
    }
}

#[cfg(feature = "alloc")]
impl OwnedSite {
    /// The error for a fault here.
    #[cold]
    pub fn into_error(self, offending: &[Value]) -> Error {
        Error::new(self.cause, Origin::Shared(Arc::new(self)), offending)
    }
}

/// Sites that records refer to by their positions.
#[derive(Clone, Copy, Debug)]
pub enum Sites<'s> {
    /// Those of generated code.
    Static(&'static [Site]),
    /// Those of rules that were read at run time.
    #[cfg(feature = "alloc")]
    Owned(&'s [OwnedSite]),
    /// Without an allocator, nothing else has the lifetime.
    #[cfg(not(feature = "alloc"))]
    Never(&'s core::convert::Infallible),
}

impl Sites<'_> {
    /// The error for a fault at the site in `position`.
    #[cold]
    #[inline]
    pub fn error(self, position: usize, offending: &[Value]) -> Error {
        match self {
            Self::Static(sites) => sites[position].error(offending),
            #[cfg(feature = "alloc")]
            Self::Owned(sites) => sites[position].clone().into_error(offending),
            #[cfg(not(feature = "alloc"))]
            Self::Never(never) => match *never {},
        }
    }
}

/// What an error blames.
#[derive(Clone)]
pub(super) enum Origin {
    Game,
    Static(&'static Site),
    #[cfg(feature = "alloc")]
    Shared(Arc<OwnedSite>),
}

impl Origin {
    pub(super) fn subject(&self) -> &str {
        match self {
            Self::Game => "",
            Self::Static(site) => site.subject,
            #[cfg(feature = "alloc")]
            Self::Shared(site) => &site.subject,
        }
    }

    pub(super) fn place(&self) -> &str {
        match self {
            Self::Game => "",
            Self::Static(site) => site.place,
            #[cfg(feature = "alloc")]
            Self::Shared(site) => &site.place,
        }
    }

    pub(super) fn name(&self, position: usize) -> Option<&str> {
        match self {
            Self::Game => None,
            Self::Static(site) => site.names.get(position).copied(),
            #[cfg(feature = "alloc")]
            Self::Shared(site) => site.names.get(position).map(String::as_str),
        }
    }
}
