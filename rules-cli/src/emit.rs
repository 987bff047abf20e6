//! `rules emit`

use crate::failure::Failure;
use crate::load::Paths;
use crate::progress::Progress;
use rules_compiler::Output;
use std::io::Write;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    paths: Paths,
    /// Give each sheet a batch type, as the macro's option `batches` does
    #[arg(long)]
    batches: bool,
}

pub(crate) fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let rules = arguments.paths.compile()?;
    let progress = Progress::start("Generating Rust", 0);
    let code = rules.to_rust(&Output { batches: arguments.batches, ..Output::default() }).map_err(Failure::Message)?;
    drop(progress);
    Ok(out.write_all(code.as_bytes())?)
}
