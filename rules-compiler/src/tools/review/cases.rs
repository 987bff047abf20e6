//! Tries a body with every value of those of its inputs that have few. The others stay unknown.

use super::domain::Free;
use crate::base::id::VariableId;
use crate::lang::Datum;
use crate::lang::table::Tables;
use crate::program::schema::Parameter;
use crate::program::schema::Sheet;
use crate::program::{Body, Instruction, KnownTexts, Place, SheetCode, Step};
use crate::tools::review::partial::{self, Faults, MaybeKnown, PossibleFault};
use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow;

/// Instructions to run for one body, over all its cases.
const EFFORT: usize = 1 << 17;
/// Steps to follow back from one body. Those further away stay unknown.
const MOST_STEPS: usize = 128;

/// Where the bodies of one sheet or function get their values.
pub(super) struct Environment<'r> {
    pub(super) tables: &'r Tables,
    pub(super) names: &'r KnownTexts,
    sheet: Option<(&'r Sheet, &'r [Step])>,
    /// For each variable that has a step.
    positions: HashMap<VariableId, usize>,
    parameters: &'r [Parameter],
    /// The only rows that the first parameter can be, in the formula of a `rows:` line.
    pub(super) rows: Option<&'r [usize]>,
}

/// One value for each input that is tried, and the stats that follow from them.
pub(super) struct Case<'c> {
    environment: &'c Environment<'c>,
    inputs: Vec<(Place, Free<'c>, &'c Datum)>,
    stats: HashMap<VariableId, Datum>,
}

impl<'r> Environment<'r> {
    pub(super) fn of_function(parameters: &'r [Parameter], tables: &'r Tables, names: &'r KnownTexts) -> Self {
        Self { tables, names, sheet: None, positions: HashMap::new(), parameters, rows: None }
    }

    pub(super) fn of_sheet(
        sheet: &'r Sheet,
        program: &'r SheetCode,
        tables: &'r Tables,
        names: &'r KnownTexts,
    ) -> Self {
        let positions = program.steps.iter().enumerate().map(|(position, step)| (step.variable, position)).collect();
        Self { tables, names, sheet: Some((sheet, &program.steps)), positions, parameters: &[], rows: None }
    }

    /// The nearest steps that `body` depends on, in the order they run.
    fn steps_before(&self, body: &Body) -> Vec<&'r Step> {
        let Some((_, steps)) = self.sheet else { return Vec::new() };
        let mut found = BTreeSet::new();
        let mut bodies = std::collections::VecDeque::from([body]);
        while let Some(body) = bodies.pop_front() {
            for &position in body.stats_read().filter_map(|stat| self.positions.get(&stat)) {
                if found.len() < MOST_STEPS && found.insert(position) {
                    bodies.push_back(&steps[position].routine.general);
                }
            }
        }
        found.into_iter().map(|position| &steps[position]).collect()
    }

    fn free(&self, place: Place) -> Option<Free<'r>> {
        match place {
            Place::Input(input) => Free::input(&self.sheet?.0.variables[input]),
            Place::Parameter(position) => Free::parameter(&self.parameters[position]),
            _ => None,
        }
    }

    fn values(&self, place: Place, free: Free<'_>, most: usize) -> Option<Vec<Datum>> {
        match self.rows.filter(|_| place == Place::Parameter(0)) {
            Some(rows) => (rows.len() <= most).then(|| rows.iter().copied().map(Datum::Row).collect()),
            None => free.values(most, self.tables),
        }
    }

    /// Visits the cases of `body` until `visit` has seen enough. Those that an earlier step refuses are left out.
    pub(super) fn cases(&self, body: &Body, mut visit: impl FnMut(&Case<'_>) -> ControlFlow<()>) {
        let steps = self.steps_before(body);
        let bodies = || [body].into_iter().chain(steps.iter().map(|step| &step.routine.general));
        let mut affordable = EFFORT / bodies().map(|body| body.registers.len()).sum::<usize>();
        let mut tried: Vec<(Place, Free<'_>, Vec<Datum>)> = Vec::new();
        for instruction in bodies().flat_map(Body::instructions) {
            if let &Instruction::Read(place) = instruction
                && tried.iter().all(|&(known, ..)| known != place)
                && let Some(free) = self.free(place)
                && let Some(values) = self.values(place, free, affordable).filter(|values| !values.is_empty())
            {
                affordable /= values.len();
                tried.push((place, free, values));
            }
        }
        _ = (0..tried.iter().map(|(.., values)| values.len()).product()).try_for_each(|mut number: usize| {
            let inputs = tried.iter().map(|(place, free, values)| {
                let value = &values[number % values.len()];
                number /= values.len();
                (*place, *free, value)
            });
            let mut case = Case { environment: self, inputs: inputs.collect(), stats: HashMap::new() };
            for step in &steps {
                let Ok(guess) = case.run(&step.routine.general, &mut |_| {}) else { return ControlFlow::Continue(()) };
                case.stats.extend(guess.map(|datum| (step.variable, datum)));
            }
            visit(&case)
        });
    }
}

impl Case<'_> {
    pub(super) fn read(&self, place: Place) -> MaybeKnown {
        match place {
            Place::Stat(stat) => self.stats.get(&stat).cloned(),
            _ => self.inputs.iter().find(|&&(known, ..)| known == place).map(|&(.., value)| value.clone()),
        }
    }

    pub(super) fn run(&self, body: &Body, doubt: &mut dyn FnMut(PossibleFault<'_>)) -> Result<MaybeKnown, Faults> {
        partial::run(body, self.environment.tables, self.environment.names, &|place| self.read(place), doubt)
    }

    /// "Level = 5, Weapon = Axe", unless no input is tried.
    pub(super) fn described(&self) -> Option<String> {
        let shown = |&(_, free, datum): &(Place, Free<'_>, &Datum)| {
            Some(format!("{} = {}", free.name, self.environment.tables.value(datum, free.format)?))
        };
        let inputs: Vec<String> = self.inputs.iter().filter_map(shown).collect();
        (!inputs.is_empty()).then(|| inputs.join(", "))
    }
}
