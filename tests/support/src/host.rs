//! Game crates outside the checkout, built by cargo itself.

use crate::{Files, checkout};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// A crate or workspace in a temporary folder, which is removed with it.
///
/// All hosts share one target folder, so their packages need different names.
pub struct Host {
    folder: PathBuf,
}

/// What one call of cargo did.
pub struct Run {
    /// Whether it exited with 0.
    pub succeeded: bool,
    /// What the host's program printed.
    pub stdout: String,
    /// What cargo and rustc printed.
    pub stderr: String,
}

impl Host {
    /// Writes `files`, in the written form of [`Files`], with the checkout's path for `{checkout}`.
    ///
    /// Unless they have a `Cargo.toml`, they get one. It ends with the file `dependencies` if there
    /// is one, and else with a plain dependency on `include-rules`.
    pub fn new(name: &str, files: &str) -> Self {
        // The same folder on every run keeps the target folder from growing.
        let mut hasher = DefaultHasher::new();
        checkout().hash(&mut hasher);
        let host = Self { folder: env::temp_dir().join(format!("include-rules-{:x}-{name}", hasher.finish())) };
        _ = fs::remove_dir_all(&host.folder);

        let plain = "-- dependencies --\ninclude-rules.path = '{checkout}'\n";
        let mut files = Files::parse(&format!("{files}\n{plain}").replace("{checkout}", checkout().to_str().unwrap()));
        let dependencies = files.take("dependencies").unwrap();
        files.take("dependencies");
        let package = format!("[package]\nname = '{name}'\nedition = '2024'\n[workspace]\n[dependencies]\n");
        let manifest = files.take("Cargo.toml").unwrap_or(package + &dependencies);
        files.add("Cargo.toml", manifest);
        files.write(&host.folder);
        // The versions that the checkout was built with are the ones that are there offline.
        fs::copy(checkout().join("Cargo.lock"), host.folder.join("Cargo.lock")).unwrap();
        host
    }

    /// Where it is.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Adds or replaces a file.
    pub fn write(&self, path: &str, text: &str) {
        Files(vec![(path.to_owned(), text.to_owned())]).write(&self.folder);
    }

    /// Runs cargo with these words.
    pub fn cargo(&self, arguments: &str) -> Run {
        let output = Command::new(env!("CARGO"))
            .args(["--offline", "--color=never"])
            .args(arguments.split(' '))
            .current_dir(&self.folder)
            .env("CARGO_TARGET_DIR", checkout().join("target/hosts"))
            .env("CARGO_NET_OFFLINE", "true")
            .env("CARGO_PROFILE_DEV_DEBUG", "false")
            .output()
            .unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { succeeded: output.status.success(), stdout, stderr }
    }

    /// Runs cargo, which must succeed without a warning in the host, and gives what the program printed.
    #[track_caller]
    pub fn succeed(&self, arguments: &str) -> String {
        let run = self.cargo(arguments);
        // Cargo sums up each package's warnings. Those of the checkout's own packages are for its lints to find.
        let mut warned = run.stderr.lines().filter_map(|line| line.strip_prefix("warning: `"));
        let is_quiet = warned.all(|package| package.starts_with("rules-") || package.starts_with("include-rules"));
        assert!(run.succeeded && is_quiet, "cargo {arguments}:\n{}", run.stderr);
        run.stdout
    }

    /// Runs cargo, which must fail, and gives what it printed.
    #[track_caller]
    pub fn fail(&self, arguments: &str) -> String {
        let run = self.cargo(arguments);
        assert!(!run.succeeded, "cargo {arguments} succeeded:\n{}", run.stderr);
        run.stderr
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.folder);
    }
}
