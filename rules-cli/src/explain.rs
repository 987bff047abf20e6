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
    /// The stat to break down
    stat: String,
    #[command(flatten)]
    state: State,
}

pub(crate) fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let rules = arguments.paths.compile()?;
    let sheet = arguments.state.sheet(&rules)?.ok_or_else(|| no_sheet(&rules))?;
    let stat = rules.stat(sheet, &arguments.stat)?;
    let instance = arguments.state.instantiate(sheet, &rules, &Interpreter::new(&rules, Tuning::Plain))?;
    instance.explain(stat).into_iter().try_for_each(|explanation| Ok(writeln!(out, "{explanation}")?))
}
