//! Live rules: how fast they run, and how soon a saved edit shows in a debug build of a game.

use std::io::{BufRead, BufReader, Lines};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::{env, fs};

use crate::build_time::scratch::Workspace;
use crate::harness::{Contender, Job, Work};
use crate::sheets;

const SHEET: &str = include_str!("../data/sheet40/sheet40.csv");
const TABLES: &str = include_str!("../data/sheet40/tables.csv");

const GAME: &str = r#"
mod rules { include_rules::include_rules!("data/", live); }
fn main() {
    let mut hero = rules::Sheet40::new(Default::default()).unwrap();
    hero.refresh().unwrap();
    START
    println!("{}", hero.dc());
    WATCH
}"#;

const WATCH: &str = r#"loop {
    std::thread::sleep(std::time::Duration::from_millis(1));
    if rules::live().apply().unwrap_or(false) {
        hero.refresh().unwrap();
        println!("{}", hero.dc());
    }
}"#;

pub fn works() -> Vec<Work> {
    let workspace = Workspace::create();
    let game = |name, features: &str, main: &str| {
        let dependencies = format!("[dependencies]\ninclude-rules = {{ workspace = true, features = [{features}] }}");
        let files = [("data/sheet40.csv", SHEET), ("data/tables.csv", TABLES), ("src/main.rs", main)];
        Edited { folder: workspace.add(name, &dependencies, &files).folder(), running: None, base: 8, shown: 0.0 }
    };
    let rebuilt = game("rebuilt", "", &GAME.replace("START", "").replace("WATCH", ""));
    let mut live = game(
        "reloaded",
        r#""live""#,
        &GAME.replace("START", "rules::live().watch().unwrap();").replace("WATCH", WATCH),
    );
    live.running = Some(Running::start(&live.folder));
    let edit = Work {
        name: "From a saved file to new values",
        items: 1,
        rounds: 7,
        ours: vec![Contender::new("include-rules, live", live)],
        peers: vec![Contender::new("Incremental debug rebuild", rebuilt).with_target(10.0)],
    };
    vec![sheets::interpreted(), edit]
}

/// A game whose formula for one stat changes on each pass. Unless it is running, it is built and started anew.
struct Edited {
    folder: PathBuf,
    running: Option<Running>,
    base: i32,
    shown: f64,
}

impl Job for Edited {
    fn run(&mut self) {
        self.base += 1;
        let edited = SHEET.replace("8+prof", &format!("{}+prof", self.base));
        fs::write(self.folder.join("data/sheet40.csv"), edited).expect("the file is writable");
        self.shown = self.running.as_mut().map_or_else(|| Running::start(&self.folder).shown, Running::next);
    }

    fn results(&self) -> Vec<f64> {
        vec![self.shown]
    }
}

struct Running {
    game: Child,
    lines: Lines<BufReader<ChildStdout>>,
    shown: f64,
}

impl Running {
    fn start(folder: &Path) -> Self {
        let mut cargo = Command::new(env::var_os("CARGO").expect("CARGO is set when run through cargo"));
        let cargo = cargo
            .args(["run", "--quiet", "--target-dir", "../../target"])
            .current_dir(folder)
            .env("CARGO_INCREMENTAL", "1");
        let mut game = cargo.stdout(Stdio::piped()).spawn().expect("cargo starts");
        let lines = BufReader::new(game.stdout.take().expect("it is piped")).lines();
        let mut running = Self { game, lines, shown: 0.0 };
        running.shown = running.next();
        running
    }

    fn next(&mut self) -> f64 {
        self.lines.next().and_then(|line| line.ok()?.parse().ok()).expect("the game prints a number")
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = (self.game.kill(), self.game.wait());
    }
}
