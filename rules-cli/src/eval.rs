//! `rules eval`

use crate::failure::Failure;
use crate::load::Paths;
use rules_compiler::{Instance, Interpreter, Rules, Tuning};
use std::io::Write;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    paths: Paths,
    #[command(flatten)]
    state: State,
    /// What to work out; put -- before one that starts with a minus
    #[arg(value_name = "FORMULA")]
    formulas: Vec<String>,
}

/// The sheet that a command is about.
#[derive(clap::Args)]
struct State {
    /// The sheet to use, if there are several
    #[arg(long)]
    sheet: Option<String>,
    /// Set an input
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = assignment)]
    inputs: Vec<(String, String)>,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it like Level=5")?;
    Ok((name.to_owned(), value.to_owned()))
}

impl State {
    /// The sheet that is named, or the only one.
    fn sheet<'r>(&self, rules: &'r Rules) -> Result<Option<&'r str>, Failure> {
        Ok(match (&self.sheet, rules.sheets().len()) {
            (Some(name), _) => Some(rules.sheet(name)?.name()),
            (None, 1) => rules.sheets().next().map(|sheet| sheet.name()),
            (None, _) => None,
        })
    }

    fn instantiate(&self, sheet: &str, interpreter: &Interpreter) -> Result<Instance, Failure> {
        let inputs =
            self.inputs.iter().map(|(name, text)| Ok((name.as_str(), interpreter.parse_input(sheet, name, text)?)));
        Ok(interpreter.instantiate(sheet, &inputs.collect::<Result<Vec<_>, Failure>>()?)?)
    }
}

fn no_sheet(rules: &Rules) -> Failure {
    let sheets: Vec<&str> = rules.sheets().map(|sheet| sheet.name()).collect();
    Failure::Message(match sheets[..] {
        [] => "these rules have no sheet, so there are no stats to set or show".to_owned(),
        _ => format!("there are several sheets, so choose one with --sheet: {}", sheets.join(", ")),
    })
}

pub(crate) fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let rules = arguments.paths.compile()?;
    let (interpreter, sheet) = (Interpreter::new(&rules, Tuning::Plain), arguments.state.sheet(&rules)?);
    if sheet.is_none() && (arguments.formulas.is_empty() || !arguments.state.inputs.is_empty()) {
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
    let instance = sheet.map(|sheet| arguments.state.instantiate(sheet, &interpreter)).transpose()?;
    for query in &queries {
        writeln!(out, "{}", interpreter.evaluate(query, instance.as_ref())?)?;
    }
    for (name, value) in instance.iter().filter(|_| queries.is_empty()).flat_map(Instance::stats) {
        writeln!(out, "{name}\t{value}")?;
    }
    Ok(())
}
