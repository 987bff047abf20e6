//! Random lists. Each type here has the methods of the generated type of the same name.

use super::Interpreter;
use crate::datum::Datum;
use crate::diagnostic::{Diagnostic, Diagnostics, Report};
use crate::ir::Place;
use crate::limits;
use crate::rules::Rules;
use rules_runtime::list::record::{Method, Quantity};
use rules_runtime::list::{self, Book, Exact, Formulas, pick};
use rules_runtime::random::Generator;
use rules_runtime::{Error, Value, case};
use std::cell::RefCell;
use std::fmt::{self, Debug, Display, Formatter};

/// A random list.
#[derive(Clone, Copy, Debug)]
pub struct List<'i> {
    interpreter: &'i Interpreter,
    index: u32,
}

/// Something that a list can drop.
#[derive(Clone, Copy)]
pub struct Archetype<'i> {
    rules: &'i Rules,
    pub(crate) index: u32,
}

/// One drop.
#[derive(Clone, Copy)]
pub struct Loot<'i> {
    rules: &'i Rules,
    pub(crate) loot: list::Loot<{ limits::ROLLED_PROPERTIES }>,
}

impl Rules {
    fn book(&self) -> Book<'_> {
        self.0.pages.book()
    }
}

impl Interpreter {
    /// Every list, in the order of their names.
    pub fn lists(&self) -> impl ExactSizeIterator<Item = List<'_>> {
        (0..self.rules.book().lists.count()).map(|index| List { interpreter: self, index })
    }

    /// The list called `name`, with or without `.list`.
    ///
    /// # Errors
    /// If there is none.
    pub fn list(&self, name: &str) -> Result<List<'_>, Report> {
        let index = self.rules.book().find_list(name).ok_or_else(|| {
            let problem = Diagnostic::general(format!("there is no list called `{name}`"));
            Diagnostics::only(problem.suggest(name, self.lists().map(List::name)), self.rules.sources())
        })?;
        Ok(List { interpreter: self, index })
    }

    /// Everything that any list can drop, in the order of their names.
    pub fn archetypes(&self) -> impl ExactSizeIterator<Item = Archetype<'_>> {
        (0..self.rules.book().archetypes.count()).map(|index| Archetype { rules: &self.rules, index })
    }

    /// The archetype with exactly this name.
    pub fn archetype(&self, name: &str) -> Option<Archetype<'_>> {
        self.rules.book().find_archetype(name).map(|index| Archetype { rules: &self.rules, index })
    }
}

impl<'i> List<'i> {
    pub(crate) fn checked(self) -> &'i crate::check::list::List {
        &self.interpreter.rules.0.checked.lists.all[self.index as usize]
    }

    /// Its path within its layer, without `.list`.
    pub fn name(self) -> &'i str {
        &self.checked().name
    }

    /// The names of its parameters.
    pub fn parameters(self) -> impl ExactSizeIterator<Item = &'i str> {
        self.interpreter.rules.book().parameter_names(self.index)
    }

    /// Whether its generated type has `generate`.
    pub fn drops_at_most_one(self) -> bool {
        self.checked().drops_at_most_one
    }

    /// The value that `text` spells for a parameter.
    ///
    /// # Errors
    /// If there is no such parameter, or `text` does not have its format.
    pub fn parse_argument(self, name: &str, text: &str) -> Result<Value, Report> {
        let (rules, list) = (&self.interpreter.rules, self.checked());
        let parse = || {
            let position = self.parameters().position(|known| case::same_name(known, name)).ok_or_else(|| {
                Diagnostic::general(format!("the list `{}` has no parameter called `{name}`", list.name))
                    .suggest(name, self.parameters())
            })?;
            let (_, format) = rules.0.checked.lists.slots[list.slots[position]];
            let placed = |problem: Diagnostic| problem.placed(list.parameters[position].span);
            self.interpreter.parse(text, format).map_err(|problem| placed(problem).label("the parameter that was set"))
        };
        parse().map_err(|problem| Diagnostics::only(problem, rules.sources()))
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
        let rules = &self.interpreter.rules;
        list::roll::<_, false>(&self.bind(arguments)?, self.index, rng, |loot| sink(Loot { rules, loot }))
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
        let rules = &self.interpreter.rules;
        let mut shares: Vec<_> = (0..rules.book().groups.count()).map(|_| None).collect();
        list::odds(&self.bind(arguments)?, self.index, &mut shares, |index, odds| {
            visit(Archetype { rules, index }, odds)
        })
    }

    fn bind(self, arguments: &[(&str, Value)]) -> Result<Bound<'i>, Error> {
        let (checked, book) = (&self.interpreter.rules.0.checked, self.interpreter.rules.book());
        let zeros: Vec<Datum> = checked.lists.slots.iter().map(|(_, format)| format.zero()).collect();
        let slots = book.bind(self.index, arguments, zeros, |slots, slot, value| {
            slots[slot as usize] = checked.tables.datum(value, checked.lists.slots[slot as usize].1)?;
            Some(())
        })?;
        Ok(Bound { interpreter: self.interpreter, book, slots, registers: RefCell::default() })
    }
}

/// The lists, with values for the parameters of one.
struct Bound<'i> {
    interpreter: &'i Interpreter,
    book: Book<'i>,
    slots: Vec<Datum>,
    registers: RefCell<Vec<Datum>>,
}

impl<'i> Formulas<'i> for Bound<'i> {
    fn book(&self) -> &Book<'i> {
        &self.book
    }

    fn evaluate<R: Generator + ?Sized>(&self, index: u32, rng: &mut R) -> Result<i64, Error> {
        let rules = &self.interpreter.rules.0;
        let (list, export) = &rules.checked.lists.formulas[index as usize];
        let words: Vec<u64> = (0..export.formula.draws()).map(|_| rng.next_u64()).collect();
        let read = |place| match place {
            Place::Parameter(position) => self.slots[rules.checked.lists.all[*list].slots[position]].clone(),
            Place::Draw(position) => Datum::Word(words[position]),
            _ => unreachable!("a list reads only its parameters"),
        };
        let routine = &self.interpreter.program().list_formulas[index as usize];
        let result = self.interpreter.machine(&mut self.registers.borrow_mut(), &read).run_routine(routine);
        let result = result.map_err(|failure| failure.into_error(&export.name, &rules.sources))?;
        Ok(result.as_number().expect("the formulas of lists are numbers") as i64)
    }

    fn weigh<R: Generator + ?Sized>(&self, group: u32, rng: &mut R) -> Result<Option<u32>, Error> {
        let (group, mut weights) = (self.book.groups.at(group), vec![0]);
        let Method::Weighed(totals) = group.method else { return Ok(None) };
        for line in self.book.lines.part(group.lines).iter() {
            if let Quantity::Formula(formula) = line.chance {
                weights.push(self.evaluate(formula, rng)?);
            }
        }
        Ok(pick::weighed(self.book.totals.part(totals), &mut weights, rng))
    }
}

impl<'i> Archetype<'i> {
    /// Its path or class name, as it was written.
    pub fn name(self) -> &'i str {
        self.rules.book().archetype_name(self.index)
    }

    /// The table and the number, from 0, of the row that it stands for.
    pub fn row(self) -> Option<(&'i str, usize)> {
        let checked = &self.rules.0.checked;
        checked.lists.archetypes[self.index as usize].row.map(|(table, row)| (checked.tables[table].name.as_str(), row))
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
        Archetype { rules: self.rules, index: self.loot.archetype(&self.rules.book()) }
    }

    /// The name and value of each property, in the order they were written.
    pub fn properties(self) -> impl ExactSizeIterator<Item = (&'i str, Value)> {
        self.loot.properties(self.rules.book())
    }

    /// The value of the property called `name`.
    pub fn get(self, name: &str) -> Option<Value> {
        self.loot.get(self.rules.book(), name)
    }
}

impl Display for Loot<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.loot.show(self.rules.book(), f)
    }
}

impl Debug for Loot<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}
