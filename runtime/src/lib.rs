//! What generated code and the interpreter both call, so that each rule exists once.
//!
//! Games use the `include-rules` crate, which re-exports the public part of this one. The
//! modules are for the compiler, and change with it.

#![no_std]

#[cfg(any(feature = "alloc", test))]
extern crate alloc;

mod api;

#[cfg(feature = "alloc")]
pub mod batch;
pub mod case;
pub mod cpu;
pub mod dice;
pub mod error;
#[cfg(feature = "alloc")]
pub mod explain;
pub mod field;
pub mod functions;
pub mod list;
pub mod modifier;
pub mod number;
pub mod objects;
pub mod pair;
pub mod path;
pub mod prelude;
pub mod random;
#[cfg(feature = "alloc")]
pub mod save;
pub mod sheet;
pub mod table;
mod text;
pub mod value;

pub use api::{Changes, Effects};
pub use dice::Dice;
pub use error::{Error, ErrorKind};
pub use modifier::Operation;
pub use pair::Pair;
pub use random::{Generator, draw};
pub use sheet::{Names, Objects, Sheet};
pub use table::Rows;
pub use table::list::{List, Member, Members};
pub use text::Text;
pub use value::{FromValue, Value};

#[cfg(feature = "alloc")]
pub use alloc::{string::String, vec::Vec};
#[cfg(feature = "serde")]
pub use serde;

/// Stops the build of code that a different version of the compiler generated.
pub const fn require_version(compiler: &str) {
    assert!(
        compiler.eq_ignore_ascii_case(env!("CARGO_PKG_VERSION")),
        "`rules-compiler` in [build-dependencies] and `include-rules` must have the same version"
    );
}
