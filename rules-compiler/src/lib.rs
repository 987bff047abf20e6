//! The compiler behind [`include-rules`](https://docs.rs/include-rules), and its build script API.
//!
//! ```no_run
//! // build.rs
//! rules_compiler::Build::new("data").run();
//! ```
//!
//! Only [`Build`], [`Report`], [`Problem`] and [`Mark`] are stable. The hidden items serve the macros, the `rules` command
//! and live reload, and can change in any release.

#![cfg_attr(not(feature = "interpreter"), allow(dead_code, reason = "every stage has a part that only it calls"))]

// Each module imports only those above it. `tests/layering.rs` holds them to that.
mod base;

mod source;

mod lang;

mod program;

mod syntax;

mod merge;

mod check;

mod middle;

mod backend;

mod pipeline;

#[cfg(feature = "interpreter")]
mod tools;

#[cfg(feature = "format")]
pub use pipeline::Build;
pub use source::{Mark, Problem, Report};

#[doc(hidden)]
pub use rules_runtime::{
    Error, ErrorKind, Operation, Value,
    explain::{Explanation, Role},
    list::{Exact, Odds},
    objects::{Modifier, Object, Terms},
    random::Rng,
};
#[cfg(feature = "watch")]
#[doc(hidden)]
pub use source::Watch;
#[cfg(feature = "live")]
#[doc(hidden)]
pub use tools::live;
#[cfg(feature = "review")]
#[doc(hidden)]
pub use tools::review::{Domain, FunctionOutline, ListOutline, Outline, Risk, ScopeOutline, SheetOutline, StatOutline};
#[cfg(feature = "interpreter")]
#[doc(hidden)]
pub use {
    backend::interpret::{Archetype, Argument, Instance, Interpreter, List, Loot, Named, Values},
    tools::{Comparison, Query, SheetView, TableView},
};
#[doc(hidden)]
pub use {
    backend::rust::{Calculation, HostField, Output},
    check::{Coverage, built_in_functions},
    pipeline::{Analysis, Host, Mismatch, Rules, Tuning, Unfilled},
    source::Sources,
};
