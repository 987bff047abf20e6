//! What is built on compiled rules: live reload, and what the `rules` command tells of them.

mod comparison;
mod given;
#[cfg(feature = "live")]
pub mod live;
mod query;
#[cfg(feature = "review")]
pub(crate) mod review;
mod view;

pub use comparison::Comparison;
pub use query::Query;
pub use view::{SheetView, TableView};
