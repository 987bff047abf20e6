//! Why a stat has its value.

mod display;
mod notes;
mod replay;

pub use notes::Notes;
pub use replay::explain;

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
    /// What it stands for.
    pub role: Role,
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
    in_plan: replay::InPlan,
}

/// What a [`Step`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// The formula or default that the stat starts from.
    Base,
    /// The value that the game has set.
    Input,
    /// A modifier.
    Modifier,
    /// The lower end of the stat's range.
    Minimum,
    /// The upper end.
    Maximum,
    /// The rounding down of an `INTEGER`.
    Rounding,
}

impl Role {
    const ALL: [Self; 6] = [Self::Base, Self::Input, Self::Modifier, Self::Minimum, Self::Maximum, Self::Rounding];

    /// The source of a step that no object or rule names.
    fn name(self) -> &'static str {
        match self {
            Self::Base => "Base",
            Self::Input => "Input",
            Self::Modifier => "Modifier",
            Self::Minimum => "Minimum",
            Self::Maximum => "Maximum",
            Self::Rounding => "Rounded down",
        }
    }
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
