//! The arguments that say which random list a command is about.

use crate::failure::Failure;
use crate::load::Paths;
use crate::state::assignment;
use rules_compiler::{Interpreter, List, Tuning, Value};

#[derive(clap::Args)]
pub(crate) struct Choice {
    #[command(flatten)]
    paths: Paths,
    /// The list's path within its folder, with or without .list
    list: String,
    /// Set a parameter of the list
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = assignment)]
    arguments: Vec<(String, String)>,
}

impl Choice {
    /// Runs `command` with the list and the values of its parameters.
    pub(crate) fn run(
        &self,
        command: impl FnOnce(List<'_>, &[(&str, Value)]) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let interpreter = Interpreter::new(&self.paths.compile()?, Tuning::Plain);
        let list = interpreter.list(&self.list)?;
        let arguments = self.arguments.iter().map(|(name, text)| Ok((name.as_str(), list.parse_argument(name, text)?)));
        command(list, &arguments.collect::<Result<Vec<_>, Failure>>()?)
    }
}
