//! What generated functions call.

use super::{Live, Sheet};
use crate::check::ParameterKind;
use crate::interpret::Passed;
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
        let (rules, position) = (&current.rules, current.links().interface.exports[function]);
        let export = &rules.0.checked.exports[position];
        let passed =
            export.parameters.iter().zip(arguments).map(|(parameter, argument)| match (parameter.kind, argument) {
                (ParameterKind::Value(format), Argument::Value(value)) => {
                    rules.incoming(value, format).map(Passed::Datum)
                }
                (ParameterKind::Sheet(_), Argument::Sheet(sheet)) => {
                    Ok(Passed::Sheet(match sheet.under(&current)? {
                        Some(refreshed) => Cow::Owned(refreshed.values().clone()),
                        None => Cow::Borrowed(sheet.values()),
                    }))
                }
                _ => unreachable!("a reload keeps the kind of each parameter"),
            });
        let result = current.run_export(position, rng, &passed.collect::<Result<Vec<_>, _>>()?)?;
        Ok(rules.outgoing(&result, export.formula.result().format).expect("a result has a compiled format"))
    }
}
