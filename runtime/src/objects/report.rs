//! How a sheet tells the game about objects of any scope.

use super::{Contents, HoldingsOf, Scope};
use crate::{Text, case};
use core::fmt::{self, Debug, Display, Formatter};

/// An object of any scope, by name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Object {
    scope: Text,
    name: Text,
}

impl Object {
    #[doc(hidden)]
    #[inline]
    pub fn new(scope: Text, name: Text) -> Self {
        Self { scope, name }
    }

    #[doc(hidden)]
    #[inline]
    pub fn of(scope: &'static str, name: &'static str) -> Self {
        Self::new(Text::from_static(scope), Text::from_static(name))
    }

    /// Its scope, as that was declared.
    pub fn scope(&self) -> &str {
        &self.scope
    }

    /// The name that finds it in its scope.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its typed handle, if it is of the scope `S`.
    pub fn to<S: Scope>(&self) -> Option<S> {
        case::same_name(&self.scope, S::NAME).then(|| S::get(&self.name))?
    }

    #[cfg(feature = "alloc")]
    #[inline]
    pub(crate) fn parts(&self) -> (&Text, &Text) {
        (&self.scope, &self.name)
    }

    #[inline]
    pub(crate) fn into_name(self) -> Text {
        self.name
    }
}

impl Display for Object {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(&self.name, f)
    }
}

/// The objects that left a sheet: those that expired, or that a swap displaced.
///
/// It iterates over each with its number of stacks or pieces, and never allocates. Its parameter is private,
/// so a function that passes it on returns `impl Iterator<Item = (Object, u32)>`.
pub struct Removed<Values: Contents> {
    /// The sheet before and after, unless nothing left it.
    change: Option<(Values, HoldingsOf<Values>)>,
    next: u32,
}

impl<Values: Contents> Removed<Values> {
    pub(crate) const NOTHING: Self = Self { change: None, next: 0 };

    #[inline(always)]
    pub(crate) fn between(before: Values, after: &Values) -> Self {
        Self { change: Some((before, after.holdings())), next: 0 }
    }

    /// Whether nothing is left to iterate over.
    pub fn is_empty(&self) -> bool {
        self.remaining().next().is_none()
    }

    /// Whether `object` is among those that are left to iterate over.
    pub fn contains<S: Scope + PartialEq>(&self, object: S) -> bool {
        self.remaining().any(|(_, removed, _)| removed.to() == Some(object))
    }

    fn remaining(&self) -> impl Iterator<Item = (u32, Object, u32)> {
        self.change.iter().flat_map(|(values, after)| {
            let before = values.view();
            before.active_in(self.next..u32::MAX).filter_map(move |object| {
                let traits = before.catalog.traits_of(object);
                let count = before.own(object, &traits).saturating_sub(after.view(before.catalog).own(object, &traits));
                (count > 0).then(|| (object, values.object(object), count))
            })
        })
    }
}

impl<Values: Contents> Iterator for Removed<Values> {
    type Item = (Object, u32);

    fn next(&mut self) -> Option<(Object, u32)> {
        let (number, object, count) = self.remaining().next()?;
        self.next = number + 1;
        Some((object, count))
    }
}

impl<Values: Contents> Debug for Removed<Values> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.remaining().map(|(_, object, count)| (object.into_name(), count))).finish()
    }
}
