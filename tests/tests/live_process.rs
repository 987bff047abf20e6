//! A real game process, whose files are edited while it runs.

use rules_test_support::Host;
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

const GAME: &str = r#"
-- dependencies --
include-rules.path = '{checkout}'
[features]
live = ["include-rules/live"]
-- build.rs --
fn main() { rules_compiler::Build::new("prices.csv").live().run(); }
-- prices.csv --
Name,Price
Axe,7
-- data/hero.csv --
Stat,Formula,Type,Default
Level,,INTEGER,2
HP,Level*10
-- src/main.rs --
#![forbid(unsafe_code)]
#![deny(warnings)]
mod rules { include_rules::include_rules!("data/", live); }
mod shop { include!(concat!(env!("OUT_DIR"), "/prices.rs")); }

fn main() {
    let mut hero = rules::Hero::new(rules::HeroInputs { level: 3 }).unwrap();
    let mut show = || {
        hero.refresh().unwrap();
        println!("{} {}", hero.hp(), shop::Prices::AXE.price());
    };
    #[cfg(feature = "live")]
    rules::live().watch().and(shop::live().watch()).unwrap();
    show();
    #[cfg(feature = "live")]
    loop {
        for live in [rules::live(), shop::live()] {
            match live.apply() {
                Ok(false) => std::thread::sleep(std::time::Duration::from_millis(2)),
                Ok(true) => show(),
                Err(report) => println!("{}", report.problems()[0].message),
            }
        }
    }
}
"#;

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = (self.0.kill(), self.0.wait());
    }
}

#[test]
fn a_running_game_follows_edits_and_survives_bad_ones() {
    let host = Host::new("live-game", GAME);
    assert_eq!(host.succeed("run"), "30 7\n");
    let plain = host.succeed("tree --edges=normal,no-proc-macro");
    assert!(!plain.contains("rules-compiler") && !plain.contains("notify"), "{plain}");

    host.succeed("build --features=live");
    let program = Host::target().join("debug/live-game");
    let mut game = Running(Command::new(program).stdout(Stdio::piped()).spawn().unwrap());
    let output = BufReader::new(game.0.stdout.take().unwrap());
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    // A half-saved file may be reported on the way.
    let see = |wanted: &str| while !lines.recv_timeout(Duration::from_secs(60)).expect(wanted).starts_with(wanted) {};
    let hero = |formula: &str| format!("Stat,Formula,Type,Default\nLevel,,INTEGER,2\nHP,{formula}\n");
    let by_rename = |path: &str, text: &str| {
        host.write(".saving", text);
        fs::rename(host.folder().join(".saving"), host.folder().join(path)).unwrap();
    };

    see("30 7");
    host.write("data/hero.csv", &hero("Level*11"));
    see("33 7");
    by_rename("data/hero.csv", &hero("Level*12"));
    see("36 7");
    host.write("data/hero.csv", &hero("Levle*13"));
    see("there is nothing called `Levle`");
    by_rename("prices.csv", "Name,Price\nAxe,8\n");
    see("36 8");
    by_rename("prices.csv", "Name,Cost\nAxe,8\n");
    see("rebuild needed: the column `Price`");
    by_rename("data/hero.csv", &hero("Level*14"));
    see("42 8");
    host.write("data/more/bonus.lst", "SHEET:Hero\nMODIFY:HP|ADD|100\n");
    see("142 8");
}
