//! A sheet's state besides its inputs: its effects, its pools, and what the game makes up at run time.
//!
//! The compiler describes a sheet's objects as data, its [`Catalog`]. What a sheet holds is its [`Holdings`].
//! Constant modifiers are gathered in *accumulators* among those, which the sheet's steps read as they read inputs.

mod activity;
mod additions;
mod by_name;
pub mod catalog;
mod contents;
mod edit;
mod effect;
mod equipment;
mod grants;
mod held;
mod holdings;
mod nothing;
#[cfg(feature = "alloc")]
mod piece;
#[cfg(feature = "alloc")]
mod pieces;
mod pools;
mod removed;
mod report;
mod request;
mod scope;
mod stock;
mod swap;
mod timers;

pub use activity::set_gate;
#[cfg(feature = "alloc")]
pub use additions::Modifier;
pub use additions::{Additions, stage};
pub use catalog::{Breakdowns, Catalog, Stacking};
pub use contents::{Change, Contents, HeldScope, keep_result};
pub use effect::{Effect, Grantable, Lasting, known};
pub use equipment::{MOST_ALTERNATIVES, MOST_PIECES};
pub use held::{Given, Held};
pub use holdings::{Holdings, View};
pub use nothing::HoldsNothing;
#[cfg(feature = "alloc")]
pub use piece::Piece;
#[cfg(feature = "alloc")]
pub use pieces::{InstalledPiece, PieceId};
pub use pools::{Flow, MOST_POOLS};
pub use removed::Removed;
pub use report::Object;
pub use request::{MOST_PARAMETERS, Request, Terms, number_word};
pub use scope::{Group, Scope, ScopeOf, SlotHandle};
pub use stock::{Few, Rare, Stock, Unused, room};

pub(crate) use edit::Edit;
#[cfg(feature = "alloc")]
pub(crate) use {
    additions::{Applied, Standing, insert as insert_modifier},
    edit::Exchange,
    grants::groups_of,
    pieces::put as put_piece,
    pools::find_pool,
    request::{find_parameter, to_value, to_word},
};
