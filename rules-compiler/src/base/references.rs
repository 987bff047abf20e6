//! What each name in the rules refers to.

use super::Span;

/// One use of a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Reference {
    pub(crate) usage: Span,
    pub(crate) declaration: Span,
}
