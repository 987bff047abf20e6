//! The methods that are the same for every sheet that has them.
//!
//! Generated code calls the macros inside `impl Sheet { … }`, where the sheet has the field `state`.
//! The traits hold the methods that a stat of the same name may hide.

mod changes;
mod effects;
mod equipment;
mod features;
mod handles;
mod objects;
mod save;

pub use changes::Changes;
pub use effects::Effects;
