//! What runs a [`Program`](crate::program::Program). Nothing here knows how the rules were written or checked.

#[cfg(feature = "interpreter")]
pub(crate) mod interpret;
pub(crate) mod rust;
