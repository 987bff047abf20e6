//! Compiling from a build script.

use super::Rules;
use crate::backend::rust::{Output, Pieces};
use crate::source::Sources;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{env, fs, process};

/// Compiles rules from `build.rs`, into readable code that the crate includes.
///
/// ```no_run
/// rules_compiler::Build::new("data").run();
/// ```
///
/// The crate then says `include!(concat!(env!("OUT_DIR"), "/data.rs"));`.
#[derive(Clone, Debug)]
#[must_use = "nothing is compiled until `run` is called"]
pub struct Build {
    layers: Vec<PathBuf>,
    name: String,
    crate_path: String,
    derives: Vec<String>,
    batches: bool,
    live: bool,
}

impl Build {
    /// Starts with a folder or a file, relative to the crate's `Cargo.toml`.
    pub fn new(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        let name = path.file_stem().map_or("rules".into(), |stem| stem.to_string_lossy().into_owned());
        Self {
            layers: vec![path.to_owned()],
            name,
            crate_path: "::include_rules".to_owned(),
            derives: Vec::new(),
            batches: false,
            live: false,
        }
    }

    /// Adds a further folder or file.
    pub fn layer(mut self, path: impl AsRef<Path>) -> Self {
        self.layers.push(path.as_ref().to_owned());
        self
    }

    /// Writes `$OUT_DIR/<name>.rs`, and not a file named after the first path.
    pub fn name(mut self, name: &str) -> Self {
        name.clone_into(&mut self.name);
        self
    }

    /// Says where the `include-rules` crate is, if the dependency was renamed.
    pub fn crate_path(mut self, path: &str) -> Self {
        path.clone_into(&mut self.crate_path);
        self
    }

    /// Adds a derive, such as `Component`, to each sheet.
    pub fn derive(mut self, path: &str) -> Self {
        self.derives.push(path.to_owned());
        self
    }

    /// Gives each sheet a batch type.
    pub fn batches(mut self) -> Self {
        self.batches = true;
        self
    }

    /// Lets the game reload these rules, where the `live` feature of `include-rules` is on.
    pub fn live(mut self) -> Self {
        self.live = true;
        self
    }

    /// Writes the code and tells cargo what to watch. On a mistake, prints it and ends the build.
    pub fn run(self) {
        if let Err(message) = self.try_run() {
            eprintln!("{message}");
            process::exit(1);
        }
    }

    fn try_run(&self) -> Result<(), String> {
        let base = cargo_folder("CARGO_MANIFEST_DIR")?;
        let output = self.output()?;
        let file = self.claim_file()?;
        let rules = Rules::compile_for_rust(self.load_and_watch(&base)).map_err(|report| report.to_string())?;
        for line in rules.warnings().to_string().lines().filter(|line| !line.is_empty()) {
            println!("cargo::warning={line}");
        }
        let cache = file.with_extension("pieces");
        let mut pieces = Pieces(fs::read_to_string(&cache).unwrap_or_default());
        write(&file, &rules.to_rust_after(&output, Some(&mut pieces))?)?;
        write(&cache, &pieces.0)
    }

    fn output(&self) -> Result<Output, String> {
        let tokens = |path: &String| path.parse().map_err(|_| format!("error: `{path}` is not a Rust path"));
        Ok(Output {
            name: self.name.clone(),
            crate_path: tokens(&self.crate_path)?,
            derives: self.derives.iter().map(tokens).collect::<Result<_, _>>()?,
            batches: self.batches,
            live: self.live,
        })
    }

    /// The file to write, unless an earlier build of this script has taken it.
    fn claim_file(&self) -> Result<PathBuf, String> {
        static CLAIMED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
        let name = format!("{}.rs", self.name);
        if CLAIMED.lock().is_ok_and(|mut claimed| !claimed.insert(name.clone())) {
            return Err(format!("error: two builds write `{name}`: give one of them a `name`"));
        }
        Ok(cargo_folder("OUT_DIR")?.join(name))
    }

    fn load_and_watch(&self, base: &Path) -> Sources {
        let layers: Vec<&Path> = self.layers.iter().map(|layer| layer.strip_prefix(base).unwrap_or(layer)).collect();
        let sources = Sources::load(base, &layers);
        // The files that a campaign or a `TABLE` names need not be inside its layer.
        let outside = sources
            .loaded()
            .iter()
            .chain(sources.listed_folders())
            .filter(|file| !layers.iter().any(|layer| is_inside(file, layer)));
        for path in layers.iter().copied().chain(outside.map(PathBuf::as_path)) {
            println!("cargo::rerun-if-changed={}", Path::new(".").join(path).display());
        }
        sources
    }
}

fn cargo_folder(variable: &str) -> Result<PathBuf, String> {
    let folder = env::var_os(variable).map(PathBuf::from);
    folder.ok_or_else(|| format!("error: `{variable}` is not set, so this is not a build script"))
}

fn is_inside(file: &Path, layer: &Path) -> bool {
    file.strip_prefix(layer).is_ok_and(|rest| !rest.starts_with(".."))
}

fn write(file: &Path, code: &str) -> Result<(), String> {
    fs::write(file, code).map_err(|cause| format!("error: cannot write `{}`: {cause}", file.display()))
}
