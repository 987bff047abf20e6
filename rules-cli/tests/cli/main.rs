//! The `rules` command, run as a user would.

mod cases;
mod check;
mod commands;
mod lists;
mod manual;
mod new;
mod report;
mod review;
mod watch;
mod workbooks;

use std::path::Path;
use std::process::Command;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn program(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rules"));
    command.current_dir(folder).env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
    command
}

/// The command with these words, in the folder of test data.
fn command(arguments: &str) -> Command {
    let mut command = program(&root().join("rules-cli/tests/data"));
    command.args(arguments.split_whitespace());
    command
}

/// The exit code, standard output and standard error.
fn finish(command: &mut Command) -> (Option<i32>, String, String) {
    let output = command.output().unwrap();
    (output.status.code(), String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[track_caller]
fn output(arguments: &str) -> String {
    let (code, stdout, stderr) = finish(&mut command(arguments));
    assert_eq!((code, stderr.as_str()), (Some(0), ""), "rules {arguments}");
    stdout
}

#[track_caller]
fn assert_fails(arguments: &str, wanted_code: i32, words: &[&str]) {
    let (code, stdout, stderr) = finish(&mut command(arguments));
    assert_eq!((code, stdout.as_str()), (Some(wanted_code), ""), "rules {arguments}\n{stderr}");
    assert!(words.iter().all(|word| stderr.contains(word)) && !stderr.contains('\x1b'), "rules {arguments}\n{stderr}");
}
