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

/// The two ways to compile rules.
#[derive(Clone, Copy, Debug)]
pub enum Route {
    /// `include_rules!`
    Macro,
    /// `rules_compiler::Build`
    BuildScript,
}

impl Route {
    /// Both of them.
    pub const ALL: [Self; 2] = [Self::Macro, Self::BuildScript];

    /// The module `rules`, which holds the rules in the folder `data`.
    pub fn module(self) -> String {
        format!("mod rules {{ {} }}", self.items())
    }

    /// A crate with that module wherever `files` say `{rules}`.
    pub fn host(self, name: &str, files: &str) -> Host {
        self.host_with(name, "", files)
    }

    /// Likewise, with `options` after the path of its dependency on `include-rules`.
    pub fn host_with(self, name: &str, options: &str, files: &str) -> Host {
        let files = self.setup(options) + &files.replace("{rules}", &self.module());
        Host::new(&format!("{name}-{self:?}").to_lowercase(), &files)
    }

    fn items(self) -> &'static str {
        match self {
            Self::Macro => r#"include_rules::include_rules!("data/");"#,
            Self::BuildScript => r#"include!(concat!(env!("OUT_DIR"), "/data.rs"));"#,
        }
    }

    fn setup(self, options: &str) -> String {
        let script = match self {
            Self::Macro => r#"println!("cargo::rerun-if-changed=data");"#,
            Self::BuildScript => r#"rules_compiler::Build::new("data").run();"#,
        };
        format!(
            "-- build.rs --\n//! Watches the rules.\nfn main() {{ {script} }}\n\
             -- dependencies --\ninclude-rules = {{ path = '{{checkout}}'{options} }}\n"
        )
    }
}

impl Host {
    /// Writes `files`, in the written form of [`Files`], with the checkout's path for `{checkout}`.
    ///
    /// Unless they have a `Cargo.toml`, they get one. It ends with the file `dependencies` if there
    /// is one, and else with a plain dependency on `include-rules`. If `build.rs` uses `rules_compiler`,
    /// that is a build dependency.
    pub fn new(name: &str, files: &str) -> Self {
        // The same folder on every run keeps the target folder from growing.
        let mut hasher = DefaultHasher::new();
        checkout().hash(&mut hasher);
        let host = Self { folder: env::temp_dir().join(format!("include-rules-{:x}-{name}", hasher.finish())) };
        _ = fs::remove_dir_all(&host.folder);

        let mut files = Files::parse(files);
        let manifest = files.take("Cargo.toml").unwrap_or_else(|| manifest(name, &mut files));
        files.add("Cargo.toml", manifest);
        files.0.iter_mut().for_each(|(_, text)| *text = text.replace("{checkout}", checkout().to_str().unwrap()));
        files.write(&host.folder);
        // The versions that the checkout was built with are the ones that are there offline.
        fs::copy(checkout().join("Cargo.lock"), host.folder.join("Cargo.lock")).unwrap();
        host
    }

    /// A crate that has the rules in its folder `data` twice: as the module `expanded` by the macro, and as
    /// `built` by a build script. The modules go where `files` say `{modules}`.
    pub fn by_both_routes(name: &str, files: &str) -> Self {
        let modules = format!(
            "/// By the macro.\npub mod expanded {{ {} }}\n/// By the build script.\npub mod built {{ {} }}",
            Route::Macro.items(),
            Route::BuildScript.items()
        );
        Self::new(name, &(Route::BuildScript.setup("") + &files.replace("{modules}", &modules)))
    }

    /// Where cargo puts what all hosts build.
    pub fn target() -> PathBuf {
        checkout().join("target/hosts")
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
            .env("CARGO_TARGET_DIR", Self::target())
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

fn manifest(name: &str, files: &mut Files) -> String {
    let dependencies = files.take("dependencies").unwrap_or("include-rules.path = '{checkout}'\n".to_owned());
    let mut manifest =
        format!("[package]\nname = '{name}'\nedition = '2024'\n[workspace]\n[dependencies]\n{dependencies}");
    if files.0.iter().any(|(path, text)| path == "build.rs" && text.contains("rules_compiler")) {
        manifest += "[build-dependencies]\nrules-compiler.path = '{checkout}/rules-compiler'\n";
    }
    manifest
}

impl Drop for Host {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.folder);
    }
}
