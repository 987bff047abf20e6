//! Random lists. The compiler writes all of them into one [`ListData`], which this module rolls for
//! generated code and for the interpreter alike. They differ only in how they work out [`Formulas`].

mod amount;
mod candidates;
mod data;
mod loot;
mod odds;
pub mod pick;
pub mod record;
mod restore;
mod roll;
mod scan;
mod urn;

pub use candidates::{MOST_CLASSES, MOST_WINDOWS};
pub use data::{ListData, without_extension};
pub use loot::{Loot, Property, show};
pub use odds::{Exact, Odds, odds};
pub use roll::{STEPS, generate, roll};

use crate::Error;
use crate::random::Generator;

/// A weight or a percentage of 1, as lines hold it. That leaves room for seven decimals.
pub const UNIT: i64 = 10_000_000;
/// The `percent` of a line that always drops, likewise.
pub const CERTAIN: u32 = 1_000_000_000;

/// The formulas of the lists, with values for their parameters.
pub trait Formulas<'b>: Sized {
    /// Whether any list has a [`Scan`](record::Scan), a formula for each row, an argument for a nested list, or an
    /// amount that is more than a whole number. Other rules get none of the code for those.
    const IS_EXTENDED: bool = false;

    /// The list data that they belong to.
    fn data(&self) -> &ListData<'b>;

    /// The value of a formula, in the [`Encoding`](record::Encoding) and the range that its place needs.
    fn evaluate<R: Generator + ?Sized>(&self, formula: u32, rng: &mut R) -> Result<i64, Error>;

    /// Evaluates the formula weights of `group` in order, and hands them to [`pick::weighed`].
    fn weigh<R: Generator + ?Sized>(&self, group: u32, rng: &mut R) -> Result<Option<u32>, Error>;

    /// [`Formulas::evaluate`], for a formula that reads a row.
    fn evaluate_row<R: Generator + ?Sized>(&self, _formula: u32, _row: u32, _rng: &mut R) -> Result<i64, Error> {
        unreachable!("no formula reads a row")
    }

    /// The same, with another value for one parameter. A row is given by its number.
    fn with(&self, _slot: u32, _value: Property<'b>) -> Self {
        unreachable!("no line gives a list an argument")
    }
}
