//! `formulas.tsv`. Each row is an exported function, so its variables are only known at run time.

use super::wanted::Wanted;
use crate::generated::Generated;
use crate::{Argument, Files, files_in, on_each_backend};
use rules_compiler::{Report, Rules, Value};

/// All rows.
pub struct Formulas {
    support: Files,
    /// Those that may fault, but must compile.
    accepted: Vec<Row>,
    /// How many were refused, as they should be.
    pub refused: usize,
}

struct Row {
    id: String,
    declaration: String,
    arguments: Vec<Value>,
    wanted: Wanted,
}

impl Formulas {
    pub(super) const NAME: &str = "formulas.tsv";

    /// Reads the rows, and tries to compile each that expects an error.
    pub fn read() -> Self {
        let mut formulas = Self { support: files_in("cases/support"), accepted: Vec::new(), refused: 0 };
        for [id, formula, variables, expected] in super::rows(Self::NAME) {
            let variables = variables.split(';').filter_map(|variable| variable.split_once('='));
            let (parameters, arguments): (Vec<_>, Vec<_>) = variables.map(parameter).unzip();
            let id = id.replace('-', "_");
            let declaration = format!("FUNCTION:{id}({})\tVALUE:{formula}\n", parameters.join(", "));
            if expected == "ERROR" && formulas.compile_with(declaration.clone()).is_err() {
                formulas.refused += 1;
            } else {
                formulas.accepted.push(Row { id, declaration, arguments, wanted: Wanted::recorded(&expected) });
            }
        }
        formulas
    }

    /// How many rows are run.
    pub fn accepted(&self) -> usize {
        self.accepted.len()
    }

    pub(super) fn compile(&self) -> Result<Rules, Report> {
        self.compile_with(self.accepted.iter().map(|row| row.declaration.as_str()).collect())
    }

    fn compile_with(&self, declarations: String) -> Result<Rules, Report> {
        let mut files = self.support.clone();
        files.add("rows.lst", declarations);
        files.compile()
    }

    /// Runs every row on every back end.
    pub fn problems(&self, bundle: &[Generated]) -> Vec<String> {
        let rules = self.compile().unwrap_or_else(|report| panic!("{report}"));
        let mut problems = Vec::new();
        on_each_backend(&rules, Some(Generated::find(bundle, Self::NAME)), |name, backend| {
            problems.extend(self.accepted.iter().filter_map(|row| {
                let result = backend.call(&row.id, &row.arguments.iter().map(Argument::Value).collect::<Vec<_>>());
                let outcome = result.map(|value| format!("{value}\n")).map_err(|error| error.to_string());
                Some(format!("{} in {name}: {}", row.declaration.trim_end(), row.wanted.problem(&outcome)?))
            }));
        });
        problems
    }
}

/// The declaration and the value of a variable, whose spelling tells its format.
fn parameter((name, text): (&str, &str)) -> (String, Value) {
    let (format, value) = match (text.parse::<bool>(), text.parse::<f64>()) {
        (Ok(boolean), _) => ("BOOLEAN", boolean.into()),
        (_, Ok(number)) => ("NUMBER", number.into()),
        _ => ("STRING", text.trim_matches('"').into()),
    };
    (format!("{name}:{format}"), value)
}
