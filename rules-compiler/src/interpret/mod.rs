//! Runs the IR without compiling it, for the CLI and for tests of generated code.

mod list;
mod machine;
#[cfg(feature = "review")]
pub(crate) mod partial;
mod sheet;
mod values;
mod words;

pub use list::{Archetype, List, Loot};
pub use sheet::Instance;
pub use values::Values;
#[cfg(feature = "live")]
pub(crate) use values::unsigned;
pub(crate) use words::Quick;

use crate::check::ParameterKind;
use crate::datum::Datum;
use crate::diagnostic::{Diagnostic, Diagnostics, Report};
use crate::id::SheetId;
use crate::ir::{Body, Instruction, Layout, Names, Op, Place, Program};
use crate::rules::Rules;
use crate::source::{FileKind, Sources};
use machine::Machine;
use rules_runtime::error::{at_site, name_value};
use rules_runtime::random::Generator;
use rules_runtime::{Error, ErrorKind, Value};

/// Which form of the IR to run. All give the same results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tuning {
    /// The rules as they were lowered, with every check in place.
    Plain,
    /// The same code that is emitted.
    Optimized,
}

/// Runs a set of [`Rules`].
#[derive(Clone, Debug)]
pub struct Interpreter {
    rules: Rules,
    tuning: Tuning,
}

/// What is passed for one parameter of an exported function.
#[derive(Clone, Debug)]
pub enum Argument<'a> {
    /// For a parameter with a format.
    Value(Value),
    /// For a parameter that is a sheet.
    Sheet(&'a Instance),
}

/// A formula that is not part of the rules, checked as if it were a stat.
#[derive(Debug)]
pub struct Query {
    sources: Sources,
    sheet: Option<SheetId>,
    body: Body,
}

impl Interpreter {
    /// An interpreter for `rules`.
    pub fn new(rules: &Rules, tuning: Tuning) -> Self {
        Self { rules: rules.clone(), tuning }
    }

    #[cfg(feature = "live")]
    pub(crate) fn rules(&self) -> &Rules {
        &self.rules
    }

    fn program(&self) -> &Program {
        self.rules.0.program(self.tuning)
    }

    fn layout(&self, sheet: SheetId) -> &Layout {
        &self.rules.0.layouts(self.tuning)[sheet]
    }

    fn machine<'m>(&'m self, registers: &'m mut Vec<Datum>, read: &'m dyn Fn(Place) -> Datum) -> Machine<'m> {
        Machine::new(&self.rules.0.checked.tables, &self.program().names, registers, read)
    }

    /// Checks `formula` against the stats of `sheet`, or against the tables alone.
    ///
    /// # Errors
    /// If the formula has mistakes, or there is no such sheet.
    pub fn query(&self, sheet: Option<&str>, formula: &str) -> Result<Query, Report> {
        let (checked, mut sources) = (&self.rules.0.checked, self.rules.0.sources.clone());
        let file = sources.push("<formula>".to_owned(), FileKind::Quoted, formula.to_owned());
        let mut diagnostics = Diagnostics::default();
        let sheet =
            sheet.map(|name| checked.sheet_names.find(name)).transpose().map_err(|problem| diagnostics.report(problem));
        let lowered = sheet.and_then(|sheet| {
            let formula = checked.query(sheet, &sources.whole(file).trimmed(), &mut diagnostics)?;
            let body = crate::lower::query(
                &formula,
                &checked.tables,
                sheet.map(|sheet| (&checked.sheets[sheet], &self.rules.0.plain.sheets[sheet])),
            )
            .map_err(|problem: Diagnostic| diagnostics.report(problem))?;
            Ok((sheet, body))
        });
        match lowered {
            Ok((sheet, body)) => Ok(Query { sources, sheet, body }),
            Err(_) => Err(diagnostics.into_report(&sources)),
        }
    }

    /// The value of `query`, which reads the stats of `instance`.
    ///
    /// # Errors
    /// If the formula faults, or `instance` is not of the sheet that it was checked against.
    pub fn evaluate(&self, query: &Query, instance: Option<&Instance>) -> Result<Value, Error> {
        if query.sheet.is_some() && query.sheet != instance.map(Instance::sheet) {
            return Err(refusal(ErrorKind::WrongFormat, "the formula is for another sheet", &[]));
        }
        let result = match instance {
            Some(instance) => instance.values().run(&query.body, &Default::default()),
            None => self.machine(&mut Vec::new(), &|_| Datum::Boolean(false)).run(&query.body),
        };
        self.result(result.map_err(|failure| failure.into_error("", &query.sources))?, &query.body)
    }

    /// Calls an exported function.
    ///
    /// # Errors
    /// If there is no such function, if the arguments do not suit it, or if it faults or draws.
    pub fn call(&self, name: &str, arguments: &[Argument<'_>]) -> Result<Value, Error> {
        self.call_with(None, name, arguments)
    }

    /// Calls an exported function, which may draw from `rng`.
    ///
    /// # Errors
    /// As [`Interpreter::call`], if there is no `rng`.
    pub fn call_with(
        &self,
        rng: Option<&mut dyn Generator>,
        name: &str,
        arguments: &[Argument<'_>],
    ) -> Result<Value, Error> {
        let checked = &self.rules.0.checked;
        let position = checked.exports.iter().position(|export| rules_runtime::case::same_name(&export.name, name));
        let position = position
            .ok_or_else(|| refusal(ErrorKind::UnknownName, "no exported function is called \t", &[name_value(name)]))?;
        let (export, routine) = (&checked.exports[position], &self.program().exports[position]);
        let values =
            export.parameters.iter().zip(arguments).map(|(parameter, argument)| match (parameter.kind, argument) {
                (ParameterKind::Value(format), Argument::Value(value)) => checked.tables.datum(value, format),
                (ParameterKind::Sheet(sheet), Argument::Sheet(instance)) => {
                    (instance.sheet() == sheet).then_some(Datum::Boolean(true))
                }
                _ => None,
            });
        let values = values.collect::<Option<Vec<Datum>>>().filter(|_| arguments.len() == export.parameters.len());
        let values = values
            .ok_or_else(|| refusal(ErrorKind::WrongFormat, "the arguments do not suit \t", &[name_value(name)]))?;
        let sheet =
            |position| if let Argument::Sheet(instance) = arguments[position] { Some(instance.values()) } else { None };
        self.result(self.run_export(position, rng, &values, sheet)?, &routine.general)
    }

    /// Runs an exported function on arguments that suit it.
    pub(crate) fn run_export<'s>(
        &self,
        position: usize,
        mut rng: Option<&mut dyn Generator>,
        values: &[Datum],
        sheet: impl Fn(usize) -> Option<&'s Values>,
    ) -> Result<Datum, Error> {
        let export = &self.rules.0.checked.exports[position];
        let words: Option<Vec<u64>> = (0..export.formula.draws()).map(|_| Some(rng.as_mut()?.next_u64())).collect();
        let words = words
            .ok_or_else(|| refusal(ErrorKind::WrongFormat, "\t needs a generator", &[name_value(&export.name)]))?;
        let read = |place| match place {
            Place::Draw(position) => Datum::Word(words[position]),
            Place::StatOf(position, _, stat) if let Some(sheet) = sheet(position) => sheet.read(Place::Stat(stat)),
            Place::Parameter(position) => values[position].clone(),
            _ => Datum::Boolean(false),
        };
        let result = self.machine(&mut Vec::new(), &read).run_routine(&self.program().exports[position]);
        result.map_err(|failure| failure.into_error(&export.name, &self.rules.0.sources))
    }

    fn result(&self, datum: Datum, body: &Body) -> Result<Value, Error> {
        let value = self.rules.0.checked.tables.value(&datum, body.result_type().format());
        value.ok_or_else(|| {
            refusal(
                ErrorKind::WrongFormat,
                "a row with a key of several columns has no value: name one of its columns",
                &[],
            )
        })
    }
}

/// The value of a body that reads nothing, unless it faults.
pub(crate) fn constant(body: &Body, tables: &crate::table::Tables) -> Option<Datum> {
    let reads = body
        .instructions()
        .any(|instruction| matches!(instruction, Instruction::Read(_) | Instruction::Apply(Op::Ask(_), _)));
    (!reads)
        .then(|| Machine::new(tables, &Names::default(), &mut Vec::new(), &|_| Datum::Boolean(false)).run(body).ok())?
}

/// An error that no rule is to blame for.
pub(crate) fn refusal(kind: ErrorKind, message: &str, values: &[Value]) -> Error {
    at_site(kind, format!("\n\n{message}").into(), values)
}
