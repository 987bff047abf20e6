//! What an interpreted sheet holds, as the runtime and formulas ask for it.

use super::Values;
use crate::lang::Datum;
use crate::lang::operation::Question;
use crate::lang::table::Search;
use crate::program::schema::Scope;
use rules_runtime::objects::{Additions, Contents, Holdings, Object, Parts, View};
use rules_runtime::save::{Alias, Input, Inputs};
use rules_runtime::{Error, Text, Value};
use std::ops::Range;

impl Values {
    pub(crate) fn scope_called(&self, name: &str) -> Option<(usize, &Scope)> {
        let scopes = &self.schema().scopes;
        scopes.get(name, self.tables()).map(|position| (position, &scopes[position]))
    }

    /// Answers an [`Op::Ask`](crate::lang::operation::Op::Ask).
    pub(super) fn answer(&self, question: &Question, operand: &Datum) -> Option<Datum> {
        Some(match *question {
            Question::Has(ref objects) => Datum::Boolean(self.view().has(objects.start + operand.as_row()? as u32)),
            Question::Stacks(ref objects) => {
                Datum::Number(self.view().stacks(objects.start + operand.as_row()? as u32).into())
            }
            Question::Apply { open, stages: [first, last] } => {
                Datum::Number(self.additions.apply(open, first, last, operand.as_number()?))
            }
            Question::Strongest { open, rivalry, is_bonus } => {
                Datum::Number(self.additions.strongest(open, rivalry, is_bonus, operand.as_number()?))
            }
            Question::AddPercent { open, priority } => {
                Datum::Number(self.additions.add_percent(open, priority, operand.as_number()?))
            }
        })
    }
}

impl Contents for Values {
    type Bytes = Vec<u8>;
    type Words = Vec<u64>;
    type Cells = Vec<u32>;
    type Dirty = Vec<u64>;

    #[cfg(feature = "live")]
    #[inline]
    fn follow(&mut self, change: rules_runtime::objects::Change) {
        self.withheld.follow(change);
    }

    #[cfg(feature = "live")]
    fn withheld(&self) -> Option<&rules_runtime::save::Withheld> {
        Some(&self.withheld)
    }

    #[cfg(feature = "live")]
    fn withhold(&mut self, withheld: rules_runtime::save::Withheld) {
        self.withheld = withheld;
    }

    fn view(&self) -> View<'_, Vec<u8>> {
        self.holdings.view(&self.plan.layout().catalog)
    }

    fn parts(&mut self) -> Parts<'_, Vec<u8>> {
        self.holdings.parts(&self.plan.layout().catalog)
    }

    fn holdings(&self) -> Holdings<Vec<u64>, Vec<u32>> {
        self.holdings.clone()
    }

    fn clean(&self) -> Vec<u64> {
        vec![0; self.plan.layout().schedule.chunks.len()]
    }

    fn label(&self, label: u32) -> Text {
        self.plan.layout().labels[label as usize].clone()
    }

    fn object(&self, object: u32) -> Object {
        let scope = &self.tables()[self.schema().scopes.of_object(object).table].name;
        Object::new(scope.into(), self.schema().scopes.object_name(object, self.tables()).into())
    }

    fn scope(&self, scope: &str) -> Option<Range<u32>> {
        Some(self.scope_called(scope)?.1.objects.clone())
    }

    fn find(&self, scope: &str, key: &str) -> Option<u32> {
        let (_, scope) = self.scope_called(scope)?;
        Some(scope.object(self.tables()[scope.table].search(&[&Datum::Text(key.into())], Search::Exact)?))
    }

    fn requirement(&self, object: u32) -> Result<(), Error> {
        let requirements = &self.plan.code().requirements;
        let Ok(position) = requirements.binary_search_by_key(&object, |&(object, _)| object) else { return Ok(()) };
        self.run(&requirements[position].1).map(drop).map_err(|failure| {
            failure.into_error(self.schema().scopes.object_name(object, self.tables()), &self.program().sources)
        })
    }

    fn slot_size(&self, slot: u32) -> i64 {
        self.number(self.schema().holdable.slots.get(slot as usize).copied().flatten()) as i64
    }

    fn additions(&self) -> Option<&Additions> {
        Some(&self.additions)
    }

    fn additions_mut(&mut self) -> Option<&mut Additions> {
        Some(&mut self.additions)
    }
}

impl Inputs for Values {
    fn declared(&self) -> &[Input] {
        &self.plan.layout().inputs
    }

    fn aliases(&self) -> &[Alias] {
        &self.plan.layout().aliases
    }

    fn input(&self, input: u32) -> Option<Value> {
        let id = *self.plan.inputs.get(input as usize)?;
        self.tables().value(&self.inputs[id], self.schema().variables[id].format)
    }

    fn put_input(&mut self, input: u32, value: &Value) -> Option<()> {
        let id = *self.plan.inputs.get(input as usize)?;
        self.inputs[id] = self.tables().datum(value, self.schema().variables[id].format)?;
        Some(())
    }
}
