//! [`Code`] → [`Code`], with the same results and faults.
//!
//! Each body is rewritten twice. The *general* form relies only on what can be proved. The *tuned*
//! form also guards that values are small, which proves far more, and gives up if they are not.

mod compare;
mod facts;
mod grid;
mod known;
mod lanes;
mod list;
mod number;
mod prune;
mod ratio;
mod rewrite;
mod whole;

pub(crate) use lanes::lanes;

use crate::base::diagnostic::Diagnostics;
use crate::lang::{Format, Type};
use crate::program::schema::{Parameter, ParameterKind, Schema, Sheet};
use crate::program::{Code, Names, Place, Routine, SheetProgram, Step, Storage};
use known::Summary;
use rewrite::{Path, Rewriter};

/// Also reports the rules that fault whatever the inputs are.
pub(crate) fn optimize(program: &Code, schema: &Schema, diagnostics: &mut Diagnostics) -> Code {
    let mut optimizer = Optimizer { schema, diagnostics, names: Names::default(), sheets: Vec::new() };
    let sheets =
        program.sheets.iter().zip(&schema.sheets).map(|(program, sheet)| optimizer.sheet(program, sheet)).collect();
    let exports = program.exports.iter().zip(&schema.exports);
    let exports =
        exports.map(|(routine, export)| optimizer.export(routine, &export.name, &export.parameters)).collect();
    let list_formulas = program.list_formulas.iter().zip(&schema.lists.formulas);
    let list_formulas = list_formulas.map(|(routine, (_, formula))| optimizer.list_formula(routine, formula)).collect();
    Code { sheets, exports, list_formulas, names: optimizer.names }
}

struct Optimizer<'o> {
    schema: &'o Schema,
    diagnostics: &'o mut Diagnostics,
    names: Names,
    /// What holds for each variable of each finished sheet, on any path.
    sheets: Vec<Vec<Summary>>,
}

impl Optimizer<'_> {
    fn sheet(&mut self, program: &SheetProgram, sheet: &Sheet) -> SheetProgram {
        let variables = &sheet.variables;
        let summary = |place, stats: &[Summary]| Summary::of_place(place, stats, program, sheet);
        let unknown: Vec<Summary> = variables.iter().map(|variable| Summary::of_format(variable.format)).collect();
        let mut summaries = [unknown.clone(), unknown];
        let mut storage = program.storage.clone();
        let mut steps = Vec::new();
        for &Step { variable: id, ref routine } in &program.steps {
            let variable = &variables[id];
            let is_input = storage[id] == Storage::Input;
            let [general, mut tuned] = [Path::General, Path::Tuned].map(|path| {
                let read = |place| summary(place, &summaries[path as usize]);
                Rewriter::run(&routine.general, path, &self.schema.tables, &mut self.names, &read)
            });
            if let Some(problem) = general.certain_fault(&variable.name) {
                self.diagnostics.report(problem);
            }
            if is_input {
                tuned.guard_input();
            }
            let is_name = !is_input && general.has_name() && tuned.has_name();
            let prefers_whole = variable.format == Format::Integer;
            let [(general, in_general), (tuned, in_tuned)] =
                [general, tuned].map(|rewritten| rewritten.finish(is_name, prefers_whole));
            if !is_input {
                storage[id] = in_general.storage();
            }
            summaries[Path::Tuned as usize][id] =
                if in_general.constant.is_some() { in_general.clone() } else { in_tuned };
            summaries[Path::General as usize][id] = in_general;
            steps.push(Step { variable: id, routine: Routine { general, tuned: Some(tuned) } });
        }
        let [general, _] = summaries;
        let mut rewrite = |body| {
            Rewriter::run(body, Path::General, &self.schema.tables, &mut self.names, &|place| summary(place, &general))
        };
        let breakdowns =
            program.breakdowns.iter().map(|(stat, body)| (*stat, rewrite(body).finish(false, false).0)).collect();
        let mut requirements = Vec::new();
        for (object, body) in &program.requirements {
            let rewritten = rewrite(body);
            rewritten
                .certain_fault(sheet.scopes.object_name(*object, &self.schema.tables))
                .into_iter()
                .for_each(|problem| _ = self.diagnostics.report(problem));
            requirements.push((*object, rewritten.finish(false, false).0));
        }
        self.sheets.push(general);
        SheetProgram {
            steps,
            storage,
            accumulators: program.accumulators.clone(),
            locals: program.locals.clone(),
            requirements,
            breakdowns,
        }
    }

    fn export(&mut self, routine: &Routine, name: &str, parameters: &[Parameter]) -> Routine {
        let read = |place| match place {
            Place::StatOf(_, sheet, stat) => self.sheets[sheet][stat].clone(),
            Place::Parameter(position) if let ParameterKind::Value(format) = parameters[position].kind => {
                Summary::from_game(format)
            }
            _ => Summary::of_format(Type::Number.format()),
        };
        let [general, tuned] = [Path::General, Path::Tuned]
            .map(|path| Rewriter::run(&routine.general, path, &self.schema.tables, &mut self.names, &read));
        if let Some(problem) = general.certain_fault(name) {
            self.diagnostics.report(problem);
        }
        Routine { general: general.finish(false, false).0, tuned: Some(tuned.finish(false, false).0) }
    }
}
