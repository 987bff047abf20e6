//! The arguments that say which rules a command is about.

use crate::failure::{Failure, print_problems};
use rules_compiler::{Rules, Sources};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(crate) struct Paths {
    /// A folder of rules, or one file
    path: PathBuf,
    /// Add a folder or file over the earlier ones
    #[arg(long = "layer", value_name = "PATH")]
    layers: Vec<PathBuf>,
    /// Declare an input that only the game's own struct would, as Name or FORMAT=Name
    #[arg(long = "input", value_name = "NAME")]
    declared_inputs: Vec<String>,
}

impl Paths {
    /// Compiles the rules, and prints their warnings.
    pub(crate) fn compile(&self) -> Result<Rules, Failure> {
        let layers: Vec<&PathBuf> = [&self.path].into_iter().chain(&self.layers).collect();
        let mut sources = Sources::load(Path::new(""), &layers);
        self.declared_inputs.iter().for_each(|input| sources.add_input(input));
        let rules = Rules::compile(sources)?;
        print_problems(rules.warnings());
        Ok(rules)
    }
}
