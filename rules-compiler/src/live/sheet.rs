//! What generated sheets hold and call. A sheet stays with its generation until it is refreshed.

use super::interface::SheetPlaces;
use super::{Live, intern};
use crate::check::object::Scope;
use crate::datum::Datum;
use crate::interpret::{Instance, Interpreter, Values, unsigned};
use crate::rules::Rules;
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
    fn blank(&self, sheet: usize) -> Values {
        Values::blank(self, self.links().interface.sheets[sheet].id)
    }
}

#[doc(hidden)]
impl Live {
    pub fn blank(&self, sheet: usize) -> Values {
        self.current().blank(sheet)
    }

    pub fn instantiate(&self, sheet: usize, inputs: &[Value]) -> Result<Sheet, Error> {
        let mut values = self.blank(sheet);
        values.inputs = values.with_typed(sheet, inputs)?;
        values.computed().map(|state| Sheet::new(state, sheet))
    }
}

#[doc(hidden)]
impl Values {
    fn rules(&self) -> &Rules {
        self.interpreter.rules()
    }

    fn places(&self, sheet: usize) -> &SheetPlaces {
        &self.rules().links().interface.sheets[sheet]
    }

    fn with_typed(&self, sheet: usize, given: &[Value]) -> Result<Vec<Datum>, Error> {
        let mut inputs = self.inputs.clone();
        for (&input, value) in self.places(sheet).inputs.iter().zip(given) {
            inputs[input] = self.rules().incoming(value, self.checked().variables[input].format)?;
        }
        Ok(inputs)
    }

    fn outgoing(&self, datum: &Datum, format: crate::datum::Format) -> Value {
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
        self.outgoing(&self.datum(stat), self.checked().variables[stat].format)
    }

    pub fn text_stat(&self, sheet: usize, stat: usize) -> &str {
        self.stored(self.places(sheet).stats[stat]).as_text().map_or("", |text| text)
    }

    fn held_scope(&self, sheet: usize, scope: usize) -> (&Scope, &super::ids::Ids) {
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

    /// A local of an object that the sheet holds, and its format.
    fn held_local(&self, sheet: usize, scope: usize, local: usize, row: usize) -> (&Datum, crate::datum::Format) {
        let (position, ref locals) = self.places(sheet).scopes[scope];
        let (local, row) = (
            &self.checked().holdings.locals[position][locals[local]],
            self.held_scope(sheet, scope).1.position(row as u32),
        );
        (
            row.and_then(|row| local.instances.get(&row)).map_or(&local.default, |&instance| self.stored(instance)),
            local.format,
        )
    }

    pub fn typed_local(&self, sheet: usize, scope: usize, local: usize, row: usize) -> Value {
        let (datum, format) = self.held_local(sheet, scope, local, row);
        self.outgoing(&unsigned(datum), format)
    }

    pub fn text_local(&self, sheet: usize, scope: usize, local: usize, row: usize) -> &str {
        self.held_local(sheet, scope, local, row).0.as_text().map_or("", |text| text)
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
        let (rules, places) = (values.rules(), values.places(self.compiled));
        let masks = rules.links().masks[self.compiled]
            .get_or_init(|| values.layout().schedule.masks(values.program(), &places.inputs));
        let (dirty, input) = (masks[input].clone(), places.inputs[input]);
        let datum = rules.incoming(value, values.checked().variables[input].format)?;
        self.set(|values| &mut values.inputs[input], datum, &dirty)
    }

    pub fn set_inputs(&mut self, inputs: &[Value]) -> Result<(), Error> {
        let (inputs, all) = (self.values().with_typed(self.compiled, inputs)?, self.values().all_steps());
        self.set_all(|values| &mut values.inputs, inputs, &all)
    }

    /// This sheet under the rules of `generation`, unless it has those already.
    pub(super) fn under(&self, generation: &Interpreter) -> Result<Option<Self>, Error> {
        let is_stale = self.generation() != generation.links().generation;
        let carried =
            || self.carried_into(generation.blank(self.compiled), self.values().interpreter.blank(self.compiled));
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
