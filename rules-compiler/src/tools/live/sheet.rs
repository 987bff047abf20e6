//! What generated sheets hold and call. A sheet stays with its generation until it is refreshed.

use super::generation::Generation;
use super::ids::Ids;
use super::interface::{ScopePlaces, SheetPlaces};
use super::{Live, intern};
use crate::backend::interpret::{Instance, Values};
use crate::base::id::VariableId;
use crate::lang::{Datum, Format};
use crate::program::schema::{Local, Scope};
use rules_runtime::sheet::State;
use rules_runtime::{Error, Names, Value};
use std::ops::{Deref, DerefMut, Range};
use std::sync::Arc;

/// The state of a generated sheet.
#[derive(Clone, Debug)]
pub struct Sheet {
    /// Its by-name API.
    pub instance: Instance,
    /// Its position among the compiled sheets.
    compiled: usize,
    generation: Arc<Generation>,
}

impl Deref for Sheet {
    type Target = State<Values>;

    fn deref(&self) -> &State<Values> {
        &self.instance.0
    }
}

impl DerefMut for Sheet {
    fn deref_mut(&mut self) -> &mut State<Values> {
        &mut self.instance.0
    }
}

impl PartialEq for Sheet {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.generation, &other.generation) && self.instance == other.instance
    }
}

#[doc(hidden)]
impl Live {
    /// A sheet with default inputs, and nothing worked out yet.
    pub fn blank(&self, sheet: usize) -> Sheet {
        let generation = self.current();
        Sheet { instance: Instance(State::blank(generation.blank(sheet))), compiled: sheet, generation }
    }

    pub fn instantiate(&self, sheet: usize, inputs: &[Value]) -> Result<Sheet, Error> {
        let generation = self.current();
        let mut values = generation.blank(sheet);
        values.inputs = generation.with_inputs(sheet, std::mem::take(&mut values.inputs), inputs)?;
        Instance::new(values).map(|instance| Sheet { instance, compiled: sheet, generation })
    }
}

impl Generation {
    fn blank(&self, sheet: usize) -> Values {
        self.interpreter.blank(self.interface.sheets[sheet].id)
    }

    /// `inputs`, with the values of those that the game was compiled against.
    fn with_inputs(&self, sheet: usize, mut inputs: Vec<Datum>, given: &[Value]) -> Result<Vec<Datum>, Error> {
        let places = &self.interface.sheets[sheet];
        let variables = &self.schema().sheets[places.id].variables;
        for (&input, value) in places.inputs.iter().zip(given) {
            match (&mut inputs[input], value) {
                // Writing a whole `Datum` goes through the stack, and stalls.
                (Datum::Number(number), &Value::Number(given)) => *number = given,
                (datum, _) => *datum = self.incoming(value, variables[input].format)?,
            }
        }
        Ok(inputs)
    }
}

#[doc(hidden)]
impl Sheet {
    #[inline]
    fn places(&self) -> &SheetPlaces {
        &self.generation.interface.sheets[self.compiled]
    }

    #[inline]
    fn format_of(&self, variable: VariableId) -> Format {
        self.values().schema().variables[variable].format
    }

    fn outgoing(&self, datum: &Datum, format: Format) -> Value {
        self.generation.outgoing(datum, format).expect("what the game reads has a compiled format")
    }

    /// An input as it was set.
    pub fn typed_input(&self, input: usize) -> Value {
        let input = self.places().inputs[input];
        self.outgoing(&self.values().inputs[input], self.format_of(input))
    }

    #[inline]
    pub fn typed_stat(&self, stat: usize) -> Value {
        let stat = self.places().stats[stat];
        self.outgoing(&self.values().stat(stat), self.format_of(stat))
    }

    pub fn text_stat(&self, stat: usize) -> &str {
        self.values().text(self.places().stats[stat]).map_or("", |text| text)
    }

    fn held_scope(&self, scope: usize) -> (&Scope, &Ids) {
        let scope = &self.values().schema().scopes[self.places().scopes[scope].position];
        (scope, self.generation.ids(scope.table).expect("a compiled scope is a compiled table"))
    }

    pub fn objects(&self, scope: usize) -> Range<u32> {
        self.held_scope(scope).0.objects.clone()
    }

    pub fn object_number(&self, scope: usize, row: u32) -> Option<u32> {
        let (scope, ids) = self.held_scope(scope);
        Some(scope.object(ids.position(row)?))
    }

    pub fn object_row(&self, scope: usize, number: u32) -> u32 {
        let (scope, ids) = self.held_scope(scope);
        ids.id((number - scope.objects.start) as usize)
    }

    /// For each compiled parameter of a scope, its position and its format now.
    fn parameters(&self, scope: usize) -> impl Iterator<Item = (usize, Format)> {
        let kind = &self.held_scope(scope).0.kind;
        self.places().scopes[scope].parameters.iter().map(|&position| (position, kind.parameters[position].format))
    }

    /// Turns the `chosen` values of an effect from the form that the game was compiled with into that of these rules.
    pub fn incoming_values(&self, scope: usize, values: &mut [u64], chosen: &mut u32) -> Result<(), Error> {
        let given = values.to_vec();
        let was_chosen = std::mem::take(chosen);
        for (compiled, (position, format)) in
            self.parameters(scope).enumerate().filter(|(compiled, _)| was_chosen >> compiled & 1 != 0)
        {
            values[position] = match format {
                Format::Row(_) => {
                    self.generation.incoming(&Value::Number(given[compiled] as f64), format)?.word(format)
                }
                _ => given[compiled],
            };
            *chosen |= 1 << position;
        }
        Ok(())
    }

    /// The opposite, for all of them.
    pub fn outgoing_values(&self, scope: usize, values: &mut [u64]) {
        let held = values.to_vec();
        for (value, (position, format)) in values.iter_mut().zip(self.parameters(scope)) {
            *value = match format {
                Format::Row(table) => {
                    self.generation.ids(table).map_or(0, |ids| ids.id(held[position] as usize).into())
                }
                _ => held[position],
            };
        }
    }

    /// The number of the pool whose stat this is.
    pub fn pool_of(&self, stat: usize) -> u32 {
        self.values().schema().holdable.pool_of(self.places().stats[stat]).expect("a reload keeps a pool a pool") as u32
    }

    /// A local, and the variable that holds it in the object `row` unless it has its default there.
    fn held_local(&self, scope: usize, local: usize, row: usize) -> (&Local, Option<VariableId>) {
        let ScopePlaces { position, ref locals, .. } = self.places().scopes[scope];
        let local = &self.values().schema().holdable.locals[position][locals[local]];
        let row = self.held_scope(scope).1.position(row as u32);
        (local, row.and_then(|row| local.instances.get(&row).copied()))
    }

    pub fn typed_local(&self, scope: usize, local: usize, row: usize) -> Value {
        let (local, instance) = self.held_local(scope, local, row);
        self.outgoing(&self.values().local(local, instance), local.format)
    }

    pub fn text_local(&self, scope: usize, local: usize, row: usize) -> &str {
        let (local, instance) = self.held_local(scope, local, row);
        instance.map_or(local.default.as_text(), |instance| self.values().text(instance)).map_or("", |text| text)
    }

    pub fn set_input(&mut self, input: usize, value: &Value) -> Result<(), Error> {
        let input = self.places().inputs[input];
        let datum = self.generation.incoming(value, self.format_of(input))?;
        self.instance.set_input(input, datum)
    }

    pub fn set_inputs(&mut self, inputs: &[Value]) -> Result<(), Error> {
        let inputs = self.generation.with_inputs(self.compiled, self.values().inputs.clone(), inputs)?;
        self.instance.set_inputs(inputs)
    }

    /// Sets the inputs of a blank sheet.
    pub fn put_inputs(&mut self, inputs: &[Value]) -> Result<(), Error> {
        self.values.inputs = self.generation.with_inputs(self.compiled, self.values().inputs.clone(), inputs)?;
        Ok(())
    }

    /// This sheet under the rules of `generation`, unless it has those already.
    pub(super) fn under(&self, generation: &Arc<Generation>) -> Result<Option<Self>, Error> {
        if Arc::ptr_eq(&self.generation, generation) {
            return Ok(None);
        }
        let state = self.carried_into(generation.blank(self.compiled), self.values().defaults())?;
        Ok(Some(Self { instance: Instance(state), compiled: self.compiled, generation: Arc::clone(generation) }))
    }

    pub fn refreshed(&self, live: &Live) -> Result<Option<Self>, Error> {
        self.under(&live.current())
    }

    pub fn names(&self) -> Names {
        intern::names(self.values().schema().stat_names.iter())
    }

    pub fn local_names(&self, scope: &str) -> Option<Names> {
        Some(intern::names(self.values().scope_called(scope)?.1.local_names.iter()))
    }
}
