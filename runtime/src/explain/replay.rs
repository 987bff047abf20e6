//! Replays the plan of a stat's stack, with the same arithmetic as the stat's code, so that both end on the same bits.

use super::{Explanation, Notes, Role, Step, Suppression};
use crate::cpu::Portable;
use crate::modifier::{self, Contest, Operation, Running};
use crate::number::{self, round, unsigned_zero};
use crate::objects::catalog::{self, Amount, Breakdowns, Line, NONE};
use crate::objects::{Applied, Contents, Standing, stage};
use crate::{Pair, Text, Value, dice};
use alloc::string::ToString;
use alloc::vec::Vec;
use core::ops::Deref;

/// Room for this many steps spares most breakdowns from growing.
const USUAL_STEPS: usize = 6;

/// A step, with its place in the plan.
struct Planned {
    step: Step,
    /// The first line of those that it applies as one with, if there are any.
    part: Option<u32>,
    /// What orders it within its stage.
    rank: u32,
    /// If it is summed in whole fractions, how many of them make 1.
    scale: u32,
}

/// The breakdown of the stat at `position`. Its `value` is only used if nothing stands between that and its start.
pub fn explain<Values: Contents>(
    values: &Values,
    breakdowns: &Breakdowns<Values::Bytes>,
    position: usize,
    stat: Text,
    value: Value,
    notes: &Notes,
) -> Explanation {
    let [first, end] = if breakdowns.stacks.is_empty() { [0; 2] } else { catalog::words(&breakdowns.stacks, position) };
    if first == end {
        let only = Step { value: value.clone(), ..Step::new(Role::Base, Operation::Set, Some(value)) };
        return Explanation { stat, steps: Vec::from([only]) };
    }
    let mut plan = Vec::with_capacity(USUAL_STEPS);
    let is_active = |object| object == NONE || values.view().has(object);
    for number in 0..end - first {
        let line = Line::read(breakdowns, first + number);
        if is_active(line.object) && is_active(line.owner) {
            let amount = constant(&line, values, breakdowns).or_else(|| notes.get(number));
            plan.extend(declared(&line, number, amount, values));
        }
    }
    if let Some(additions) = values.additions().filter(|additions| additions.has_modifiers())
        && let Some(variable) = values.view().catalog.open.clone().position(|label| values.label(label) == stat)
    {
        plan.extend(additions.on(variable as u32).map(added_by_game));
        plan.sort_by_key(|planned| (planned.step.stage(), planned.rank));
    }
    if plan.iter().any(|planned| planned.step.kind.is_some()) {
        suppress_outranked(&mut plan);
    }
    run(&mut plan);
    let mut steps: Vec<Step> = plan.into_iter().map(|planned| planned.step).collect();
    fold_in_idle(&mut steps);
    Explanation { stat, steps }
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
        }
    }

    fn stage(&self) -> i64 {
        match self.role {
            Role::Base | Role::Input => i64::MIN,
            Role::Modifier => stage(self.priority, self.operation),
            Role::Minimum | Role::Maximum | Role::Rounding => i64::MAX,
        }
    }
}

/// The amount that `line` holds, with the stacks of its object.
#[inline(always)]
fn constant<Values: Contents>(
    line: &Line,
    values: &Values,
    breakdowns: &Breakdowns<impl Deref<Target = [u8]>>,
) -> Option<Value> {
    let bits = catalog::joined(line.low, line.high);
    Some(match Amount::ALL[line.amount as usize] {
        Amount::Noted => return None,
        Amount::Number => {
            let stacks =
                if line.object == NONE { 1 } else { values.view().stacks_that_count(line.object, line.kind != NONE) };
            modifier::stacked(catalog::operation(line.operation), f64::from_bits(bits), stacks).into()
        }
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

/// The step for the line with this `number`, whose objects are active.
#[inline(always)]
fn declared<Values: Contents>(line: &Line, number: u32, amount: Option<Value>, values: &Values) -> Option<Planned> {
    let label = |label: u32| (label != NONE).then(|| values.label(label));
    let suppressed = if amount.is_none() { Some(Suppression::Condition(label(line.condition)?)) } else { None };
    let mut step = Step::new(Role::ALL[line.role as usize], catalog::operation(line.operation), amount);
    if step.role == Role::Modifier {
        step.source = label(line.source).unwrap_or_else(|| values.object(line.object).into_name());
        step.priority = line.priority as i32;
        step.kind = label(line.kind);
        step.stacks = if line.object == NONE { 1 } else { values.view().stacks(line.object) };
        step.suppressed = suppressed;
    }
    let part = (line.part != NONE).then_some(line.part);
    Some(Planned { step, part, rank: part.unwrap_or(number), scale: line.scale })
}

/// It follows the declared modifiers of its stage, unless it joins those of its `TYPE`.
fn added_by_game(applied: &Applied) -> Planned {
    let step = Step {
        source: applied.source.clone(),
        priority: applied.priority,
        kind: applied.kind.clone(),
        stacks: applied.stacks,
        ..Step::new(Role::Modifier, applied.operation, Some(applied.stacked().into()))
    };
    let part = if let Standing::Joins(part) = applied.standing { Some(part) } else { None };
    Planned { step, part, rank: part.unwrap_or(u32::MAX), scale: 0 }
}

/// Leaves, of each type, the best bonus and the worst penalty.
fn suppress_outranked(plan: &mut [Planned]) {
    let mut contest = Contest::default();
    for (position, Planned { step, .. }) in plan.iter().enumerate() {
        if let (Some(kind), Some(Value::Number(amount))) = (&step.kind, &step.amount) {
            contest.enter(position, step.priority, step.operation, kind, *amount);
        }
    }
    for (loser, winner) in contest.results().filter(|(position, winner)| position != winner) {
        let by = plan[winner].step.source.clone();
        let loser = &mut plan[loser].step;
        loser.suppressed = loser.kind.clone().map(|kind| Suppression::Outranked { kind, by });
    }
}

/// Gives each step the value after it.
#[inline]
fn run(plan: &mut [Planned]) {
    let mut running = Running::new(0.0);
    let mut current = Value::Boolean(false);
    for part in plan.chunk_by_mut(|a, b| a.part.is_some() && a.part == b.part) {
        let before = running;
        let mut so_far = PartSoFar::new(part[0].step.operation);
        for planned in part {
            if planned.step.role == Role::Rounding {
                planned.step.amount = Some(unsigned_zero(round::floor(Portable, running.value())).into());
            }
            match planned.step.amount.as_ref().filter(|_| planned.step.suppressed.is_none()) {
                Some(&Value::Number(amount)) => {
                    running = so_far.with(amount, planned, before);
                    current = Value::Number(unsigned_zero(running.value()));
                }
                Some(other) => current = other.clone(),
                None => {}
            }
            planned.step.value = current.clone();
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
    fn with(&mut self, amount: f64, planned: &Planned, mut before: Running) -> Running {
        let Step { priority, operation, .. } = planned.step;
        if planned.part.is_none() {
            before.apply(priority, operation, amount);
        } else if planned.step.kind.is_some() {
            self.bonus = number::max(self.bonus, amount);
            self.penalty = number::min(self.penalty, amount);
            before.apply(priority, operation, self.bonus);
            before.apply(priority, operation, self.penalty);
        } else if planned.scale > 0 {
            let scale = f64::from(planned.scale);
            let stacks = f64::from(planned.step.stacks);
            self.total += round::half_away(Portable, amount / stacks * scale) * stacks;
            before.apply(priority, operation, self.total / scale);
        } else {
            self.total = if self.origin == 0.0 { number::add(self.total, amount) } else { self.total * amount };
            before.apply(priority, operation, self.total);
        }
        before
    }
}

/// Leaves out a bound or a rounding that changes nothing that shows. What it does change goes to the steps before it.
#[inline]
fn fold_in_idle(steps: &mut Vec<Step>) {
    for position in (1..steps.len()).rev() {
        let [before, step] = [&steps[position - 1], &steps[position]];
        if step.stage() == i64::MAX
            && (before.value == step.value || before.value.to_string() == step.value.to_string())
        {
            let value = steps.remove(position).value;
            let effective = steps[..position].iter().rposition(|step| step.suppressed.is_none()).unwrap_or(0);
            steps[effective..position].iter_mut().for_each(|step| step.value = value.clone());
        }
    }
}
