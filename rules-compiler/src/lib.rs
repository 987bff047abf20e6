//! The compiler behind [`include-rules`](https://docs.rs/include-rules), and its build script API.
//!
//! ```no_run
//! // build.rs
//! rules_compiler::Build::new("data").run();
//! ```
//!
//! The pipeline is `source` → `read` → `merge` → `check` → `lower` → `optimize` → `emit` or `interpret`.
//! [`Rules::compile`] runs it up to the last stage.

mod check;
mod emit;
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
mod model;
mod names;
mod table;

#[cfg(feature = "format")]
mod build_script;
#[cfg(feature = "live")]
#[doc(hidden)]
pub mod live;
#[cfg(feature = "review")]
mod review;
mod rules;
mod stored;
mod view;

#[cfg(feature = "format")]
pub use build_script::Build;
pub use check::built_in_functions;
pub use diagnostic::{Problem, Report};
pub use emit::Output;
pub use host::{Calculation, Host, HostField, Unfilled};
#[doc(hidden)]
pub use interpret::Values;
pub use interpret::{Archetype, Argument, Instance, Interpreter, List, Loot, Query, Tuning};
#[cfg(feature = "review")]
pub use review::{Domain, FunctionOutline, ListOutline, Outline, Risk, ScopeOutline, SheetOutline, StatOutline};
pub use rules::Rules;
pub use rules_runtime::explain::Explanation;
pub use rules_runtime::list::{Exact, Odds};
pub use rules_runtime::objects::{Modifier, Object};
pub use rules_runtime::random::Rng;
pub use rules_runtime::{Error, ErrorKind, Operation, Value};
pub use source::Sources;
pub use stored::Comparison;
pub use view::{SheetView, TableView};
