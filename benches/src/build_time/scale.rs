//! What a large game costs to build, and one ten times its size.
//!
//! All of it takes about an hour. `SCALE_ONLY="macro check"` keeps the rows that have one of the listed words
//! of each kind, and `SCALE_PARTS=2` shrinks both games to a tenth.

use std::{env, fs};

use super::DEPENDENCY;
use super::cost::Cost;
use super::project::{Profile, Project, Route};
use super::scratch::{Crate, SHARED_TARGET, Workspace, output_of};

/// 20,000 rows, 2,000 formulas, 5,000 objects and 500 lists.
const PARTS: usize = 20;
const ROUTES: [Route; 3] = [Route::Macro, Route::Script, Route::Cli];
const PROFILES: [Profile; 3] = [Profile::Check, Profile::Debug, Profile::Release];
const SECTIONS: [&str; 4] = ["emit", "growth", "share", "dependencies"];

const MOST_GROWTH: f64 = 12.0;
const MOST_EDIT_SHARE: f64 = 0.25;
const MOST_DEPENDENCY_RATIO: f64 = 2.0;

const REFERENCE: &str = r#"[dependencies]
csv = "1"
nom = "8"
prettyplease = "0.3"
proc-macro2 = "1"
quote = "1"
syn = "3""#;
const EMPTY_PROGRAM: (&str, &str) = ("src/main.rs", r#"fn main() { println!("{}", std::env::args().count()); }"#);

pub fn print() {
    let parts = env::var("SCALE_PARTS").map_or(PARTS, |parts| parts.parse().expect("SCALE_PARTS is a number"));
    println!("\n| Build | Cost | Beside | Time | Memory | Time at most | Verdict |\n|---|--:|--:|--:|--:|--:|---|");
    for section in chosen(&SECTIONS, |section| section) {
        match section {
            "emit" => emit(parts),
            "growth" => growth(parts),
            "share" => edit_share(parts),
            _ => dependencies(),
        }
    }
}

/// Those of `all` that `SCALE_ONLY` names, or all if it names none.
fn chosen<T: Copy>(all: &[T], name: fn(T) -> &'static str) -> Vec<T> {
    let words = env::var("SCALE_ONLY").unwrap_or_default();
    let named: Vec<T> = all.iter().copied().filter(|&one| words.split(' ').any(|word| word == name(one))).collect();
    if named.is_empty() { all.to_vec() } else { named }
}

fn row(name: &str, cost: Cost, beside: Cost, most: f64) {
    let ratio = cost.seconds / beside.seconds;
    let verdict = if ratio <= most { "met" } else { "missed" };
    let memory = cost.megabytes / beside.megabytes;
    println!("| {name} | {cost} | {beside} | {ratio:.2}× | {memory:.2}× | {most}× | {verdict} |");
}

/// The compiler without rustc.
fn emit(parts: usize) {
    let [small, large] = [parts, parts * 10].map(|parts| Project::new(Route::Cli, Profile::Check, parts).emit());
    row("`rules emit`, ten times the data", large, small, MOST_GROWTH);
}

fn growth(parts: usize) {
    for profile in chosen(&PROFILES, Profile::name) {
        for route in chosen(&ROUTES, Route::name) {
            // A tiny game builds the dependencies.
            Project::new(route, profile, 1).build_cold();
            let [small, large] = [parts, parts * 10].map(|parts| {
                let project = Project::new(route, profile, parts);
                let costs = [project.build_cold(), project.edit_cell(), project.edit_rust()];
                (costs, (profile == Profile::Release).then(|| megabytes(project.package())))
            });
            let name = format!("{}, {}", route.name(), profile.name());
            for (index, change) in ["cold", "one edited cell", "a Rust edit"].into_iter().enumerate() {
                row(&format!("{name}, {change}, ten times the data"), large.0[index], small.0[index], MOST_GROWTH);
            }
            if let Some((small, large)) = small.1.zip(large.1) {
                let empty = Workspace::create().add("empty", "", &[EMPTY_PROGRAM]);
                output_of(&mut empty.command(profile.arguments(), SHARED_TARGET));
                let [small, large] = [small, large].map(|size| size - megabytes(&empty));
                println!(
                    "| {name}, added to the binary | {large:.2} MB | {small:.2} MB | {:.2}× | | | |",
                    large / small
                );
            }
        }
    }
}

fn megabytes(package: &Crate) -> f64 {
    fs::metadata(package.program(Profile::Release.name())).expect("the program was built").len() as f64 / 1e6
}

fn edit_share(parts: usize) {
    for route in chosen(&ROUTES, Route::name) {
        let cold = |profile| {
            Project::new(route, profile, 1).build_cold();
            let project = Project::new(route, profile, parts);
            (project.build_cold(), project)
        };
        let (build, project) = cold(Profile::Debug);
        let from_nothing = project.build_from_nothing();
        let (check, project) = cold(Profile::Check);
        let edit = project.edit_cell();
        let name = format!("{}, a check after one edited cell, beside", route.name());
        row(&format!("{name} a cold build with dependencies"), edit, from_nothing, MOST_EDIT_SHARE);
        row(&format!("{name} a cold build of the game alone"), edit, build, MOST_EDIT_SHARE);
        row(&format!("{name} a cold check of the game alone"), edit, check, MOST_EDIT_SHARE);
    }
}

fn dependencies() {
    // Cargo builds no dependency from a registry or from git incrementally, but would ours from their folder.
    let build = |dependencies| {
        let package = Workspace::create().add("empty", dependencies, &[EMPTY_PROGRAM]);
        Cost::of(package.command(Profile::Debug.arguments(), package.empty_target()).env("CARGO_INCREMENTAL", "0"))
    };
    let rounds = [(); 3].map(|()| [DEPENDENCY, REFERENCE].map(build));
    let [ours, reference] = [0, 1].map(|contender| {
        rounds.iter().map(|round| round[contender]).min_by(|a, b| a.seconds.total_cmp(&b.seconds)).unwrap_or_default()
    });
    let name = "include-rules beside syn, quote, proc-macro2, nom, csv and prettyplease";
    row(name, ours, reference, MOST_DEPENDENCY_RATIO);
}
