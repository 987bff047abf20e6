//! The `rules` command: checks and explores game rules without compiling the game.

mod check;
mod eval;
mod explain;
mod failure;
mod list;
mod load;
mod odds;
mod roll;
mod show;
mod state;

use clap::{Parser, Subcommand};
use failure::Failure;
use load::Paths;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

/// Checks and explores game rules.
#[derive(Parser)]
#[command(name = "rules", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Report every mistake, then sum up what was read
    Check(Paths),
    /// Work out formulas, or every stat of a sheet
    Eval(eval::Arguments),
    /// Show how a stat comes to its value
    Explain(explain::Arguments),
    /// Show tables as they were understood
    Show(show::Arguments),
    /// Print how many of each archetype one roll of a list drops on average
    Odds(list::Choice),
    /// Roll a list
    Roll(roll::Arguments),
    /// Print the generated Rust
    Emit(Paths),
}

fn main() -> ExitCode {
    let mut out = BufWriter::new(io::stdout().lock());
    let result = match Arguments::parse().command {
        Command::Check(paths) => check::run(&paths, &mut out),
        Command::Eval(arguments) => eval::run(&arguments, &mut out),
        Command::Explain(arguments) => explain::run(&arguments, &mut out),
        Command::Show(arguments) => show::run(&arguments, &mut out),
        Command::Odds(choice) => odds::run(&choice, &mut out),
        Command::Roll(arguments) => roll::run(&arguments, &mut out),
        Command::Emit(paths) => emit(&paths, &mut out),
    };
    let flushed = out.flush();
    result.and(flushed.map_err(Failure::from)).map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn emit(paths: &Paths, out: &mut impl Write) -> Result<(), Failure> {
    let code = paths.compile()?.to_rust(&rules_compiler::Output::default()).map_err(Failure::Message)?;
    Ok(out.write_all(code.as_bytes())?)
}
