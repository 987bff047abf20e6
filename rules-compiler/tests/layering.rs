//! No stage imports a later one, and a back end imports nothing of how rules are read or checked.

use std::fs;
use std::path::Path;
use walkdir::WalkDir;

const STAGES: [&str; 11] =
    ["base", "source", "lang", "program", "syntax", "merge", "check", "middle", "backend", "pipeline", "tools"];
/// Folders of one stage, each with another that it must not import.
const APART: [(&str, &str); 5] = [
    ("middle/lower", "middle::optimize"),
    ("middle/lower", "middle::layout"),
    ("middle/optimize", "middle::layout"),
    ("backend/rust", "backend::interpret"),
    ("backend/interpret", "backend::rust"),
];
const FRONT_END: [&str; 4] = ["syntax", "merge", "check", "middle"];

/// The first word of each path that leaves the stage of a file which is `depth` modules below the root.
fn imports(code: &str, depth: usize) -> Vec<&str> {
    let code = code.split("mod tests {").next().unwrap_or_default();
    let upwards = "super::".repeat(depth);
    let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
    // Generated code has modules of its own, and is always indented.
    let paths =
        lines.flat_map(|line| line.split("crate::").skip(1).chain(line.strip_prefix(&format!("use {upwards}"))));
    paths.map(|path| path.split(|next: char| !next.is_alphanumeric()).next().unwrap_or_default()).collect()
}

fn may_import(stage: &str, other: &str) -> bool {
    let position = |name| STAGES.iter().position(|&known| known == name);
    position(other).is_some_and(|other| Some(other) <= position(stage))
        && !(stage == "backend" && FRONT_END.contains(&other))
}

#[test]
fn imports_run_one_way() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut faults = Vec::new();
    let mut seen = 0;
    for entry in WalkDir::new(&root).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file()) {
        let path = entry.path().strip_prefix(&root).unwrap();
        let stage = path.iter().next().unwrap().to_str().unwrap();
        if stage == "lib.rs" {
            continue;
        }
        assert!(STAGES.contains(&stage), "{} is in no stage", path.display());
        let code = fs::read_to_string(entry.path()).unwrap();
        let imported = imports(&code, entry.depth() - usize::from(path.ends_with("mod.rs")));
        seen += imported.len();
        let apart = APART.iter().filter(|(folder, other)| path.starts_with(folder) && code.contains(other));
        faults.extend(apart.map(|(_, other)| format!("{} imports `{other}`", path.display())));
        let forbidden = imported.into_iter().filter(|other| !may_import(stage, other));
        faults.extend(forbidden.map(|other| format!("{} imports `{other}`", path.display())));
    }
    assert!(seen > 100 && faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_way_upwards_is_seen() {
    assert_eq!(
        imports("use crate::check::Sheet;\nuse super::super::tools::x;\nuse super::own;", 2),
        ["check", "tools"]
    );
    assert!(!may_import("lang", "check") && !may_import("backend", "middle") && !may_import("base", "Rules"));
}
