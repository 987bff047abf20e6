//! What every stage uses: typed indices, places in files, names, limits and diagnostics.

pub(crate) mod diagnostic;
pub(crate) mod id;
pub(crate) mod limits;
pub(crate) mod names;
pub(crate) mod references;
mod span;

pub(crate) use span::Span;
