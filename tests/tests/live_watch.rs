//! A watch goes on after the folder of the rules has been replaced.

use include_rules::Live;
use rules_test_support::files_in;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, thread};

/// The rules in a module of their own, since each test has its own watch.
macro_rules! rules {
    () => {
        mod rules {
            include_rules::include_rules!("data/live", live);
        }
        use rules::{Weapons, live};
    };
}

fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("watch-{name}"));
    _ = fs::remove_dir_all(&folder);
    folder
}

fn save(base: &Path, axe_damage: i32) {
    let mut files = files_in("data/live");
    files.0.iter_mut().for_each(|(_, text)| *text = text.replace("Axe,8", &format!("Axe,{axe_damage}")));
    files.write(&base.join("data/live"));
}

#[track_caller]
fn apply_until(live: &Live, is_seen: impl Fn() -> bool) {
    let start = Instant::now();
    while !is_seen() {
        assert!(start.elapsed() < Duration::from_secs(60), "the edit was never seen");
        // A folder that is half replaced has mistakes.
        _ = live.apply();
        thread::sleep(Duration::from_millis(2));
    }
}

#[test]
fn the_parent_can_be_recreated_or_swapped() {
    rules!();
    let root = scratch("parent");
    let base = root.join("game");
    save(&base, 8);
    live().set_base(&base);
    live().watch().unwrap();

    fs::remove_dir_all(&base).unwrap();
    assert!(live().reload().is_err());
    for damage in [20, 21] {
        save(&base, damage);
        apply_until(live(), || Weapons::AXE.damage() == damage);
    }

    save(&root.join("new"), 30);
    fs::rename(&base, root.join("old")).and_then(|()| fs::rename(root.join("new"), &base)).unwrap();
    apply_until(live(), || Weapons::AXE.damage() == 30);
    save(&base, 31);
    apply_until(live(), || Weapons::AXE.damage() == 31);
}

#[test]
#[cfg(unix)]
fn a_link_can_be_retargeted() {
    rules!();
    let root = scratch("link");
    let link = root.join("current");
    save(&root.join("first"), 8);
    save(&root.join("second"), 40);
    std::os::unix::fs::symlink("first", &link).unwrap();
    live().set_base(&link);
    live().watch().unwrap();

    fs::remove_file(&link).and_then(|()| std::os::unix::fs::symlink("second", &link)).unwrap();
    apply_until(live(), || Weapons::AXE.damage() == 40);
    save(&root.join("second"), 41);
    apply_until(live(), || Weapons::AXE.damage() == 41);
}

#[test]
fn the_base_can_be_set_after_the_watch_has_begun() {
    rules!();
    let base = scratch("base");
    save(&base, 8);
    live().watch().unwrap();
    live().set_base(&base);
    save(&base, 50);
    apply_until(live(), || Weapons::AXE.damage() == 50);
}
