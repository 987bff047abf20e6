//! Recomputing stat sheets. Each sheet is written once for every contender.
//!
//! include-rules forgives binary noise when it rounds: `floor(100*1.15)` is 115. To get the same
//! results the peers add a small nudge before each rounding that noise can tip.

mod batches;
mod derived;
mod entities;
mod fasteval;
mod fighter;
mod luajit;
mod ours;
mod plain;
mod rhai;
mod sheet40;
mod skirmish;

pub use sheet40::interpreted;

use crate::harness::Work;

pub fn works() -> Vec<Work> {
    vec![
        sheet40::recompute(),
        skirmish::recompute(),
        fighter::called(),
        fighter::inlined(),
        sheet40::set_one_input(),
        sheet40::huge_inputs(),
    ]
}

pub fn batch_works() -> Vec<Work> {
    [sheet40::batches(), skirmish::batches()].into_iter().flatten().collect()
}
