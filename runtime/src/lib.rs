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
pub mod criterion;
pub mod dice;
pub mod error;
#[cfg(feature = "alloc")]
pub mod explain;
pub mod field;
pub mod list;
pub mod modifier;
pub mod number;
pub mod objects;
pub mod pair;
pub mod random;
#[cfg(feature = "alloc")]
pub mod save;
pub mod sheet;
pub mod statistics;
pub mod table;
pub mod text;
pub mod value;

pub use dice::Dice;
pub use error::{Error, ErrorKind};
pub use modifier::Operation;
pub use pair::Pair;
pub use random::draw;
pub use sheet::{Names, Objects, Sheet};
pub use table::Rows;
pub use text::Text;
pub use value::Value;

#[cfg(feature = "alloc")]
pub use alloc::vec::Vec;
#[cfg(feature = "serde")]
pub use serde;

// Generated code reaches these through the runtime, because a table may be called `Option`.
pub use core::clone::Clone;
pub use core::default::Default;
pub use core::hint::select_unpredictable as select;
pub use core::option::Option::{self, None, Some};
pub use core::result::Result::{self, Err, Ok};

/// Stops the build of code that a different version of the compiler generated.
pub const fn require_version(compiler: &str) {
    assert!(
        compiler.eq_ignore_ascii_case(env!("CARGO_PKG_VERSION")),
        "`rules-compiler` in [build-dependencies] and `include-rules` must have the same version"
    );
}
