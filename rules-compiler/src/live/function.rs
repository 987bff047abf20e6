//! What generated functions call.

use super::{Live, Sheet};
use crate::check::ParameterKind;
use crate::datum::Datum;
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
        let (rules, position) = (current.rules(), current.links().interface.exports[function]);
        let export = &rules.0.checked.exports[position];
        let (mut values, mut sheets) = (Vec::new(), Vec::new());
        for (parameter, argument) in export.parameters.iter().zip(arguments) {
            let (value, sheet) = match (parameter.kind, argument) {
                (ParameterKind::Value(format), Argument::Value(value)) => (rules.incoming(value, format)?, None),
                (_, Argument::Sheet(sheet)) => {
                    (Datum::Boolean(true), Some(sheet.under(&current)?.map_or(Cow::Borrowed(*sheet), Cow::Owned)))
                }
                _ => (Datum::Boolean(true), None),
            };
            values.push(value);
            sheets.push(sheet);
        }
        let result =
            current.run_export(position, rng, &values, |position| Some(sheets[position].as_ref()?.values()))?;
        Ok(rules.outgoing(&result, export.formula.result().format).expect("a result has a compiled format"))
    }
}
