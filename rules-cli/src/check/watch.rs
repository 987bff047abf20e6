//! `rules check --watch`

use super::Arguments;
use crate::failure::Failure;
use crate::load::Paths;
use rules_compiler::{Rules, Sources, Watch};
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

/// Longer than a game waits, so that the screen does not flash the mistakes of a half-written file.
const PAUSE: Duration = Duration::from_millis(80);
const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

pub(super) fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let mut watch = Watch::new(PAUSE);
    let mut checked: Option<Sources> = None;
    loop {
        let sources = load_watched(&arguments.paths, &mut watch)?;
        if !checked.is_some_and(|checked| checked.is_same(&sources)) {
            check(arguments, sources.clone(), out)?;
        }
        checked = Some(sources);
        while !watch.take_change() {
            thread::sleep(PAUSE / 4);
        }
    }
}

/// Reads the rules while they are watched. Only a reading tells which files they have, so it takes two.
fn load_watched(paths: &Paths, watch: &mut Watch) -> Result<Sources, Failure> {
    let layers = paths.layers();
    let watched: Vec<PathBuf> = layers.iter().copied().chain(paths.load().loaded()).cloned().collect();
    watch.follow(watched).map_err(|error| Failure::file("watch", layers[0], &error))?;
    Ok(paths.load())
}

fn check(arguments: &Arguments, sources: Sources, out: &mut impl Write) -> Result<(), Failure> {
    if !arguments.json && io::stdout().is_terminal() {
        write!(out, "{CLEAR_SCREEN}").and_then(|()| out.flush())?;
    }
    match super::tell(arguments, Rules::compile_for_rust(sources), out) {
        Err(failure @ Failure::Output(_)) => return Err(failure),
        Err(failure) => _ = failure.report(),
        Ok(_) => {}
    }
    out.flush()?;
    if !arguments.json {
        _ = writeln!(io::stderr(), "Watching for changes. Press Ctrl-C to stop.");
    }
    Ok(())
}
