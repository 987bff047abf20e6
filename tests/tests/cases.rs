//! The recorded cases in `cases/`, through the interpreter and through generated code.

use rules_test_support::cases::{self, Command, Formulas, Trial};
use std::path::Path;

include!(concat!(env!("OUT_DIR"), "/cases.rs"));

fn scratch() -> &'static Path {
    Path::new(concat!(env!("CARGO_TARGET_TMPDIR"), "/cases"))
}

#[track_caller]
fn assert_all_pass(commands: &[Command]) {
    let problems: Vec<String> =
        commands.iter().filter_map(Trial::of).flat_map(|trial| trial.problems(BUNDLE)).collect();
    assert!(!commands.is_empty() && problems.is_empty(), "{}", problems.join("\n"));
}

#[test]
fn formulas() {
    let formulas = Formulas::read();
    let problems = formulas.problems(BUNDLE);
    assert!(problems.is_empty(), "{}", problems.join("\n"));
    println!("{} rows ran, and {} were refused", formulas.accepted(), formulas.refused);
    assert!(formulas.accepted() > formulas.refused);
}

#[test]
fn modifiers() {
    assert_all_pass(&cases::stacks(scratch()));
}

#[test]
fn scenarios() {
    assert_all_pass(&cases::scenarios(scratch()));
}
