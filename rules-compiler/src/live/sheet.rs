//! What generated sheets hold and call. A sheet stays with its generation until it is refreshed.

use super::ids::Ids;
use super::interface::SheetPlaces;
use super::{Live, intern};
use crate::check::object::{Local, Scope};
use crate::datum::{Datum, Format};
use crate::id::VariableId;
use crate::interpret::{Instance, Interpreter, Values};
use rules_runtime::sheet::State;
use rules_runtime::{Error, Names, Value};
use std::ops::{Deref, DerefMut, Range};

/// The state of a generated sheet.
#[derive(Clone, Debug)]
pub struct Sheet {
    /// Its by-name API.
    pub instance: Instance,
    /// Its position among the compiled sheets.
    compiled: usize,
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
        self.generation() == other.generation() && self.instance == other.instance
    }
}

impl Interpreter {
    fn linked_blank(&self, sheet: usize) -> Values {
        self.blank(self.links().interface.sheets[sheet].id)
    }
}

#[doc(hidden)]
impl Live {
    pub fn blank(&self, sheet: usize) -> Values {
        self.current().linked_blank(sheet)
    }

    pub fn instantiate(&self, sheet: usize, inputs: &[Value]) -> Result<Sheet, Error> {
        let mut values = self.blank(sheet);
        let defaults = std::mem::take(&mut values.inputs);
        values.inputs = values.with_typed(sheet, defaults, inputs)?;
        Instance::new(values).map(|instance| Sheet { instance, compiled: sheet })
    }
}

#[doc(hidden)]
impl Values {
    #[inline]
    fn places(&self, sheet: usize) -> &SheetPlaces {
        &self.rules().links().interface.sheets[sheet]
    }

    /// `inputs`, with the values of those that the game was compiled against.
    fn with_typed(&self, sheet: usize, mut inputs: Vec<Datum>, given: &[Value]) -> Result<Vec<Datum>, Error> {
        let variables = &self.checked().variables;
        for (&input, value) in self.places(sheet).inputs.iter().zip(given) {
            match (&mut inputs[input], value) {
                // Writing a whole `Datum` goes through the stack, and stalls.
                (Datum::Number(number), &Value::Number(given)) => *number = given,
                (datum, _) => *datum = self.rules().incoming(value, variables[input].format)?,
            }
        }
        Ok(inputs)
    }

    fn outgoing(&self, datum: &Datum, format: Format) -> Value {
        self.rules().outgoing(datum, format).expect("what the game reads has a compiled format")
    }

    /// An input as it was set.
    pub fn typed_input(&self, sheet: usize, input: usize) -> Value {
        let input = self.places(sheet).inputs[input];
        self.outgoing(&self.inputs[input], self.checked().variables[input].format)
    }

    #[inline]
    pub fn typed_stat(&self, sheet: usize, stat: usize) -> Value {
        let stat = self.places(sheet).stats[stat];
        self.outgoing(&self.stat(stat), self.checked().variables[stat].format)
    }

    pub fn text_stat(&self, sheet: usize, stat: usize) -> &str {
        self.text(self.places(sheet).stats[stat]).map_or("", |text| text)
    }

    fn held_scope(&self, sheet: usize, scope: usize) -> (&Scope, &Ids) {
        let scope = &self.checked().stats.scopes[self.places(sheet).scopes[scope].0];
        (scope, self.rules().links().ids(scope.table).expect("a compiled scope is a compiled table"))
    }

    pub fn objects(&self, sheet: usize, scope: usize) -> Range<u32> {
        self.held_scope(sheet, scope).0.objects.clone()
    }

    pub fn object_number(&self, sheet: usize, scope: usize, row: u32) -> Option<u32> {
        let (scope, ids) = self.held_scope(sheet, scope);
        Some(scope.object(ids.position(row)?))
    }

    pub fn object_row(&self, sheet: usize, scope: usize, number: u32) -> u32 {
        let (scope, ids) = self.held_scope(sheet, scope);
        ids.id((number - scope.objects.start) as usize)
    }

    /// A local, and the variable that holds it in the object `row` unless it has its default there.
    fn held_local(&self, sheet: usize, scope: usize, local: usize, row: usize) -> (&Local, Option<VariableId>) {
        let (position, ref locals) = self.places(sheet).scopes[scope];
        let local = &self.checked().holdings.locals[position][locals[local]];
        let row = self.held_scope(sheet, scope).1.position(row as u32);
        (local, row.and_then(|row| local.instances.get(&row).copied()))
    }

    pub fn typed_local(&self, sheet: usize, scope: usize, local: usize, row: usize) -> Value {
        let (local, instance) = self.held_local(sheet, scope, local, row);
        self.outgoing(&self.local(local, instance), local.format)
    }

    pub fn text_local(&self, sheet: usize, scope: usize, local: usize, row: usize) -> &str {
        let (local, instance) = self.held_local(sheet, scope, local, row);
        instance.map_or(local.default.as_text(), |instance| self.text(instance)).map_or("", |text| text)
    }
}

#[doc(hidden)]
impl Sheet {
    pub fn new(state: State<Values>, compiled: usize) -> Self {
        Self { instance: Instance(state), compiled }
    }

    fn generation(&self) -> u64 {
        self.values().rules().links().generation
    }

    pub fn set_input(&mut self, input: usize, value: &Value) -> Result<(), Error> {
        let values = self.values();
        let input = values.places(self.compiled).inputs[input];
        let datum = values.rules().incoming(value, values.checked().variables[input].format)?;
        self.instance.set_input(input, datum)
    }

    pub fn set_inputs(&mut self, inputs: &[Value]) -> Result<(), Error> {
        let values = self.values();
        self.instance.set_inputs(values.with_typed(self.compiled, values.inputs.clone(), inputs)?)
    }

    /// This sheet under the rules of `generation`, unless it has those already.
    pub(super) fn under(&self, generation: &Interpreter) -> Result<Option<Self>, Error> {
        let is_stale = self.generation() != generation.links().generation;
        let carried = || self.carried_into(generation.linked_blank(self.compiled), self.values().defaults());
        is_stale.then(|| Ok(Self::new(carried()?, self.compiled))).transpose()
    }

    pub fn refreshed(&self, live: &Live) -> Result<Option<Self>, Error> {
        self.under(&live.current())
    }

    pub fn names(&self) -> Names {
        intern::names(self.values().checked().stats.names.iter())
    }

    pub fn local_names(&self, scope: &str) -> Option<Names> {
        Some(intern::names(self.values().scope_called(scope)?.1.local_names.iter()))
    }
}
