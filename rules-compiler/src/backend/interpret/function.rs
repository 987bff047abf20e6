//! Exported functions.

use super::{Instance, Interpreter, Values};
use crate::lang::Datum;
use crate::lang::operation::Question;
use crate::program::machine::{Host, Machine};
use crate::program::schema::ParameterKind;
use crate::program::{Place, Program};
use rules_runtime::error::Cause;
use rules_runtime::error::name_value;
use rules_runtime::random::Generator;
use rules_runtime::{Error, Value, case};
use std::borrow::Cow;

/// What is passed for one parameter of an exported function.
#[derive(Clone, Debug)]
pub enum Argument<'a> {
    /// For a parameter with a format.
    Value(Value),
    /// For a parameter that is a sheet.
    Sheet(&'a Instance),
}

/// An [`Argument`] that suits its parameter.
#[derive(Debug)]
#[allow(clippy::large_enum_variant, reason = "a few of them live for one call")]
pub(crate) enum Passed<'a> {
    Datum(Datum),
    Sheet(Cow<'a, Values>),
}

impl Interpreter {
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
        let schema = &self.program.schema;
        let position = schema.exports.iter().position(|export| case::same_name(&export.name, name));
        let position = position.ok_or_else(|| Cause::UnknownFunction.error(&[name_value(name)]))?;
        let export = &schema.exports[position];
        let routine = &self.program.code.exports[position];
        let passed =
            export.parameters.iter().zip(arguments).map(|(parameter, argument)| match (parameter.kind, argument) {
                (ParameterKind::Value(format), Argument::Value(value)) => {
                    schema.tables.datum(value, format).map(Passed::Datum)
                }
                (ParameterKind::Sheet(sheet), Argument::Sheet(instance)) if instance.sheet() == sheet => {
                    Some(Passed::Sheet(Cow::Borrowed(instance.values())))
                }
                _ => None,
            });
        let passed = passed.collect::<Option<Vec<_>>>().filter(|_| arguments.len() == export.parameters.len());
        let passed = passed.ok_or_else(|| Cause::WrongArguments.error(&[name_value(name)]))?;
        self.result(self.run_export(position, rng, &passed)?, &routine.general)
    }

    pub(crate) fn run_export(
        &self,
        position: usize,
        mut rng: Option<&mut dyn Generator>,
        arguments: &[Passed<'_>],
    ) -> Result<Datum, Error> {
        let export = &self.program.schema.exports[position];
        let words: Option<Vec<u64>> = (0..export.draws).map(|_| Some(rng.as_mut()?.next_u64())).collect();
        let words = words.ok_or_else(|| Cause::NeedsGenerator.error(&[name_value(&export.name)]))?;
        let routine = &self.program.code.exports[position];
        let call = Call { own: None, arguments, words: &words };
        let result = call.run(&self.program, |machine| machine.run_routine(routine));
        result.map_err(|failure| failure.into_error(&export.name, &self.program.sources))
    }
}

/// All that a function or a query can read.
pub(crate) struct Call<'c> {
    /// The sheet of a query.
    pub(crate) own: Option<&'c Values>,
    pub(crate) arguments: &'c [Passed<'c>],
    /// What was drawn for it.
    pub(crate) words: &'c [u64],
}

impl Call<'_> {
    pub(crate) fn run<T>(&self, program: &Program, run: impl FnOnce(&mut Machine<'_>) -> T) -> T {
        let read = |place| match place {
            Place::Draw(position) => Datum::RandomBits(self.words[position]),
            Place::StatOf(position, _, stat) => self.sheet(Some(position)).stored(stat),
            Place::Parameter(position) if let Passed::Datum(datum) = &self.arguments[position] => datum.clone(),
            _ => self.sheet(None).read(place),
        };
        run(&mut Machine::new(&program.schema.tables, &program.code.names, &mut Vec::new(), &read).with_host(self))
    }

    fn sheet(&self, parameter: Option<usize>) -> &Values {
        match parameter.map(|position| &self.arguments[position]) {
            Some(Passed::Sheet(sheet)) => sheet,
            _ => self.own.expect("a body reads only the sheets that it was checked against"),
        }
    }
}

impl Host for Call<'_> {
    fn answer(&self, question: &Question, operand: &Datum) -> Option<Datum> {
        let parameter = if let Question::Object(_, among) = question { among.parameter } else { None };
        self.sheet(parameter).answer(question, operand)
    }
}
