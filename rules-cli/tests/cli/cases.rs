//! The recorded cases in `tests/cases`, through the command itself.

use crate::{finish, program};
use rules_test_support::cases::{self, Command};

fn problem(command: &Command) -> Option<String> {
    let outcome = match finish(program(&command.folder).args(&command.words)) {
        (Some(0), output, _) => Ok(output),
        (Some(1), _, said) => Err(said),
        other => return Some(format!("{}: {other:?}", command.name)),
    };
    Some(format!("{}: {}", command.name, command.wanted.problem(&outcome)?))
}

#[test]
fn every_command_gives_what_is_recorded() {
    let scratch = tempfile::tempdir().unwrap();
    let commands = cases::scenarios(scratch.path());
    let problems: Vec<String> = commands.iter().filter_map(problem).collect();
    assert!(!commands.is_empty() && problems.is_empty(), "{}", problems.join("\n"));
}
