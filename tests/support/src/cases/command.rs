//! `.case` files: data files, and under `-- run --` calls of the `rules` command with what each must give.
//!
//! A file whose text is `@copy PATH` is a copy. `{workbooks}` and `{data}` stand for folders of test data.

use super::wanted::Wanted;
use crate::{Files, checkout, files_in, shared_data};
use std::fs;
use std::path::{Path, PathBuf};

/// One line that starts with `$`.
#[derive(Debug)]
pub struct Command {
    /// Its file and its words.
    pub name: String,
    /// Where its files are.
    pub folder: PathBuf,
    /// What follows `rules`.
    pub words: Vec<String>,
    /// What it must give.
    pub wanted: Wanted,
}

/// The commands of every `.case` file, but for those that need data which this machine lacks.
///
/// Their files are written under `scratch`.
pub fn scenarios(scratch: &Path) -> Vec<Command> {
    let mut commands = Vec::new();
    for (file, text) in files_in("cases").0.iter().filter(|(file, _)| file.ends_with(".case")) {
        if text.contains("@copy {data}") && shared_data().is_none() {
            continue;
        }
        let mut files = Files::parse(text);
        let run = format!("\n{}", files.take("run").unwrap_or_else(|| panic!("{file} runs nothing")));
        let folder = scratch.join(file);
        write_afresh(&files, &folder);
        for step in run.split("\n$ ").skip(1) {
            let mut lines = step.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
            let line = lines.next().unwrap();
            let words: Option<Vec<String>> = shlex::split(line).unwrap().iter().map(|word| located(word)).collect();
            commands.extend(words.map(|words| Command {
                name: format!("{file}: {line}"),
                folder: folder.clone(),
                words,
                wanted: Wanted(lines.map(str::to_owned).collect()),
            }));
        }
    }
    commands
}

pub(super) fn write_afresh(files: &Files, folder: &Path) {
    _ = fs::remove_dir_all(folder);
    fs::create_dir_all(folder).unwrap();
    files.write(folder);
    for (path, text) in &files.0 {
        if let Some(original) = text.strip_prefix("@copy ").and_then(|original| located(original.trim())) {
            fs::remove_file(folder.join(path)).unwrap();
            copy(Path::new(&original), &folder.join(path));
        }
    }
}

/// Copies a file or a folder, without its permissions.
fn copy(original: &Path, target: &Path) {
    let Ok(entries) = fs::read_dir(original) else { return fs::write(target, fs::read(original).unwrap()).unwrap() };
    fs::create_dir(target).unwrap();
    for entry in entries.map(Result::unwrap) {
        copy(&entry.path(), &target.join(entry.file_name()));
    }
}

/// `word` with the path of the folder that it names, unless this machine lacks that.
fn located(word: &str) -> Option<String> {
    if word.contains("{data}") {
        return Some(word.replace("{data}", shared_data()?.to_str()?));
    }
    Some(word.replace("{workbooks}", checkout().join("tests/workbooks").to_str()?))
}
