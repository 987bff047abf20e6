//! `rules explain`

use crate::failure::Failure;
use crate::load::Paths;
use crate::state::{State, no_sheet};
use rules_compiler::{Interpreter, Tuning};
use std::io::Write;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    paths: Paths,
    /// The stat to break down, or a local like 'Skill["Fireball"].Damage'
    stat: String,
    #[command(flatten)]
    state: State,
}

pub(crate) fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let rules = arguments.paths.compile()?;
    let sheet = arguments.state.sheet(&rules)?.ok_or_else(|| no_sheet(&rules))?;
    let is_local = arguments.stat.contains("[\"");
    let stat = if is_local {
        rules.query(Some(sheet), &arguments.stat).map(|_| arguments.stat.trim())?
    } else {
        rules.stat(sheet, &arguments.stat)?
    };
    let instance = arguments.state.instantiate(sheet, &rules, &Interpreter::new(&rules, Tuning::Plain))?;
    let no_breakdown =
        || Failure::Message(format!("`{stat}` has no breakdown: it is no local, or its object does not act"));
    Ok(writeln!(out, "{}", instance.explain(stat).ok_or_else(no_breakdown)?)?)
}
