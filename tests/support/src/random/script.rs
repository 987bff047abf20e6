//! Does the same random things on every back end, and compares all that can be seen.

use super::values::pick;
use super::{RuleSet, SHEET};
use crate::generated::Generated;
use crate::{Argument, Backend, Subject, on_each_backend};
use fastrand::Rng;
use rules_runtime::{Error, ErrorKind, Value};
use std::collections::HashMap;

const CHANGES_IN_A_ROUND: usize = 6;

/// How the plain interpreter's changes and calls ended. It shows whether a comparison meant anything.
#[derive(Debug, Default)]
pub struct Tally {
    /// How many succeeded.
    pub successes: usize,
    /// How many ended in each kind of fault.
    pub faults: HashMap<ErrorKind, usize>,
}

/// What one back end was asked, and what it answered.
#[derive(Default)]
struct Transcript<'r> {
    entries: Vec<(Question<'r>, Result<Vec<Value>, Error>)>,
}

#[derive(Debug)]
#[expect(dead_code, reason = "it is only shown")]
struct Question<'r> {
    action: &'r str,
    inputs: Vec<(&'r str, Value)>,
    arguments: Vec<Value>,
}

impl RuleSet {
    /// Panics unless all back ends give the same bits and the same faults.
    pub fn compare(&self, generated: Option<&Generated>, rounds: usize, tally: &mut Tally) {
        let mut reference: Option<Transcript<'_>> = None;
        on_each_backend(&self.rules, generated, |name, backend| {
            let mut rng = Rng::with_seed(!self.seed);
            let mut transcript = Transcript::default();
            (0..rounds).for_each(|_| self.round(backend, &mut rng, &mut transcript));
            let Some(reference) = &reference else { return reference = Some(transcript) };
            for ((question, wanted), (_, got)) in reference.entries.iter().zip(&transcript.entries) {
                if let Some(difference) = difference(wanted, got) {
                    panic!("{}\n{}: {name} differs on {question:?}\n{difference}", self.files, self.name);
                }
            }
        });
        for (_, answer) in reference.unwrap().entries {
            match answer {
                Ok(_) => tally.successes += 1,
                Err(error) => *tally.faults.entry(error.kind()).or_default() += 1,
            }
        }
    }

    /// Makes a sheet, changes it and passes it to functions.
    fn round<'r>(&'r self, backend: &dyn Backend, rng: &mut Rng, transcript: &mut Transcript<'r>) {
        let wildness = pick(rng, &[0, 0, 1, 3]);
        let mut draw = |rng: &mut Rng, position: usize| {
            let (name, domain) = &self.inputs[position];
            let is_wild = rng.usize(..10) < wildness;
            (name.as_str(), domain.value(rng, is_wild))
        };
        let mut inputs: Vec<_> = (0..self.inputs.len()).map(|position| draw(rng, position)).collect();
        let created = backend.instantiate(SHEET, &inputs);
        let answer = created.as_ref().map(|sheet| values(&**sheet)).map_err(Error::clone);
        transcript.entries.push((Question { action: "new", inputs: inputs.clone(), arguments: Vec::new() }, answer));
        let mut sheet = created.ok();
        for _ in 0..CHANGES_IN_A_ROUND {
            if let Some(sheet) = &mut sheet {
                transcript.entries.push(self.change(backend, &mut **sheet, &mut inputs, rng, &mut draw));
            }
            for (name, takes_sheet, parameters) in &self.functions {
                let hero = sheet.as_deref().filter(|_| *takes_sheet).map(Argument::Sheet);
                if hero.is_some() == *takes_sheet && rng.bool() {
                    let is_wild = |rng: &mut Rng| rng.usize(..6) < wildness;
                    let arguments: Vec<_> =
                        parameters.iter().map(|it| it.value(&mut rng.fork(), is_wild(rng))).collect();
                    let passed: Vec<_> = hero.into_iter().chain(arguments.iter().map(Argument::Value)).collect();
                    let answer = backend.call(name, &passed).map(|value| vec![value]);
                    transcript.entries.push((Question { action: name, inputs: inputs.clone(), arguments }, answer));
                }
            }
        }
    }

    /// Calls a setter or `update`. Afterwards the sheet must be just what `new` makes of its inputs.
    fn change<'r>(
        &'r self,
        backend: &dyn Backend,
        sheet: &mut dyn Subject,
        inputs: &mut Vec<(&'r str, Value)>,
        rng: &mut Rng,
        draw: &mut impl FnMut(&mut Rng, usize) -> (&'r str, Value),
    ) -> (Question<'r>, Result<Vec<Value>, Error>) {
        let mut changed = inputs.clone();
        let count = pick(rng, &[1, 1, 1, 3]);
        let positions: Vec<usize> = (0..count).map(|_| rng.usize(..inputs.len())).collect();
        positions.iter().for_each(|&position| changed[position] = draw(rng, position));
        let (action, result) = match positions[..] {
            [only] => (changed[only].0, sheet.set(changed[only].0, &changed[only].1)),
            _ => ("update", sheet.update(&changed)),
        };
        if result.is_ok() {
            inputs.clone_from(&changed);
        }
        let question = Question { action, inputs: changed, arguments: Vec::new() };
        let stats = values(sheet);
        let fresh = backend.instantiate(SHEET, inputs).map(|fresh| values(&*fresh));
        if let Some(difference) = difference(&fresh, &Ok(stats.clone())) {
            panic!("{}\n{}: {question:?} gave {result:?}, unlike a new sheet\n{difference}", self.files, self.name);
        }
        (question, result.map(|()| stats))
    }
}

fn values(sheet: &dyn Subject) -> Vec<Value> {
    sheet.stats().into_iter().map(|(_, value)| value).collect()
}

fn difference(wanted: &Result<Vec<Value>, Error>, got: &Result<Vec<Value>, Error>) -> Option<String> {
    let fault = |error: &Error| format!("{error:?} with {:?}", error.values());
    match (wanted, got) {
        (Ok(wanted), Ok(got)) if wanted.len() == got.len() => {
            let position = wanted.iter().zip(got).position(|(wanted, got)| !identical(wanted, got))?;
            Some(format!(
                "wanted {:?}, but got {:?}, as value {position} of {wanted:?}",
                wanted[position], got[position]
            ))
        }
        (Err(wanted), Err(got)) if fault(wanted) == fault(got) => None,
        _ => Some(format!("wanted {:?}\n   got {:?}", wanted.as_ref().map_err(fault), got.as_ref().map_err(fault))),
    }
}

pub(crate) fn identical(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.to_bits() == b.to_bits(),
        (Value::Pair(a), Value::Pair(b)) => [a.x, a.y].map(f64::to_bits) == [b.x, b.y].map(f64::to_bits),
        _ => a == b,
    }
}
