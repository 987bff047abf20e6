//! The arguments that say which rules a command is about.

use crate::failure::{Failure, print_problems};
use crate::progress::Progress;
use rules_compiler::{Outline, Report, Rules, Sources};
use std::path::{Path, PathBuf};

const READING: &str = "Reading the rules";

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
    pub(crate) fn layers(&self) -> Vec<&PathBuf> {
        [&self.path].into_iter().chain(&self.layers).collect()
    }

    /// A name for the rules: that of their folder or file, or of the game's if theirs is just `data`.
    pub(crate) fn title(&self) -> String {
        let full = self.path.canonicalize().unwrap_or_else(|_| self.path.clone());
        let full = if full.is_file() { full.with_extension("") } else { full };
        let name = full.iter().rfind(|part| !part.eq_ignore_ascii_case("data"));
        name.unwrap_or_default().to_string_lossy().replace('_', " ").trim().to_owned()
    }

    pub(crate) fn load(&self) -> Sources {
        let mut sources = Sources::load(Path::new(""), &self.layers());
        self.declared_inputs.iter().for_each(|input| sources.add_input(input));
        sources
    }

    /// Compiles the rules as a game's build would, and prints nothing.
    pub(crate) fn compile_for_rust(&self) -> Result<Rules, Report> {
        let _progress = Progress::start(READING, 0);
        Rules::compile_for_rust(self.load())
    }

    /// [`Paths::compile`], with the rules as they were written.
    pub(crate) fn compile_with_outline(&self) -> Result<(Rules, Outline), Failure> {
        let progress = Progress::start(READING, 0);
        let (rules, outline) = Rules::compile_with_outline(self.load())?;
        drop(progress);
        print_problems(rules.warnings());
        Ok((rules, outline))
    }

    /// Compiles the rules, and prints their warnings.
    pub(crate) fn compile(&self) -> Result<Rules, Failure> {
        let progress = Progress::start(READING, 0);
        let rules = Rules::compile(self.load())?;
        drop(progress);
        print_problems(rules.warnings());
        Ok(rules)
    }
}
