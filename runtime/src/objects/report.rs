//! How a sheet tells the game about objects of any scope.

use super::Scope;
use crate::{Text, case};
use core::fmt::{self, Display, Formatter};

/// An object of any scope, by name. One of the game's own pieces has the scope `Piece`.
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
