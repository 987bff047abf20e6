//! `rules eval`

use crate::failure::Failure;
use crate::load::Paths;
use crate::state::{State, no_sheet};
use rules_compiler::{Instance, Interpreter, Tuning};
use std::io::Write;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    paths: Paths,
    /// What to work out; put -- before one that starts with a minus
    #[arg(value_name = "FORMULA")]
    formulas: Vec<String>,
    #[command(flatten)]
    state: State,
}

pub(crate) fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let rules = arguments.paths.compile()?;
    let (interpreter, sheet) = (Interpreter::new(&rules, Tuning::Plain), arguments.state.sheet(&rules)?);
    if sheet.is_none() && arguments.formulas.is_empty() {
        return Err(no_sheet(&rules));
    }
    let query = |formula: &String| {
        interpreter.query(sheet, formula).map_err(|report| {
            let suits_a_sheet =
                sheet.is_none() && rules.sheets().any(|sheet| interpreter.query(Some(sheet.name()), formula).is_ok());
            if suits_a_sheet { no_sheet(&rules) } else { report.into() }
        })
    };
    let queries = arguments.formulas.iter().map(query).collect::<Result<Vec<_>, _>>()?;
    let instance = sheet.map(|sheet| arguments.state.instantiate(sheet, &rules, &interpreter)).transpose()?;
    for query in &queries {
        writeln!(out, "{}", interpreter.evaluate(query, instance.as_ref())?)?;
    }
    for (name, value) in instance.iter().filter(|_| queries.is_empty()).flat_map(Instance::stats) {
        writeln!(out, "{name}\t{value}")?;
    }
    Ok(())
}
