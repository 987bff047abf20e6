//! What an interpreted sheet holds, as the runtime and formulas ask for it.

use super::Values;
use crate::lang::operation::{Aspect, Question};
use crate::lang::table::Search;
use crate::lang::{Datum, Format};
use crate::program::ObjectCode;
use crate::program::machine::{Given, Host};
use crate::program::schema::{Quantity, Scope};
use rules_runtime::objects::{Additions, Catalog, Contents, Flow, Held, Holdings, Object, View};
use rules_runtime::save::{Alias, Input, Inputs};
use rules_runtime::{Error, Text, Value};
use std::ops::Range;

impl Values {
    pub(crate) fn scope_called(&self, name: &str) -> Option<(usize, &Scope)> {
        let scopes = &self.schema().scopes;
        scopes.get(name, self.tables()).map(|position| (position, &scopes[position]))
    }

    /// Runs a body of `object` for an effect with these values, if it has one among `bodies`.
    pub(super) fn run_of(
        &self,
        bodies: &ObjectCode,
        object: u32,
        given: &Given,
        host: &dyn Host,
    ) -> Result<Option<Datum>, Error> {
        bodies.get(&object).map(|body| self.run_for(body, given, host)).transpose().map_err(|failure| {
            failure.into_error(self.schema().scopes.object_name(object, self.tables()), &self.program().sources)
        })
    }

    /// The format of a parameter, by its number in the catalogue.
    fn parameter_format(&self, parameter: u32) -> Option<Format> {
        let mut all = self.schema().scopes.iter().flat_map(|scope| &scope.kind.parameters);
        all.nth(parameter as usize).map(|parameter| parameter.format)
    }

    fn aspect(&self, aspect: Aspect, objects: &Range<u32>, row: usize) -> Datum {
        let view = self.view();
        let object = objects.start + row as u32;
        match aspect {
            Aspect::Acts => Datum::Boolean(view.has(object)),
            Aspect::Stacks => Datum::Number(view.stacks(object).into()),
            Aspect::IsHeld => Datum::Boolean(view.holds(object)),
            Aspect::AnyActs => Datum::Boolean(view.current(objects.clone()).is_some()),
            Aspect::Current => Datum::Row(view.current(objects.clone()).unwrap_or(0)),
            Aspect::Local { scope, local, .. } => {
                let local = &self.schema().holdable.locals[scope][local];
                self.local(local, local.instances.get(&row).copied().filter(|_| view.has(object)))
            }
        }
    }
}

impl Host for Values {
    fn effects(&self, object: u32) -> Vec<(Given, u32)> {
        self.view().each(object).collect()
    }

    fn answer(&self, question: &Question, operand: &Datum) -> Option<Datum> {
        Some(match *question {
            Question::Object(aspect, ref among) => self.aspect(aspect, &among.objects, operand.as_row()?),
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
    type Given = Given;
    type Effects = Vec<Held<Given>>;
    type Acting = Vec<u32>;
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

    fn view(&self) -> View<'_, Self> {
        self.holdings.view(&self.plan.layout().catalog)
    }

    fn parts(&mut self) -> (&Catalog<Vec<u8>>, &mut Holdings<Self>) {
        (&self.plan.layout().catalog, &mut self.holdings)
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

    fn requirement(&self, object: u32, given: &Given) -> Result<(), Error> {
        self.run_of(&self.plan.code().requirements, object, given, self).map(drop)
    }

    fn duration(&self, object: u32, given: &Given) -> Result<u32, Error> {
        let ticks = self.run_of(&self.plan.code().durations, object, given, self)?;
        Ok(ticks.as_ref().and_then(Datum::as_number).map_or(1, |ticks| ticks as u32))
    }

    fn flow(&self, pool: u32) -> Flow {
        let [least, greatest, rate] = self.schema().holdable.pools[pool as usize].flow.map(|quantity| match quantity {
            Quantity::Constant(number) => number,
            Quantity::Variable(variable) => self.number(Some(variable)),
        });
        Flow { least, greatest, rate }
    }

    fn row_with_key(&self, parameter: u32, key: &Value) -> Option<usize> {
        self.tables().datum(key, self.parameter_format(parameter)?)?.as_row()
    }

    fn key_of_row(&self, parameter: u32, row: usize) -> Value {
        let key = self.parameter_format(parameter).and_then(|format| self.tables().value(&Datum::Row(row), format));
        key.expect("the rows of a parameter have a key")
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

    fn fingerprint(&self) -> u64 {
        *self.plan.fingerprint.get_or_init(|| self.program().sources.fingerprint())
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
