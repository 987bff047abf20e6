//! Sheet40 in a debug build, where games are developed.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use crate::build_time::scratch::Workspace;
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
        let scratch = env::current_exe().expect("the path of this program").with_file_name("scratch");
        Program { printed: built.results(), path: scratch.join("target/debug").join(name) }
    };
    let rules = [
        ("data/sheet40.csv", include_str!("../data/sheet40/sheet40.csv")),
        ("data/tables.csv", include_str!("../data/sheet40/tables.csv")),
    ];
    let ours = program("debug-rules", "[dependencies]\ninclude-rules.workspace = true", OURS, &rules);
    let by_hand =
        program("debug-by-hand", "", BY_HAND, &[("src/by_hand.rs", include_str!("sheets/sheet40/by_hand.rs"))]);
    vec![Work {
        name: "Sheet40 in a debug build",
        items: ENTITIES,
        rounds: Work::ROUNDS,
        ours: vec![Contender::new("include-rules, `new`", ours)],
        peers: vec![Contender::new("Plain Rust", by_hand).with_target(1.0)],
    }]
}

/// A program that has been built, and run once.
struct Program {
    path: PathBuf,
    printed: Vec<f64>,
}

impl Job for Program {
    fn run(&mut self) {
        assert!(Command::new(&self.path).output().expect("the program starts").status.success());
    }

    fn results(&self) -> Vec<f64> {
        self.printed.clone()
    }
}
