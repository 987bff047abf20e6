//! Sheet40 in a debug build, where games are developed.

use std::path::PathBuf;
use std::process::Command;

use crate::build_time::scratch::{Workspace, output_of};
use crate::harness::{Contender, Job, Work};

/// Enough to drown the start of a process.
const ENTITIES: usize = 200_000;

const OURS: &str = r#"
    include_rules::include_rules!("data/");
    fn power([level, bstr, bdex, bcon, bint, bwis, armor, size]: [i32; 8]) -> f64 {
        Sheet40::new(Sheet40Inputs { level, bstr, bdex, bcon, bint, bwis, armor, size }).unwrap().power()
    }"#;

const BY_HAND: &str = "
    #[allow(dead_code)]
    mod by_hand;
    mod sheets {
        pub mod entities { pub type Table = (&'static str, &'static [f64]); }
        pub mod plain { pub const NUDGE: f64 = 1e-6; }
    }
    fn power([a, b, c, d, e, f, g, h]: [i32; 8]) -> f64 {
        let mut stats = [0.0; 40];
        by_hand::compute(&[a as f64, b as f64, c as f64, d as f64, e as f64, f as f64, g as f64, h as f64], &mut stats);
        stats[39]
    }";

pub fn works() -> Vec<Work> {
    vec![work("Sheet40 in a debug build", 0), work("Sheet40 in a debug build at `opt-level = 1`", 1)]
}

fn work(title: &'static str, opt_level: u8) -> Work {
    let workspace = Workspace::create();
    let program = |name, dependencies, power: &str, files: &[(&str, &str)]| {
        let main = format!(
            "{power}
            fn main() {{
                let (mut n, mut sum) = (0, 0.0);
                while n < {ENTITIES} {{
                    sum += power([1 + n % 20, 3 + n % 16, 3 + n % 13, 3 + n % 11, 3 + n % 7, 3 + n % 15, n % 9, n % 8]);
                    n += 1;
                }}
                println!(\"{{sum}}\");
            }}"
        );
        let built = workspace.add(name, dependencies, &[files, &[("src/main.rs", &main)]].concat());
        let target = format!("opt-level-{opt_level}");
        output_of(built.command(&["build"], &target).env("CARGO_PROFILE_DEV_OPT_LEVEL", opt_level.to_string()));
        Program { path: built.program_in(&target, "debug"), printed: String::new() }
    };
    let rules = [
        ("data/sheet40.csv", include_str!("../data/sheet40/sheet40.csv")),
        ("data/tables.csv", include_str!("../data/sheet40/tables.csv")),
    ];
    let ours = program("debug-rules", "[dependencies]\ninclude-rules.workspace = true", OURS, &rules);
    let by_hand =
        program("debug-by-hand", "", BY_HAND, &[("src/by_hand.rs", include_str!("sheets/sheet40/by_hand.rs"))]);
    Work {
        name: title,
        items: ENTITIES,
        rounds: Work::ROUNDS,
        ours: vec![Contender::new("include-rules, `new`", ours)],
        peers: vec![Contender::new("Plain Rust", by_hand).with_target(1.0)],
    }
}

/// A program that has been built.
struct Program {
    path: PathBuf,
    printed: String,
}

impl Job for Program {
    fn run(&mut self) {
        self.printed = output_of(&mut Command::new(&self.path));
    }

    fn results(&self) -> Vec<f64> {
        vec![self.printed.trim().parse().expect("the program prints a number")]
    }
}
