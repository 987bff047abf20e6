//! Checks that contenders agree, times them and reports. It knows no particular benchmark.

mod batch;
mod contender;
pub mod report;
mod work;

pub use batch::{batch, not_inlined};
pub use contender::{Contender, Job, Peer};
pub use work::Work;
