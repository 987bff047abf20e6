//! Why a stat has its value.

mod display;
mod replay;

pub use replay::{Notes, explain};

use crate::modifier::Operation;
use crate::{Text, Value};
use alloc::vec::Vec;

/// How a stat came to its value: a tooltip's worth of data.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// The stat's name.
    pub stat: Text,
    /// What happened, in order. The value after the last step is the stat's.
    pub steps: Vec<Step>,
}

/// One line of an [`Explanation`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// The object, piece or rule that it comes from.
    pub source: Text,
    /// What it does. The first step is a [`Operation::Set`].
    pub operation: Operation,
    /// Its `PRIORITY`, or 0.
    pub priority: i32,
    /// Its `TYPE`, if it has one.
    pub kind: Option<Text>,
    /// By how much, with all its stacks. It has none if its condition does not hold.
    pub amount: Option<Value>,
    /// How many stacks or pieces its source has.
    pub stacks: u32,
    /// The stat's value after it.
    pub value: Value,
    /// Why it has no effect, if it has none.
    pub suppressed: Option<Suppression>,
}

/// Why a modifier has no effect.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Suppression {
    /// Another modifier of its `TYPE` is at least as strong.
    Outranked {
        /// The type.
        kind: Text,
        /// The source of the one that counts.
        by: Text,
    },
    /// Its `IF` does not hold.
    Condition(Text),
}

impl Explanation {
    /// The stat's value.
    pub fn value(&self) -> Option<&Value> {
        self.steps.last().map(|step| &step.value)
    }
}
