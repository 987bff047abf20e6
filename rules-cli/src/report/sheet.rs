//! A sheet's curves, and what each of its objects changes.

use super::Cell;
use super::axis::Ranges;
use crate::progress::Progress;
use rules_compiler::{Domain, Error, ErrorKind, Instance, Interpreter, SheetOutline, Value};
use serde::Serialize;
use std::collections::BTreeSet;

/// Points on a curve. It is enough for each level of a hundred.
const MOST_POINTS: usize = 101;
/// Curves get fewer, down to this many, to keep a sheet's values near the next number.
const FEWEST_POINTS: usize = 11;
const MOST_VALUES: usize = 500_000;

#[derive(Serialize)]
pub(super) struct Page<'r> {
    #[serde(flatten)]
    outline: &'r SheetOutline,
    /// Of each stat, unless the defaults fault.
    values: Option<Vec<Cell>>,
    fault: Option<String>,
    sweeps: Vec<Sweep>,
    /// For each object of each scope.
    trials: Vec<Vec<Trial>>,
}

/// The sheet at each of several values of one input.
#[derive(Serialize)]
struct Sweep {
    input: usize,
    points: Vec<Cell>,
    /// How many rows of the input's table there was no room for.
    left_out: usize,
    /// The points that the sheet refuses, and why.
    faults: Vec<(usize, String)>,
    /// Each stat that depends on the input, with its value at each point.
    curves: Vec<(usize, Vec<Option<Cell>>)>,
}

/// What comes of adding one object.
#[derive(Serialize)]
#[serde(untagged)]
enum Trial {
    /// Stats, and their new values.
    Changes(Vec<(usize, Cell)>),
    Refusal(String),
}

/// How often making a sheet's page advances the progress.
pub(super) fn steps(sheet: &SheetOutline) -> usize {
    let objects: usize = sheet.scopes.iter().map(|scope| scope.objects.len()).sum();
    objects + sheet.stats.iter().filter(|stat| stat.input.is_some()).count()
}

impl<'r> Page<'r> {
    pub(super) fn new(
        outline: &'r SheetOutline,
        base: &Result<Instance, Error>,
        interpreter: &Interpreter,
        ranges: &Ranges<'_>,
        progress: &Progress,
    ) -> Self {
        let mut readers = vec![Vec::new(); outline.stats.len()];
        for (reader, stat) in outline.stats.iter().enumerate() {
            stat.reads.iter().for_each(|&read| readers[read].push(reader));
        }
        let inputs = outline.stats.iter().enumerate().filter(|(_, stat)| stat.input.is_some());
        let curves: usize = inputs.clone().map(|(input, _)| dependents(input, &readers).len()).sum();
        let most = (MOST_VALUES / curves.max(1)).clamp(FEWEST_POINTS, MOST_POINTS);
        let sweeps = inputs.filter_map(|(input, stat)| {
            let (default, domain) = stat.input.as_ref()?;
            progress.advance();
            let points = ranges.samples(&stat.name, domain, default, most);
            let left_out = if let Domain::Choices(all) = domain { all.len() - points.len() } else { 0 };
            let at = |point: &Value| match base {
                Ok(base) => changed(base, |sheet| sheet.set(&stat.name, point)),
                Err(_) => interpreter.instantiate(&outline.name, &[(&stat.name, point.clone())]),
            };
            let mut stats = dependents(input, &readers);
            // Its own modifiers are all that could make an input's own curve worth seeing.
            stats.extend((!stat.modifiers.is_empty()).then_some(input));
            (!points.is_empty()).then(|| Sweep { left_out, ..Sweep::new(input, &points, stats, outline, at) })
        });
        let before: Vec<Value> = base.iter().flat_map(Instance::stats).map(|(_, value)| value).collect();
        let trials = outline.scopes.iter().map(|scope| {
            let objects = scope.objects.iter().inspect(|_| progress.advance());
            let Ok(base) = base else { return objects.map(|_| Trial::Changes(Vec::new())).collect() };
            let mut sheet = base.clone();
            objects.map(|(name, _)| Trial::new(base, &mut sheet, &scope.name, name)).collect()
        });
        Self {
            outline,
            values: base.is_ok().then(|| before.iter().map(Cell::from).collect()),
            fault: base.as_ref().err().map(Error::to_string),
            sweeps: sweeps.collect(),
            trials: trials.collect(),
        }
    }
}

fn changed(base: &Instance, change: impl FnOnce(&mut Instance) -> Result<(), Error>) -> Result<Instance, Error> {
    let mut sheet = base.clone();
    change(&mut sheet).map(|()| sheet)
}

fn dependents(input: usize, readers: &[Vec<usize>]) -> BTreeSet<usize> {
    let mut found = BTreeSet::new();
    let mut pending = vec![input];
    while let Some(stat) = pending.pop() {
        pending.extend(readers[stat].iter().filter(|&&reader| found.insert(reader)));
    }
    found
}

impl Sweep {
    fn new(
        input: usize,
        points: &[Value],
        stats: BTreeSet<usize>,
        outline: &SheetOutline,
        at: impl Fn(&Value) -> Result<Instance, Error>,
    ) -> Self {
        let mut curves: Vec<_> = stats.into_iter().map(|stat| (stat, Vec::new())).collect();
        let mut faults = Vec::new();
        for (position, point) in points.iter().enumerate() {
            let sheet = at(point).inspect_err(|fault| faults.push((position, fault.to_string()))).ok();
            for (stat, values) in &mut curves {
                let value = sheet.as_ref().and_then(|sheet| sheet.get(&outline.stats[*stat].name));
                values.push(value.as_ref().map(Cell::from));
            }
        }
        Self { input, points: points.iter().map(Cell::from).collect(), left_out: 0, faults, curves }
    }
}

impl Trial {
    /// `sheet` is a copy of `base`, and is left as one. Taking an object back costs less than a new copy for each.
    fn new(base: &Instance, sheet: &mut Instance, scope: &str, name: &str) -> Self {
        let granted = sheet.grant(scope, name);
        let is_item = granted.as_ref().is_err_and(|refusal| refusal.kind() == ErrorKind::WrongSlot);
        if let Err(refusal) = if is_item { sheet.install(scope, name, 1) } else { granted } {
            return Self::Refusal(refusal.to_string());
        }
        let changes = sheet.differences(base).map(|(stat, value)| (stat, Cell::from(&value))).collect();
        _ = if is_item { sheet.uninstall(scope, name, 1).map(drop) } else { sheet.revoke(scope, name) };
        if sheet != base {
            sheet.clone_from(base);
        }
        Self::Changes(changes)
    }
}
