//! The `rules` command: checks and explores game rules without compiling the game.

mod check;
mod describe;
mod emit;
mod eval;
mod explain;
mod failure;
mod list;
mod load;
mod new;
mod odds;
mod progress;
mod report;
mod review;
mod roll;
mod show;
mod state;
mod steps;
mod words;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use failure::Failure;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

/// Checks and explores game rules.
#[derive(Parser)]
#[command(name = "rules", version)]
#[command(after_help = examples(&["new my-game", "check data", "eval data --set Level=5 MaxHP", "help report"]))]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Report every mistake, then sum up what was read and what could fault
    #[command(after_help = examples(&["check data", "check data --watch", "check data --json"]))]
    Check(check::Arguments),
    /// Work out formulas, or every stat of a sheet
    #[command(after_help = examples(&["eval data", "eval data --set Level=5 --grant BUFF:Rage Attack \"MaxHP/2\""]))]
    Eval(eval::Arguments),
    /// Show how a stat comes to its value
    #[command(after_help = examples(&["explain data --grant BUFF:Bless Attack"]))]
    Explain(explain::Arguments),
    /// Print an object's explanation, with its holes filled
    #[command(after_help = examples(&["describe data BUFF:Rage --set Level=5"]))]
    Describe(describe::Arguments),
    /// Show tables as they were understood
    #[command(after_help = examples(&["show data", "show data weapons"]))]
    Show(show::Arguments),
    /// Print how many of each archetype one roll of a list drops on average
    #[command(after_help = examples(&["odds data chest"]))]
    Odds(list::Choice),
    /// Roll a list
    #[command(after_help = examples(&["roll data chest --seed 7 -n 5"]))]
    Roll(roll::Arguments),
    /// Make one web page of curves, dependencies, tables, objects and loot odds
    #[command(after_help = examples(&[
        "report data -o report.html",
        "report data -o report.html --range Level=1..10 --grant BUFF:Rage",
    ]))]
    Report(report::Arguments),
    /// Print the generated Rust
    #[command(after_help = examples(&["emit data"]))]
    Emit(emit::Arguments),
    /// Make a game crate that builds and runs
    #[command(after_help = examples(&["new dungeon"]))]
    New(new::Arguments),
    /// Print the script that completes this command in a shell
    #[command(after_help = examples(&["completions bash", "completions fish"]))]
    Completions {
        /// The shell that is to load it
        shell: Shell,
    },
}

/// A test runs each of these on the rules that `rules new` makes.
fn examples(commands: &[&str]) -> String {
    let heading = *clap::builder::Styles::default().get_header();
    commands.iter().fold(format!("{heading}Examples:{heading:#}"), |text, command| format!("{text}\n  rules {command}"))
}

/// It asks for large pages. Without them, a large table spends more time in page faults than in being read.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let mut out = BufWriter::new(io::stdout().lock());
    let result = match Arguments::parse().command {
        Command::Check(arguments) => check::run(&arguments, &mut out),
        Command::Eval(arguments) => eval::run(&arguments, &mut out),
        Command::Explain(arguments) => explain::run(&arguments, &mut out),
        Command::Describe(arguments) => describe::run(&arguments, &mut out),
        Command::Show(arguments) => show::run(&arguments, &mut out),
        Command::Odds(choice) => odds::run(&choice, &mut out),
        Command::Roll(arguments) => roll::run(&arguments, &mut out),
        Command::Report(arguments) => report::run(&arguments, &mut out),
        Command::Emit(arguments) => emit::run(&arguments, &mut out),
        Command::New(arguments) => new::run(&arguments, &mut out),
        Command::Completions { shell } => completions(shell, &mut out),
    };
    let flushed = out.flush();
    result.and(flushed.map_err(Failure::from)).map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn completions(shell: Shell, out: &mut impl Write) -> Result<(), Failure> {
    // The generator panics if its reader has left.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "rules", &mut script);
    Ok(out.write_all(&script)?)
}
