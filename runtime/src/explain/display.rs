//! A breakdown as text.

use super::{Explanation, Step, Suppression};
use crate::modifier::OPERATIONS;
use core::fmt::{self, Display, Formatter, Write};

/// That of the longest operation.
const OPERATION_WIDTH: usize = "MULTIPLY".len();

impl Display for Suppression {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Outranked { kind, by } => write!(f, "suppressed: {by} is the {kind} modifier that counts"),
            Self::Condition(condition) => write!(f, "suppressed: {condition} does not hold"),
        }
    }
}

/// A line for each step: its source, operation, amount and the value so far.
impl Display for Explanation {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let widths = |step: &Step| [width(|out| step.write_source(out)), width(|out| step.write_amount(out))];
        let [sources, amounts] = self.steps.iter().map(widths).fold([0; 2], |a, b| [a[0].max(b[0]), a[1].max(b[1])]);
        f.write_str(&self.stat)?;
        self.value().map_or(Ok(()), |value| write!(f, " = {value}"))?;
        for step in &self.steps {
            let [source, amount] = widths(step);
            let operation = OPERATIONS[step.operation as usize].0;
            f.write_str("\n  ")?;
            step.write_source(f)?;
            spaces(f, sources - source + 2)?;
            f.write_str(operation)?;
            spaces(f, OPERATION_WIDTH - operation.len() + 1 + amounts - amount)?;
            step.write_amount(f)?;
            match &step.suppressed {
                Some(reason) => write!(f, "  ({reason})")?,
                None => write!(f, "  → {}", step.value)?,
            }
        }
        Ok(())
    }
}

impl Step {
    fn write_source(&self, out: &mut impl Write) -> fmt::Result {
        out.write_str(&self.source)?;
        if self.stacks > 1 { write!(out, " ×{}", self.stacks) } else { Ok(()) }
    }

    fn write_amount(&self, out: &mut impl Write) -> fmt::Result {
        self.amount.as_ref().map_or(Ok(()), |amount| write!(out, "{amount}"))
    }
}

/// A formatter's own padding writes one character at a time.
fn spaces(f: &mut Formatter<'_>, count: usize) -> fmt::Result {
    const SPACES: &str = "                                ";
    (0..count / SPACES.len()).try_for_each(|_| f.write_str(SPACES))?;
    f.write_str(&SPACES[..count % SPACES.len()])
}

/// Counts the characters that are written to it.
struct Width(usize);

impl Write for Width {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 += if text.is_ascii() { text.len() } else { text.chars().count() };
        Ok(())
    }
}

fn width(write: impl FnOnce(&mut Width) -> fmt::Result) -> usize {
    let mut width = Width(0);
    write(&mut width).map_or(0, |()| width.0)
}
