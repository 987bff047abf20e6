//! Compiles game rules from spreadsheets and text files into fast, typed Rust.
//!
//! [`include_rules!`] turns a folder of rules into items of your crate, and [`Formulas`] fills a struct of
//! your own. `cargo doc` documents those items with the rest of your game. This crate holds what they share.
//! The manual is in the package's `docs` folder.
//!
//! | For | See |
//! |---|---|
//! | Values | [`Dice`], [`Pair`], [`Text`], [`Value`] |
//! | Faults and refused changes | [`Error`] |
//! | Stats and objects by name | [`Sheet`], [`Objects`] |
//! | Transactions, effects and tooltips | [`Changes`], [`Effects`], which the [`prelude`] brings in |
//! | Random lists | [`Rng`], [`Odds`] |
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `std` (default) | `alloc`. It is reserved for whatever comes to need the standard library |
//! | `alloc` | Text that is made at run time, [`Explanation`], [`Batch`], [`Modifier`] and [`Piece`] |
//! | `serde` | Saves, and `Save` |
//! | `workbooks` | `.xlsx`, `.xls` and `.ods` files |
//! | `live` | Reloading rules while the game runs, through `Live` |
//!
//! # Stability
//!
//! Whatever these docs do not show is for generated code, and can change in any release. [`Piece`] is the only
//! trait for a game to implement; the others can gain methods.

#![no_std]

pub use rules_macros::Formulas;
pub use rules_runtime::dice::{Kind as DiceKind, ParseDiceError};
pub use rules_runtime::list::Odds;
pub use rules_runtime::objects::{Effect, Grantable, Group, Lasting, Object, Removed, Scope, ScopeOf, Stacking, Terms};
pub use rules_runtime::random::{Rng, rand_core};
#[cfg(feature = "serde")]
pub use rules_runtime::save::{Compact, LeftOut, LoadError, NoPieces, Save, Saveable};
pub use rules_runtime::table::{Language, Row};
pub use rules_runtime::{
    Changes, Dice, Effects, Error, ErrorKind, List, Member, Members, Names, Objects, Operation, Pair, Rows, Sheet,
    Text, Value,
};
#[cfg(feature = "alloc")]
pub use rules_runtime::{
    batch::{Batch, Block, Faults, Part},
    explain::{About, DeclaredModifier, Explanation, Role, Step, Suppression},
    objects::{InstalledPiece, Modifier, Piece, PieceId},
};

#[cfg(feature = "live")]
pub use rules_compiler::{Mark, Problem, Report, live::Live};

#[cfg(feature = "live")]
#[doc(hidden)]
pub use rules_compiler::live as __live;
#[doc(hidden)]
pub use rules_macros::expand as __expand;
#[doc(hidden)]
pub use rules_runtime as __runtime;

/// Brings in the methods of all traits, and no name that could clash with one of the game's.
pub mod prelude {
    pub use crate::{Changes as _, Effects as _, Group as _, Lasting as _, Objects as _, Row as _, Sheet as _};
}

#[cfg(doctest)]
mod manual;

/// Compiles the rules at one or more paths into Rust items.
///
/// Each path is a folder or a file, relative to the crate's `Cargo.toml`. Later paths are layers
/// over earlier ones. After them, `derive(Component)` adds derives to each sheet, `batches` gives each a
/// [`Batch`], and `live` lets the game reload the rules where the `live` feature is on.
///
/// ```
/// mod rules {
///     include_rules::include_rules!("examples/quickstart/data/");
/// }
///
/// let hero = rules::Fighter::new(rules::FighterInputs { level: 4, ..Default::default() })?;
/// assert_eq!(hero.strength(), 22);
/// # Ok::<(), include_rules::Error>(())
/// ```
///
/// A mistake in the rules is a compile error. Warnings appear in cargo's output, and never stop a build.
///
/// Editing a file rebuilds the crate. For a folder, add a `build.rs` that prints `cargo::rerun-if-changed=data`:
/// without it, the crate is rebuilt every time, so that no new file is missed.
#[macro_export]
macro_rules! include_rules {
    ($($arguments:tt)*) => {
        // `$crate` finds this crate even if the dependency was renamed.
        $crate::__expand! { $crate $($arguments)* }
    };
}

/// Keeps the first or the second group of items: the second with the `live` feature.
#[cfg(feature = "live")]
#[doc(hidden)]
#[macro_export]
macro_rules! __native_or_live {
    ({ $($native:tt)* } { $($live:tt)* }) => { $($live)* };
}

/// Keeps the first or the second group of items: the second with the `live` feature.
#[cfg(not(feature = "live"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __native_or_live {
    ({ $($native:tt)* } { $($live:tt)* }) => { $($native)* };
}
