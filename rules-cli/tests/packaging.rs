//! What users get: the packages, and a git repository. These build everything afresh, so they are ignored by default.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

const PUBLISHED: [&str; 5] = ["include-rules", "rules-cli", "rules-compiler", "rules-macros", "rules-runtime"];
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A folder outside the checkout, with a git repository of its present files.
struct Scratch(TempDir);

impl Scratch {
    fn new() -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        let files = scratch.run(&checkout, "git", &["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
        for file in files.split('\0').filter(|file| checkout.join(file).is_file()) {
            scratch.write(&format!("source/{file}"), fs::read(checkout.join(file)).unwrap());
        }
        for words in ["init -q", "add .", "-c user.name=Test -c user.email=test@example.com commit -q -m Copy"] {
            scratch.run("source", "git", &words.split(' ').collect::<Vec<_>>());
        }
        scratch
    }

    fn path(&self, inside: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(inside)
    }

    fn write(&self, file: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), contents).unwrap();
    }

    /// Runs a program, which must succeed, and gives what it printed.
    #[track_caller]
    fn run(&self, folder: impl AsRef<Path>, program: impl AsRef<Path>, arguments: &[&str]) -> String {
        let mut command = Command::new(program.as_ref());
        command.args(arguments).current_dir(self.path(folder));
        command.env("CARGO_TARGET_DIR", self.path("target")).env("CARGO_PROFILE_DEV_DEBUG", "false");
        let output = command.env("CARGO_INCREMENTAL", "0").output().unwrap();
        assert!(output.status.success(), "{command:?}\n{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Builds and runs a game that compiles its rules by both routes. `source` says where its dependencies are.
    fn play(&self, game: &str, source: &str) {
        let manifest = format!(
            "package = {{ name = '{game}', edition = '2024' }}\n\
             dependencies.include-rules = {source}\nbuild-dependencies.rules-compiler = {source}\n[workspace]"
        );
        let main = r#"
            mod expanded { include_rules::include_rules!("data/"); }
            mod built { include!(concat!(env!("OUT_DIR"), "/data.rs")); }
            fn main() {
                let first = expanded::Hero::new(expanded::HeroInputs { level: 2.0 }).unwrap();
                let second = built::Hero::new(built::HeroInputs { level: 3.0 }).unwrap();
                print!("{} {}", first.hp(), second.hp());
            }"#;
        self.write(&format!("{game}/Cargo.toml"), manifest);
        self.write(&format!("{game}/Cargo.lock"), fs::read(self.path("source/Cargo.lock")).unwrap());
        self.write(&format!("{game}/build.rs"), r#"fn main() { rules_compiler::Build::new("data").run(); }"#);
        self.write(&format!("{game}/src/main.rs"), main);
        self.write(&format!("{game}/data/hero.csv"), "Stat,Formula\nLevel,\nHP,Level*5\n");
        assert_eq!(self.run(game, env!("CARGO"), &["run"]), "10 15");
    }

    /// Installs the command, and tries it on the rules of `game`.
    fn install(&self, game: &str, source: &[&str]) {
        self.run(game, env!("CARGO"), &[&["install", "--debug", "--root", "tools"], source].concat());
        let rules = self.path(game).join("tools/bin/rules");
        assert_eq!(self.run(game, rules, &["eval", "data", "--set", "Level=4", "HP"]), "20\n");
    }
}

#[test]
#[ignore = "takes minutes"]
fn a_game_and_the_command_build_from_git_and_from_the_packages() {
    let scratch = Scratch::new();
    let url = format!("file://{}", scratch.path("source").display());
    scratch.play("from-git", &format!("{{ git = '{url}' }}"));
    scratch.install("from-git", &["--locked", "--git", &url, "rules-cli"]);

    scratch.run("source", env!("CARGO"), &["package", "--workspace"]);
    let mut patches = "[patch.crates-io]\n".to_owned();
    for name in PUBLISHED {
        let folder = format!("{name}-{VERSION}");
        scratch.run(".", "tar", &["xf", &format!("target/package/{folder}.crate")]);
        for file in ["README.md", "LICENSE-MIT", "LICENSE-APACHE"] {
            assert!(scratch.path(&folder).join(file).is_file(), "{name} lacks {file}");
        }
        if name != "rules-cli" {
            patches += &format!("{name}.path = '{folder}'\n");
        }
    }
    // The unpacked packages stand in for the registry's.
    scratch.write(".cargo/config.toml", patches);
    let command = format!("rules-cli-{VERSION}");
    fs::copy(scratch.path("source/Cargo.lock"), scratch.path(&command).join("Cargo.lock")).unwrap();
    scratch.play("from-packages", &format!("'{VERSION}'"));
    scratch.install("from-packages", &["--locked", "--path", &format!("../{command}")]);
}
