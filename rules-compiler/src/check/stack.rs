//! The plan of a variable's modifiers: in what order they apply, and which of them apply as one.
//!
//! Lowering turns the plan into code, the layout writes it down for `explain` and for the game's own modifiers,
//! and the review reads it. None of them decides anything about order again.

use super::{Modifier, Owner};
use crate::base::names::significant;
use crate::lang::Datum;
use crate::program::schema::Object;
use crate::syntax::model::Operation;
use rules_runtime::modifier::{neutral, stacked};
use rules_runtime::number::whole::LIMIT;
use rules_runtime::objects::Stacking;
use std::collections::HashMap;
use std::ops::Range;

/// A sum is kept in the first of these fractions that makes all its amounts whole.
const SCALES: [u32; 3] = [1, 100, 1_000_000];

#[derive(Debug, Default)]
pub(crate) struct Stack {
    /// In the order they apply.
    pub(crate) members: Vec<Member>,
    pub(crate) stages: Vec<Stage>,
}

#[derive(Debug)]
pub(crate) struct Member {
    pub(crate) modifier: Modifier,
    /// Whether it is a constant of one object. The runtime then keeps track of it, and it needs no code.
    pub(crate) is_data: bool,
    /// The most stacks that it can apply with.
    pub(crate) most_stacks: u32,
}

/// The modifiers that share a priority and an operation.
#[derive(Debug)]
pub(crate) struct Stage {
    pub(crate) priority: i32,
    pub(crate) operation: Operation,
    pub(crate) parts: Vec<Part>,
}

/// Neighbours in a stage.
#[derive(Debug)]
pub(crate) struct Part {
    pub(crate) kind: PartKind,
    /// Their positions in [`Stack::members`].
    pub(crate) members: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PartKind {
    /// Each applies by itself.
    InTurn,
    /// Data of `SET`, `MAX` or `MIN`, of which one decides.
    Deciding,
    /// Data whose amounts are added or multiplied up, in the order of their objects, and then apply as one.
    /// With a scale, the sum is of whole numbers of that fraction, and so it is exact.
    Gathered { scale: Option<u32> },
    /// Those of one `TYPE`. The best bonus applies, and then the worst penalty.
    Rivals,
}

impl Stack {
    /// Plans `modifiers`, which are sorted by stage and then by declaration. They belong to a local of `owner`, or to a stat.
    pub(super) fn plan(modifiers: Vec<Modifier>, owner: Option<Owner>, objects: &[Object]) -> Self {
        let mut stack = Self { members: Vec::with_capacity(modifiers.len()), stages: Vec::new() };
        let mut members = modifiers.into_iter().map(|modifier| Member::new(modifier, owner, objects)).peekable();
        while let Some(first) = members.peek() {
            let Modifier { priority, operation, .. } = first.modifier;
            let is_in_stage =
                |next: &Member| next.modifier.priority == priority && next.modifier.operation == operation;
            let in_stage = std::iter::from_fn(|| members.next_if(is_in_stage));
            let groups = if neutral(operation).is_some() { building_up(in_stage) } else { overriding(in_stage) };
            let parts = groups.into_iter().map(|group| stack.add(group)).collect();
            stack.stages.push(Stage { priority, operation, parts });
        }
        stack
    }

    fn add(&mut self, Group { mut kind, mut members }: Group) -> Part {
        if let PartKind::Gathered { scale } = &mut kind {
            members.sort_by_key(|member| member.modifier.source);
            *scale = whole_scale(&members);
        }
        let first = self.members.len();
        self.members.append(&mut members);
        Part { kind, members: first..self.members.len() }
    }

    pub(crate) fn modifiers(&self) -> impl DoubleEndedIterator<Item = &Modifier> {
        self.members.iter().map(|member| &member.modifier)
    }

    pub(crate) fn parts(&self) -> impl Iterator<Item = &Part> {
        self.stages.iter().flat_map(|stage| &stage.parts)
    }
}

impl Member {
    fn new(modifier: Modifier, variable_owner: Option<Owner>, objects: &[Object]) -> Self {
        let Some(source) = modifier.source else { return Self { modifier, is_data: false, most_stacks: 1 } };
        let object = &objects[source as usize];
        let is_certain = |object| variable_owner.is_some_and(|owner| owner.object == object);
        let needs_only_source = modifier.owner.is_none_or(|owner| owner.object == source || is_certain(owner.object));
        // An object's constant in its own local stays a plain constant, unless it stacks.
        let varies = !is_certain(source) || object.most > 1;
        let is_data = modifier.amount.as_constant().is_some()
            && modifier.condition.is_none()
            && needs_only_source
            && varies
            && !modifier.adds_dice();
        // Under a `TYPE`, each separate effect is a rival by itself.
        let most_stacks =
            if object.stacking == Stacking::Separate && modifier.kind.is_some() { 1 } else { object.most };
        Self { modifier, is_data, most_stacks }
    }

    /// Its amount, if that is all there is to know of it.
    pub(crate) fn constant(&self) -> Option<&Datum> {
        self.modifier.amount.as_constant().filter(|_| self.modifier.condition.is_none() && !self.modifier.adds_dice())
    }

    /// Its amount with all the stacks that it can have, if that is a constant number.
    pub(crate) fn extreme(&self) -> Option<f64> {
        Some(stacked(self.modifier.operation, self.modifier.amount.as_constant()?.as_number()?, self.most_stacks))
    }
}

/// A part that is still being collected.
struct Group {
    kind: PartKind,
    members: Vec<Member>,
}

/// Adds `member` to the last group if that is of `kind`, and else to a new one.
fn append(groups: &mut Vec<Group>, kind: PartKind, member: Member) {
    match groups.last_mut().filter(|last| last.kind == kind) {
        Some(last) => last.members.push(member),
        None => groups.push(Group { kind, members: vec![member] }),
    }
}

/// A stage of `SET`, `MAX` or `MIN` keeps its order.
fn overriding(members: impl Iterator<Item = Member>) -> Vec<Group> {
    let mut groups = Vec::new();
    for member in members {
        append(&mut groups, if member.is_data { PartKind::Deciding } else { PartKind::InTurn }, member);
    }
    groups
}

/// In any other stage, rivals join the first of their `TYPE`. Only `value()` can tell the order of the rest,
/// so data joins the first data since the last use of that.
fn building_up(members: impl Iterator<Item = Member>) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    let mut gathering: Option<usize> = None;
    for unit in with_rivals_together(members) {
        if unit.iter().any(|member| member.modifier.running_span().is_some()) {
            gathering = None;
        }
        if unit[0].modifier.kind.is_some() {
            groups.push(Group { kind: PartKind::Rivals, members: unit });
        } else if unit[0].is_data {
            let position = *gathering.get_or_insert_with(|| {
                groups.push(Group { kind: PartKind::Gathered { scale: None }, members: Vec::new() });
                groups.len() - 1
            });
            groups[position].members.extend(unit);
        } else {
            unit.into_iter().for_each(|member| append(&mut groups, PartKind::InTurn, member));
        }
    }
    groups
}

/// Each member by itself, but for those of one `TYPE`, which are together where the first of them is.
fn with_rivals_together(members: impl Iterator<Item = Member>) -> Vec<Vec<Member>> {
    let mut units: Vec<Vec<Member>> = Vec::new();
    let mut positions = HashMap::new();
    for member in members {
        let next = units.len();
        let kind = member.modifier.kind.as_deref();
        match kind.map_or(next, |kind| *positions.entry(significant(kind)).or_insert(next)) {
            position if position < next => units[position].push(member),
            _ => units.push(vec![member]),
        }
    }
    units
}

/// The fraction in which the sum of `members` is always a whole number that is not too large.
fn whole_scale(members: &[Member]) -> Option<u32> {
    if neutral(members[0].modifier.operation) != Some(0.0) {
        return None;
    }
    let spread: f64 = members.iter().filter_map(Member::extreme).map(f64::abs).sum();
    let amounts = members.iter().filter_map(|member| member.modifier.amount.as_constant()?.as_number());
    SCALES.into_iter().find(|&scale| {
        let scale = f64::from(scale);
        spread * scale < LIMIT as f64 && amounts.clone().all(|amount| (amount * scale).round() / scale == amount)
    })
}
