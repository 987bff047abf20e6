//! Times include-rules beside its peers and prints a Markdown table.
//!
//! `cargo run --release --manifest-path benches/Cargo.toml [-- GROUP...]`

mod build_time;
mod calls;
mod commands;
mod equipment;
mod harness;
mod lists;
mod live;
mod lookups;
mod objects;
mod reading;
mod sheets;
mod state;
mod unoptimised;
mod words;

use std::env;
use std::process::ExitCode;

use harness::{Work, report};

/// A name for the command line, and what sets up its works.
type Group = (&'static str, fn() -> Vec<Work>);

const GROUPS: &[Group] = &[
    ("sheets", sheets::works),
    ("batches", sheets::batch_works),
    ("equipment", equipment::works),
    ("lookups", lookups::works),
    ("cells", calls::cells::works),
    ("lists", lists::works),
    ("objects", objects::works),
    ("frame", state::frame::works),
    ("state", state::works),
    ("live", live::works),
    ("calls", calls::works),
    ("debug", unoptimised::works),
    ("commands", commands::works),
    ("reading", reading::works),
    ("build", build_time::works),
];

/// The group that has tables of its own. It takes an hour, so it only runs when it or `ALL` is named.
const SCALE: &str = "scale";
const ALL: &str = "all";

fn main() -> ExitCode {
    let chosen: Vec<String> = env::args().skip(1).collect();
    let names: Vec<&str> = GROUPS.iter().map(|&(name, _)| name).chain([SCALE, ALL]).collect();
    if let Some(unknown) = chosen.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!("no group `{unknown}`; choose from {}", names.join(", "));
        return ExitCode::from(2);
    }

    let is_named = |name: &str| chosen.iter().any(|choice| choice == name || choice == ALL);
    if chosen != [SCALE] {
        report::print_header();
    }
    for (name, works) in GROUPS {
        if chosen.is_empty() || is_named(name) {
            for mut work in works() {
                work.check();
                work.measure();
                report::print_rows(&work);
            }
        }
    }
    if is_named(SCALE) {
        build_time::scale::print();
    }
    ExitCode::SUCCESS
}
