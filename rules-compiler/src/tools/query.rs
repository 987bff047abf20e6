//! Formulas that are asked of the rules, as `rules eval` does.

use crate::backend::interpret::{Call, Instance, Interpreter, Passed};
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::base::id::SheetId;
use crate::lang::Datum;
use crate::middle::lower;
use crate::pipeline::{Rules, Tuning};
use crate::program::Body;
use crate::source::{FileKind, Report, Sources};
use rules_runtime::error::Cause;
use rules_runtime::{Error, Value};
use std::borrow::Cow;

/// A formula that is not part of the rules, checked as if it were a stat.
#[derive(Debug)]
pub struct Query {
    sources: Sources,
    sheet: Option<SheetId>,
    body: Body,
    /// For each sheet, what its name stands for.
    named: Vec<Passed<'static>>,
}

impl Rules {
    /// Checks `formula` against the stats of `sheet`, or against the tables alone.
    ///
    /// # Errors
    /// If the formula has mistakes, or there is no such sheet.
    pub fn query(&self, sheet: Option<&str>, formula: &str) -> Result<Query, Report> {
        self.query_among(&[], sheet, formula)
    }

    /// A [`query`](Self::query) in which a sheet's name stands for that one of `instances` as it is now, or else for a new one.
    ///
    /// # Errors
    /// Also if a new one faults.
    pub fn query_among(&self, instances: &[&Instance], sheet: Option<&str>, formula: &str) -> Result<Query, Report> {
        let checked = self.checked();
        let mut sources = self.sources().clone();
        let file = sources.push("<formula>".to_owned(), FileKind::Quoted, formula.to_owned());
        let mut diagnostics = Diagnostics::default();
        let sheet =
            sheet.map(|name| checked.sheet_names.find(name)).transpose().map_err(|problem| diagnostics.report(problem));
        let lowered = sheet.and_then(|sheet| {
            let formula = checked.query(sheet, &sources.whole(file).trimmed(), &mut diagnostics)?;
            let body = lower::query(
                &formula,
                &checked.tables,
                sheet.map(|sheet| (&checked.sheets[sheet], &self.code(Tuning::Plain).sheets[sheet])),
            )
            .map_err(|problem| diagnostics.report(problem))?;
            let is_read =
                |position| body.instructions().any(|instruction| instruction.parameter_read() == Some(position));
            let named = (0..checked.sheets.len()).map(|position| match is_read(position) {
                true => self
                    .among(instances, position.into())
                    .map_err(|fault| diagnostics.report(Diagnostic::general(fault.to_string()))),
                false => Ok(Passed::Datum(Datum::Boolean(false))),
            });
            let named = named.collect::<Result<_, _>>()?;
            Ok((sheet, body, named))
        });
        match lowered {
            Ok((sheet, body, named)) => Ok(Query { sources, sheet, body, named }),
            Err(_) => Err(diagnostics.into_report(&sources)),
        }
    }

    fn among(&self, instances: &[&Instance], sheet: SheetId) -> Result<Passed<'static>, Error> {
        let instance = match instances.iter().find(|instance| instance.sheet() == sheet) {
            Some(&instance) => instance.clone(),
            None => Interpreter::new(self, Tuning::Plain).instantiate(&self.checked().sheets[sheet].name, &[])?,
        };
        Ok(Passed::Sheet(Cow::Owned(instance.0.values)))
    }
}

impl Interpreter {
    /// The value of `query`, which reads the stats of `instance`.
    ///
    /// # Errors
    /// If the formula faults, or `instance` is not of the sheet that it was checked against.
    pub fn evaluate(&self, query: &Query, instance: Option<&Instance>) -> Result<Value, Error> {
        if query.sheet.is_some() && query.sheet != instance.map(Instance::sheet) {
            return Err(Cause::OtherSheet.error(&[]));
        }
        let call = Call { own: instance.map(Instance::values), arguments: &query.named, words: &[] };
        let result = call.run(&self.program, |machine| machine.run(&query.body));
        self.result(result.map_err(|failure| failure.into_error("", &query.sources))?, &query.body)
    }
}
