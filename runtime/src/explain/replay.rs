//! Replays a stat's stack from the catalogue. Only formulas' amounts come from code.

use super::{Explanation, Step, Suppression};
use crate::modifier::{self, Contest, Operation, Running};
use crate::number::unsigned_zero;
use crate::objects::catalog::{self, Amount, Breakdowns, Line, NONE, Role};
use crate::objects::{Contents, Extras};
use crate::{Pair, Text, Value};
use alloc::string::ToString;
use alloc::vec::Vec;

/// Room for this many steps spares most breakdowns from growing.
const USUAL_STEPS: usize = 6;

/// What a stat's code works out for a breakdown: the amounts of some of its lines.
#[derive(Debug, Default)]
pub struct Notes {
    /// Most stats have only one, which then needs no allocation.
    first: Option<(u32, Value)>,
    /// By line.
    others: Vec<(u32, Value)>,
}

impl Notes {
    /// Notes the amount of the line at this position among the stat's.
    #[inline]
    pub fn add(&mut self, line: u32, amount: Value) {
        if self.first.is_none() {
            self.first = Some((line, amount));
        } else {
            self.others.insert(self.others.partition_point(|(noted, _)| *noted < line), (line, amount));
        }
    }

    #[inline]
    fn get(&self, line: u32) -> Option<Value> {
        let later = || self.others.get(self.others.partition_point(|(noted, _)| *noted < line));
        let nearest = self.first.as_ref().filter(|(noted, _)| *noted == line).or_else(later);
        nearest.filter(|(noted, _)| *noted == line).map(|(_, amount)| amount.clone())
    }
}

/// The breakdown of the stat at `position`, whose value is `value`.
pub fn explain<Values: Contents>(
    values: &Values,
    breakdowns: &Breakdowns<Values::Bytes>,
    position: usize,
    stat: Text,
    value: Value,
    notes: &Notes,
) -> Explanation {
    let [first, end] = catalog::words(&breakdowns.stacks, position);
    let lines = (first..end).map(|position| Line::read(breakdowns, position));
    let is_active = |object| object == NONE || values.view().has(object);
    let mut steps = Vec::with_capacity(USUAL_STEPS);
    // Bounds and rounding come after the stack of modifiers.
    let mut stack_end = 0;
    let mut is_rounded = false;
    for (line, position) in lines.zip(0..).filter(|(line, _)| is_active(line.object) && is_active(line.owner)) {
        add_line(&mut steps, values, line, || notes.get(position), &value);
        stack_end = if line.role > Role::Modifier as u32 { stack_end } else { steps.len() };
        is_rounded |= line.role == Role::RoundDown as u32;
    }
    if let Some(rounding) = steps.last_mut().filter(|_| is_rounded) {
        rounding.amount = Some(value.clone());
    }
    if let Some(extras) = values.extras().filter(|extras| extras.has_modifiers())
        && let Some(variable) = values.view().catalog.open.clone().position(|label| values.label(label) == stat)
    {
        stack_end += join_stack(&mut steps, stack_end, extras, variable as u32);
    }
    if steps.iter().any(|step| step.kind.is_some()) {
        suppress_outranked(&mut steps);
    }
    run(&mut steps, &value);
    drop_idle(&mut steps, stack_end);
    if steps.is_empty() {
        steps.push(Step::plain(Text::from_static("Base"), Operation::Set, Some(value.clone())));
    }
    // The sheet adds constants up before it applies them, which can differ in the last bit.
    let last_effective = steps.iter().rposition(|step| step.suppressed.is_none()).unwrap_or(0);
    steps[last_effective..].iter_mut().for_each(|step| step.value = value.clone());
    Explanation { stat, steps }
}

impl Step {
    /// A step whose value is not known yet.
    #[inline(always)]
    fn plain(source: Text, operation: Operation, amount: Option<Value>) -> Self {
        let amount = amount.map(|amount| amount.as_number().map_or(amount, |number| unsigned_zero(number).into()));
        Self { source, operation, priority: 0, kind: None, amount, stacks: 1, value: false.into(), suppressed: None }
    }
}

/// Puts the run-time modifiers of an `OPEN` variable among the steps before `stack_end`, and tells how many they are.
fn join_stack(steps: &mut Vec<Step>, stack_end: usize, extras: &Extras, variable: u32) -> usize {
    let added = extras.on(variable).map(|applied| Step {
        priority: applied.priority,
        kind: applied.kind.clone(),
        stacks: applied.stacks,
        ..Step::plain(applied.source.clone(), applied.operation, Some(applied.stacked().into()))
    });
    let count = extras.on(variable).count();
    steps.splice(stack_end..stack_end, added);
    steps[stack_end.min(1)..stack_end + count].sort_by_key(|step| (step.priority, step.operation));
    count
}

/// Drops the steps from `first` on that change nothing that shows.
#[inline]
fn drop_idle(steps: &mut Vec<Step>, first: usize) {
    for position in (first.max(1)..steps.len()).rev() {
        let [before, after] = [&steps[position - 1].value, &steps[position].value];
        if before == after || before.to_string() == after.to_string() {
            steps.remove(position);
        }
    }
}

/// Gives each step the value after it.
#[inline]
fn run(steps: &mut [Step], value: &Value) {
    let mut running = Running::new(0.0);
    let mut current = value.clone();
    for step in steps {
        match step.amount.as_ref().filter(|_| step.suppressed.is_none()) {
            Some(&Value::Number(amount)) => {
                running.apply(step.priority, step.operation, amount);
                current = Value::Number(unsigned_zero(running.value()));
            }
            Some(other) => current = other.clone(),
            None => {}
        }
        step.value = current.clone();
    }
}

/// Reads a constant that has the format of `like`.
fn constant(text: Text, like: &Value) -> Option<Value> {
    Some(match like {
        Value::Boolean(_) => Value::Boolean(text.parse().ok()?),
        Value::Dice(_) => Value::Dice(text.parse().ok()?),
        Value::Pair(_) => {
            let (x, y) = text.split_once(',')?;
            Value::Pair(Pair { x: x.parse().ok()?, y: y.parse().ok()? })
        }
        Value::Number(_) | Value::Text(_) => Value::Text(text),
    })
}

/// Adds the step for a line of the stat whose value is `value`. Its objects are active.
#[inline(always)]
fn add_line<Values: Contents>(
    steps: &mut Vec<Step>,
    values: &Values,
    line: Line,
    note: impl FnOnce() -> Option<Value>,
    value: &Value,
) {
    let label = |label: u32| (label != NONE).then(|| values.label(label));
    let operation = catalog::operation(line.operation);
    let stacks = if line.object == NONE { 1 } else { values.view().stacks(line.object) };
    let amount = match line.amount {
        code if code == Amount::Noted as u32 => note(),
        code if code == Amount::Label as u32 => label(line.low).and_then(|text| constant(text, value)),
        _ => {
            let counted =
                if stacks > 1 { values.view().stacks_that_count(line.object, line.kind != NONE) } else { stacks };
            Some(modifier::stacked(operation, f64::from_bits(catalog::joined(line.low, line.high)), counted).into())
        }
    };
    let suppressed = amount.is_none().then(|| label(line.condition).map(Suppression::Condition)).flatten();
    if amount.is_some() || suppressed.is_some() {
        let source = label(line.source).unwrap_or_else(|| values.object(line.object).into_name());
        let priority = line.priority as i32;
        let kind = label(line.kind);
        steps.push(Step { priority, kind, stacks, suppressed, ..Step::plain(source, operation, amount) });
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
        steps[loser].suppressed = steps[loser].kind.clone().map(|kind| Suppression::Outranked { kind, by });
    }
}
