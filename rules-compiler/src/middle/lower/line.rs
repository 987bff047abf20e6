//! The positions of a variable's lines in its breakdown.

use crate::check::Variable;

pub(crate) const START: u32 = 0;

pub(crate) fn modifier(position: usize) -> u32 {
    position as u32 + 1
}

pub(crate) fn bound(variable: &Variable, which: usize) -> u32 {
    modifier(variable.stack.members.len() + variable.bounds[..which].iter().flatten().count())
}
