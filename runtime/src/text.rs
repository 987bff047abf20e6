//! The `STRING` format.

//! The `STRING` format, where a value must be owned.

#[cfg(feature = "alloc")]
use alloc::{borrow::Cow, string::String, sync::Arc};
use core::borrow::Borrow;
use core::cmp::Ordering;
use core::fmt::{self, Debug, Display, Formatter};
use core::hash::{Hash, Hasher};
use core::ops::Deref;

/// Text that is cheap to clone. Text from the rules is borrowed and never allocates.
///
/// It dereferences to `str`, and with the `alloc` feature converts from `&str` and `String`.
#[derive(Clone)]
pub struct Text(Storage);

#[derive(Clone)]
enum Storage {
    Static(&'static str),
    #[cfg(feature = "alloc")]
    Shared(Arc<str>),
}

impl Text {
    /// Wraps text without allocating.
    #[inline]
    pub const fn from_static(text: &'static str) -> Self {
        Self(Storage::Static(text))
    }

    /// The text itself.
    #[inline]
    pub fn as_str(&self) -> &str {
        match &self.0 {
            Storage::Static(text) => text,
            #[cfg(feature = "alloc")]
            Storage::Shared(text) => text,
        }
    }
}

#[cfg(feature = "alloc")]
impl Text {
    /// Copies only text that is not from the rules.
    #[inline]
    pub(crate) fn to_cow(&self) -> Cow<'static, str> {
        match &self.0 {
            Storage::Static(text) => Cow::Borrowed(text),
            Storage::Shared(text) => Cow::Owned(String::from(&**text)),
        }
    }
}

impl Default for Text {
    fn default() -> Self {
        Self::from_static("")
    }
}

impl Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl AsRef<str> for Text {
    fn as_ref(&self) -> &str {
        self
    }
}

#[cfg(feature = "alloc")]
impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self(Storage::Shared(text.into()))
    }
}

#[cfg(feature = "alloc")]
impl From<&String> for Text {
    fn from(text: &String) -> Self {
        text.as_str().into()
    }
}

#[cfg(feature = "alloc")]
impl From<String> for Text {
    fn from(text: String) -> Self {
        Self(Storage::Shared(text.into()))
    }
}

impl<T: AsRef<str> + ?Sized> PartialEq<T> for Text {
    #[inline]
    fn eq(&self, other: &T) -> bool {
        self.as_str() == other.as_ref()
    }
}

impl Eq for Text {}

impl PartialOrd for Text {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Text {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_str().cmp(other)
    }
}

impl Borrow<str> for Text {
    fn borrow(&self) -> &str {
        self
    }
}

impl Hash for Text {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl Display for Text {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self.as_str(), f)
    }
}

impl Debug for Text {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Debug::fmt(self.as_str(), f)
    }
}
