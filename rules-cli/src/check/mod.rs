//! `rules check`

mod json;
mod summary;
mod watch;

use crate::failure::{Failure, print_problems};
use crate::load::Paths;
use crate::progress::Progress;
use rules_compiler::{Problem, Report, Risk, Rules};
use std::io::Write;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    paths: Paths,
    /// Check again whenever a file of the rules changes
    #[arg(long)]
    watch: bool,
    /// Print everything as one line of JSON, for editors
    #[arg(long)]
    json: bool,
}

/// What is worth knowing about rules that compile, and that a build does not look for.
pub(crate) struct Review {
    pub(crate) warnings: [Report; 2],
    pub(crate) risks: Vec<Risk>,
    /// How many results are as their workbook stores them, and how many were compared.
    stored: [usize; 2],
}

impl Review {
    pub(crate) fn of(rules: &Rules) -> Self {
        let _progress = Progress::start("Reviewing the rules", 0);
        let comparison = rules.compare_with_workbooks();
        let stored = [comparison.same, comparison.same + comparison.different];
        Self { warnings: [comparison.report, rules.idle_rules()], risks: rules.risks(), stored }
    }

    /// The warnings of the build, and then its own.
    pub(crate) fn problems<'r>(&'r self, rules: &'r Rules) -> impl Iterator<Item = &'r Problem> {
        [rules.warnings()].into_iter().chain(&self.warnings).flat_map(Report::problems)
    }
}

pub(crate) fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    if arguments.watch {
        return watch::run(arguments, out);
    }
    // The process is about to end, and freeing a large table cell by cell takes a while.
    once(arguments, out).map(std::mem::forget)
}

fn once(arguments: &Arguments, out: &mut impl Write) -> Result<Rules, Failure> {
    if arguments.json {
        let compiled = arguments.paths.compile_silently();
        let written = writeln!(out, "{}", json::of(&compiled));
        // Mistakes decide the exit code, even if nobody reads of them.
        let rules = compiled.map_err(|_| Failure::Told)?;
        return Ok(written.map(|()| rules)?);
    }
    let rules = arguments.paths.compile()?;
    let review = Review::of(&rules);
    review.warnings.iter().for_each(print_problems);
    summary::write(&rules, &review, out)?;
    Ok(rules)
}

pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
