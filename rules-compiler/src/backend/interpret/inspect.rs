//! What the runtime reads of an interpreted sheet to explain and describe it.

use super::Values;
use crate::base::id::VariableId;
use crate::lang::Datum;
use crate::lang::operation::Question;
use crate::lang::table::EXPLANATION;
use crate::program::machine::{Given, Host};
use rules_runtime::objects::{Breakdowns, Contents};
use rules_runtime::sheet::Inspect;
use rules_runtime::{Error, Text, Value, case};
use std::cell::RefCell;

/// A sheet, and what takes the notes of a body that runs on it.
struct Noting<'n, Note>(&'n Values, RefCell<Note>);

impl<Note: FnMut(u32, Value)> Host for Noting<'_, Note> {
    fn answer(&self, question: &Question, operand: &Datum) -> Option<Datum> {
        self.0.answer(question, operand)
    }

    fn note(&self, line: u32, amount: Value) {
        self.1.borrow_mut()(line, amount);
    }

    fn effects(&self, object: u32) -> Vec<(Given, u32)> {
        self.0.effects(object)
    }
}

impl Inspect for Values {
    fn breakdowns(&self) -> &Breakdowns<Vec<u8>> {
        &self.plan.layout().breakdowns
    }

    fn stat_count(&self) -> usize {
        self.schema().stats().len()
    }

    fn stat_position(&self, name: &str) -> Option<usize> {
        self.schema().stat_names.get(name).map(VariableId::index)
    }

    fn stat_name(&self, position: usize) -> Text {
        (&self.schema().variables[position].name).into()
    }

    fn stat_value(&self, position: usize) -> Value {
        self.value(position.into()).unwrap_or(Value::Boolean(false))
    }

    fn local_value(&self, object: u32, local: &str) -> Option<Value> {
        let position = self.schema().scopes.position_of(object);
        let scope = &self.schema().scopes[position];
        let local = &self.schema().holdable.locals[position][scope.local_names.get(local)?];
        let instance = local.instances.get(&((object - scope.objects.start) as usize));
        self.tables().value(&self.local(local, instance.copied()), local.format).filter(|_| self.view().has(object))
    }

    fn note_amounts(&self, position: usize, note: &mut impl FnMut(u32, Value)) -> Option<()> {
        let Some(body) = self.plan.code().breakdowns.get(&position.into()) else { return Some(()) };
        self.run_for(body, &[], &Noting(self, RefCell::new(note))).ok().map(drop)
    }

    fn explanation(&self, object: u32, language: &str) -> Option<Text> {
        let tables = self.tables();
        let scope = self.schema().scopes.of_object(object);
        let columns = &tables[scope.table].columns;
        let mut column = tables[scope.table].column_names.get(EXPLANATION)?;
        if !language.is_empty() {
            let is_meant =
                |row| tables.languages.is_some_and(|table| case::same_name(&tables.row_name(table, row), language));
            column = columns[column].translations.iter().find(|&&(row, _)| is_meant(row))?.1;
        }
        columns[column].cells[(object - scope.objects.start) as usize].as_ref()?.as_text().cloned()
    }

    fn note_holes(&self, object: u32, given: &Given, note: &mut impl FnMut(u32, Value)) -> Result<(), Error> {
        self.run_of(&self.plan.code().holes, object, given, &Noting(self, RefCell::new(note))).map(drop)
    }
}
