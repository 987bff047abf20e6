//! An interpreted sheet, by name.

use super::{Interpreter, Values};
use crate::base::id::{SheetId, VariableId, with_ids};
use crate::lang::Datum;
use crate::program;
use crate::program::schema::Variable;
use rules_runtime::error::Cause;
use rules_runtime::error::name_value;
use rules_runtime::explain::{Explanation, explain};
use rules_runtime::objects::{Contents, Modifier, Object};
use rules_runtime::sheet::{Inspect, State, not_settable};
use rules_runtime::{Error, Value};
use std::sync::Arc;

/// One sheet: its inputs, what it holds, and its stats.
#[derive(Clone, Debug)]
pub struct Instance(pub(crate) State<Values>);

impl PartialEq for Instance {
    fn eq(&self, other: &Self) -> bool {
        let a = self.values();
        let b = other.values();
        (self.sheet(), &a.inputs, &a.holdings, &a.additions) == (other.sheet(), &b.inputs, &b.holdings, &b.additions)
    }
}

impl Interpreter {
    /// A sheet with these inputs, and the defaults of all others.
    ///
    /// # Errors
    /// If a name is unknown, if a value does not suit its input, or if a rule faults.
    pub fn instantiate(&self, sheet: &str, inputs: &[(&str, Value)]) -> Result<Instance, Error> {
        let id = self.program.schema.sheet_names.get(sheet);
        let id = id.ok_or_else(|| Cause::UnknownSheet.error(&[name_value(sheet)]))?;
        let mut values = self.blank(id);
        values.inputs = values.with_inputs(inputs)?;
        Instance::new(values)
    }
}

impl Instance {
    /// Works out every stat of blank values.
    pub(crate) fn new(values: Values) -> Result<Self, Error> {
        let plan = Arc::clone(&values.plan);
        let state = State::ignoring_limits(values, &plan.all_steps)?;
        let broken = state.violations().next();
        broken.map_or(Ok(Self(state)), Err)
    }

    pub(crate) fn sheet(&self) -> SheetId {
        self.values().plan.sheet
    }

    pub(crate) fn values(&self) -> &Values {
        self.0.values()
    }

    /// The value of a stat, or `None` if there is none by that name.
    pub fn get(&self, name: &str) -> Option<Value> {
        let values = self.values();
        values.value(values.schema().stat_names.get(name)?)
    }

    /// Every stat with its value, as they were declared.
    pub fn stats(&self) -> impl Iterator<Item = (&str, Value)> {
        let values = self.values();
        with_ids(values.schema().stats()).filter_map(|(id, variable)| Some((variable.name.as_str(), values.value(id)?)))
    }

    /// The position and value of each stat that is not as in `other`, a sheet of this kind with the same inputs.
    pub fn differences<'i>(&'i self, other: &'i Self) -> impl Iterator<Item = (usize, Value)> {
        let stats = (0..self.values().schema().stats().len()).map(VariableId::from);
        stats.filter(|&stat| !self.values().stats.is_same(&other.values().stats, stat)).filter_map(|stat| {
            let value = self.values().value(stat).filter(|value| Some(value) != other.values().value(stat).as_ref())?;
            Some((stat.index(), value))
        })
    }

    /// Sets an input or a pool, and recomputes what depends on it.
    ///
    /// # Errors
    /// If `name` is neither, if `value` does not suit it, or if a rule faults.
    pub fn set(&mut self, name: &str, value: &Value) -> Result<(), Error> {
        let schema = self.values().schema();
        if let Some(pool) = schema.stat_names.get(name).and_then(|stat| schema.holdable.pool_of(stat)) {
            let variable = &schema.variables[schema.holdable.pools[pool].variable];
            let level = value.as_number().ok_or_else(|| self.values().wrong_format(variable, value))?;
            return self.0.set_pool(pool as u32, level);
        }
        let (input, datum) = self.values().input(name, value)?;
        self.set_input(input, datum)
    }

    pub(crate) fn set_input(&mut self, input: VariableId, datum: Datum) -> Result<(), Error> {
        let plan = Arc::clone(&self.values().plan);
        self.0.set(|values| &mut values.inputs[input], datum, plan.dependents(input))
    }

    /// Sets several inputs at once.
    ///
    /// # Errors
    /// As for [`Instance::set`].
    pub fn update(&mut self, inputs: &[(&str, Value)]) -> Result<(), Error> {
        self.set_inputs(self.values().with_inputs(inputs)?)
    }

    pub(crate) fn set_inputs(&mut self, inputs: Vec<Datum>) -> Result<(), Error> {
        let plan = Arc::clone(&self.values().plan);
        self.0.set_all(|values| &mut values.inputs, inputs, &plan.all_steps)
    }

    /// How a stat came to its value, or `None` if there is none by that name.
    pub fn explain(&self, name: &str) -> Option<Explanation> {
        explain(self.values(), name)
    }

    /// Adds to a pool, and gives what really applied.
    ///
    /// # Errors
    /// If there is no such pool, or the sheet refuses the result.
    pub fn add(&mut self, pool: &str, amount: f64) -> Result<f64, Error> {
        self.0.add_to_pool(self.0.pool(pool)?, amount)
    }

    /// Takes all of `amount` out of a pool.
    ///
    /// # Errors
    /// As for [`Instance::add`], or if it holds less.
    pub fn spend(&mut self, pool: &str, amount: f64) -> Result<(), Error> {
        self.0.spend_from_pool(self.0.pool(pool)?, amount)
    }

    /// Lets time pass, and tells what expired.
    ///
    /// # Errors
    /// If a rule faults on the way.
    pub fn tick(&mut self, ticks: u32) -> Result<Vec<(Object, u32)>, Error> {
        self.0.tick(ticks).map(Iterator::collect)
    }

    /// Makes all of `steps` one change: limits and pools see only its result.
    ///
    /// # Errors
    /// If `steps` fails, or its result would break a limit. The sheet is then unchanged.
    pub fn change<T>(&mut self, steps: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        rules_runtime::sheet::as_one_change(self, |instance| &mut instance.0, steps)
    }

    /// Adds a modifier to an `OPEN` stat, under the name `source`.
    ///
    /// # Errors
    /// If the stat is not open, or the sheet refuses the result.
    pub fn add_modifier(&mut self, source: &str, modifier: &Modifier) -> Result<(), Error> {
        self.0.add_modifier(source.into(), modifier)
    }

    /// Removes the modifiers that were added under the name `source`, and tells how many there were.
    ///
    /// # Errors
    /// If the sheet refuses the result.
    pub fn remove_modifiers(&mut self, source: &str) -> Result<u32, Error> {
        self.0.remove_modifiers(source)
    }

    /// Each granted or installed object, with its stacks or pieces.
    pub fn granted(&self) -> impl Iterator<Item = (Object, u32)> {
        self.0.held()
    }

    /// A local variable of an object, if that is granted.
    pub fn local(&self, scope: &str, name: &str, local: &str) -> Option<Value> {
        self.values().local_value(self.values().find(scope, name)?, local)
    }

    /// The limits and slots that expiry has left exceeded.
    pub fn violations(&self) -> impl Iterator<Item = Error> {
        self.0.violations()
    }
}

impl Values {
    pub(super) fn value(&self, stat: VariableId) -> Option<Value> {
        self.tables().value(&self.stat(stat), self.schema().variables[stat].format)
    }

    fn input(&self, name: &str, value: &Value) -> Result<(VariableId, Datum), Error> {
        let program = self.program();
        let sheet = self.schema();
        let id = sheet.stat_names.get(name).ok_or_else(|| not_settable(name, false))?;
        let variable = &sheet.variables[id];
        variable.input_default.as_ref().ok_or_else(|| not_settable(name, true))?;
        let datum = program.schema.tables.datum(value, variable.format);
        Ok((id, datum.ok_or_else(|| self.wrong_format(variable, value))?))
    }

    fn wrong_format(&self, variable: &Variable, value: &Value) -> Error {
        program::wrong_format_site(variable, self.tables(), &self.program().sources)
            .into_error(std::slice::from_ref(value))
    }

    fn with_inputs(&self, changes: &[(&str, Value)]) -> Result<Vec<Datum>, Error> {
        let mut inputs = self.inputs.clone();
        for (name, value) in changes {
            let (id, datum) = self.input(name, value)?;
            inputs[id] = datum;
        }
        Ok(inputs)
    }
}
