//! `rules roll`

use crate::failure::Failure;
use crate::list::Choice;
use rules_compiler::Rng;
use std::hash::{BuildHasher, RandomState};
use std::io::Write;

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
        for _ in 0..arguments.rolls {
            let mut drops = Vec::new();
            list.roll(&mut rng, values, |loot| drops.push(loot.to_string()))?;
            writeln!(out, "{}", if drops.is_empty() { "nothing".to_owned() } else { drops.join("\t") })?;
        }
        Ok(())
    })
}
