//! Pools, effects and tags.

#[cfg(feature = "bevy")]
mod bevy;
pub mod frame;
mod rules;
mod timed;
mod tree;

use crate::harness::Work;

pub fn works() -> Vec<Work> {
    vec![tree::allocating(), tree::checking(), timed::work()]
}
