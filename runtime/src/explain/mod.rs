//! Why a stat has its value.
//!
//! A breakdown replays the stat's stack from the catalogue. Only formulas' amounts come from code.

use crate::modifier::{self, Operation, Running};
use crate::number::unsigned_zero;
use crate::objects::Contents;
use crate::objects::catalog::{self, Amount, Line, NONE, Role};
use crate::{Pair, Text, Value, case};
use alloc::format;
use alloc::string::ToString;
use alloc::vec::Vec;
use core::fmt::{self, Display, Formatter};

/// How a stat came to its value: a tooltip's worth of data.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// The stat's name.
    pub stat: Text,
    /// What happened, in order. The value after the last step is the stat's.
    pub steps: Vec<Step>,
}

/// One line of an [`Explanation`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// The object, piece or rule that it comes from.
    pub source: Text,
    /// What it does. The first step is a [`Operation::Set`].
    pub operation: Operation,
    /// By how much, with all its stacks. It has none if its condition does not hold.
    pub amount: Option<Value>,
    /// How many stacks or pieces its source has.
    pub stacks: u32,
    /// The stat's value after it.
    pub value: Value,
    /// Why it has no effect, if it has none.
    pub suppressed: Option<Suppression>,
}

/// Why a modifier has no effect.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Suppression {
    /// Another modifier of its `TYPE` is at least as strong.
    Outranked {
        /// The type.
        kind: Text,
        /// The source of the one that counts.
        by: Text,
    },
    /// Its `IF` does not hold.
    Condition(Text),
}

/// What a stat's code works out for a breakdown: amounts, each with the position of its line.
pub type Notes = Vec<(u32, Value)>;

/// Room for this many steps spares most breakdowns from growing.
const USUAL_STEPS: usize = 8;

/// A step before its value is known.
struct Pending {
    step: Step,
    role: u32,
    priority: i32,
    kind: Option<Text>,
}

/// The breakdown of the stat at `position`, whose value is `value`.
pub fn explain<Values: Contents>(
    values: &Values,
    position: usize,
    stat: Text,
    value: Value,
    notes: &Notes,
) -> Explanation {
    let catalog = values.view().catalog;
    let [first, end] = catalog::words(&catalog.stacks, position);
    let mut pending = Vec::with_capacity(USUAL_STEPS);
    for position in first..end {
        let line = Line::read(catalog, position);
        if [line.object, line.owner].iter().all(|&object| object == NONE || values.view().has(object)) {
            let note = || notes.iter().find(|(noted, _)| *noted == position - first).map(|(_, amount)| amount.clone());
            pending.extend(of_line(values, line, note, &value));
        }
    }
    let open = catalog.open.clone().position(|label| values.label(label) == stat).zip(values.extras());
    for applied in open.into_iter().flat_map(|(variable, extras)| extras.on(variable as u32)) {
        let step = step(applied.source.clone(), applied.operation, Some(applied.stacked().into()), applied.stacks);
        pending.push(Pending { step, role: Role::Modifier as u32, priority: applied.priority, kind: None });
    }
    pending.sort_by_key(|next| (next.role, next.priority, next.step.operation));
    suppress_outranked(&mut pending);

    let (mut steps, mut running, mut current) = (Vec::with_capacity(pending.len()), Running::new(0.0), value.clone());
    for Pending { mut step, role, priority, .. } in pending {
        let before = (role > Role::Modifier as u32).then(|| current.clone());
        match step.amount.as_ref().filter(|_| step.suppressed.is_none()) {
            _ if role == Role::RoundDown as u32 => (current, step.amount) = (value.clone(), Some(value.clone())),
            Some(&Value::Number(amount)) => {
                running.apply(priority, step.operation, amount);
                current = Value::Number(unsigned_zero(running.value()));
            }
            Some(other) => current = other.clone(),
            None => {}
        }
        if before.is_none_or(|before| before != current && before.to_string() != current.to_string()) {
            steps.push(Step { value: current.clone(), ..step });
        }
    }
    if steps.is_empty() {
        steps.push(step(Text::from_static("Base"), Operation::Set, Some(value.clone()), 1));
    }
    // The sheet adds constants up before it applies them, which can differ in the last bit.
    let last_effective = steps.iter().rposition(|step| step.suppressed.is_none()).unwrap_or(0);
    steps[last_effective..].iter_mut().for_each(|step| step.value = value.clone());
    Explanation { stat, steps }
}

#[inline]
fn step(source: Text, operation: Operation, amount: Option<Value>, stacks: u32) -> Step {
    let amount = amount.map(|amount| amount.as_number().map_or(amount, |number| unsigned_zero(number).into()));
    Step { source, operation, amount, stacks, value: Value::Boolean(false), suppressed: None }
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

/// The step for a line of the stat whose value is `value`. Its objects are active.
#[inline]
fn of_line<Values: Contents>(
    values: &Values,
    line: Line,
    note: impl FnOnce() -> Option<Value>,
    value: &Value,
) -> Option<Pending> {
    let (label, operation) =
        (|label: u32| (label != NONE).then(|| values.label(label)), catalog::operation(line.operation));
    let stacks = if line.object == NONE { 1 } else { values.view().stacks(line.object) };
    let amount = match line.amount {
        code if code == Amount::Noted as u32 => note(),
        code if code == Amount::Label as u32 => constant(label(line.low)?, value),
        _ => Some(modifier::stacked(operation, f64::from_bits(catalog::joined(line.low, line.high)), stacks).into()),
    };
    let mut step =
        step(label(line.source).unwrap_or_else(|| values.object(line.object).into_name()), operation, amount, stacks);
    if step.amount.is_none() {
        step.suppressed = Some(Suppression::Condition(label(line.condition)?));
    }
    Some(Pending { step, role: line.role, priority: line.priority as i32, kind: label(line.kind) })
}

/// Leaves, of each type, the best bonus and the worst penalty.
fn suppress_outranked(pending: &mut [Pending]) {
    let strength =
        |next: &Pending| Some(next.step.amount.as_ref()?.as_number()? - modifier::neutral(next.step.operation)?);
    for position in 0..pending.len() {
        let this = &pending[position];
        let Some((kind, own)) = this.kind.as_ref().and_then(|kind| Some((kind.clone(), strength(this)?))) else {
            continue;
        };
        let rivals = pending.iter().enumerate().filter(|(_, rival)| {
            (rival.priority, rival.step.operation) == (this.priority, this.step.operation)
                && rival.kind.as_ref().is_some_and(|other| case::same_name(other, &kind))
        });
        let same_side = rivals
            .filter_map(|(at, rival)| Some((at, strength(rival).filter(|other| (*other < 0.0) == (own < 0.0))?.abs())));
        let strongest = same_side.rev().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(position, |(at, _)| at);
        if strongest != position {
            pending[position].step.suppressed =
                Some(Suppression::Outranked { kind, by: pending[strongest].step.source.clone() });
        }
    }
}

impl Explanation {
    /// The stat's value.
    pub fn value(&self) -> Option<&Value> {
        self.steps.last().map(|step| &step.value)
    }
}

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
        let cells = |step: &Step| {
            let source =
                if step.stacks > 1 { format!("{} ×{}", step.source, step.stacks).into() } else { step.source.clone() };
            (source, step.amount.as_ref().map(Value::to_string).unwrap_or_default())
        };
        let rows: Vec<_> = self.steps.iter().map(cells).collect();
        let (source_width, amount_width) = rows.iter().fold((0, 0), |widths, (source, amount)| {
            (source.chars().count().max(widths.0), amount.chars().count().max(widths.1))
        });
        write!(f, "{}", self.stat)?;
        self.value().map_or(Ok(()), |value| write!(f, " = {value}"))?;
        self.steps.iter().zip(&rows).try_for_each(|(step, (source, amount))| {
            write!(f, "\n  {source:source_width$}  {:8} {amount:>amount_width$}  ", step.operation)?;
            match &step.suppressed {
                Some(reason) => write!(f, "({reason})"),
                None => write!(f, "→ {}", step.value),
            }
        })
    }
}
