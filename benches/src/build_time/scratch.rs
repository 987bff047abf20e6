//! Throwaway crates under the target folder, whose builds are timed.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;

use crate::harness::Job;

pub const SHARED_TARGET: &str = "target";

/// Lets its crates share the builds of their dependencies.
pub struct Workspace {
    root: PathBuf,
}

/// A program that prints one number. The first, untimed pass also builds its dependencies.
pub struct Crate {
    root: PathBuf,
    name: &'static str,
    sources: Vec<PathBuf>,
    /// The cargo command.
    timed: &'static str,
}

impl Workspace {
    pub fn create() -> Self {
        let benches = Path::new(env!("CARGO_MANIFEST_DIR"));
        let facade = benches.parent().expect("benches is inside the repository");
        let compiler = facade.join("rules-compiler");
        let exe = env::current_exe().expect("the path of this program");
        let root = exe.with_file_name("scratch");
        let manifest = format!(
            "[workspace]\nresolver = \"3\"\nmembers = [\"crates/*\"]\n\
             [workspace.dependencies]\n\
             include-rules.path = {facade:?}\nrules-compiler.path = {compiler:?}\n"
        );
        write(&root.join("Cargo.toml"), &manifest);
        // The same versions as this program's, which are already downloaded.
        fs::copy(benches.join("Cargo.lock"), root.join("Cargo.lock")).expect("a lock file");
        Self { root }
    }

    /// `dependencies` ends the manifest; `files` are paths in the crate with their text.
    pub fn add(&self, name: &'static str, dependencies: &str, files: &[(&str, &str)]) -> Crate {
        let folder = self.root.join("crates").join(name);
        let manifest = format!("[package]\nname = {name:?}\nedition = \"2024\"\n{dependencies}\n");
        remove(&folder);
        write(&folder.join("Cargo.toml"), &manifest);
        for (path, text) in files {
            write(&folder.join(path), text);
        }
        Crate {
            root: self.root.clone(),
            name,
            timed: "build",
            sources: files.iter().map(|(path, _)| folder.join(path)).collect(),
        }
    }
}

impl Crate {
    pub fn folder(&self) -> PathBuf {
        self.root.join("crates").join(self.name)
    }

    /// Times `cargo check` in place of `cargo build`.
    pub fn only_checked(self) -> Self {
        Self { timed: "check", ..self }
    }

    /// The path of one of its files.
    pub fn path(&self, file: &str) -> PathBuf {
        self.root.join("crates").join(self.name).join(file)
    }

    /// Its program, once it is built in `profile`.
    pub fn program(&self, profile: &str) -> PathBuf {
        self.program_in(SHARED_TARGET, profile)
    }

    /// The same in the folder `target`.
    pub fn program_in(&self, target: &str, profile: &str) -> PathBuf {
        self.root.join(target).join(profile).join(self.name).with_extension(env::consts::EXE_EXTENSION)
    }

    /// A cargo command for this crate alone, which builds into the folder `target`.
    pub fn command(&self, arguments: &[&str], target: &str) -> Command {
        let mut command = cargo();
        command.args(arguments).args(["--quiet", "--target-dir", target, "--package", self.name]);
        command.current_dir(&self.root);
        command
    }

    /// A target folder with nothing in it.
    pub fn empty_target(&self) -> &'static str {
        remove(&self.root.join("cold"));
        "cold"
    }

    fn cargo(&self, command: &str) {
        output_of(self.command(&[command], SHARED_TARGET).env("CARGO_INCREMENTAL", "0"));
    }
}

impl Job for Crate {
    fn run(&mut self) {
        self.sources.iter().for_each(|source| touch(source));
        self.cargo(self.timed);
    }

    fn results(&self) -> Vec<f64> {
        self.cargo("build");
        let printed = output_of(&mut Command::new(self.program("debug")));
        vec![printed.trim().parse().expect("the program prints a number")]
    }
}

/// Builds the `rules` command as it is released, and gives its path.
pub fn build_cli() -> PathBuf {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let arguments = ["build", "--quiet", "--release", "--package", "rules-cli", "--target-dir", "target"];
    output_of(cargo().args(arguments).current_dir(&repository));
    repository.join("target/release/rules")
}

fn cargo() -> Command {
    Command::new(env::var_os("CARGO").expect("CARGO is set when run through cargo"))
}

fn remove(folder: &Path) {
    if folder.exists() {
        fs::remove_dir_all(folder).unwrap_or_else(|error| panic!("cannot remove {}: {error}", folder.display()));
    }
}

pub fn write(path: &Path, text: &str) {
    let folder = path.parent().expect("a file is in a folder");
    fs::create_dir_all(folder)
        .and_then(|()| fs::write(path, text))
        .unwrap_or_else(|error| panic!("cannot write {}: {error}", path.display()));
}

/// Makes cargo take the file for edited.
fn touch(path: &Path) {
    let file = File::options().write(true).open(path);
    file.and_then(|file| file.set_modified(SystemTime::now()))
        .unwrap_or_else(|error| panic!("cannot touch {}: {error}", path.display()));
}

pub fn output_of(command: &mut Command) -> String {
    match command.stderr(Stdio::inherit()).output() {
        Ok(output) if output.status.success() => String::from_utf8_lossy(&output.stdout).into(),
        Ok(output) => panic!("{command:?} failed: {}", output.status),
        Err(error) => panic!("cannot start {command:?}: {error}"),
    }
}
