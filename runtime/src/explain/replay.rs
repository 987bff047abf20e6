//! Replays the plan of a stat's stack, with the same arithmetic as the stat's code, so that both end on the same bits.

use super::notes::{Notes, STACKS_NOTE};
use super::{Explanation, Role, Step, Suppression};
use crate::cpu::Portable;
use crate::modifier::{self, Contest, Operation, Running};
use crate::number::{self, round, unsigned_zero};
use crate::objects::catalog::{self, Amount, Breakdowns, Line, NONE};
use crate::objects::{Applied, Contents, Standing, stage};
use crate::sheet::Inspect;
use crate::{Pair, Text, Value, dice};
use alloc::vec::Vec;
use core::ops::Deref;

/// Room for this many steps spares most breakdowns from growing.
const USUAL_STEPS: usize = 6;

/// A step's place in the plan. It is cleared once the step has been replayed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct InPlan {
    /// The first line of those that it applies as one with, if there are any.
    part: Option<u32>,
    /// What orders it within its stage.
    rank: u32,
    /// If it is summed in whole fractions, how many of them make 1.
    scale: u32,
}

/// The breakdown of the variable at `position`. Its `value` is only used if nothing stands between that and its start.
pub(super) fn replay<Values: Inspect>(
    values: &Values,
    position: Option<usize>,
    stat: Text,
    value: Value,
) -> Option<Explanation> {
    let breakdowns = values.breakdowns();
    let position = position.filter(|_| !breakdowns.stacks.is_empty());
    let [first, end] = position.map_or([0; 2], |position| catalog::words(&breakdowns.stacks, position));
    if first == end {
        let only = Step { value: value.clone(), ..Step::new(Role::Base, Operation::Set, Some(value)) };
        return Some(Explanation { stat, steps: Vec::from([only]) });
    }
    let mut notes = Notes::default();
    values.note_amounts(position?, &mut |line, amount| notes.add(line, amount))?;
    let mut steps = Vec::with_capacity(USUAL_STEPS);
    let is_active = |object| object == NONE || values.view().has(object);
    for number in 0..end - first {
        let line = Line::read(breakdowns, first + number);
        if !(is_active(line.object) && is_active(line.owner)) {
            continue;
        }
        if line.amount == Amount::NotedForEach as u32 && notes.get(number).is_some() {
            for (amount, stacks) in notes.all(number).zip(notes.all(number | STACKS_NOTE)) {
                add_declared(&mut steps, &line, number, Some(amount), values);
                steps.last_mut().into_iter().for_each(|step| step.stacks = stacks.as_number().unwrap_or(1.0) as u32);
            }
        } else {
            let amount = constant(&line, values, breakdowns).map(|amount| with_stacks(amount, &line, values));
            add_declared(&mut steps, &line, number, amount.or_else(|| notes.get(number)), values);
        }
    }
    if let Some(additions) = values.additions().filter(|additions| additions.has_modifiers())
        && let Some(variable) = values.view().catalog.open.clone().position(|label| values.label(label) == stat)
    {
        steps.extend(additions.on(variable as u32).map(added_by_game));
        steps.sort_by_key(|step| (step.stage(), step.in_plan.rank));
    }
    if steps.iter().any(|step| step.kind.is_some()) {
        suppress_outranked(&mut steps);
    }
    run(&mut steps);
    fold_in_idle(&mut steps);
    Some(Explanation { stat, steps })
}

impl Step {
    /// A step whose value is not known yet.
    #[inline(always)]
    fn new(role: Role, operation: Operation, amount: Option<Value>) -> Self {
        let amount = amount.map(|amount| amount.as_number().map_or(amount, |number| unsigned_zero(number).into()));
        let source = Text::from_static(role.name());
        Self {
            role,
            source,
            operation,
            priority: 0,
            kind: None,
            amount,
            stacks: 1,
            value: false.into(),
            suppressed: None,
            in_plan: InPlan::default(),
        }
    }

    fn stage(&self) -> i64 {
        match self.role {
            Role::Base | Role::Input | Role::Pool => i64::MIN,
            Role::Modifier => stage(self.priority, self.operation),
            Role::Minimum | Role::Maximum | Role::Rounding => i64::MAX,
        }
    }
}

/// The `amount` of `line`, with the stacks of its object.
#[inline(always)]
fn with_stacks(amount: Value, line: &Line, values: &impl Contents) -> Value {
    let Value::Number(number) = amount else { return amount };
    let stacks = if line.object == NONE { 1 } else { values.view().stacks_that_count(line.object, line.kind != NONE) };
    modifier::stacked(catalog::operation(line.operation), number, stacks).into()
}

/// The amount that `line` holds.
#[inline(always)]
pub(super) fn constant<Values: Contents>(
    line: &Line,
    values: &Values,
    breakdowns: &Breakdowns<impl Deref<Target = [u8]>>,
) -> Option<Value> {
    let bits = catalog::joined(line.low, line.high);
    Some(match Amount::ALL[line.amount as usize] {
        Amount::Noted | Amount::NotedForEach => return None,
        Amount::Number => f64::from_bits(bits).into(),
        Amount::Boolean => Value::Boolean(bits != 0),
        Amount::Text => Value::Text(values.label(line.low)),
        Amount::Dice => Value::Dice(dice::unpack(bits as i64)),
        Amount::Pair => {
            let numbers = breakdowns.pairs.as_chunks::<8>().0;
            let [x, y] = [0, 1].map(|half| f64::from_le_bytes(numbers[line.low as usize * 2 + half]));
            Value::Pair(Pair { x, y })
        }
    })
}

/// Adds the step for the line with this `number`, whose objects are active.
#[inline(always)]
fn add_declared<Values: Contents>(
    steps: &mut Vec<Step>,
    line: &Line,
    number: u32,
    amount: Option<Value>,
    values: &Values,
) {
    if amount.is_none() && line.condition == NONE {
        return;
    }
    let label = |label: u32| (label != NONE).then(|| values.label(label));
    let part = (line.part != NONE).then_some(line.part);
    // It is filled where it lies, since moving a step costs more than making it.
    steps.push(Step::new(Role::ALL[line.role as usize], catalog::operation(line.operation), amount));
    let Some(step) = steps.last_mut() else { return };
    step.in_plan = InPlan { part, rank: part.unwrap_or(number), scale: line.scale };
    if step.role == Role::Modifier {
        step.source = label(line.source).unwrap_or_else(|| values.object(line.object).into_name());
        step.priority = line.priority as i32;
        step.kind = label(line.kind);
        step.stacks = if line.object == NONE { 1 } else { values.view().stacks(line.object) };
        if step.amount.is_none() {
            step.suppressed = label(line.condition).map(Suppression::Condition);
        }
    }
}

/// It follows the declared modifiers of its stage, unless it joins those of its `TYPE`.
fn added_by_game(applied: &Applied) -> Step {
    let part = if let Standing::Joins(part) = applied.standing { Some(part) } else { None };
    Step {
        source: applied.source.clone(),
        priority: applied.priority,
        kind: applied.kind.clone(),
        stacks: applied.stacks,
        in_plan: InPlan { part, rank: part.unwrap_or(u32::MAX), scale: 0 },
        ..Step::new(Role::Modifier, applied.operation, Some(applied.stacked().into()))
    }
}

/// Leaves, of each type, the best bonus and the worst penalty.
fn suppress_outranked(steps: &mut [Step]) {
    let mut contest = Contest::default();
    for (position, step) in steps.iter().enumerate() {
        if let (Some(kind), Some(Value::Number(amount))) = (&step.kind, &step.amount) {
            contest.enter(position, step.priority, step.operation, kind, *amount);
        }
    }
    for (loser, winner) in contest.results().filter(|(position, winner)| position != winner) {
        let by = steps[winner].source.clone();
        let loser = &mut steps[loser];
        loser.suppressed = loser.kind.clone().map(|kind| Suppression::Outranked { kind, by });
    }
}

/// Gives each step the value after it.
#[inline]
fn run(steps: &mut [Step]) {
    let mut running = Running::new(0.0);
    let mut current = Value::Boolean(false);
    for part in steps.chunk_by_mut(|a, b| a.in_plan.part.is_some() && a.in_plan.part == b.in_plan.part) {
        let before = running;
        let mut so_far = PartSoFar::new(part[0].operation);
        for step in part {
            if step.role == Role::Rounding {
                step.amount = Some(unsigned_zero(round::floor(Portable, running.value())).into());
            }
            match step.amount.as_ref().filter(|_| step.suppressed.is_none()) {
                Some(&Value::Number(amount)) => {
                    running = so_far.with(amount, step, before);
                    current = Value::Number(unsigned_zero(running.value()));
                }
                Some(&Value::Dice(more)) if step.operation == Operation::Add => {
                    current = current.as_dice().and_then(|dice| dice::sum(dice, more)).map_or(current, Value::Dice);
                }
                Some(other) => current = other.clone(),
                None => {}
            }
            step.value = current.clone();
            step.in_plan = InPlan::default();
        }
    }
}

/// The amounts of the steps of one part that have been replayed.
struct PartSoFar {
    /// The amount that changes nothing.
    origin: f64,
    total: f64,
    bonus: f64,
    penalty: f64,
}

impl PartSoFar {
    fn new(operation: Operation) -> Self {
        let origin = modifier::neutral(operation).unwrap_or(0.0);
        Self { origin, total: origin, bonus: origin, penalty: origin }
    }

    /// Adds one more step. Gives what the part now makes of the value `before` it.
    #[inline]
    fn with(&mut self, amount: f64, step: &Step, mut before: Running) -> Running {
        let Step { priority, operation, .. } = *step;
        if step.in_plan.part.is_none() {
            before.apply(priority, operation, amount);
        } else if step.kind.is_some() {
            self.bonus = number::max(self.bonus, amount);
            self.penalty = number::min(self.penalty, amount);
            before.apply(priority, operation, self.bonus);
            before.apply(priority, operation, self.penalty);
        } else if step.in_plan.scale > 0 {
            let scale = f64::from(step.in_plan.scale);
            let stacks = f64::from(step.stacks);
            self.total += round::half_away(Portable, amount / stacks * scale) * stacks;
            before.apply(priority, operation, self.total / scale);
        } else {
            self.total = if self.origin == 0.0 { number::add(self.total, amount) } else { self.total * amount };
            before.apply(priority, operation, self.total);
        }
        before
    }
}

/// Leaves out a bound or a rounding that changes only noise. What it does change goes to the steps before it.
#[inline]
fn fold_in_idle(steps: &mut Vec<Step>) {
    for position in (1..steps.len()).rev() {
        let [before, step] = [&steps[position - 1], &steps[position]];
        let numbers = before.value.as_number().zip(step.value.as_number());
        if step.stage() == i64::MAX && numbers.is_some_and(|(before, after)| number::equal(before, after)) {
            let value = steps.remove(position).value;
            let effective = steps[..position].iter().rposition(|step| step.suppressed.is_none()).unwrap_or(0);
            steps[effective..position].iter_mut().for_each(|step| step.value = value.clone());
        }
    }
}
