//! The made-up game as a crate, and the builds that its developers wait for.

use std::fs::{self, File};
use std::process::Command;

use super::cost::Cost;
use super::scratch::{Crate, SHARED_TARGET, Workspace, build_cli, output_of, write};
use super::{BUILD_DEPENDENCIES, BUILD_SCRIPT, DEPENDENCY, INCLUDE, MACRO, game};

/// How the rules become Rust.
#[derive(Clone, Copy, PartialEq)]
pub enum Route {
    Macro,
    Script,
    Cli,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Check,
    Debug,
    Release,
}

impl Route {
    pub fn name(self) -> &'static str {
        match self {
            Self::Macro => "macro",
            Self::Script => "build.rs",
            Self::Cli => "CLI",
        }
    }
}

impl Profile {
    pub fn name(self) -> &'static str {
        match self {
            Self::Check => "check",
            Self::Debug => "debug",
            Self::Release => "release",
        }
    }

    pub fn arguments(self) -> &'static [&'static str] {
        match self {
            Self::Check => &["check"],
            Self::Debug => &["build"],
            Self::Release => &["build", "--release"],
        }
    }
}

pub struct Project {
    package: Crate,
    route: Route,
    profile: Profile,
    parts: usize,
}

impl Project {
    pub fn new(route: Route, profile: Profile, parts: usize) -> Self {
        let data = game::files(parts);
        let program = game::program(parts, 0);
        let (dependencies, own) = match route {
            Route::Macro => (DEPENDENCY, &[("src/rules.rs", MACRO)][..]),
            Route::Script => (BUILD_DEPENDENCIES, &[("src/rules.rs", INCLUDE), ("build.rs", BUILD_SCRIPT)][..]),
            Route::Cli => (DEPENDENCY, &[][..]),
        };
        let mut files = vec![("src/main.rs", program.as_str())];
        files.extend(data.iter().map(|(path, text)| (path.as_str(), text.as_str())).chain(own.iter().copied()));
        Self { package: Workspace::create().add("game", dependencies, &files), route, profile, parts }
    }

    /// Builds the dependencies too.
    pub fn build_from_nothing(&self) -> Cost {
        self.emit().then(self.cargo(self.package.empty_target()))
    }

    /// Builds with the dependencies that an earlier build has left, and nothing else.
    pub fn build_cold(&self) -> Cost {
        let flags = &self.profile.arguments()[1..];
        output_of(self.package.command(&["clean"], SHARED_TARGET).args(flags));
        self.emit().then(self.cargo(SHARED_TARGET))
    }

    pub fn edit_cell(&self) -> Cost {
        let before = self.printed();
        let table = self.package.path(game::EDITED);
        write(&table, &game::edit(&fs::read_to_string(&table).expect("the table was written"), 1));
        let cost = self.emit().then(self.cargo(SHARED_TARGET));
        assert!(before.is_none() || before != self.printed(), "the edited cell did not reach the program");
        cost
    }

    pub fn edit_rust(&self) -> Cost {
        write(&self.package.path("src/main.rs"), &game::program(self.parts, 1));
        self.cargo(SHARED_TARGET)
    }

    pub fn package(&self) -> &Crate {
        &self.package
    }

    /// What the program prints, if there is one.
    pub fn printed(&self) -> Option<String> {
        let program = self.package.program(self.profile.name());
        (self.profile != Profile::Check).then(|| output_of(&mut Command::new(program)))
    }

    /// Runs `rules emit`, if that is the route.
    pub fn emit(&self) -> Cost {
        if self.route != Route::Cli {
            return Cost::default();
        }
        let module = File::create(self.package.path("src/rules.rs")).expect("the scratch folder is writable");
        Cost::of(Command::new(build_cli()).args(["emit", "data"]).current_dir(self.package.path("")).stdout(module))
    }

    fn cargo(&self, target: &str) -> Cost {
        Cost::of(&mut self.package.command(self.profile.arguments(), target))
    }
}
