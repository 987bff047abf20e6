//! Random changes, made to the model and to a sheet of each back end.

use super::RuleSet;
use super::model::{Model, State, Step};
use super::plan::{LOCALS, OBJECTS, SENSES, VARIABLES};
use super::text::{name, scope};
use crate::generated::Generated;
use crate::{Action, Backend, Change, Moved, Subject, on_each_backend};
use fastrand::Rng;
use rules_compiler::Role;
use rules_runtime::explain::Explanation;
use rules_runtime::{Error, ErrorKind, Operation, Value};
use std::collections::HashMap;

/// What the scripts came across, so that a test can tell that they proved something.
#[derive(Debug, Default)]
pub struct Tally {
    /// Changes that were made.
    pub accepted: usize,
    /// Changes that were not.
    pub refused: HashMap<ErrorKind, usize>,
    /// States that a fresh sheet was put in too.
    pub rebuilt: usize,
    /// States in which the limit was broken.
    pub violated: usize,
    /// Steps of breakdowns that had no effect.
    pub suppressed: usize,
}

fn draw(rng: &mut Rng) -> Step {
    match rng.u32(..20) {
        0..8 => Step::Grant(rng.usize(..OBJECTS)),
        8..14 => Step::Revoke(rng.usize(..OBJECTS)),
        14..16 => Step::Tick(rng.u32(..3)),
        16..18 => Step::Level(rng.i32(0..6)),
        18 => Step::Lax(rng.u32(..4) == 0),
        _ => Step::Pick(rng.usize(SENSES)),
    }
}

fn take(sheet: &mut dyn Subject, step: Step) -> Result<Moved, Error> {
    let change = |action, object| Change::Object(action, scope(object).to_owned(), name(object));
    let (input, value) = match step {
        Step::Grant(object) => return sheet.change(&change(Action::Grant, object)),
        Step::Revoke(object) => return sheet.change(&change(Action::Revoke, object)),
        Step::Tick(ticks) => return sheet.change(&Change::Tick(ticks)),
        Step::Level(level) => ("Level", level.into()),
        Step::Lax(is_lax) => ("Lax", is_lax.into()),
        Step::Pick(sense) => ("Pick", Value::Text((&name(sense)).into())),
    };
    sheet.set(input, &value).map(|()| Moved::new())
}

fn read(sheet: &dyn Subject, variable: usize, sense: Option<usize>) -> Option<f64> {
    let value = match sense {
        Some(sense) => sheet.local(scope(sense), &name(sense), VARIABLES[variable]),
        None => sheet.get(VARIABLES[variable]),
    };
    value?.as_number()
}

/// The bits of every number among the stats and locals.
fn bits(sheet: &dyn Subject) -> Vec<Option<u64>> {
    let stats = sheet.stats().into_iter().map(|(_, value)| value.as_number());
    let locals = LOCALS.flat_map(|local| SENSES.map(move |sense| read(sheet, local, Some(sense))));
    stats.chain(locals).map(|number| number.map(f64::to_bits)).collect()
}

fn is_close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-9 * a.abs().max(1.0)
}

/// Whether each step follows from the one before it, and the last gives `value`.
fn adds_up(explanation: &Explanation, value: f64) -> bool {
    // A run of percentages shares its base, unless the priority changes, which a step does not tell.
    let mut running = 0.0;
    let mut bases = Vec::new();
    explanation.steps.iter().all(|step| {
        let amount = step.amount.as_ref().and_then(Value::as_number).filter(|_| step.suppressed.is_none());
        let before = std::mem::replace(&mut running, step.value.as_number().unwrap());
        let Some(amount) = amount else { return is_close(running, before) };
        if step.operation == Operation::Percent {
            bases.push(before);
            return bases.iter().any(|base| is_close(running, before + base * amount / 100.0));
        }
        bases.clear();
        let expected = match step.operation {
            Operation::Multiply => before * amount,
            Operation::Divide => before / amount,
            Operation::Add => before + amount,
            Operation::Max => before.max(amount),
            Operation::Min => before.min(amount),
            _ if step.role == Role::Rounding => (before + 1e-9).floor(),
            _ => amount,
        };
        is_close(running, expected)
    }) && running.to_bits() == value.to_bits()
}

impl RuleSet {
    /// Takes `steps` random steps on every back end. Panics unless all agree with each other and with the model.
    pub fn compare(&self, generated: Option<&Generated>, steps: usize, tally: &mut Tally) {
        let mut first = None;
        on_each_backend(&self.rules, generated, |name, backend| {
            let fail = |problem: String| -> ! { panic!("{} in {name}: {problem}\n{}", self.name, self.plan) };
            let log = self.run(backend, steps, tally).unwrap_or_else(|problem| fail(problem));
            if let Some((a, b)) = first.get_or_insert_with(|| log.clone()).iter().zip(&log).find(|(a, b)| a != b) {
                fail(format!("{b}\nbut the plain interpreter has\n{a}"));
            }
        });
    }

    /// All that could be seen after each step.
    fn run(&self, backend: &dyn Backend, steps: usize, tally: &mut Tally) -> Result<Vec<String>, String> {
        let start = State { level: 1, is_lax: true, pick: SENSES.start, grants: Default::default() };
        let (mut sheet, mut model) = match (backend.instantiate("Character", &[]), Model::new(&self.plan, start)) {
            (Ok(sheet), Some(model)) => (sheet, model),
            (sheet, _) => return Err(format!("the defaults fault: {:?}", sheet.err())),
        };
        let mut rng = Rng::with_seed(self.seed);
        let mut log = Vec::new();
        for step in std::iter::repeat_with(|| draw(&mut rng)).take(steps) {
            let before = model.state.clone();
            let outcome = take(&mut *sheet, step);
            let context = |problem| format!("{step:?} from {before:?} gave {outcome:?}: {problem}");
            match (&outcome, model.after(step)) {
                (Ok(expired), Some(next)) => {
                    let gone = before.grants.iter().filter(|(object, _)| !next.state.grants.contains_key(object));
                    if matches!(step, Step::Tick(_))
                        && *expired != Moved::from_iter(gone.map(|(&o, own)| (name(o), own.0)))
                    {
                        return Err(context("other objects expire in the model".to_owned()));
                    }
                    model = next;
                    tally.accepted += 1;
                }
                (Err(error), None) => *tally.refused.entry(error.kind()).or_default() += 1,
                _ => return Err(context("the model does the opposite".to_owned())),
            }
            let explanations = check(&*sheet, &model, tally).map_err(context)?;
            self.check_fresh(&*sheet, backend, &model, tally).map_err(context)?;
            log.push(format!("{step:?}: {outcome:?} {:?} {:?} {explanations:?}", bits(&*sheet), sheet.violations()));
        }
        Ok(log)
    }

    /// Compares with a sheet that goes straight to the same state, unless a rule faults on its way.
    fn check_fresh(
        &self,
        sheet: &dyn Subject,
        backend: &dyn Backend,
        model: &Model<'_>,
        tally: &mut Tally,
    ) -> Result<(), String> {
        let age = |object: usize| {
            self.plan.objects[object].duration.zip(model.state.grants[&object].1).map_or(0, |(all, left)| all - left)
        };
        let mut steps = vec![Step::Pick(model.state.pick)];
        for ticks in (0..=model.state.grants.keys().map(|&object| age(object)).max().unwrap_or(0)).rev() {
            let due = model.state.grants.iter().rev().filter(|&(&object, _)| age(object) == ticks);
            steps.extend(due.flat_map(|(&object, &(count, _))| (0..count).map(move |_| Step::Grant(object))));
            steps.push(if ticks > 0 { Step::Tick(1) } else { Step::Level(model.state.level) });
        }
        let mut fresh = backend.instantiate("Character", &[]).unwrap();
        if steps.into_iter().any(|step| take(&mut *fresh, step).is_err()) {
            return Ok(());
        }
        tally.rebuilt += 1;
        // Only expiry can break the limit, so a fresh sheet cannot follow there.
        let is_reachable = take(&mut *fresh, Step::Lax(model.state.is_lax)).is_ok();
        if bits(sheet) == bits(&*fresh) && is_reachable == sheet.equals(&*fresh) {
            return Ok(());
        }
        Err(format!("it has {:?}, but a fresh sheet has {:?}", sheet.stats(), fresh.stats()))
    }
}

/// Compares a sheet with the model, and gives its breakdowns.
fn check(sheet: &dyn Subject, model: &Model<'_>, tally: &mut Tally) -> Result<Vec<Explanation>, String> {
    let granted: Moved = sheet.granted().iter().map(|(object, stacks)| (object.name().to_owned(), *stacks)).collect();
    let expected: Moved =
        (0..OBJECTS).map(|object| (name(object), model.stacks[object])).filter(|held| held.1 > 0).collect();
    if granted != expected || sheet.violations().is_empty() != (model.excess() == 0.0) {
        return Err(format!("it has {granted:?} and {:?}, not {expected:?}", sheet.violations()));
    }
    tally.violated += sheet.violations().len();
    let mut explanations = Vec::new();
    for (&(variable, sense), &expected) in &model.values {
        let found = read(sheet, variable, sense);
        let Some(value) = found.filter(|&found| is_close(found, expected)) else {
            return Err(format!("{} of {sense:?} is {found:?}, not {expected}", VARIABLES[variable]));
        };
        if sense.is_none() {
            let explanation = sheet.explain(VARIABLES[variable]).ok_or("there is no breakdown")?;
            if !adds_up(&explanation, value) {
                return Err(format!("this does not add up to {value}:\n{explanation}"));
            }
            tally.suppressed += explanation.steps.iter().filter(|step| step.suppressed.is_some()).count();
            explanations.push(explanation);
        }
    }
    Ok(explanations)
}
