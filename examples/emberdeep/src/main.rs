use emberdeep::cave::{DIRECTIONS, moved};
use emberdeep::game::{Action, Game};
use emberdeep::rules::{Hero, Race};
use emberdeep::{bot, view};
use include_rules::Sheet;
use std::error::Error;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::time::UNIX_EPOCH;
use std::{env, fs};

const USAGE: &str = "usage: emberdeep [--auto | --keys] [--seed N] [--race NAME] [--load FILE]";
const KEYS: &str = "Type keys, then Enter: w a s d move or attack, . waits, > descends, 1-9 take,
and z plays a turn for you. Or type a command: why STAT, save FILE, quit.";

/// The run that the bot plays unless it is given another.
const SHOWN_SEED: u64 = 12;

type Fallible<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    run().map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run() -> Fallible {
    let mut is_auto = !io::stdin().is_terminal() || !io::stdout().is_terminal();
    let mut seed = None;
    let mut race = Race::ELF;
    let mut saved = None;
    let mut arguments = env::args().skip(1);
    while let Some(flag) = arguments.next() {
        let mut value = || arguments.next().ok_or(USAGE);
        match flag.as_str() {
            "--auto" => is_auto = true,
            "--keys" => is_auto = false,
            "--seed" => seed = Some(value()?.parse().map_err(|_| "a seed is a whole number")?),
            "--race" => race = Race::get(&value()?).ok_or("there is no such race in data/hero.lst")?,
            "--load" => saved = Some(value()?),
            "--help" | "-h" => return Ok(writeln!(io::stdout(), "{USAGE}")?),
            _ => return Err(USAGE.into()),
        }
    }

    let today = UNIX_EPOCH.elapsed()?.as_secs() / (24 * 60 * 60);
    let mut game = match saved {
        Some(file) => Game::load(&fs::read_to_string(&file).map_err(|cause| format!("cannot read {file}: {cause}"))?)?,
        None => {
            let mut hero = Hero::new(Default::default())?;
            hero.grant(race)?;
            Game::new(seed.unwrap_or(if is_auto { SHOWN_SEED } else { today }), hero)?
        }
    };
    let out = &mut io::stdout().lock();
    if is_auto {
        play_alone(&mut game, out)?
    } else {
        play_by_keys(&mut game, out)?
    }
    if game.is_over() {
        writeln!(out, "{}", view::ending(&game))?;
    }
    Ok(())
}

/// Shows each floor as the bot leaves it.
fn play_alone(game: &mut Game, out: &mut impl Write) -> Fallible {
    while !game.is_over() {
        let action = bot::choose(game);
        if action == Action::Descend {
            writeln!(out, "{}\n", view::screen(game))?;
        }
        game.play(action)?;
    }
    Ok(())
}

fn play_by_keys(game: &mut Game, out: &mut impl Write) -> Fallible {
    game.news.push(KEYS.to_owned());
    #[cfg(feature = "live")]
    emberdeep::rules::live().watch()?;
    let mut lines = io::stdin().lines();
    while !game.is_over() {
        write!(out, "\n{}\n{}\n> ", view::screen(game), std::mem::take(&mut game.news).join("\n"))?;
        out.flush()?;
        let Some(line) = lines.next().transpose()?.filter(|line| line.trim() != "quit") else { break };
        #[cfg(feature = "live")]
        follow_edits(game);
        if let Err(refusal) = obey(game, line.trim()) {
            game.news.push(refusal.to_string());
        }
    }
    game.news.iter().try_for_each(|line| Ok(writeln!(out, "{line}")?))
}

#[cfg(feature = "live")]
fn follow_edits(game: &mut Game) {
    match emberdeep::rules::live().apply() {
        Ok(true) => {
            game.news.push("The rules have changed.".to_owned());
            let refusal = game.refresh().err();
            game.news.extend(refusal.map(|refusal| refusal.to_string()));
        }
        Ok(false) => {}
        Err(mistakes) => game.news.push(mistakes.to_string()),
    }
}

fn obey(game: &mut Game, line: &str) -> Fallible {
    match line.split_once(' ') {
        Some(("why", stat)) => game.news.push(game.hero.explain(stat).ok_or("There is no such stat.")?.to_string()),
        Some(("save", file)) => {
            fs::write(file, game.save()?).map_err(|cause| format!("Cannot write {file}: {cause}"))?;
            game.news.push(format!("Saved. Carry on with --load {file}"));
        }
        None if line.chars().all(|key| "wasd.>z123456789".contains(key)) => {
            for key in line.chars() {
                if !game.is_over() {
                    game.play(action(game, key)?)?;
                }
            }
        }
        _ => return Err(KEYS.into()),
    }
    Ok(())
}

/// A key that would do nothing costs no turn.
fn action(game: &Game, key: char) -> Result<Action, &'static str> {
    match (key, "wasd".find(key).map(|index| DIRECTIONS[index])) {
        (_, Some(direction)) if game.cave.is_open(moved(game.position, direction)) => Ok(Action::Move(direction)),
        (_, Some(_)) => Err("A wall is in the way."),
        ('.', _) => Ok(Action::Wait),
        ('>', _) if game.position == game.stairs => Ok(Action::Descend),
        ('>', _) => Err("There are no stairs here."),
        ('z', _) => Ok(bot::choose(game)),
        _ => {
            let chosen = game.underfoot().zip('1'..='9').find(|&(_, digit)| digit == key);
            chosen.map(|((index, _), _)| Action::Take(index)).ok_or("There is nothing to take.")
        }
    }
}
