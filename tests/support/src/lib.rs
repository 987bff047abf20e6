//! What the end-to-end tests and their build script share.
//!
//! A test is written once, against [`Backend`], and runs through the interpreter and through the
//! generated code that a [`Bundle`] makes reachable by name.

pub mod cases;
pub mod generated;
pub mod random;

mod backend;
mod bundle;
mod change;
mod files;
mod host;

pub use backend::{Argument, Backend, Inputs, Subject, on_each_backend, on_each_cpu_path};
pub use bundle::Bundle;
pub use change::{Action, Change, Moved};
pub use files::{Files, checkout, files_in, shared_data};
pub use host::{Host, Run};
