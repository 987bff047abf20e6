//! [`Code`] → [`Code`], with the same results and faults.
//!
//! Each body is rewritten twice. The *general* form relies only on what can be proved. The *fast*
//! form also guards that values are small, which proves far more, and gives up if they are not.

mod compare;
mod facts;
mod grid;
mod known;
mod lanes;
mod number;
mod prune;
mod ratio;
mod rewrite;
mod whole;

pub(crate) use lanes::lanes;

use crate::lang::{Format, Type};
use crate::program::schema::{Parameter, ParameterKind, Schema, Sheet};
use crate::program::{Body, Code, Instruction, KnownTexts, Place, Routine, SheetCode, Step, Storage};
use known::Summary;
use rewrite::{Path, Rewriter};

pub(crate) fn optimize(plain: &Code, schema: &Schema) -> Code {
    optimize_with_probes(plain, schema, &mut [])
}

/// Also rewrites the `probes` of each sheet, which are bodies that read it, with all that is proved about its stats.
pub(crate) fn optimize_with_probes(plain: &Code, schema: &Schema, probes: &mut [Vec<Body>]) -> Code {
    let mut optimizer = Optimizer { schema, names: KnownTexts::default(), sheets: Vec::new() };
    let mut sheets = Vec::new();
    for (position, (code, sheet)) in plain.sheets.iter().zip(&schema.sheets).enumerate() {
        sheets.push(optimizer.sheet(code, sheet, probes.get_mut(position).map_or(&mut [], Vec::as_mut_slice)));
    }
    let exports = plain.exports.iter().zip(&schema.exports);
    let exports = exports.map(|(routine, export)| optimizer.export(routine, &export.parameters)).collect();
    let list_formulas = plain.list_formulas.iter().zip(&schema.lists.formulas);
    let list_formulas =
        list_formulas.map(|(routine, (_, formula))| optimizer.list_formula(routine, &formula.parameters)).collect();
    Code { sheets, exports, list_formulas, names: optimizer.names }
}

struct Optimizer<'o> {
    schema: &'o Schema,
    names: KnownTexts,
    /// What holds for each variable of each finished sheet, on any path.
    sheets: Vec<Vec<Summary>>,
}

impl Optimizer<'_> {
    fn sheet(&mut self, program: &SheetCode, sheet: &Sheet, probes: &mut [Body]) -> SheetCode {
        let variables = &sheet.variables;
        let summary = |place, stats: &[Summary]| Summary::of_place(place, stats, program, sheet);
        let unknown: Vec<Summary> = variables.iter().map(|variable| Summary::of_format(variable.format)).collect();
        let mut summaries = [unknown.clone(), unknown];
        let mut storage = program.storage.clone();
        let mut steps = Vec::new();
        for &Step { variable: id, ref routine } in &program.steps {
            let variable = &variables[id];
            let is_input = storage[id] == Storage::Input;
            let [general, mut fast] = [Path::General, Path::Fast].map(|path| {
                let read = |place| summary(place, &summaries[path as usize]);
                Rewriter::run(&routine.general, path, &self.schema.tables, &mut self.names, &read)
            });
            if is_input {
                fast.guard_input();
            }
            let is_name = !is_input && general.has_name() && fast.has_name();
            let prefers_whole = variable.format == Format::Integer;
            let [(general, in_general), (fast, in_fast)] =
                [general, fast].map(|rewritten| rewritten.finish(is_name, prefers_whole));
            // The runtime must hear of a gate even if that never turns.
            if !is_input && sheet.holdable.gate_of(id).is_none() {
                storage[id] = in_general.storage();
            }
            summaries[Path::Fast as usize][id] =
                if in_general.constant.is_some() { in_general.clone() } else { in_fast };
            summaries[Path::General as usize][id] = in_general;
            steps.push(Step { variable: id, routine: Routine { general, fast: Some(fast) } });
        }
        let [general, _] = summaries;
        let read = |place| summary(place, &general);
        let mut rewrite =
            |body: &Body| Rewriter::run(body, Path::General, &self.schema.tables, &mut self.names, &read).into_body();
        let breakdowns = program.breakdowns.iter().map(|(stat, body)| (*stat, rewrite(body))).collect();
        let [requirements, durations, holes] = [&program.requirements, &program.durations, &program.holes]
            .map(|bodies| bodies.iter().map(|(object, body)| (*object, rewrite(body))).collect());
        probes.iter_mut().for_each(|probe| *probe = rewrite(probe));
        self.sheets.push(general);
        SheetCode {
            steps,
            storage,
            accumulators: program.accumulators.clone(),
            locals: program.locals.clone(),
            requirements,
            durations,
            holes,
            breakdowns,
            awaits: program.awaits.clone(),
        }
    }

    /// The formulas of lists are small and many, so one without checks is not worth a second form.
    fn list_formula(&mut self, routine: &Routine, parameters: &[Parameter]) -> Routine {
        let Routine { general, fast } = self.export(routine, parameters);
        let has_checks =
            general.instructions().any(|instruction| matches!(instruction, Instruction::Attempt(_, _, Some(_))));
        Routine { general, fast: fast.filter(|_| has_checks) }
    }

    fn export(&mut self, routine: &Routine, parameters: &[Parameter]) -> Routine {
        let read = |place| match place {
            Place::StatOf(_, sheet, stat) => self.sheets[sheet][stat].clone(),
            Place::Parameter(position) if let ParameterKind::Value(format) = parameters[position].kind => {
                Summary::from_game(format)
            }
            _ => Summary::of_format(Type::Number.format()),
        };
        let [general, fast] = [Path::General, Path::Fast]
            .map(|path| Rewriter::run(&routine.general, path, &self.schema.tables, &mut self.names, &read));
        Routine { general: general.into_body(), fast: Some(fast.into_body()) }
    }
}
