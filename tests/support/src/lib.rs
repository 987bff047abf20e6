//! What the end-to-end tests and their build script share.
//!
//! A test is written once, against [`Backend`], and runs through the interpreter and through the
//! generated code that a [`Bundle`] makes reachable by name.

pub mod cases;
pub mod generated;
pub mod objects;
pub mod random;

pub(crate) mod backend;
mod batch;
mod bundle;
mod change;
mod files;
mod host;

pub use backend::{Argument, Backend, Inputs, Subject, on_each_backend, on_each_cpu_path};
pub use batch::check_batch;
pub use bundle::Bundle;
pub use change::{Action, Change, Chosen, Moved};
pub use files::{Files, checkout, files_in, shared_data};
pub use host::{Host, Route, Run};

/// The usual seeds, unless `RULES_SEEDS` holds a range like `1000..50000`.
pub fn seeds(usual: std::ops::Range<u64>) -> std::ops::Range<u64> {
    let Ok(range) = std::env::var("RULES_SEEDS") else { return usual };
    let (first, end) = range.split_once("..").expect("a range");
    first.parse().unwrap()..end.parse().unwrap()
}
