//! Binds one sheet to the fields of the game's own struct, for `#[derive(Formulas)]`.

use super::{Purpose, Rules, Tuning, Written};
use crate::backend::rust::{Binding, Calculation, HostField, Output};
use crate::base::diagnostic::{closest, list};
use crate::base::id::{SheetId, VariableId, with_ids};
use crate::lang::Format;
use crate::program::schema::Variable;
use crate::source::{FileKind, Report, Snippet, Sources};
use crate::syntax::model::{self, Model, Start};
use rules_runtime::case::{self, same_name};
use std::collections::HashSet;
use std::sync::Arc;

/// A struct whose fields a sheet is to fill.
#[derive(Clone, Debug)]
pub struct Host {
    /// The struct's name.
    pub name: String,
    /// All of its fields.
    pub fields: Vec<HostField>,
    /// The sheet, if the game names one.
    pub sheet: Option<String>,
    /// Otherwise, the names to try if there are several sheets.
    pub likely_sheets: Vec<String>,
}

/// Why a [`Host`] cannot be filled.
#[derive(Clone, Debug, Default)]
pub struct Unfilled {
    /// The problems in the rules themselves.
    pub report: Report,
    /// Where the struct and the rules disagree.
    pub mismatches: Vec<Mismatch>,
}

/// One thing that a struct and its rules disagree on.
#[derive(Clone, Debug)]
pub struct Mismatch {
    /// The position of the field to blame, if one is.
    pub field: Option<usize>,
    /// What is wrong.
    pub message: String,
    /// The likely fix.
    pub help: Option<String>,
}

impl Mismatch {
    fn new(message: String, help: impl Into<String>) -> Self {
        Self { field: None, message, help: Some(help.into()) }
    }

    fn of_field(self, position: usize) -> Self {
        Self { field: Some(position), ..self }
    }
}

/// The sheet that is left once a [`Host`] has chosen.
const ONLY_SHEET: usize = 0;

impl Host {
    /// Compiles `sources`, with this struct's fields as the inputs that they do not declare.
    ///
    /// # Errors
    /// With every mistake in the rules, and every field that does not match them.
    pub fn compile(&self, mut sources: Sources, output: &Output) -> Result<Calculation, Unfilled> {
        if let Some(tab) = self.sheet.as_ref().filter(|sheet| sources.tabs().any(|tab| same_name(tab, sheet))) {
            sources.choose_tab(tab);
        }
        let names = self.fields.iter().map(|field| field.name.as_str()).collect::<Vec<_>>().join("\n");
        let file = sources.push(format!("<fields of {}>", self.name), FileKind::Quoted, names);
        let mut binder = Binder { host: self, mismatches: Vec::new() };
        let sources = Arc::new(sources);
        let mut written = Written::read(&sources);
        if !sources.incomplete {
            binder.adapt(&mut written.model, &sources.whole(file));
        }
        let rules = Rules::of(&mut written, &sources, Purpose::Rust);
        let rules = rules.map_err(|report| Unfilled { report, mismatches: binder.mismatches.clone() })?;
        let binding = (!rules.schema().sheets.is_empty()).then(|| binder.bind(&rules));
        let Some(binding) = binding.filter(|_| binder.mismatches.is_empty()) else {
            return Err(Unfilled { report: Report::default(), mismatches: binder.mismatches });
        };
        let emitter = rules.emitter(output).map_err(|report| Unfilled { report, mismatches: Vec::new() })?;
        Ok(emitter.calculation(ONLY_SHEET.into(), &binding, rules.warnings().clone()))
    }
}

struct Binder<'h> {
    host: &'h Host,
    mismatches: Vec<Mismatch>,
}

impl<'h> Binder<'h> {
    /// Leaves only the chosen sheet, because the others may need the fields of other structs.
    fn adapt<'a>(&mut self, model: &mut Model<'a>, field_names: &Snippet<'a>) {
        let chosen = self.choose_sheet(model);
        model.is_excerpt = true;
        // Only the game can pass a sheet, so no stat calls a function that takes one.
        let is_sheet = |format: &str| model.sheets.iter().any(|sheet| same_name(&sheet.name, format));
        model.functions.retain(|function| !function.parameters.iter().flatten().any(|(_, format)| is_sheet(format)));
        model.sheets = chosen.map(|chosen| model.sheets.swap_remove(chosen)).into_iter().collect();
        let Some(sheet) = model.sheets.first_mut() else { return };
        self.require_formulas(sheet);

        let mut start = 0;
        for field in &self.host.fields {
            let name = field_names.slice(start..start + field.name.len());
            start += name.len() + 1;
            let is_declared = sheet.variables.iter().any(|variable| same_name(&variable.name, &name));
            let hides_table =
                field.format().is_none() && model.tables.iter().any(|table| same_name(&table.name, &name));
            if !is_declared && !hides_table && case::significant(&name).next().is_some() {
                let format = field.format().map(|format| Snippet::new(format, name.span));
                sheet.variables.push(model::Variable::new(name, format, Start::Input));
            }
        }
    }

    fn choose_sheet(&mut self, model: &Model<'_>) -> Option<usize> {
        let names = || model.sheets.iter().map(|sheet| &*sheet.name);
        let position = |wanted: &String| names().position(|name| same_name(name, wanted));
        let chosen = match &self.host.sheet {
            Some(wanted) => position(wanted),
            None if model.sheets.len() == 1 => Some(0),
            None => self.host.likely_sheets.iter().find_map(position),
        };
        let mismatch = || match &self.host.sheet {
            _ if model.sheets.is_empty() => Mismatch::new(
                "these rules have no sheet".to_owned(),
                "a table with the columns `Stat` and `Formula` makes one",
            ),
            Some(wanted) => {
                Mismatch::new(format!("there is no sheet called `{wanted}`"), format!("write {}", list(names(), "or")))
            }
            None => Mismatch::new(
                "these rules have several sheets".to_owned(),
                format!("name {} with `sheet = \"…\"`", list(names(), "or")),
            ),
        };
        self.mismatches.extend(chosen.is_none().then(mismatch));
        chosen
    }

    fn require_formulas(&mut self, sheet: &model::Sheet<'_>) {
        let formulas = sheet.variables.iter().filter(|variable| !matches!(variable.start, Start::Input));
        let formulas: Vec<&str> = formulas.map(|variable| &*variable.name).collect();
        for (position, HostField { name, is_marked, .. }) in self.host.fields.iter().enumerate() {
            if *is_marked && !sheet.damaged && !formulas.iter().any(|formula| same_name(formula, name)) {
                let help = closest(name, formulas.iter().copied()).map_or_else(
                    || "add one, or remove `#[formula]` to make this an input".to_owned(),
                    |close| format!("did you mean `{close}`?"),
                );
                let message = format!("the sheet `{}` has no formula for `{name}`", sheet.name);
                self.mismatches.push(Mismatch::new(message, help).of_field(position));
            }
        }
    }

    fn bind(&mut self, rules: &Rules) -> Binding<'h> {
        let id = SheetId::from(ONLY_SHEET);
        let mut binding = Binding { inputs: Vec::new(), results: Vec::new() };
        let steps = &rules.code(Tuning::Plain).sheets[id].steps;
        let read: HashSet<VariableId> = steps.iter().flat_map(|step| step.routine.general.stats_read()).collect();
        for (id, variable) in with_ids(&rules.schema().sheets[id].variables) {
            let is_input = variable.is_input();
            let fields =
                self.host.fields.iter().enumerate().filter(|(_, field)| {
                    same_name(&field.name, &variable.name) && (field.is_marked || read.contains(&id))
                });
            let mut is_bound = false;
            for (position, field) in fields {
                match mismatch(field, variable, is_bound, rules) {
                    Some(mismatch) => self.mismatches.push(mismatch.of_field(position)),
                    None if is_input => binding.inputs.push((field, id)),
                    None => binding.results.push((field, id)),
                }
                is_bound = true;
            }
            if is_input && !is_bound && read.contains(&id) {
                let name = &variable.name;
                let place = rules.sources().place(variable.span);
                let message = format!("`{}` has no field for the input `{name}` (at {place})", self.host.name);
                self.mismatches.push(Mismatch::new(message, "add the field, or give the stat a formula"));
            }
        }
        binding
    }
}

/// Why `field` cannot stand for the variable of its name.
fn mismatch(field: &HostField, variable: &Variable, is_bound: bool, rules: &Rules) -> Option<Mismatch> {
    let name = &variable.name;
    let place = rules.sources().place(variable.span);
    let is_input = variable.is_input();
    Some(if !is_input && !field.is_marked {
        let message = format!("formulas read `{name}` from its formula (at {place}), not from this field");
        Mismatch::new(message, "mark it `#[formula]`, or rename it")
    } else if is_input && is_bound {
        Mismatch::new(format!("two fields are called `{name}`"), "names match ignoring case and `_`")
    } else if !matches!(variable.format, Format::Number | Format::Integer | Format::Boolean) {
        let format = rules.schema().tables.described(variable.format);
        let message = format!("`{name}` is {format} (at {place}), but a field can only hold a number or a BOOLEAN");
        Mismatch { field: None, message, help: None }
    } else {
        return None;
    })
}
