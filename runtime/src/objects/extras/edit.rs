//! Adding and removing run-time modifiers.

use super::Applied;
use crate::error::{fault, name_value};
use crate::objects::{Contents, Edit};
use crate::sheet::State;
use crate::{Error, ErrorKind, Operation, Text, case, number};
use alloc::vec::Vec;
use core::cmp::Ordering;

/// A modifier that the game makes at run time.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Modifier {
    /// The stat that it changes, which must be marked `OPEN:YES`.
    pub stat: Text,
    /// What it does.
    pub operation: Operation,
    /// By how much.
    pub amount: f64,
    /// Lower priorities apply first.
    pub priority: i32,
}

impl Modifier {
    /// A modifier of priority 0.
    pub fn new(stat: impl Into<Text>, operation: Operation, amount: f64) -> Self {
        Self { stat: stat.into(), operation, amount, priority: 0 }
    }

    /// The same modifier with another priority.
    #[must_use]
    pub fn with_priority(self, priority: i32) -> Self {
        Self { priority, ..self }
    }
}

impl<Values: Contents> State<Values> {
    /// Adds a run-time modifier under the name `source`.
    pub fn add_modifier(&mut self, source: Text, modifier: &Modifier) -> Result<(), Error> {
        self.transact(|values, dirty| insert(values, dirty, source, modifier, 1, None)).map(drop)
    }

    /// Removes all run-time modifiers of `source` but those of pieces, and tells how many there were.
    pub fn remove_modifiers(&mut self, source: &str) -> Result<u32, Error> {
        self.transact(|values, dirty| Ok(remove(values, dirty, |held| held.piece.is_none() && held.source == source)))
            .map(|(count, _)| count)
    }
}

pub(crate) fn insert<Values: Contents>(
    values: &mut Values,
    dirty: &mut Values::Dirty,
    source: Text,
    modifier: &Modifier,
    stacks: u32,
    piece: Option<u64>,
) -> Result<(), Error> {
    let closed = || fault(ErrorKind::NotOpen, "\n\n\t is not a stat marked `OPEN:YES`", &[name_value(&modifier.stat)]);
    let mut open = values.view().catalog.open.clone();
    let variable = open.position(|label| case::same_name(&values.label(label), &modifier.stat)).ok_or_else(closed)?;
    let (variable, &Modifier { operation, amount, priority, .. }) = (variable as u32, modifier);
    let applied =
        Applied { variable, priority, operation, source, amount: number::unsigned_zero(amount), stacks, piece };
    if operation == Operation::Divide && amount == 0.0 {
        let values = [applied.source.into(), name_value(&modifier.stat)];
        return Err(fault(ErrorKind::DivisionByZero, "\n\nthe modifier of \t divides \t by zero", &values));
    }
    if !applied.stacked().is_finite() {
        let values = [applied.source.clone().into(), name_value(&modifier.stat), applied.stacked().into()];
        return Err(fault(ErrorKind::NotFinite, "\n\nthe modifier of \t on \t must be finite, but is \t", &values));
    }
    let modifiers = &mut values.extras_mut().ok_or_else(closed)?.modifiers;
    modifiers.insert(modifiers.partition_point(|earlier| order(earlier, &applied).is_le()), applied);
    Edit::new(values, dirty).touch_open(variable);
    Ok(())
}

/// The order in which modifiers apply, which owes nothing to the order they came in.
fn order(a: &Applied, b: &Applied) -> Ordering {
    let (stage, origin) =
        (|of: &Applied| (of.variable, of.priority, of.operation), |of: &Applied| (of.stacks, of.piece.is_some()));
    stage(a)
        .cmp(&stage(b))
        .then(a.source.cmp(&b.source))
        .then(a.stacked().total_cmp(&b.stacked()))
        .then(origin(a).cmp(&origin(b)))
}

pub(crate) fn remove<Values: Contents>(
    values: &mut Values,
    dirty: &mut Values::Dirty,
    is_removed: impl Fn(&Applied) -> bool,
) -> u32 {
    let Some(extras) = values.extras_mut() else { return 0 };
    let variables: Vec<u32> =
        extras.modifiers.extract_if(.., |held| is_removed(held)).map(|held| held.variable).collect();
    variables.iter().for_each(|&variable| Edit::new(values, dirty).touch_open(variable));
    variables.len() as u32
}
