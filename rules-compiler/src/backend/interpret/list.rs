//! Random lists. Each type here has the methods of the generated type of the same name.

use super::Interpreter;
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::base::limits;
use crate::lang::{Datum, Format};
use crate::program::Place;
use crate::program::Program;
use crate::source::Report;
use rules_runtime::list::record::{Method, Quantity};
use rules_runtime::list::{self, Exact, Formulas, ListData, Property, pick};
use rules_runtime::random::Generator;
use rules_runtime::{Error, Value};
use std::cell::RefCell;
use std::fmt::{self, Debug, Display, Formatter};

/// A random list.
#[derive(Clone, Copy, Debug)]
pub struct List<'i> {
    pub(crate) interpreter: &'i Interpreter,
    index: u32,
}

/// Something that a list can drop.
#[derive(Clone, Copy)]
pub struct Archetype<'i> {
    program: &'i Program,
    pub(crate) index: u32,
}

/// One drop.
#[derive(Clone, Copy)]
pub struct Loot<'i> {
    program: &'i Program,
    pub(crate) loot: list::Loot<{ limits::ROLLED_WORDS }>,
}

impl Interpreter {
    /// Every list, in the order of their names.
    pub fn lists(&self) -> impl ExactSizeIterator<Item = List<'_>> {
        (0..self.program.list_bytes.data().lists.count()).map(|index| List { interpreter: self, index })
    }

    /// The list called `name`, with or without `.list`.
    ///
    /// # Errors
    /// If there is none.
    pub fn list(&self, name: &str) -> Result<List<'_>, Report> {
        let index = self.program.list_bytes.data().find_list(name).ok_or_else(|| {
            let problem = Diagnostic::general(format!("there is no list called `{name}`"));
            Diagnostics::only(problem.suggest(name, self.lists().map(List::name)), &self.program.sources)
        })?;
        Ok(List { interpreter: self, index })
    }

    /// Everything that any list can drop, in the order of their names.
    pub fn archetypes(&self) -> impl ExactSizeIterator<Item = Archetype<'_>> {
        (0..self.program.list_bytes.data().archetypes.count()).map(|index| Archetype { program: &self.program, index })
    }

    /// The archetype with exactly this name.
    pub fn archetype(&self, name: &str) -> Option<Archetype<'_>> {
        self.program.list_bytes.data().find_archetype(name).map(|index| Archetype { program: &self.program, index })
    }
}

impl<'i> List<'i> {
    pub(crate) fn schema(self) -> &'i crate::program::schema::List {
        &self.interpreter.program.schema.lists.all[self.index as usize]
    }

    /// Its path within its layer, without `.list`.
    pub fn name(self) -> &'i str {
        &self.schema().name
    }

    /// The names of its parameters.
    pub fn parameters(self) -> impl ExactSizeIterator<Item = &'i str> {
        self.interpreter.program.list_bytes.data().parameter_names(self.index)
    }

    /// Whether its generated type has `generate`.
    pub fn drops_at_most_one(self) -> bool {
        self.schema().drops_at_most_one
    }

    /// Rolls the list, and hands each drop to `sink`. It takes those of `arguments` that it names.
    ///
    /// # Errors
    /// If an argument is missing or has the wrong format, or if a formula faults.
    pub fn roll(
        self,
        rng: &mut (impl Generator + ?Sized),
        arguments: &[(&str, Value)],
        mut sink: impl FnMut(Loot<'i>),
    ) -> Result<(), Error> {
        let program = &self.interpreter.program;
        list::roll::<_, false>(&self.bind(arguments)?, self.index, rng, |loot| sink(Loot { program, loot }))
    }

    /// Visits each archetype that the list can drop, with how many one roll gives on average.
    ///
    /// # Errors
    /// As [`List::roll`], and if a formula that decides what drops is random, or the odds do not fit a `T`.
    pub fn odds<T: Exact>(
        self,
        arguments: &[(&str, Value)],
        mut visit: impl FnMut(Archetype<'i>, T),
    ) -> Result<(), Error> {
        let program = &self.interpreter.program;
        let mut shares: Vec<_> = (0..program.list_bytes.data().groups.count()).map(|_| None).collect();
        list::odds(&self.bind(arguments)?, self.index, &mut shares, |index, odds| {
            visit(Archetype { program, index }, odds)
        })
    }

    fn bind(self, arguments: &[(&str, Value)]) -> Result<Bound<'i>, Error> {
        let schema = &self.interpreter.program.schema;
        let data = self.interpreter.program.list_bytes.data();
        let zeros: Vec<Datum> = schema.lists.slots.iter().map(|(_, format)| format.zero()).collect();
        let slots = data.bind(self.index, arguments, zeros, |slots, slot, value| {
            slots[slot as usize] = schema.tables.datum(value, schema.lists.slots[slot as usize].1)?;
            Some(())
        })?;
        Ok(Bound { interpreter: self.interpreter, data, slots, registers: RefCell::default() })
    }
}

/// The lists, with values for the parameters of one.
struct Bound<'i> {
    interpreter: &'i Interpreter,
    data: ListData<'i>,
    slots: Vec<Datum>,
    registers: RefCell<Vec<Datum>>,
}

impl<'i> Formulas<'i> for Bound<'i> {
    const IS_EXTENDED: bool = true;

    fn data(&self) -> &ListData<'i> {
        &self.data
    }

    fn evaluate<R: Generator + ?Sized>(&self, index: u32, rng: &mut R) -> Result<i64, Error> {
        self.evaluate_row(index, 0, rng)
    }

    fn evaluate_row<R: Generator + ?Sized>(&self, index: u32, row: u32, rng: &mut R) -> Result<i64, Error> {
        let program = &self.interpreter.program;
        let lists = &program.schema.lists;
        let (purpose, export) = &lists.formulas[index as usize];
        let words: Vec<u64> = (0..export.draws).map(|_| rng.next_u64()).collect();
        let read = |place| match place {
            Place::Parameter(position) => {
                lists.slot(*purpose, position).map_or(Datum::Row(row as usize), |slot| self.slots[slot].clone())
            }
            Place::Draw(position) => Datum::RandomBits(words[position]),
            _ => unreachable!("a list reads only its parameters"),
        };
        let routine = &self.interpreter.program.code.list_formulas[index as usize];
        let result = self.interpreter.machine(&mut self.registers.borrow_mut(), &read).run_routine(routine);
        let result = result.map_err(|failure| failure.into_error(&export.name, &program.sources))?;
        Ok(purpose.encode(&result))
    }

    fn with(&self, slot: u32, value: Property<'i>) -> Self {
        let (_, format) = self.interpreter.program.schema.lists.slots[slot as usize];
        let mut slots = self.slots.clone();
        slots[slot as usize] = match value {
            Property::Integer(row) if matches!(format, Format::Row(_)) => Datum::Row(row as usize),
            Property::Integer(whole) => Datum::Number(whole.into()),
            Property::Number(number) => Datum::Number(number),
            Property::Boolean(boolean) => Datum::Boolean(boolean),
            Property::Text(text) => Datum::Text(text.into()),
            Property::Dice(dice) => Datum::Dice(dice),
        };
        Self { slots, registers: RefCell::default(), ..*self }
    }

    fn weigh<R: Generator + ?Sized>(&self, group: u32, rng: &mut R) -> Result<Option<u32>, Error> {
        let group = self.data.groups.at(group);
        let mut weights = vec![0];
        let Method::Weighed(totals) = group.method else { return Ok(None) };
        for line in self.data.lines.part(group.lines).iter() {
            if let Quantity::Formula(formula) = line.chance {
                weights.push(self.evaluate(formula, rng)?);
            }
        }
        Ok(pick::weighed(self.data.totals.part(totals), &mut weights, rng))
    }
}

impl<'i> Archetype<'i> {
    /// Its path or class name, as it was written.
    pub fn name(self) -> &'i str {
        self.program.list_bytes.data().archetype_name(self.index)
    }

    /// The table and the number, from 0, of the row that it stands for.
    pub fn row(self) -> Option<(&'i str, usize)> {
        let schema = &self.program.schema;
        schema.lists.archetypes[self.index as usize].row.map(|(table, row)| (schema.tables[table].name.as_str(), row))
    }
}

impl Debug for Archetype<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl<'i> Loot<'i> {
    /// What dropped.
    pub fn archetype(self) -> Archetype<'i> {
        Archetype { program: self.program, index: self.loot.archetype(&self.program.list_bytes.data()) }
    }

    /// The name and value of each property, in the order they were written.
    pub fn properties(self) -> impl ExactSizeIterator<Item = (&'i str, Value)> {
        self.loot.properties(self.program.list_bytes.data())
    }

    /// The value of the property called `name`.
    pub fn get(self, name: &str) -> Option<Value> {
        self.loot.get(self.program.list_bytes.data(), name)
    }
}

impl Display for Loot<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.loot.show(self.program.list_bytes.data(), f)
    }
}

impl Debug for Loot<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}
