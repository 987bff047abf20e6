//! The names that generated code uses without a path.

pub use crate::cpu::{Bounded, Portable};
pub use crate::error::{Cause::*, Site, site};
#[cfg(feature = "alloc")]
pub use crate::functions::text::make_text;
pub use crate::functions::{statistics, text};
pub use crate::number::{self, math, round, small, whole};
pub use crate::objects::{
    Additions, Breakdowns, Catalog, Contents, Held, HeldScope, Holdings, HoldsNothing, Rare, Unused, View,
};
pub use crate::path::{Path, SMALL, either};
pub use crate::sheet::{self, Chunk, Numbers, Recompute, Stats};
pub use crate::table::column::*;
pub use crate::table::hash::{self, PerfectHash};
pub use crate::{Error, Value, case, dice, draw, pair};
pub use core::fmt::{self, Display, Formatter};
pub use core::hash::Hash;
pub use core::hint::select_unpredictable as select;
pub use core::prelude::rust_2024::{
    Clone, Copy, Default, Err, ExactSizeIterator, FnMut, FnOnce, From, Into, IntoIterator, Iterator, None, Ok, Option,
    Ord, PartialOrd, Result, Sized, Some, TryFrom,
};
