//! `rules new`.

use crate::{finish, program, root};
use std::fs;
use std::process::Command;

#[test]
fn a_new_game_builds_and_runs() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(finish(program(folder.path()).args(["new", "games/2nd Try"])).0, Some(0));
    let game = folder.path().join("games/2nd Try");
    // The versions that the workspace has already fetched need no network.
    fs::copy(root().join("Cargo.lock"), game.join("Cargo.lock")).unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(&game).args(["run", "--offline", "--quiet", "--bin", "game-2nd-try"]);
    cargo.env("CARGO_TARGET_DIR", root().join("target/hosts")).env("CARGO_PROFILE_DEV_DEBUG", "false");
    let (code, stdout, stderr) = finish(&mut cargo);
    assert_eq!((code, stderr.as_str()), (Some(0), ""));
    let loot = finish(program(&game).args(["roll", "data", "chest", "--seed", "7"])).1;
    let story = "A level 3 hero has 39 HP.\nWith an axe and in a rage, the attack is 10.\nThe chest holds";
    assert_eq!(stdout, format!("{story} {}.\n", loot.trim_end()));
}

#[test]
fn the_source_of_the_library_can_be_chosen() {
    let folder = tempfile::tempdir().unwrap();
    let manifest = |name: &str, option: &str, source: &str| {
        assert_eq!(finish(program(folder.path()).args(["new", name, option, source])).0, Some(0));
        fs::read_to_string(folder.path().join(name).join("Cargo.toml")).unwrap()
    };
    assert!(manifest("a", "--git", "file:///my \"rules\"").contains(r#"{ git = "file:///my \"rules\"" }"#));
    fs::create_dir(folder.path().join("fork")).unwrap();
    fs::copy(root().join("Cargo.toml"), folder.path().join("fork/Cargo.toml")).unwrap();
    assert!(manifest("b", "--path", "fork").contains("fork\" }"));
}

#[test]
fn nothing_is_written_over_or_left_half_made() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("notes"), "mine").unwrap();
    for (arguments, reason) in [(". ", "not an empty"), ("notes", "not an empty"), ("game --path .", "does not hold")] {
        let (code, _, stderr) = finish(program(folder.path()).arg("new").args(arguments.split_whitespace()));
        assert!(code == Some(1) && stderr.contains(reason), "{stderr}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
