//! The rules as plain data. Objects only grant later ones and variables only read earlier ones, so nothing loops.

use fastrand::Rng;
use rules_runtime::Operation::{self, *};
use std::ops::Range;

pub(super) const SCOPES: [&str; 4] = ["Gear", "Race", "Buff", "Sense"];
pub(super) const IN_A_SCOPE: usize = 3;
pub(super) const OBJECTS: usize = SCOPES.len() * IN_A_SCOPE;
/// The `EXCLUSIVE` scope.
pub(super) const RACES: Range<usize> = 3..6;
/// The scope that has locals, and that the input `Pick` names a member of.
pub(super) const SENSES: Range<usize> = 9..12;
pub(super) const VARIABLES: [&str; 6] = ["Might", "Grace", "Range", "Reach", "Power", "Speed"];
pub(super) const LOCALS: Range<usize> = 2..4;

pub(super) struct Plan {
    pub(super) variables: Vec<Variable>,
    pub(super) objects: Vec<Object>,
    pub(super) always: Vec<usize>,
    /// As they are declared.
    pub(super) modifiers: Vec<Modifier>,
    /// A stat, and what it must not exceed unless the input `Lax` is set.
    pub(super) limit: (usize, f64),
    /// Stats that only serve to spread the sheet over several chunks of steps.
    pub(super) padding: usize,
}

pub(super) struct Variable {
    pub(super) is_integer: bool,
    pub(super) default: f64,
    pub(super) is_clamped: bool,
}

pub(super) const CLAMP: [f64; 2] = [-20.0, 90.0];

pub(super) struct Object {
    pub(super) most: u32,
    pub(super) duration: Option<u32>,
    pub(super) grants: Vec<usize>,
    /// It need not hold while `Lax` is set.
    pub(super) requirement: Option<Condition>,
}

pub(super) struct Modifier {
    pub(super) source: Option<usize>,
    /// The senses that it applies to, if it is a `MODIFYOTHER`.
    pub(super) others: Option<Grouping>,
    pub(super) variable: usize,
    pub(super) operation: Operation,
    pub(super) amount: Amount,
    pub(super) priority: i32,
    pub(super) kind: Option<&'static str>,
    pub(super) condition: Option<Condition>,
}

#[derive(Clone, Copy)]
pub(super) enum Grouping {
    All,
    /// The group of the objects with odd numbers.
    Odd,
    Key(usize),
    Name(usize),
}

#[derive(Clone, Copy)]
pub(super) enum Subject {
    Fixed(usize),
    Picked,
    /// The sense that a modifier is applied for.
    Owner,
}

#[derive(Clone, Copy)]
pub(super) enum Amount {
    Constant(f64),
    Level,
    Stat(usize),
    Local(Subject, usize),
    Stacks(Subject),
    HalfOfValue,
}

#[derive(Clone, Copy)]
pub(super) enum Condition {
    Has(Subject),
    Below(Amount, f64),
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn sometimes<T>(rng: &mut Rng, one_in: u32, draw: impl FnOnce(&mut Rng) -> T) -> Option<T> {
    (rng.u32(..one_in) == 0).then(|| draw(rng))
}

fn subject(rng: &mut Rng, among: Range<usize>) -> Subject {
    sometimes(rng, 3, |_| Subject::Picked).unwrap_or_else(|| Subject::Fixed(rng.usize(among)))
}

/// Something that comes before `variable`.
fn reading(rng: &mut Rng, variable: usize, has_owner: bool) -> Amount {
    match rng.usize(..variable + 2) {
        read if read == variable => Amount::Level,
        read if read > variable => Amount::Stacks(subject(rng, 0..OBJECTS)),
        read if LOCALS.contains(&read) && has_owner && rng.bool() => Amount::Local(Subject::Owner, read),
        read if LOCALS.contains(&read) => Amount::Local(subject(rng, SENSES), read),
        read => Amount::Stat(read),
    }
}

fn condition(rng: &mut Rng, variable: usize, has_owner: bool) -> Condition {
    if rng.bool() {
        return Condition::Has(subject(rng, 0..OBJECTS));
    }
    // No value lands on these, so the last bit never decides.
    Condition::Below(reading(rng, variable, has_owner), pick(rng, &[1.537, 4.537, 12.537]))
}

fn constant(rng: &mut Rng, operation: Operation, is_integer: bool) -> f64 {
    let (exact, noisy): (&[f64], &[f64]) = match operation {
        Multiply => (&[2.0, 1.5, 0.5, -1.0, 3.0, 0.0, 1.0], &[1.1, 0.9]),
        Divide => (&[2.0, 4.0, 0.5, -2.0], &[3.0]),
        Percent => (&[25.0, 50.0, -25.0, 12.5], &[10.0, -7.0, 0.123_456_7]),
        Add | Set | Max | Min => (&[1.0, 2.0, 5.0, -1.0, -3.0, 0.0, 0.5, 20.0], &[0.1, -0.7, 0.123_456_7]),
    };
    let choices = if is_integer || rng.bool() { exact } else { noisy };
    pick(rng, choices)
}

impl Plan {
    pub(super) fn draw(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let variable =
            |_| Variable { is_integer: rng.bool(), default: rng.i32(0..12).into(), is_clamped: rng.u32(..4) == 0 };
        let variables = (0..VARIABLES.len()).map(variable).collect();
        let object = |object: usize| {
            let later = if RACES.contains(&object) { RACES.end } else { object + 1 }..OBJECTS;
            Object {
                most: pick(rng, &[1, 1, 3]),
                duration: sometimes(rng, 3, |rng| rng.u32(1..5)),
                grants: later.filter(|_| rng.u32(..7) == 0).collect(),
                requirement: sometimes(rng, 5, |rng| condition(rng, VARIABLES.len(), false)),
            }
        };
        let objects = (0..OBJECTS).map(object).collect();
        let always = (0..OBJECTS).filter(|_| rng.u32(..12) == 0).collect();
        let limit = (pick(rng, &[1, 4, 5]), 15.537);
        let padding = if seed.is_multiple_of(4) { 70 } else { 0 };
        let mut plan = Self { variables, objects, always, modifiers: Vec::new(), limit, padding };
        for source in [None].into_iter().chain((0..OBJECTS).map(Some)) {
            for _ in 0..rng.usize(1..6) {
                plan.modifiers.push(plan.modifier(rng, source));
            }
        }
        plan
    }

    fn modifier(&self, rng: &mut Rng, source: Option<usize>) -> Modifier {
        let variable = rng.usize(..VARIABLES.len());
        let is_sense = source.is_some_and(|source| SENSES.contains(&source));
        let is_other = LOCALS.contains(&variable) && !is_sense || rng.u32(..8) == 0;
        let others = is_other.then(|| {
            let sense = rng.usize(SENSES);
            pick(rng, &[Grouping::All, Grouping::Odd, Grouping::Key(sense), Grouping::Name(sense)])
        });
        let operation = pick(rng, &[Set, Multiply, Multiply, Divide, Add, Add, Add, Add, Percent, Percent, Max, Min]);
        let kind = sometimes(rng, 2, |rng| pick(rng, &["Luck", "luck", "Morale"])).filter(|_| operation != Set);
        let has_owner = is_other || is_sense;
        let stacks = source.is_some_and(|source| self.objects[source].most > 1);
        let amount = match (rng.u32(..8), operation) {
            // It is sometimes zero, which refuses a change.
            (0, Divide | Multiply) => Amount::Level,
            (0..3, Add | Percent | Set | Max | Min) => reading(rng, variable, has_owner),
            (3, Add | Percent | Set) if !stacks && kind.is_none() => Amount::HalfOfValue,
            _ => Amount::Constant(constant(rng, operation, self.variables[variable].is_integer)),
        };
        let priority = pick(rng, &[0, 0, 0, 0, 10, -5]);
        let condition = sometimes(rng, 5, |rng| condition(rng, variable, has_owner));
        Modifier { source, others, variable, operation, amount, priority, kind, condition }
    }
}
