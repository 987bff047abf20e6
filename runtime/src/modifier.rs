//! What a modifier does to a number.

#[cfg(feature = "alloc")]
mod contest;

#[cfg(feature = "alloc")]
pub(crate) use contest::Contest;

use crate::number::{self, math};
use core::fmt::{self, Display, Formatter};

/// What a modifier does. At equal priority they apply in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "UPPERCASE"))]
pub enum Operation {
    /// Replaces the value.
    Set,
    /// Multiplies it.
    Multiply,
    /// Divides it.
    Divide,
    /// Adds to it.
    Add,
    /// Adds hundredths of it. All those of one priority add up, to no less than -100, and apply once.
    Percent,
    /// Makes it at least the amount.
    Max,
    /// Makes it at most the amount.
    Min,
}

/// Each operation with its token, in the order they apply.
pub const OPERATIONS: [(&str, Operation); 7] = [
    ("SET", Operation::Set),
    ("MULTIPLY", Operation::Multiply),
    ("DIVIDE", Operation::Divide),
    ("ADD", Operation::Add),
    ("PERCENT", Operation::Percent),
    ("MAX", Operation::Max),
    ("MIN", Operation::Min),
];

impl Display for Operation {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.pad(OPERATIONS[*self as usize].0)
    }
}

/// The amount that changes nothing, for the operations whose amounts build up with stacks.
pub fn neutral(operation: Operation) -> Option<f64> {
    match operation {
        Operation::Add | Operation::Percent => Some(0.0),
        Operation::Multiply | Operation::Divide => Some(1.0),
        Operation::Set | Operation::Max | Operation::Min => None,
    }
}

/// Whether the amount `a` outranks `b` under one `TYPE`: both are bonuses or both penalties, and it goes further.
pub fn is_stronger(operation: Operation, a: f64, b: f64) -> bool {
    neutral(operation).is_some_and(|origin| if b < origin { a < b } else { a > b })
}

/// The amount of a modifier whose source has this many stacks.
#[inline]
pub fn stacked(operation: Operation, amount: f64, stacks: u32) -> f64 {
    match operation {
        _ if stacks == 1 => amount,
        Operation::Add | Operation::Percent => amount * f64::from(stacks),
        Operation::Multiply | Operation::Divide => math::power(amount, stacks.into()),
        Operation::Set | Operation::Max | Operation::Min => amount,
    }
}

/// Applies modifiers that are only known at run time, in the order of the stack.
#[derive(Clone, Copy, Debug)]
pub struct Running {
    value: f64,
    /// The priority of the percentages so far, the value before them, and 100 plus their sum.
    percent: Option<(i32, f64, f64)>,
}

impl Running {
    /// Starts from `value`.
    pub fn new(value: f64) -> Self {
        Self { value, percent: None }
    }

    /// The value so far. Once it is not finite, it stays so.
    pub fn value(self) -> f64 {
        self.value
    }

    /// Applies the next modifier.
    #[inline]
    pub fn apply(&mut self, priority: i32, operation: Operation, amount: f64) {
        let value = self.value;
        let earlier = self.percent.take().filter(|&(earlier, ..)| earlier == priority);
        self.value = match operation {
            _ if !value.is_finite() => value,
            Operation::Set => amount,
            Operation::Multiply => value * amount,
            Operation::Divide => value / amount,
            Operation::Add => number::add(value, amount),
            Operation::Max => number::max(value, amount),
            Operation::Min => number::min(value, amount),
            Operation::Percent => {
                let (_, base, total) = earlier.unwrap_or((priority, value, 100.0));
                let total = number::add(total, amount);
                self.percent = Some((priority, base, total));
                if number::equal(total, 100.0) { base } else { base * number::max(total, 0.0) / 100.0 }
            }
        };
    }
}
