//! Hand-written `f64` Rust as a contender.

use super::entities::{COUNT, Entities};
use crate::harness::{Contender, batch};

pub const NAME: &str = "Plain Rust";

/// Larger than any noise in these sheets, and smaller than any true distance from a whole number.
pub const NUDGE: f64 = 1e-6;

pub fn contender<const N: usize, const STATS: usize>(
    entities: &Entities<N>,
    compute: impl Fn(&[f64; N], &mut [f64; STATS]) + 'static,
) -> Contender {
    let slots = vec![[0.0; STATS]; COUNT];
    let job = batch(entities.float_inputs(), slots, compute, |&stats| stats);
    Contender::new(NAME, job)
}
