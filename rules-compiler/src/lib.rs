//! The compiler behind [`include-rules`](https://docs.rs/include-rules), and its build script API.
//!
//! ```no_run
//! // build.rs
//! rules_compiler::Build::new("data").run();
//! ```
//!
//! Only [`Build`], [`Report`] and [`Problem`] are stable. The hidden items serve the macros, the `rules` command
//! and live reload, and can change in any release.

#![cfg_attr(not(feature = "interpreter"), allow(dead_code, reason = "every stage has a part that only it calls"))]

mod check;
mod emit;
#[cfg(feature = "interpreter")]
mod interpret;
mod lower;
mod merge;
mod optimize;
mod read;
mod source;

mod datum;
mod diagnostic;
mod formula;
mod host;
mod id;
mod ir;
mod limits;
mod machine;
mod model;
mod names;
mod table;
mod unit;

#[cfg(feature = "format")]
mod build_script;
#[cfg(feature = "live")]
#[doc(hidden)]
pub mod live;
#[cfg(feature = "review")]
mod review;
mod rules;
mod stored;
#[cfg(feature = "interpreter")]
mod view;

#[cfg(feature = "format")]
pub use build_script::Build;
pub use diagnostic::{Problem, Report};

#[cfg(feature = "review")]
#[doc(hidden)]
pub use review::{Domain, FunctionOutline, ListOutline, Outline, Risk, ScopeOutline, SheetOutline, StatOutline};
#[doc(hidden)]
pub use rules_runtime::{
    Error, ErrorKind, Operation, Value,
    explain::Explanation,
    list::{Exact, Odds},
    objects::{Modifier, Object},
    random::Rng,
};
#[cfg(feature = "watch")]
#[doc(hidden)]
pub use source::Watch;
#[doc(hidden)]
pub use {
    check::built_in_functions,
    emit::Output,
    host::{Calculation, Host, HostField, Unfilled},
    rules::Rules,
    source::Sources,
};
#[cfg(feature = "interpreter")]
#[doc(hidden)]
pub use {
    interpret::{Archetype, Argument, Comparison, Instance, Interpreter, List, Loot, Query, Tuning, Values},
    view::{SheetView, TableView},
};
