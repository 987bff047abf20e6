//! An interpreted sheet's values. The runtime drives them through the same traits as generated ones.

use super::machine::Failure;
use super::words::{to_datum, to_word};
use super::{Interpreter, Tuning};
use crate::check;
use crate::datum::Datum;
use crate::id::{SheetId, VariableId};
use crate::ir::{Ask, Body, Layout, Op, Place, SheetProgram, Step, Storage, Type, Word};
use crate::table::{Search, Tables};
use rules_runtime::explain::Notes;
use rules_runtime::objects::catalog::Fold;
use rules_runtime::objects::{Catalog, Contents, Extras, Holdings, Object, View};
use rules_runtime::sheet::{Recompute, State};
use rules_runtime::{Error, ErrorKind, Text, Value, case, number};
use std::cell::RefCell;
use std::ops::Range;

/// The values of an interpreted sheet.
#[derive(Clone, Debug)]
pub struct Values {
    pub(crate) interpreter: Interpreter,
    pub(crate) sheet: SheetId,
    /// An entry for each variable up to the last input.
    pub(crate) inputs: Vec<Datum>,
    stats: Vec<Datum>,
    /// The stats again, as the quick path reads them.
    frame: Vec<u64>,
    pub(crate) holdings: Holdings<Vec<u64>, Vec<u32>>,
    pub(crate) extras: Extras,
}

thread_local! {
    /// Shared by all sheets, so that they stay cheap to clone.
    static REGISTERS: RefCell<Vec<Datum>> = const { RefCell::new(Vec::new()) };
}

impl Values {
    /// With default inputs, and nothing worked out yet.
    pub(crate) fn blank(interpreter: &Interpreter, sheet: SheetId) -> Self {
        let (checked, layout) = (&interpreter.rules.0.checked.sheets[sheet], interpreter.layout(sheet));
        let inputs = checked
            .declared()
            .iter()
            .take(checked.inputs().last().map_or(0, |(input, _)| input.index() + 1))
            .map(|variable| variable.input_default().cloned().unwrap_or(Datum::Boolean(false)))
            .collect();
        let constant = |storage: &Storage| {
            if let Storage::Constant(datum) = storage { datum.clone() } else { Datum::Number(0.0) }
        };
        let stats = interpreter.program().sheets[sheet].storage.iter().map(constant).collect();
        let holdings = Holdings { words: vec![0; layout.catalog.word_count()], cells: vec![0; layout.cell_count] };
        State::with_granted(Self {
            interpreter: interpreter.clone(),
            sheet,
            inputs,
            stats,
            frame: interpreter.rules.0.quick(sheet).frame.clone(),
            holdings,
            extras: Extras::default(),
        })
    }

    pub(crate) fn checked(&self) -> &check::Sheet {
        &self.interpreter.rules.0.checked.sheets[self.sheet]
    }

    pub(crate) fn tables(&self) -> &Tables {
        &self.interpreter.rules.0.checked.tables
    }

    pub(crate) fn program(&self) -> &SheetProgram {
        &self.interpreter.program().sheets[self.sheet]
    }

    pub(crate) fn layout(&self) -> &Layout {
        self.interpreter.layout(self.sheet)
    }

    /// Works out every stat of blank values.
    pub(crate) fn computed(self) -> Result<State<Self>, Error> {
        let all = self.all_steps();
        let state = State::ignoring_limits(self, &all)?;
        let broken = state.violations().next();
        broken.map_or(Ok(state), Err)
    }

    pub(crate) fn all_steps(&self) -> Vec<u64> {
        vec![u64::MAX; self.layout().schedule.chunks.len()]
    }

    #[inline]
    pub(crate) fn stored(&self, variable: VariableId) -> &Datum {
        let is_input = matches!(self.program().storage[variable], Storage::Input);
        if is_input { &self.inputs[variable] } else { &self.stats[variable] }
    }

    #[inline]
    pub(crate) fn read(&self, place: Place) -> Datum {
        match place {
            Place::Stat(variable) => self.stored(variable).clone(),
            Place::Input(variable) => self.inputs[variable].clone(),
            Place::Accumulator(position) => match &self.program().accumulators[position] {
                accumulator if accumulator.fold == Fold::Tally => Datum::Whole(self.view().tally(position)),
                accumulator => Datum::Number(self.view().gathered(position, accumulator.operation)),
            },
            Place::Parameter(_) | Place::Draw(_) | Place::StatOf(..) => Datum::Boolean(false),
        }
    }

    /// Answers an [`Op::Ask`].
    pub(crate) fn answer(&self, question: &Ask, operand: &Datum) -> Option<Datum> {
        Some(match *question {
            Ask::Has(ref objects) => Datum::Boolean(self.view().has(objects.start + operand.as_row()? as u32)),
            Ask::Stacks(ref objects) => {
                Datum::Whole(self.view().stacks(objects.start + operand.as_row()? as u32).into())
            }
            Ask::Apply { open, stages: [first, last] } => {
                Datum::Number(self.extras.apply(open, first, last, operand.as_number()?))
            }
            Ask::AddPercent { open, priority } => {
                Datum::Number(self.extras.add_percent(open, priority, operand.as_number()?))
            }
        })
    }

    pub(crate) fn datum(&self, variable: VariableId) -> Datum {
        unsigned(self.stored(variable))
    }

    pub(crate) fn value(&self, variable: VariableId) -> Option<Value> {
        self.tables().value(&self.datum(variable), self.checked().variables[variable].format)
    }

    /// Runs a body that reads this sheet.
    pub(super) fn run(&self, body: &Body, notes: &RefCell<Notes>) -> Result<Datum, Failure> {
        let host = |op: &Op, operand: &Datum| match op {
            Op::Ask(question) => self.answer(question, operand),
            Op::Note(line) => {
                operand.as_value().map(|value| notes.borrow_mut().add(*line, value)).map(|()| Datum::Boolean(true))
            }
            _ => None,
        };
        REGISTERS.with_borrow_mut(|registers| {
            self.interpreter.machine(registers, &|place| self.read(place)).with_host(&host).run(body)
        })
    }

    fn run_tuned(&mut self, interpreter: &Interpreter, frame: &mut [u64], dirty: &[u64]) -> Option<()> {
        let (steps, quick) = (&interpreter.program().sheets[self.sheet].steps, interpreter.rules.0.quick(self.sheet));
        for &(input, ty) in &quick.inputs {
            frame[input.index()] = to_word(&self.inputs[input], ty).unwrap_or(0);
        }
        for position in interpreter.layout(self.sheet).schedule.steps(dirty) {
            let (&Step { variable, ref routine }, &(ty, ref words)) = (&steps[position], &quick.steps[position]);
            let Some(words) = words else {
                self.stats[variable] = self.run(routine.tuned.as_ref()?, &RefCell::default()).ok()?;
                frame[variable.index()] = to_word(&self.stats[variable], ty).unwrap_or(0);
                continue;
            };
            let word = words.run(frame, self)?;
            frame[variable.index()] = word;
            // Writing a whole `Datum` goes through the stack, and stalls.
            match (&mut self.stats[variable], ty) {
                (Datum::Number(number), Type::Whole) => *number = i64::of(word) as f64,
                (Datum::Number(number), Type::Number) => *number = f64::of(word),
                (stat, _) => *stat = to_datum(word, ty),
            }
        }
        Some(())
    }

    pub(crate) fn scope_called(&self, name: &str) -> Option<(usize, &check::object::Scope)> {
        self.checked()
            .stats
            .scopes
            .iter()
            .enumerate()
            .find(|(_, scope)| case::same_name(&self.tables()[scope.table].name, name))
    }

    fn number(&self, variable: Option<VariableId>) -> f64 {
        variable.and_then(|variable| self.read(Place::Stat(variable)).as_number()).unwrap_or(0.0)
    }
}

/// A stat as the game sees it. Inside a sheet, a zero may have a sign.
#[inline]
pub(crate) fn unsigned(stat: &Datum) -> Datum {
    if let Datum::Number(number) = *stat { Datum::Number(number::unsigned_zero(number)) } else { stat.clone() }
}

impl Recompute for Values {
    fn tuned(&mut self, dirty: &[u64]) -> Option<()> {
        let interpreter =
            Some(self.interpreter.clone()).filter(|interpreter| interpreter.tuning == Tuning::Optimized)?;
        let mut frame = std::mem::take(&mut self.frame);
        let outcome = self.run_tuned(&interpreter, &mut frame, dirty);
        self.frame = frame;
        outcome
    }

    fn general(&mut self, dirty: &[u64]) -> Result<(), Error> {
        let interpreter = self.interpreter.clone();
        let rules = &interpreter.rules.0;
        for position in interpreter.layout(self.sheet).schedule.steps(dirty) {
            let Step { variable, routine } = &interpreter.program().sheets[self.sheet].steps[position];
            let datum = self.run(&routine.general, &RefCell::default());
            let datum = datum
                .map_err(|failure| failure.into_error(&self.checked().variables[*variable].name, &rules.sources))?;
            self.frame[*variable] = to_word(&datum, rules.quick(self.sheet).steps[position].0).unwrap_or(0);
            self.stats[*variable] = datum;
        }
        Ok(())
    }

    fn excesses(&self) -> impl Iterator<Item = f64> {
        let holdings = &self.checked().holdings;
        let slots =
            holdings.slots.iter().zip(&self.holdings.cells).map(|(&size, &taken)| f64::from(taken) - self.number(size));
        holdings.limits.iter().map(|limit| self.number(Some(limit.excess))).chain(slots)
    }

    fn site(&self, limit: usize) -> (ErrorKind, Text) {
        let (kind, site) = &self.layout().violations[limit];
        (*kind, site.into())
    }
}

impl Contents for Values {
    type Bytes = Vec<u8>;
    type Words = Vec<u64>;
    type Cells = Vec<u32>;
    type Dirty = Vec<u64>;

    fn view(&self) -> View<'_, Vec<u8>> {
        self.holdings.view(&self.layout().catalog)
    }

    fn parts(&mut self) -> (&Catalog<Vec<u8>>, &mut Holdings<Vec<u64>, Vec<u32>>) {
        (&self.interpreter.layout(self.sheet).catalog, &mut self.holdings)
    }

    fn clean(&self) -> Vec<u64> {
        vec![0; self.layout().schedule.chunks.len()]
    }

    fn label(&self, label: u32) -> Text {
        self.layout().labels[label as usize].clone()
    }

    fn object(&self, object: u32) -> Object {
        let scope = &self.tables()[self.checked().scope_of(object).table].name;
        Object::new(scope.into(), self.checked().object_name(object, self.tables()).into())
    }

    fn scope(&self, scope: &str) -> Option<Range<u32>> {
        Some(self.scope_called(scope)?.1.objects.clone())
    }

    fn find(&self, scope: &str, key: &str) -> Option<u32> {
        let (_, scope) = self.scope_called(scope)?;
        Some(scope.object(self.tables()[scope.table].search(&[&Datum::Text(key.into())], Search::Exact)?))
    }

    fn requirement(&self, object: u32) -> Result<(), Error> {
        let requirements = &self.program().requirements;
        let Ok(position) = requirements.binary_search_by_key(&object, |&(object, _)| object) else { return Ok(()) };
        let checked = self.run(&requirements[position].1, &RefCell::default());
        checked.map(drop).map_err(|failure| {
            failure.into_error(self.checked().object_name(object, self.tables()), &self.interpreter.rules.0.sources)
        })
    }

    fn slot_size(&self, slot: u32) -> i64 {
        self.number(self.checked().holdings.slots.get(slot as usize).copied().flatten()) as i64
    }

    fn extras(&self) -> Option<&Extras> {
        Some(&self.extras)
    }

    fn extras_mut(&mut self) -> Option<&mut Extras> {
        Some(&mut self.extras)
    }
}

impl rules_runtime::save::Inputs for Values {
    fn input(&self, input: u32) -> Option<Value> {
        let (id, variable) = self.checked().inputs().nth(input as usize)?;
        self.tables().value(&self.inputs[id], variable.format)
    }

    fn put_input(&mut self, input: u32, value: &Value) -> Option<()> {
        let (id, format) = self.checked().inputs().nth(input as usize).map(|(id, variable)| (id, variable.format))?;
        self.inputs[id] = self.tables().datum(value, format)?;
        Some(())
    }
}
