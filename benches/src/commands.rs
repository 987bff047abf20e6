//! Each command of `rules`, beside rebuilding a small program that answers the same question.
//!
//! `RULES` may name the binary. Otherwise a release build of it is made.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::build_time::scratch::Workspace;
use crate::harness::{Contender, Job, Work};

const ROUNDS: usize = 5;

const FILES: [(&str, &str); 4] = [
    ("data/hero.lst", include_str!("../data/hero/hero.lst")),
    ("data/ranks.csv", include_str!("../data/skirmish/ranks.csv")),
    ("data/gems.list", include_str!("../data/lists/gems.list")),
    ("data/coins.list", include_str!("../data/lists/coins.list")),
];

/// A command line, the number that it answers with, and an expression that gives the same.
struct Question {
    name: &'static str,
    arguments: &'static str,
    answer: fn(&str) -> usize,
    program: &'static str,
}

const COUNT_LISTS: &str = "List::iter().count()";

const QUESTIONS: [Question; 8] = [
    Question {
        name: "`rules check`",
        arguments: "check data",
        answer: |printed| printed.matches("  list ").count(),
        program: COUNT_LISTS,
    },
    Question {
        name: "`rules eval`",
        arguments: "eval data --set Level=5 Attack",
        answer: number,
        program: "Hero::new(HeroInputs { level: 5, ..Default::default() }).unwrap().attack()",
    },
    Question {
        name: "`rules explain`",
        arguments: "explain data Attack",
        answer: str::len,
        program: r#"include_rules::Sheet::explain(&Hero::new(Default::default()).unwrap(), "Attack").unwrap().to_string().len() + 1"#,
    },
    Question {
        name: "`rules show`",
        arguments: "show data ranks",
        answer: |printed| printed.lines().skip(3).filter_map(|row| row.split_whitespace().last()).map(number).sum(),
        program: "Ranks::iter().map(|row| row.percent()).sum::<i32>()",
    },
    Question {
        name: "`rules odds`",
        arguments: "odds data gems",
        answer: |printed| printed.lines().filter_map(|line| line.split(['/', '\t']).nth(2)).map(number).sum(),
        program: "{ let mut sum = 0; GemsList::odds(|_, odds| sum += odds.denominator()).unwrap(); sum }",
    },
    Question {
        name: "`rules roll`, 1,000 times",
        arguments: "roll data gems --seed 1 -n 1000",
        answer: |printed| printed.matches("item3").count(),
        program: r#"{
            let mut rng = include_rules::Rng::new(1);
            (0..1000).filter(|_| GemsList::generate(&mut rng).unwrap().archetype().name() == "item3").count()
        }"#,
    },
    Question {
        name: "`rules emit`",
        arguments: "emit data",
        answer: |printed| printed.matches("/// The random list ").count(),
        program: COUNT_LISTS,
    },
    Question {
        name: "`rules report`",
        arguments: "report data -o report.html",
        answer: |_| {
            let page = fs::read_to_string(folder().join("report.html")).expect("the page is written");
            ["gems", "coins"].into_iter().filter(|list| page.contains(list)).count()
        },
        program: COUNT_LISTS,
    },
];

pub fn works() -> Vec<Work> {
    let rules = binary();
    let workspace = Workspace::create();
    fs::create_dir_all(folder().join("data")).expect("the folder is writable");
    FILES.iter().for_each(|(path, text)| fs::write(folder().join(path), text).expect("the folder is writable"));
    let work = |name, ours, peer: Contender| Work {
        name,
        items: 1,
        rounds: ROUNDS,
        ours: vec![Contender::new("include-rules", ours)],
        peers: vec![peer.with_target(1.0)],
    };
    let mut works = Vec::from(QUESTIONS.map(|Question { name, arguments, answer, program }| {
        let main = format!("include_rules::include_rules!(\"data/\");\nfn main() {{ println!(\"{{}}\", {program}); }}");
        let (command, _) = arguments.split_once(' ').expect("each command takes a path");
        let files = [&FILES[..], &[("src/main.rs", &main)]].concat();
        let peer = workspace.add(
            format!("instead-of-{command}").leak(),
            "[dependencies]\ninclude-rules.workspace = true",
            &files,
        );
        let peer = match command {
            "check" | "emit" => Contender::new("`cargo check`", peer.only_checked()),
            _ => Contender::new("`cargo build` of a program that answers", peer),
        };
        work(name, Run::new(&rules, arguments, answer), peer)
    }));
    let crate_files =
        |_: &str| ["Cargo.toml", "src/main.rs"].iter().filter(|file| folder().join("game").join(file).exists()).count();
    let by_cargo = Contender::new("`cargo new`", Run::new(&cargo(), "new --vcs none game", crate_files));
    works.push(work("`rules new`", Run::new(&rules, "new game", crate_files), by_cargo));
    works
}

fn number(text: &str) -> usize {
    text.trim().parse().expect("it is a whole number")
}

/// Where commands run. It is outside any workspace, which `cargo new` would edit.
fn folder() -> PathBuf {
    env::temp_dir().join("rules-benches-commands")
}

fn cargo() -> PathBuf {
    env::var_os("CARGO").expect("CARGO is set when run through cargo").into()
}

fn binary() -> PathBuf {
    env::var_os("RULES").map(PathBuf::from).unwrap_or_else(|| {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        let build = "build --quiet --release --package rules-cli --target-dir target".split(' ');
        assert!(Command::new(cargo()).args(build).current_dir(&root).status().expect("cargo starts").success());
        root.join("target/release/rules")
    })
}

struct Run {
    command: Command,
    answer: fn(&str) -> usize,
    printed: String,
}

impl Run {
    fn new(program: &Path, arguments: &str, answer: fn(&str) -> usize) -> Self {
        let mut command = Command::new(program);
        command.args(arguments.split(' ')).current_dir(folder());
        Self { command, answer, printed: String::new() }
    }
}

impl Job for Run {
    fn run(&mut self) {
        // Only `new` leaves this behind.
        _ = fs::remove_dir_all(folder().join("game"));
        let output = self.command.output().expect("the command starts");
        assert!(output.status.success(), "{:?}: {}", self.command, String::from_utf8_lossy(&output.stderr));
        self.printed = String::from_utf8_lossy(&output.stdout).into();
    }

    fn results(&self) -> Vec<f64> {
        vec![(self.answer)(&self.printed) as f64]
    }
}
