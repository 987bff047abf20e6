//! What a plan means, worked out from nothing each time and in the plainest way.

use super::plan::*;
use rules_runtime::Operation::{self, *};
use std::collections::BTreeMap;

/// All that the game has decided.
#[derive(Clone, Debug)]
pub(super) struct State {
    pub(super) level: i32,
    pub(super) is_lax: bool,
    pub(super) pick: usize,
    /// How often each object is granted, and its ticks left.
    pub(super) grants: BTreeMap<usize, (u32, Option<u32>)>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    Grant(usize),
    Revoke(usize),
    Tick(u32),
    Level(i32),
    Lax(bool),
    Pick(usize),
}

/// A modifier, and the object whose locals it sees.
type Member<'p> = (&'p Modifier, Option<usize>);

/// What follows from a state.
pub(super) struct Model<'p> {
    plan: &'p Plan,
    pub(super) state: State,
    pub(super) stacks: [u32; OBJECTS],
    /// By variable, and for a local by its active sense.
    pub(super) values: BTreeMap<(usize, Option<usize>), f64>,
}

impl<'p> Model<'p> {
    /// `None` if a rule faults.
    pub(super) fn new(plan: &'p Plan, state: State) -> Option<Self> {
        let mut model = Self { plan, stacks: stacks(plan, &state), state, values: BTreeMap::new() };
        for variable in 0..VARIABLES.len() {
            let senses = SENSES.filter(|&sense| model.stacks[sense] > 0).map(Some);
            for owner in if LOCALS.contains(&variable) { senses.collect() } else { vec![None] } {
                model.values.insert((variable, owner), model.value(variable, owner)?);
            }
        }
        Some(model)
    }

    /// The model after a step, unless that is refused.
    pub(super) fn after(&self, step: Step) -> Option<Self> {
        let mut state = self.state.clone();
        match step {
            Step::Grant(number) => {
                let object = &self.plan.objects[number];
                object.requirement.is_none_or(|condition| state.is_lax || self.holds(condition, None)).then_some(())?;
                state
                    .grants
                    .retain(|&other, _| other == number || !(RACES.contains(&other) && RACES.contains(&number)));
                let grant = state.grants.entry(number).or_default();
                *grant = ((grant.0 + 1).min(object.most), object.duration);
            }
            Step::Revoke(number) => _ = state.grants.entry(number).and_modify(|(count, _)| *count -= 1),
            Step::Tick(ticks) => {
                state.grants.values_mut().for_each(|(_, left)| *left = left.map(|left| left.saturating_sub(ticks)));
            }
            Step::Level(level) => state.level = level,
            Step::Lax(is_lax) => state.is_lax = is_lax,
            Step::Pick(pick) => state.pick = pick,
        }
        state.grants.retain(|_, &mut (count, left)| count > 0 && left != Some(0));
        let next = Self::new(self.plan, state)?;
        (matches!(step, Step::Tick(_)) || next.excess() <= self.excess() + 1e-9).then_some(next)
    }

    /// How far the limit is exceeded.
    pub(super) fn excess(&self) -> f64 {
        let (stat, bound) = self.plan.limit;
        if self.state.is_lax { 0.0 } else { (self.values[&(stat, None)] - bound).max(0.0) }
    }

    fn object(&self, subject: Subject, owner: Option<usize>) -> usize {
        match subject {
            Subject::Fixed(object) => object,
            Subject::Picked => self.state.pick,
            Subject::Owner => owner.unwrap(),
        }
    }

    fn amount(&self, amount: Amount, owner: Option<usize>, running: f64) -> f64 {
        match amount {
            Amount::Constant(number) => number,
            Amount::Level => self.state.level.into(),
            Amount::Stat(stat) => self.values[&(stat, None)],
            Amount::Local(subject, local) => {
                let value = self.values.get(&(local, Some(self.object(subject, owner))));
                *value.unwrap_or(&self.plan.variables[local].default)
            }
            Amount::Stacks(subject) => self.stacks[self.object(subject, owner)].into(),
            Amount::HalfOfValue => running / 2.0,
        }
    }

    fn holds(&self, condition: Condition, owner: Option<usize>) -> bool {
        match condition {
            Condition::Has(subject) => self.stacks[self.object(subject, owner)] > 0,
            Condition::Below(amount, bound) => self.amount(amount, owner, f64::NAN) < bound,
        }
    }

    /// The amount of a modifier with all its stacks, if it applies.
    fn applied(&self, &(modifier, owner): &Member<'_>, running: f64) -> Option<f64> {
        let is_active = [modifier.source, owner].into_iter().flatten().all(|object| self.stacks[object] > 0);
        (is_active && modifier.condition.is_none_or(|condition| self.holds(condition, owner))).then_some(())?;
        let amount = self.amount(modifier.amount, owner, running);
        let stacks = modifier.source.map_or(1, |source| self.stacks[source]);
        Some(match modifier.operation {
            Add | Percent => amount * f64::from(stacks),
            Multiply | Divide => amount.powi(stacks as i32),
            Set | Max | Min => amount,
        })
    }

    fn value(&self, variable: usize, sense: Option<usize>) -> Option<f64> {
        let mut stages: BTreeMap<(i32, Operation), Vec<Member<'_>>> = BTreeMap::new();
        for modifier in self.plan.modifiers.iter().filter(|modifier| modifier.variable == variable) {
            let owners = owners(modifier).into_iter().filter(|&owner| sense.is_none() || owner == sense);
            stages
                .entry((modifier.priority, modifier.operation))
                .or_default()
                .extend(owners.map(|owner| (modifier, owner)));
        }
        let declared = &self.plan.variables[variable];
        let value = stages.iter().try_fold(declared.default, |value, (&(_, operation), members)| {
            Some(self.stage(value, operation, members)).filter(|value| value.is_finite())
        })?;
        let value = if declared.is_clamped { value.clamp(CLAMP[0], CLAMP[1]) } else { value };
        if declared.is_integer {
            Some((value + 1e-9).floor()).filter(|whole| whole.abs() < 2_147_483_648.0)
        } else {
            Some(value)
        }
    }

    fn stage(&self, mut value: f64, operation: Operation, members: &[Member<'_>]) -> f64 {
        let kind =
            |modifier: &Modifier| modifier.kind.filter(|_| !matches!(operation, Max | Min)).map(str::to_lowercase);
        let neutral = if matches!(operation, Multiply | Divide) { 1.0 } else { 0.0 };
        let mut percent = 0.0;
        for (position, member) in members.iter().enumerate() {
            let is_rival = |other: &&Member<'_>| kind(other.0) == kind(member.0);
            let amounts = match kind(member.0) {
                None => self.applied(member, value).into_iter().collect(),
                Some(_) if members[..position].iter().any(|other| is_rival(&other)) => Vec::new(),
                Some(_) => {
                    let rivals = members.iter().filter(is_rival).filter_map(|rival| self.applied(rival, value));
                    vec![rivals.clone().fold(neutral, f64::max), rivals.fold(neutral, f64::min)]
                }
            };
            for amount in amounts {
                match operation {
                    Set => value = amount,
                    Multiply => value *= amount,
                    Divide => value /= amount,
                    Add => value += amount,
                    Percent => percent += amount,
                    Max => value = value.max(amount),
                    Min => value = value.min(amount),
                }
            }
        }
        value * (1.0 + percent / 100.0)
    }
}

/// The senses that a modifier applies for, once each.
fn owners(modifier: &Modifier) -> Vec<Option<usize>> {
    match modifier.others {
        None => vec![modifier.source],
        Some(Grouping::All) => SENSES.map(Some).collect(),
        Some(Grouping::Odd) => SENSES.filter(|sense| sense % 2 == 1).map(Some).collect(),
        Some(Grouping::Key(sense) | Grouping::Name(sense)) => vec![Some(sense)],
    }
}

fn stacks(plan: &Plan, state: &State) -> [u32; OBJECTS] {
    let mut stacks = [0; OBJECTS];
    state.grants.iter().for_each(|(&object, &(count, _))| stacks[object] = count);
    plan.always.iter().for_each(|&object| stacks[object] += 1);
    for (number, object) in plan.objects.iter().enumerate() {
        if number == RACES.start {
            let chosen = RACES.into_iter().find(|race| state.grants.contains_key(race));
            let winner = chosen.or(RACES.into_iter().rfind(|&race| stacks[race] > 0));
            RACES.filter(|&race| Some(race) != winner).for_each(|race| stacks[race] = 0);
        }
        stacks[number] = stacks[number].min(object.most);
        if stacks[number] > 0 {
            object.grants.iter().for_each(|&granted| stacks[granted] += 1);
        }
    }
    stacks
}
