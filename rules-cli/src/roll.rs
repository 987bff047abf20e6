//! `rules roll`

use crate::failure::Failure;
use crate::list::Choice;
use crate::progress::Progress;
use rules_compiler::Rng;
use std::hash::{BuildHasher, RandomState};
use std::io::{IsTerminal, Write};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    choice: Choice,
    /// Give the drops that the game gets from Rng::new(SEED)
    #[arg(long)]
    seed: Option<u64>,
    /// How many times to roll; each roll is one line, with a tab between its drops
    #[arg(short = 'n', value_name = "N", default_value_t = 1)]
    rolls: u64,
}

pub(crate) fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    arguments.choice.run(|list, values| {
        let mut rng = Rng::new(arguments.seed.unwrap_or_else(|| {
            let seed = RandomState::new().hash_one(());
            _ = writeln!(std::io::stderr(), "rolling with --seed {seed}");
            seed
        }));
        // On a terminal, the drops themselves show the progress.
        let is_shown = std::io::stdout().is_terminal();
        let progress = if is_shown { Progress::default() } else { Progress::start("Rolling", arguments.rolls) };
        for _ in 0..arguments.rolls {
            progress.advance();
            let mut drops = Vec::new();
            list.roll(&mut rng, values, |loot| drops.push(loot.to_string()))?;
            writeln!(out, "{}", if drops.is_empty() { "nothing".to_owned() } else { drops.join("\t") })?;
        }
        Ok(())
    })
}
