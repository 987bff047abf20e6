//! `rules describe`

use crate::failure::Failure;
use crate::load::Paths;
use crate::state::{State, no_sheet};
use crate::steps::{Object, Setting};
use rules_compiler::{Interpreter, Tuning};
use std::io::Write;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    paths: Paths,
    /// The object to describe; a --with before any step gives it a value
    #[arg(value_name = "SCOPE:NAME", value_parser = Object::parse)]
    object: Object,
    /// The code of a language, such as de
    #[arg(long)]
    language: Option<String>,
    #[command(flatten)]
    state: State,
}

pub(crate) fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let rules = &arguments.paths.compile()?;
    let interpreter = &Interpreter::new(rules, Tuning::Plain);
    let mut state = arguments.state.clone();
    let mut object = arguments.object.clone();
    object.values = std::mem::take(&mut state.steps.leading);
    let language = arguments.language.as_deref().unwrap_or_default();
    let known = || rules.coverage().iter().map(|coverage| coverage.language.as_str());
    if !language.is_empty() && !known().any(|code| code.eq_ignore_ascii_case(language)) {
        let others = known().map(|code| format!(", but there is `{code}`")).next().unwrap_or_default();
        return Err(Failure::Message(format!("nothing is translated into `{language}`{others}")));
    }
    let sheet = state.sheet(rules)?.ok_or_else(|| no_sheet(rules))?;
    let instance = state.instantiate(sheet, rules, interpreter)?;
    let text =
        object.with(Setting { sheet, rules, interpreter }, |scope, named| instance.describe(scope, named, language))?;
    Ok(writeln!(out, "{text}")?)
}
