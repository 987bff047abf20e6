//! Why a stat has its value.

mod about;
mod describe;
mod display;
mod notes;
mod replay;

pub use about::{About, DeclaredModifier};
pub use describe::{Passage, passages};
pub use notes::STACKS_NOTE;

use crate::modifier::Operation;
use crate::objects::catalog::Instance;
use crate::sheet::Inspect;
use crate::{Text, Value, case};
use alloc::format;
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
    /// The level that play has left a pool at.
    Pool,
}

impl Role {
    const ALL: [Self; 7] =
        [Self::Base, Self::Input, Self::Modifier, Self::Minimum, Self::Maximum, Self::Rounding, Self::Pool];

    /// The source of a step that no object or rule names.
    fn name(self) -> &'static str {
        match self {
            Self::Base => "Base",
            Self::Input => "Input",
            Self::Modifier => "Modifier",
            Self::Minimum => "Minimum",
            Self::Maximum => "Maximum",
            Self::Rounding => "Rounded down",
            Self::Pool => "Pool",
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

/// The breakdown of the stat called `name`, or of a local that is named like `Skill["Fireball"].Damage`.
#[inline]
pub fn explain(values: &impl Inspect, name: &str) -> Option<Explanation> {
    if let Some(position) = values.stat_position(name) {
        return replay::replay(values, Some(position), values.stat_name(position), values.stat_value(position));
    }
    let (scope, rest) = name.split_once("[\"")?;
    let (key, local) = rest.rsplit_once("\"].")?;
    explain_local(values, values.find(scope, key)?, local)
}

pub(crate) fn explain_local(values: &impl Inspect, object: u32, local: &str) -> Option<Explanation> {
    let value = values.local_value(object, local)?;
    let is_meant =
        |instance: Instance| instance.object == object && case::same_name(&values.label(instance.local), local);
    let position = Instance::all(values.breakdowns()).position(is_meant).map(|instance| values.stat_count() + instance);
    let owner = values.object(object);
    replay::replay(values, position, format!("{}[\"{owner}\"].{local}", owner.scope()).into(), value)
}
