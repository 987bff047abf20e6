//! Adding and removing run-time modifiers.

use super::{Applied, Standing};
use crate::error::{Cause, name_value};
use crate::modifier::{self, Contest};
use crate::objects::catalog::Rivalry;
use crate::objects::{Contents, Edit};
use crate::sheet::State;
use crate::{Error, Operation, Text, case, number};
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
    /// Its `TYPE`, if it has one.
    pub kind: Option<Text>,
}

impl Modifier {
    /// A modifier of priority 0.
    pub fn new(stat: impl Into<Text>, operation: Operation, amount: f64) -> Self {
        Self { stat: stat.into(), operation, amount, priority: 0, kind: None }
    }

    /// The same modifier with another priority.
    #[must_use]
    pub fn with_priority(self, priority: i32) -> Self {
        Self { priority, ..self }
    }

    /// The same modifier with a `TYPE`. It then competes with all others of that type, the declared ones too.
    #[must_use]
    pub fn with_type(self, kind: impl Into<Text>) -> Self {
        Self { kind: Some(kind.into()), ..self }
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
    let closed = || Cause::NotOpen.error(&[name_value(&modifier.stat)]);
    let mut open = values.view().catalog.open.clone();
    let variable = open.position(|label| case::same_name(&values.label(label), &modifier.stat)).ok_or_else(closed)?;
    let variable = variable as u32;
    let &Modifier { operation, amount, priority, .. } = modifier;
    let kind = modifier.kind.clone().filter(|_| modifier::neutral(operation).is_some());
    let is_joined = |rivalry: &Rivalry| {
        (rivalry.variable, rivalry.operation, rivalry.priority) == (variable, operation as u32, priority as u32)
            && kind.as_ref().is_some_and(|kind| case::same_name(kind, &values.label(rivalry.kind)))
    };
    let joined = Rivalry::all(values.view().catalog).find(is_joined);
    let standing = joined.map_or(Standing::Counts, |rivalry| Standing::Joins(rivalry.number));
    let amount = number::unsigned_zero(amount);
    let applied = Applied { variable, priority, operation, source, amount, stacks, piece, kind, standing };
    if operation == Operation::Divide && amount == 0.0 {
        let values = [applied.source.into(), name_value(&modifier.stat)];
        return Err(Cause::ModifierDividesByZero.error(&values));
    }
    if !applied.stacked().is_finite() {
        let values = [applied.source.clone().into(), name_value(&modifier.stat), applied.stacked().into()];
        return Err(Cause::ModifierNotFinite.error(&values));
    }
    let modifiers = &mut values.additions_mut().ok_or_else(closed)?.modifiers;
    let has_type = applied.kind.is_some();
    modifiers.insert(modifiers.partition_point(|earlier| order(earlier, &applied).is_le()), applied);
    if has_type {
        settle_rivalries(modifiers);
    }
    Edit::new(values, dirty).touch_open(variable);
    Ok(())
}

/// Of each type that only the game's modifiers have, lets the best bonus and the worst penalty count.
fn settle_rivalries(modifiers: &mut [Applied]) {
    for of_variable in modifiers.chunk_by_mut(|a, b| a.variable == b.variable) {
        let mut contest = Contest::default();
        for (position, applied) in of_variable.iter().enumerate() {
            if let (Some(kind), Standing::Counts | Standing::Outranked) = (&applied.kind, applied.standing) {
                contest.enter(position, applied.priority, applied.operation, kind, applied.stacked());
            }
        }
        for (position, winner) in contest.results() {
            of_variable[position].standing = if winner == position { Standing::Counts } else { Standing::Outranked };
        }
    }
}

/// The order in which modifiers apply, which owes nothing to the order they came in.
fn order(a: &Applied, b: &Applied) -> Ordering {
    let stage = |of: &Applied| (of.variable, of.priority, of.operation);
    let origin = |of: &Applied| (of.stacks, of.piece.is_some());
    stage(a)
        .cmp(&stage(b))
        .then(a.source.cmp(&b.source))
        .then(a.stacked().total_cmp(&b.stacked()))
        .then(origin(a).cmp(&origin(b)))
        .then(a.kind.cmp(&b.kind))
}

pub(crate) fn remove<Values: Contents>(
    values: &mut Values,
    dirty: &mut Values::Dirty,
    is_removed: impl Fn(&Applied) -> bool,
) -> u32 {
    let Some(additions) = values.additions_mut() else { return 0 };
    let variables: Vec<u32> =
        additions.modifiers.extract_if(.., |held| is_removed(held)).map(|held| held.variable).collect();
    settle_rivalries(&mut additions.modifiers);
    variables.iter().for_each(|&variable| Edit::new(values, dirty).touch_open(variable));
    variables.len() as u32
}
