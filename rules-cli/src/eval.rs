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
    let interpreter = Interpreter::new(&rules, Tuning::Plain);
    let mut state = arguments.state.clone();
    let others = state.split_off_others(&rules)?;
    let sheet = state.sheet(&rules)?;
    if sheet.is_none() && arguments.formulas.is_empty() {
        return Err(no_sheet(&rules));
    }
    let instance = sheet.map(|sheet| state.instantiate(sheet, &rules, &interpreter)).transpose()?;
    let others = others.iter().map(|(sheet, state)| state.instantiate(sheet, &rules, &interpreter));
    let others = others.collect::<Result<Vec<_>, _>>()?;
    let instances: Vec<&Instance> = instance.iter().chain(&others).collect();
    let query = |formula: &String| {
        rules.query_among(&instances, sheet, formula).map_err(|report| {
            let suits_a_sheet =
                sheet.is_none() && rules.sheets().any(|sheet| rules.query(Some(sheet.name()), formula).is_ok());
            if suits_a_sheet { no_sheet(&rules) } else { report.into() }
        })
    };
    let queries = arguments.formulas.iter().map(query).collect::<Result<Vec<_>, _>>()?;
    for query in &queries {
        writeln!(out, "{}", interpreter.evaluate(query, instance.as_ref())?)?;
    }
    for (name, value) in instance.iter().filter(|_| queries.is_empty()).flat_map(Instance::stats) {
        writeln!(out, "{name}\t{value}")?;
    }
    Ok(())
}
