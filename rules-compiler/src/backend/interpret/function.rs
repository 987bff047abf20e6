//! Exported functions.

use super::{Instance, Interpreter, Values};
use crate::lang::Datum;
use crate::program::Place;
use crate::program::schema::ParameterKind;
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
        let read = |place| match place {
            Place::Draw(position) => Datum::RandomBits(words[position]),
            Place::StatOf(position, _, stat) if let Passed::Sheet(sheet) = &arguments[position] => sheet.stored(stat),
            Place::Parameter(position) if let Passed::Datum(datum) = &arguments[position] => datum.clone(),
            _ => unreachable!("a function reads only its parameters"),
        };
        let result = self.machine(&mut Vec::new(), &read).run_routine(&self.program.code.exports[position]);
        result.map_err(|failure| failure.into_error(&export.name, &self.program.sources))
    }
}
