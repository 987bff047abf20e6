//! Random lists. The compiler writes all of them into one [`ListData`], which this module rolls for
//! generated code and for the interpreter alike. They differ only in how they work out [`Formulas`].

mod data;
mod loot;
mod odds;
pub mod pick;
pub mod record;
mod roll;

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
pub trait Formulas<'b> {
    /// The list data that they belong to.
    fn data(&self) -> &ListData<'b>;

    /// The value of a formula, which is whole and in range for its place.
    fn evaluate<R: Generator + ?Sized>(&self, formula: u32, rng: &mut R) -> Result<i64, Error>;

    /// Evaluates the formula weights of `group` in order, and hands them to [`pick::weighed`].
    fn weigh<R: Generator + ?Sized>(&self, group: u32, rng: &mut R) -> Result<Option<u32>, Error>;
}

impl record::Quantity {
    #[inline(always)]
    fn get<'b>(self, formulas: &impl Formulas<'b>, rng: &mut (impl Generator + ?Sized)) -> Result<i64, Error> {
        match self {
            Self::Fixed(value) => Ok(value),
            Self::Formula(formula) => formulas.evaluate(formula, rng),
        }
    }
}
