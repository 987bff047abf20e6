//! The examples in docs/cli.md and in `--help`.

use crate::watch::Watching;
use crate::{finish, output, program};
use std::fs;

const MANUAL: &str = include_str!("../../../docs/cli.md");

/// The page is one session. `cat` shows a file that the reader is to write, and `...` stands for the rest of an output.
#[test]
fn the_manual_shows_what_is_printed() {
    let manual = MANUAL.replace('\r', "");
    let scratch = tempfile::tempdir().unwrap();
    let mut folder = scratch.path().to_owned();
    let sessions = manual.split("```").filter_map(|block| block.strip_prefix("console"));
    for step in sessions.flat_map(|session| session.trim_end().split("\n$ ").skip(1)) {
        let (line, shown) = step.split_once('\n').unwrap_or((step, ""));
        match &shlex::split(line).unwrap()[..] {
            [verb, path] if verb == "cd" => folder.push(path),
            [verb, path] if verb == "cat" => fs::write(folder.join(path), shown).unwrap(),
            [verb, arguments @ ..] if verb == "rules" => {
                let (_, stdout, stderr) = finish(program(&folder).args(arguments));
                let printed = stderr + &stdout;
                let is_right =
                    shown.strip_suffix("...").map_or(printed.trim_end() == shown, |start| printed.starts_with(start));
                assert!(is_right, "$ {line}\n{printed}");
            }
            _ => panic!("cannot run `{line}`"),
        }
    }
}

#[test]
fn every_command_is_in_the_manual_and_has_examples_that_work() {
    let help = output("--help");
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(finish(program(folder.path()).args(["new", "."])).0, Some(0));
    let listed =
        help.lines().skip_while(|&line| line != "Commands:").skip(1).map_while(|line| line.split_whitespace().next());
    let verbs: Vec<&str> = listed.filter(|&verb| verb != "help").collect();
    assert!(verbs.len() >= 10 && verbs.iter().all(|verb| MANUAL.contains(&format!("$ rules {verb} "))), "{verbs:?}");
    for verb in verbs.into_iter().chain([""]) {
        let help = output(&format!("{verb} --help"));
        for example in help.split_once("Examples:\n").expect(verb).1.lines() {
            let mut command = program(folder.path());
            command.args(&shlex::split(example).unwrap()[1..]);
            if example.contains("--watch") {
                Watching::start(command.stderr(std::process::Stdio::null())).expect("without mistakes");
            } else {
                let (code, _, stderr) = finish(&mut command);
                assert_eq!((code, stderr.as_str()), (Some(0), ""), "{example}");
            }
        }
    }
}
