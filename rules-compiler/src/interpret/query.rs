//! Formulas that are asked of the rules, as `rules eval` does.

use super::{Instance, Interpreter};
use crate::diagnostic::{Diagnostics, Report};
use crate::id::SheetId;
use crate::ir::Body;
use crate::lower;
use crate::machine::{no_places, refusal};
use crate::source::{FileKind, Sources};
use rules_runtime::{Error, ErrorKind, Value};

/// A formula that is not part of the rules, checked as if it were a stat.
#[derive(Debug)]
pub struct Query {
    sources: Sources,
    sheet: Option<SheetId>,
    body: Body,
}

impl Interpreter {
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
            let body = lower::query(
                &formula,
                &checked.tables,
                sheet.map(|sheet| (&checked.sheets[sheet], &self.rules.0.plain.sheets[sheet])),
            )
            .map_err(|problem| diagnostics.report(problem))?;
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
            Some(instance) => instance.values().run(&query.body),
            None => self.machine(&mut Vec::new(), &no_places).run(&query.body),
        };
        self.result(result.map_err(|failure| failure.into_error("", &query.sources))?, &query.body)
    }
}
