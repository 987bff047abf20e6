//! What generated functions call.

use super::{Live, Sheet};
use crate::backend::interpret::Passed;
use crate::program::schema::ParameterKind;
use rules_runtime::random::Generator;
use rules_runtime::{Error, Value};
use std::borrow::Cow;

/// What the game passes for one parameter.
#[allow(missing_docs, reason = "one variant for each kind of parameter")]
pub enum Argument<'a> {
    Value(Value),
    Sheet(&'a Sheet),
}

#[doc(hidden)]
impl Live {
    /// Calls a function of the present rules. It sees each sheet as that would be after a refresh.
    pub fn call(
        &self,
        function: usize,
        rng: Option<&mut dyn Generator>,
        arguments: &[Argument<'_>],
    ) -> Result<Value, Error> {
        let current = self.current();
        let position = current.interface.exports[function];
        let export = &current.schema().exports[position];
        let passed =
            export.parameters.iter().zip(arguments).map(|(parameter, argument)| match (parameter.kind, argument) {
                (ParameterKind::Value(format), Argument::Value(value)) => {
                    current.incoming(value, format).map(Passed::Datum)
                }
                (ParameterKind::Sheet(_), Argument::Sheet(sheet)) => {
                    Ok(Passed::Sheet(match sheet.under(&current)? {
                        Some(refreshed) => Cow::Owned(refreshed.values().clone()),
                        None => Cow::Borrowed(sheet.values()),
                    }))
                }
                _ => unreachable!("a reload keeps the kind of each parameter"),
            });
        let result = current.interpreter.run_export(position, rng, &passed.collect::<Result<Vec<_>, _>>()?)?;
        Ok(current.outgoing(&result, export.result).expect("a result has a compiled format"))
    }
}
