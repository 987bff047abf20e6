//! `rules check --watch`.

use crate::program;
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

/// `rules check --watch`, which ends when this is dropped.
pub(crate) struct Watching {
    child: Child,
    lines: Receiver<String>,
}

impl Watching {
    pub(crate) fn start(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        let reader = BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || reader.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { child, lines }
    }

    /// Waits for a line of output that holds `text`.
    #[track_caller]
    pub(crate) fn expect(&self, text: &str) {
        let mut lines = std::iter::from_fn(|| self.lines.recv_timeout(Duration::from_secs(60)).ok());
        assert!(lines.any(|line| line.contains(text)), "no line came with {text}");
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn sheet(formula: &str) -> String {
    format!("Stat,Formula\nLevel,\nHP,{formula}\n")
}

#[test]
fn a_folder_is_checked_again_after_each_kind_of_change() {
    let folder = tempfile::tempdir().unwrap();
    let hero = folder.path().join("data/hero.csv");
    let data = folder.path().join("data");
    let watching = Watching::start(program(folder.path()).args(["check", "data", "--watch", "--json"]));
    watching.expect("cannot read `data`");
    fs::create_dir(&data).and_then(|()| fs::write(&hero, sheet("Level"))).unwrap();
    watching.expect(r#""files":["data/hero.csv"]"#);
    fs::write(&hero, sheet("Levl")).unwrap();
    watching.expect("Levl");
    fs::create_dir(data.join("more")).and_then(|()| fs::write(data.join("more/x.lst"), "NONSENSE:1")).unwrap();
    watching.expect("NONSENSE");
    fs::remove_dir_all(data.join("more")).and_then(|()| fs::write(&hero, sheet("1"))).unwrap();
    watching.expect(r#""ok":true"#);
    fs::rename(&data, folder.path().join("old")).unwrap();
    watching.expect("cannot read `data`");
}

#[test]
fn one_file_is_followed_when_it_is_replaced_and_its_neighbours_are_not() {
    let folder = tempfile::tempdir().unwrap();
    let [hero, draft] = ["hero.csv", "draft.csv"].map(|name| folder.path().join(name));
    fs::write(&hero, sheet("Level")).unwrap();
    let watching = Watching::start(program(folder.path()).args(["check", "hero.csv", "--watch", "--json"]));
    watching.expect(r#""ok":true"#);
    fs::write(&draft, sheet("First")).unwrap();
    assert_eq!(watching.lines.recv_timeout(Duration::from_millis(500)).ok(), None);
    fs::rename(&draft, &hero).unwrap();
    watching.expect("First");
    fs::write(&draft, sheet("Second")).and_then(|()| fs::rename(&draft, &hero)).unwrap();
    watching.expect("Second");
}

#[test]
#[cfg(unix)]
fn a_link_is_followed_when_it_is_retargeted() {
    let folder = tempfile::tempdir().unwrap();
    let link = folder.path().join("current");
    for name in ["First", "Second"] {
        let data = folder.path().join(name).join("data");
        fs::create_dir_all(&data).and_then(|()| fs::write(data.join("hero.csv"), sheet(name))).unwrap();
    }
    std::os::unix::fs::symlink("First", &link).unwrap();
    let watching = Watching::start(program(folder.path()).args(["check", "current/data", "--watch", "--json"]));
    watching.expect("First");
    fs::remove_file(&link).and_then(|()| std::os::unix::fs::symlink("Second", &link)).unwrap();
    watching.expect("Second");
    fs::write(link.join("data/hero.csv"), sheet("Third")).unwrap();
    watching.expect("Third");
}
