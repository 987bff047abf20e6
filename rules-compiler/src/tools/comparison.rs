//! Compares our results with the ones that a spreadsheet stored beside its cell formulas.

use crate::backend::interpret::Interpreter;
use crate::base::Span;
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::lang::{Datum, Format};
use crate::pipeline::Rules;
use crate::pipeline::Tuning;
use crate::source::Report;
use crate::syntax::literal::Literal;
use crate::syntax::model::stored::StoredValue;
use crate::syntax::number;
use rules_runtime::Value;
use std::collections::{BTreeMap, HashMap};

/// Spreadsheets store 15 digits, and their last ones depend on how they order the arithmetic.
const TOLERANCE: f64 = 1e-12;

/// How the stats with cell formulas compare with their stored values, with every input at its default.
#[derive(Debug)]
pub struct Comparison {
    /// The number of stats that have their stored value.
    pub same: usize,
    /// The number that do not.
    pub different: usize,
    /// A warning for each difference that does not merely follow from another.
    pub report: Report,
}

impl Rules {
    /// Works out each stat that has a cell formula, and compares it with the value in its workbook.
    pub fn compare_with_workbooks(&self) -> Comparison {
        let stored: HashMap<Span, &StoredValue> = self.stored().iter().map(|stored| (stored.stat, stored)).collect();
        let mut diagnostics = Diagnostics::default();
        let mut differences = BTreeMap::new();
        let mut same = 0;
        for sheet in &self.schema().sheets {
            let stats = sheet.variables.iter().filter_map(|stat| Some((stat.name.as_str(), *stored.get(&stat.span)?)));
            let stats: HashMap<&str, &StoredValue> = stats.collect();
            let Some(first) = stats.values().map(|stored| stored.span).min() else { continue };
            match Interpreter::new(self, Tuning::Plain).instantiate(&sheet.name, &[]) {
                Err(fault) => {
                    let message = format!("the values stored for `{}` cannot be compared", sheet.name);
                    diagnostics.warn(Diagnostic::at(first, message).help(format!("with default inputs, {fault}")));
                }
                Ok(instance) => {
                    for (name, ours) in instance.stats() {
                        match stats.get(name) {
                            Some(stored) if agrees(&ours, &stored.text) => same += 1,
                            Some(&stored) => {
                                _ = differences.insert(stored.stat, (stored, difference(name, &ours, stored)))
                            }
                            None => {}
                        }
                    }
                }
            }
        }
        for (stored, problem) in differences.values() {
            if !stored.reads.iter().any(|read| differences.contains_key(read)) {
                diagnostics.warn(problem.clone());
            }
        }
        Comparison { same, different: differences.len(), report: diagnostics.into_report(self.sources()) }
    }
}

fn agrees(ours: &Value, stored: &str) -> bool {
    if let Some(ours) = ours.as_boolean() {
        return Literal::from(stored).value(Format::Boolean) == Some(Datum::Boolean(ours));
    }
    match (ours.as_number(), number::with_point(stored)) {
        (Some(ours), Some(stored)) => (ours - stored).abs() <= TOLERANCE * ours.abs().max(stored.abs()),
        _ => ours.to_string().trim() == stored,
    }
}

fn difference(stat: &str, ours: &Value, stored: &StoredValue) -> Diagnostic {
    Diagnostic::at(stored.span, format!("`{stat}` is {ours}, but the workbook has {}", stored.text))
        .help("if the stored value is stale, recalculate the workbook and save it")
        .help("a spreadsheet does not apply `Type`, `Min`, `Max` or modifiers")
}
