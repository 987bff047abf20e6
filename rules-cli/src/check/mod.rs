//! `rules check`

mod json;
mod summary;
mod watch;

use crate::failure::{Failure, print_problems};
use crate::load::Paths;
use crate::review::Review;
use rules_compiler::{Report, Rules};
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

pub(crate) fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    if arguments.watch {
        return watch::run(arguments, out);
    }
    // The process is about to end, and freeing a large table cell by cell takes a while.
    tell(arguments, arguments.paths.compile_for_rust(), out).map(std::mem::forget)
}

fn tell(arguments: &Arguments, compiled: Result<Rules, Report>, out: &mut impl Write) -> Result<Rules, Failure> {
    if arguments.json {
        let written = writeln!(out, "{}", json::of(&compiled));
        // Mistakes decide the exit code, even if nobody reads of them.
        let rules = compiled.map_err(|_| Failure::Told)?;
        return Ok(written.map(|()| rules)?);
    }
    let rules = compiled?;
    print_problems(rules.warnings());
    let review = Review::of(&rules);
    review.print_warnings();
    summary::write(&rules, &review, out)?;
    Ok(rules)
}
