//! A sheet whose steps are interpreted. The runtime's [`State`] drives it, as it drives generated ones.

use super::machine::Failure;
use super::{Interpreter, refusal};
use crate::check::{self, literal};
use crate::datum::Datum;
use crate::diagnostic::{Diagnostic, Diagnostics, Report};
use crate::id::{SheetId, VariableId, with_ids};
use crate::ir::{self, Body, Place, Step, Storage};
use crate::model::Notation;
use rules_runtime::error::{at_site, name_value};
use rules_runtime::sheet::{Recompute, State, not_settable};
use rules_runtime::{Error, ErrorKind, Value, number};

/// One sheet's inputs and stats.
#[derive(Clone, Debug)]
pub struct Instance(State<Values>);

#[derive(Clone, Debug)]
struct Values {
    interpreter: Interpreter,
    sheet: SheetId,
    /// Both have an entry for each variable.
    inputs: Vec<Datum>,
    stats: Vec<Datum>,
    registers: Vec<Datum>,
}

impl Interpreter {
    /// A sheet with these inputs, and the defaults of all others.
    ///
    /// # Errors
    /// If a name is unknown, if a value does not suit its input, or if a rule faults.
    pub fn instantiate(&self, sheet: &str, inputs: &[(&str, Value)]) -> Result<Instance, Error> {
        let id = self.rules.0.checked.sheet_names.get(sheet);
        let id = id.ok_or_else(|| refusal(ErrorKind::UnknownName, "no sheet is called \t", &[name_value(sheet)]))?;
        let variables = &self.rules.0.checked.sheets[id].variables;
        let defaults: Vec<Datum> = variables
            .iter()
            .map(|variable| variable.input_default().cloned().unwrap_or(variable.format.zero()))
            .collect();
        let mut values = Values {
            interpreter: self.clone(),
            sheet: id,
            stats: defaults.clone(),
            inputs: defaults,
            registers: Vec::new(),
        };
        values.inputs = values.with_inputs(inputs)?;
        let all = values.all_steps();
        State::new(|| values.clone(), &all, Instance)
    }

    /// Reads `text` as a value for an input, as it would be written in a cell.
    ///
    /// # Errors
    /// If there is no such input, or `text` is not of its format.
    pub fn parse_input(&self, sheet: &str, input: &str, text: &str) -> Result<Value, Report> {
        let checked = &self.rules.0.checked;
        let parse = || {
            let sheet = &checked.sheets[checked.sheet_names.find(sheet)?];
            let variable = &sheet.variables[sheet.stats.names.find(input)?];
            if variable.input_default().is_none() {
                return Err(Diagnostic::at(
                    variable.span,
                    format!("`{}` is calculated, so it cannot be set", variable.name),
                ));
            }
            let datum = literal::parse(text, variable.format, Notation::Point, &checked.tables);
            datum.and_then(|datum| checked.tables.value(&datum, variable.format)).ok_or_else(|| {
                literal::refusal(text, variable.format, Notation::Point, &checked.tables)
                    .placed(variable.span)
                    .label("the input that was set")
            })
        };
        parse().map_err(|problem| Diagnostics::only(problem, &self.rules.0.sources))
    }
}

impl Instance {
    pub(super) fn sheet(&self) -> SheetId {
        self.0.values().sheet
    }

    pub(super) fn read(&self, place: Place) -> Datum {
        self.0.values().read(place)
    }

    /// The value of a stat, or `None` if there is none by that name.
    pub fn get(&self, name: &str) -> Option<Value> {
        let values = self.0.values();
        values.value(values.checked().stats.names.get(name)?)
    }

    /// Every stat with its value, as they were declared.
    pub fn stats(&self) -> impl Iterator<Item = (&str, Value)> {
        let values = self.0.values();
        with_ids(&values.checked().variables)
            .filter_map(|(id, variable)| Some((variable.name.as_str(), values.value(id)?)))
    }

    /// Sets an input and recomputes what depends on it.
    ///
    /// # Errors
    /// If `name` is not an input, if `value` does not suit it, or if a rule faults.
    pub fn set(&mut self, name: &str, value: &Value) -> Result<(), Error> {
        let values = self.0.values();
        let (input, datum) = values.input(name, value)?;
        let mut dirty = vec![0; values.steps().len().div_ceil(64)];
        ir::dependents(values.steps(), &[input])
            .concat()
            .into_iter()
            .for_each(|step| dirty[step / 64] |= 1 << (step % 64));
        self.0.set(|values| &mut values.inputs[input], datum, &dirty)
    }

    /// Sets several inputs at once.
    ///
    /// # Errors
    /// As for [`Instance::set`].
    pub fn update(&mut self, inputs: &[(&str, Value)]) -> Result<(), Error> {
        let (inputs, all) = (self.0.values().with_inputs(inputs)?, self.0.values().all_steps());
        self.0.set_all(|values| &mut values.inputs, inputs, &all)
    }
}

impl Values {
    fn checked(&self) -> &check::Sheet {
        &self.interpreter.rules.0.checked.sheets[self.sheet]
    }

    fn steps(&self) -> &[Step] {
        &self.interpreter.program().sheets[self.sheet].steps
    }

    fn all_steps(&self) -> Vec<u64> {
        vec![u64::MAX; self.steps().len().div_ceil(64)]
    }

    fn read(&self, place: Place) -> Datum {
        match place {
            Place::Input(variable) => self.inputs[variable].clone(),
            Place::Stat(variable) => self.stats[variable].clone(),
            Place::Parameter(_) | Place::StatOf(..) => Datum::Boolean(false),
        }
    }

    fn value(&self, id: VariableId) -> Option<Value> {
        match (&self.stats[id], &self.interpreter.program().sheets[self.sheet].storage[id]) {
            (&Datum::Number(input), Storage::Input) => Some(Value::Number(number::unsigned_zero(input))),
            (datum, _) => self.interpreter.rules.0.checked.tables.value(datum, self.checked().variables[id].format),
        }
    }

    fn input(&self, name: &str, value: &Value) -> Result<(VariableId, Datum), Error> {
        let (rules, sheet) = (&self.interpreter.rules.0, self.checked());
        let id = sheet.stats.names.get(name).ok_or_else(|| not_settable(name, false))?;
        let variable = &sheet.variables[id];
        variable.input_default().ok_or_else(|| not_settable(name, true))?;
        let wrong = || {
            at_site(
                ErrorKind::WrongFormat,
                ir::wrong_format_site(variable, &rules.checked.tables, &rules.sources).into(),
                std::slice::from_ref(value),
            )
        };
        Ok((id, rules.checked.tables.datum(value, variable.format).ok_or_else(wrong)?))
    }

    fn with_inputs(&self, changes: &[(&str, Value)]) -> Result<Vec<Datum>, Error> {
        let mut inputs = self.inputs.clone();
        for (name, value) in changes {
            let (id, datum) = self.input(name, value)?;
            inputs[id] = datum;
        }
        Ok(inputs)
    }

    /// Runs one of the two bodies of each dirty step.
    fn run(
        &mut self,
        dirty: &[u64],
        body: impl Fn(&Step) -> Option<&Body>,
    ) -> Result<(), Option<(VariableId, Failure)>> {
        let (interpreter, mut registers) = (self.interpreter.clone(), std::mem::take(&mut self.registers));
        for (position, step) in interpreter.program().sheets[self.sheet].steps.iter().enumerate() {
            if dirty[position / 64] >> (position % 64) & 1 != 0 {
                let result =
                    interpreter.machine(&mut registers, &|place| self.read(place)).run(body(step).ok_or(None)?);
                self.stats[step.variable] = result.map_err(|failure| Some((step.variable, failure)))?;
            }
        }
        self.registers = registers;
        Ok(())
    }
}

impl Recompute for Values {
    fn tuned(&mut self, dirty: &[u64]) -> Option<()> {
        self.run(dirty, |step| step.routine.tuned.as_ref()).ok()
    }

    fn general(&mut self, dirty: &[u64]) -> Result<(), Error> {
        let Err(Some((variable, failure))) = self.run(dirty, |step| Some(&step.routine.general)) else { return Ok(()) };
        Err(failure.into_error(&self.checked().variables[variable].name, &self.interpreter.rules.0.sources))
    }
}
