//! Keeps every page of the manual true. ARCHITECTURE.md lists the kinds of code block, and how each is checked.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Its commands make files and need a crate from `rules new`, so they have a test of their own.
const PAGE_ON_COMMANDS: &str = "cli.md";

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The text files in a folder of the checkout and below it, with their paths.
fn files_in(folder: &str) -> Vec<(PathBuf, String)> {
    let entries = walkdir::WalkDir::new(checkout().join(folder)).sort_by_file_name().into_iter();
    let paths = entries.filter_entry(|entry| entry.file_name() != "target").map(|entry| entry.unwrap().into_path());
    paths.filter_map(|path| Some((path.clone(), fs::read_to_string(path).ok()?.replace('\r', "")))).collect()
}

fn is_page(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "md")
}

struct Page {
    name: String,
    blocks: Vec<Block>,
}

struct Block {
    language: String,
    /// What follows the language.
    path: Option<String>,
    text: String,
}

fn pages() -> Vec<Page> {
    let block = |fenced: &str| {
        let (heading, text) = fenced.split_once('\n').unwrap();
        let mut words = heading.split_whitespace().map(str::to_owned);
        Block { language: words.next().unwrap_or("rust".to_owned()), path: words.next(), text: format!("{text}\n") }
    };
    let page = |(path, text): (PathBuf, String)| Page {
        name: path.file_name().unwrap().display().to_string(),
        blocks: text.split("\n```").skip(1).step_by(2).map(block).collect(),
    };
    ["README.md", "docs"].into_iter().flat_map(files_in).filter(|(path, _)| is_page(path)).map(page).collect()
}

impl Block {
    fn is_doctest(&self) -> bool {
        self.language.starts_with("rust") && !self.language.contains("ignore")
    }

    /// Its path, if it is a file that exists only on its page.
    fn own_file(&self) -> Option<&str> {
        self.path.as_deref().filter(|path| self.language != "console" && !checkout().join(path).exists())
    }

    fn is_quotation(&self) -> bool {
        let is_other = ["console", "sh", "toml", "plain"].contains(&self.language.as_str());
        !is_other && !self.is_doctest() && self.own_file().is_none()
    }

    /// The arguments of each call of `rules`, and what it is said to print.
    fn commands(&self) -> Vec<(Vec<String>, String)> {
        let session = if self.language == "console" { format!("\n{}", self.text) } else { String::new() };
        let command = |call: &str| {
            let (line, printed) = call.split_once('\n').unwrap_or((call, ""));
            let arguments = line.strip_prefix("rules ").and_then(shlex::split);
            (arguments.unwrap_or_else(|| panic!("`{line}` is no call of `rules`")), printed.to_owned())
        };
        session.split("\n$ ").skip(1).map(command).collect()
    }
}

/// Whether it succeeds, and its standard error followed by its standard output.
fn rules(folder: &Path, arguments: &[impl AsRef<std::ffi::OsStr>]) -> (bool, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_rules")).current_dir(folder).args(arguments).output().unwrap();
    (output.status.success(), String::from_utf8([output.stderr, output.stdout].concat()).unwrap())
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn pages_with_rust_are_doctests() {
    let listed = include_str!("../../src/manual.rs");
    for page in pages().iter().filter(|page| page.blocks.iter().any(Block::is_doctest)) {
        assert!(listed.contains(&format!("\"{}\"", page.name)), "add {} to src/manual.rs", page.name);
    }
}

#[test]
fn quotations_are_in_their_files() {
    let files: Vec<_> =
        ["docs", "examples"].into_iter().flat_map(files_in).filter(|(path, _)| !is_page(path)).collect();
    let mut wrong = String::new();
    for Page { name, blocks } in pages() {
        for block in blocks.iter().filter(|block| block.is_quotation()) {
            let mut named = files.iter().filter(|(path, _)| path.ends_with(block.path.as_deref().unwrap_or("")));
            if !named.any(|(_, text)| squeezed(text).contains(&squeezed(&block.text))) {
                wrong += &format!("{name}: no file holds\n{}\n", block.text);
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn files_compile_and_commands_print_what_is_shown() {
    let mut wrong = String::new();
    for Page { name, blocks } in pages().into_iter().filter(|page| page.name != PAGE_ON_COMMANDS) {
        let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join("manual").join(&name);
        _ = fs::remove_dir_all(&scratch);
        let mut unchecked = BTreeSet::new();
        for (path, block) in blocks.iter().filter_map(|block| Some((block.own_file()?, block))) {
            let folder = path.split_once('/').map_or("page", |(folder, _)| folder);
            let file = if path.contains('/') { scratch.join(path) } else { scratch.join(folder).join(path) };
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, &block.text).unwrap();
            unchecked.insert(folder);
        }

        for block in &blocks {
            for (arguments, shown) in block.commands() {
                let paths: Vec<&str> = arguments.iter().map(|argument| argument.trim_end_matches('/')).collect();
                unchecked.retain(|folder| !paths.contains(folder));
                let is_own = paths.iter().any(|path| scratch.join(path).exists());
                let elsewhere = checkout().join(block.path.as_deref().unwrap_or(""));
                let (_, printed) = rules(if is_own { &scratch } else { &elsewhere }, &arguments);
                let agrees = match shown.trim_end().strip_suffix('…') {
                    Some(start) => printed.starts_with(start.trim_end()),
                    None => printed.trim_end() == shown.trim_end(),
                };
                if !agrees {
                    wrong += &format!("{name}: `rules {}` prints\n{printed}\n", arguments.join(" "));
                }
            }
        }
        for folder in unchecked {
            let (is_accepted, problems) = rules(&scratch, &["check", folder]);
            if !is_accepted {
                wrong += &format!("{name}: {problems}\n");
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}
