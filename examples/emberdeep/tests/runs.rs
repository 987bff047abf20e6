//! The program itself, without a terminal.

#![cfg(not(feature = "hard"))]

use std::io::Write;
use std::process::{Command, Stdio};

fn play(arguments: &[&str], keys: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_emberdeep"));
    command.current_dir(env!("CARGO_TARGET_TMPDIR")).args(arguments);
    let mut game = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    game.stdin.take().unwrap().write_all(keys.as_bytes()).unwrap();
    let output = game.wait_with_output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

fn status_lines(screens: &str) -> Vec<&str> {
    screens.lines().filter(|line| line.starts_with("Depth ")).collect()
}

/// The last line is recorded, to show that every target plays the same run. A change to the data changes it.
#[test]
fn the_bot_wins_the_same_run_everywhere() {
    let run = play(&[], "");
    let statuses = status_lines(&run);
    assert!((1..=10).zip(&statuses).all(|(depth, line)| line.starts_with(&format!("Depth {depth} "))), "{run}");
    assert!(run.contains("You carry the ember out"), "{run}");
    assert_eq!(statuses[10], "Depth 10  Level 10  Health 132  Max HP 132  Attack 79  Armor 72  Gold 637");
}

#[test]
fn other_seeds_end_too() {
    for seed in ["1", "2", "18446744073709551615"] {
        let run = play(&["--seed", seed, "--race", "human"], "");
        assert!(run.contains("You die.") || run.contains("You carry"), "{run}");
    }
}

#[test]
fn a_player_fights_asks_saves_and_loads() {
    let keys = format!("{}\nwhy attack\nsave emberdeep.json\nquit\n", "z".repeat(100));
    let played = play(&["--keys", "--seed", "3"], &keys);
    assert!(played.contains("You slay the") && played.contains("Attack = "), "{played}");
    let statuses = status_lines(&played);
    let loaded = play(&["--keys", "--load", "emberdeep.json"], "");
    assert_ne!(statuses.first(), statuses.last());
    assert_eq!(status_lines(&loaded).first(), statuses.last());
}

#[test]
fn a_key_that_would_do_nothing_says_so_and_costs_no_turn() {
    let played = play(&["--keys", "--seed", "5"], "s\n>\n1\n");
    let screens: Vec<&str> =
        played.split("\n> ").filter_map(|screen| screen.split_once("Gold 0")).map(|(map, _)| map).collect();
    assert_eq!(screens, [screens[0]; 4]);
    assert!(["A wall", "no stairs", "nothing to take"].iter().all(|reason| played.contains(reason)), "{played}");
}

#[test]
fn the_last_blow_is_told() {
    let played = play(&["--keys", "--seed", "5"], &".".repeat(1000));
    let last_lines: Vec<&str> = played.lines().rev().take(3).collect();
    assert!(last_lines[1] == "You die." && last_lines[2].contains("hits you"), "{played}");
}
