//! An interpreted sheet's values. The runtime drives them through the same traits as generated ones.

use super::plan::Plan;
use super::stats::{Stats, to_word};
use crate::base::id::VariableId;
use crate::lang::table::Tables;
use crate::lang::{Datum, Type};
use crate::program::Program;
use crate::program::machine::{Failure, Host, Machine};
use crate::program::schema::{LimitKind, Local, Sheet};
use crate::program::{Body, Place, Step, Storage};
use rules_runtime::error::Sites;
use rules_runtime::objects::catalog::Fold;
use rules_runtime::objects::{Additions, Contents, Holdings, keep_result, set_gate};
use rules_runtime::sheet::{Recompute, State};
use rules_runtime::{Error, number};
use std::cell::RefCell;
use std::sync::Arc;

/// The values of an interpreted sheet.
#[derive(Clone, Debug)]
pub struct Values {
    pub(super) plan: Arc<Plan>,
    /// An entry for each variable up to the last input.
    pub(crate) inputs: Vec<Datum>,
    pub(super) stats: Stats,
    /// What the flat form works on.
    frame: Vec<u64>,
    pub(super) holdings: Holdings<Self>,
    pub(super) additions: Additions,
    #[cfg(feature = "live")]
    pub(super) withheld: rules_runtime::save::Withheld,
}

thread_local! {
    /// Shared by all sheets, so that they stay cheap to clone.
    static REGISTERS: RefCell<Vec<Datum>> = const { RefCell::new(Vec::new()) };
}

impl Values {
    pub(super) fn blank(plan: &Arc<Plan>) -> Self {
        let layout = plan.layout();
        let variables = plan.code().storage.len();
        let values = Self {
            plan: Arc::clone(plan),
            inputs: plan.default_inputs.clone(),
            stats: Stats::new(variables),
            frame: plan.flat.as_ref().map_or_else(Vec::new, |flat| flat.frame.clone()),
            holdings: Holdings::new(vec![0; layout.catalog.word_count()], vec![0; layout.cell_count]),
            additions: Additions::default(),
            #[cfg(feature = "live")]
            withheld: Default::default(),
        };
        if layout.catalog.always.is_empty() && layout.catalog.pools.is_empty() { values } else { State::begun(values) }
    }

    /// Blank values of the same sheet.
    #[cfg(feature = "live")]
    pub(crate) fn defaults(&self) -> Self {
        Self::blank(&self.plan)
    }

    #[inline]
    pub(crate) fn program(&self) -> &Program {
        &self.plan.program
    }

    #[inline]
    pub(crate) fn schema(&self) -> &Sheet {
        &self.program().schema.sheets[self.plan.sheet]
    }

    pub(super) fn tables(&self) -> &Tables {
        &self.program().schema.tables
    }

    /// A stat as formulas read it.
    #[inline]
    pub(crate) fn stored(&self, stat: VariableId) -> Datum {
        match &self.plan.code().storage[stat] {
            Storage::Input => self.inputs[stat].clone(),
            Storage::Constant(datum) => datum.clone(),
            Storage::Narrow => self.stats.get(stat, Type::Number),
            Storage::Field(ty) => self.stats.get(stat, *ty),
        }
    }

    /// A stat as the game sees it.
    #[inline]
    pub(crate) fn stat(&self, stat: VariableId) -> Datum {
        unsigned(self.stored(stat))
    }

    /// A local as the game sees it, given its `instance` in some object.
    pub(crate) fn local(&self, local: &Local, instance: Option<VariableId>) -> Datum {
        unsigned(instance.map_or_else(|| local.default.clone(), |instance| self.stored(instance)))
    }

    /// A stat that is a `STRING`.
    #[cfg(feature = "live")]
    pub(crate) fn text(&self, stat: VariableId) -> Option<&rules_runtime::Text> {
        match &self.plan.code().storage[stat] {
            Storage::Input => self.inputs[stat].as_text(),
            Storage::Constant(datum) => datum.as_text(),
            Storage::Narrow | Storage::Field(_) => self.stats.other(stat).as_text(),
        }
    }

    pub(super) fn number(&self, stat: Option<VariableId>) -> f64 {
        stat.and_then(|stat| self.stored(stat).as_number()).unwrap_or(0.0)
    }

    pub(super) fn read(&self, place: Place) -> Datum {
        match place {
            Place::Stat(stat) => self.stored(stat),
            Place::Input(input) => self.inputs[input].clone(),
            Place::Accumulator(position) => match &self.plan.code().accumulators[position] {
                accumulator if accumulator.fold == Fold::Tally => Datum::Number(self.view().tally(position) as f64),
                accumulator => Datum::Number(self.view().gathered(position, accumulator.operation)),
            },
            Place::Parameter(_) | Place::Draw(_) | Place::StatOf(..) | Place::Effect(_) => {
                unreachable!("a stat has no parameters")
            }
        }
    }

    /// Runs a body that reads this sheet.
    pub(crate) fn run(&self, body: &Body) -> Result<Datum, Failure> {
        self.run_for(body, &[], self)
    }

    /// Runs it for an effect with these values.
    pub(super) fn run_for(&self, body: &Body, given: &[u64], host: &dyn Host) -> Result<Datum, Failure> {
        let names = &self.plan.program.code.names;
        let read = |place| self.read(place);
        REGISTERS.with_borrow_mut(|registers| {
            Machine::new(self.tables(), names, registers, &read).with_host(host).run_for(body, given)
        })
    }

    /// Runs `step` for each step in `dirty`, and turns each gate once that is worked out.
    fn run_steps<E>(
        &mut self,
        dirty: &[u64],
        mut step: impl FnMut(&mut Self, &Plan, usize) -> Result<(), E>,
    ) -> Result<(), E> {
        let plan = Arc::clone(&self.plan);
        let holdable = &plan.program.schema.sheets[plan.sheet].holdable;
        for position in plan.layout().schedule.steps(dirty) {
            step(self, &plan, position)?;
            let variable = plan.code().steps[position].variable;
            if let Some(gate) = holdable.gate_of(variable) {
                let holds = self.stored(variable) == Datum::Boolean(true);
                set_gate(self, gate as u32, holds);
            }
        }
        Ok(())
    }

    fn run_fast(&mut self, frame: &mut [u64], dirty: &[u64]) -> Option<()> {
        for &(input, ty) in &self.plan.flat.as_ref()?.inputs {
            frame[input.index()] = to_word(&self.inputs[input], ty).unwrap_or(0);
        }
        let mut step = |values: &mut Self, plan: &Plan, position: usize| {
            if let Some((ref calls, stat, ty)) = plan.flat.as_ref()?.steps[position] {
                let word = calls.run(frame, values)?;
                frame[stat.index()] = word;
                values.stats.set_word(stat, word, ty);
            } else {
                let step = &plan.code().steps[position];
                keep(step, values.run(step.routine.fastest()).ok()?, &mut values.stats, frame);
            }
            Some(())
        };
        self.run_steps(dirty, |values, plan, position| step(values, plan, position).ok_or(())).ok()
    }
}

/// Keeps the result of a step that the machine has run. `frame` is empty where there is no flat form.
fn keep(step: &Step, result: Datum, stats: &mut Stats, frame: &mut [u64]) {
    if let Some(word) = frame.get_mut(step.variable.index()) {
        *word = to_word(&result, step.routine.fastest().result_type()).unwrap_or(0);
    }
    stats.set(step.variable, result);
}

/// Inside a sheet, a zero may have a sign.
#[inline]
fn unsigned(stat: Datum) -> Datum {
    if let Datum::Number(number) = stat { Datum::Number(number::unsigned_zero(number)) } else { stat }
}

impl Recompute for Values {
    fn fast(&mut self, dirty: &[u64]) -> Option<()> {
        let mut frame = std::mem::take(&mut self.frame);
        let outcome = self.run_fast(&mut frame, dirty);
        self.frame = frame;
        outcome
    }

    fn general(&mut self, dirty: &[u64]) -> Result<(), Error> {
        self.run_steps(dirty, |values, plan, position| {
            let step = &plan.code().steps[position];
            let result = values.run(&step.routine.general).map_err(|failure| {
                failure.into_error(&values.schema().variables[step.variable].name, &values.program().sources)
            })?;
            keep(step, result, &mut values.stats, &mut values.frame);
            Ok(())
        })
    }

    #[inline]
    fn keep_result(&mut self, is_last: bool) {
        keep_result(self, is_last);
    }

    fn excesses(&self) -> impl Iterator<Item = f64> {
        let holdings = &self.schema().holdable;
        let slots =
            holdings.slots.iter().zip(&self.holdings.cells).map(|(&size, &taken)| f64::from(taken) - self.number(size));
        holdings.limits.iter().map(|limit| self.number(Some(limit.excess))).chain(slots)
    }

    fn input_and_end(&self, limit: usize) -> Option<[f64; 2]> {
        let LimitKind::RangeEnd { input, end, .. } = self.schema().holdable.limits.get(limit)?.kind else {
            return None;
        };
        Some([self.inputs[input].as_number()?, self.number(Some(end))])
    }

    fn limit_sites(&self) -> Sites<'_> {
        Sites::Owned(&self.plan.layout().limit_sites)
    }
}
