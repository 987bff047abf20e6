//! `rules odds` and `rules roll`.

use crate::{finish, program, root};
use std::path::Path;

/// The exit code, and what was printed to each stream.
fn rules<'a>(arguments: impl IntoIterator<Item = &'a str>) -> (Option<i32>, String, String) {
    finish(program(root()).args(arguments))
}

#[test]
fn a_roll_without_a_seed_can_be_repeated() {
    let command = "roll docs/loot weapons.list -n 50".split(' ');
    let (_, drops, note) = rules(command.clone());
    assert_eq!(drops.lines().count(), 50);
    assert_eq!(rules(command.chain(note.split_whitespace().skip(2))).1, drops);
}

#[test]
fn odds_of_any_size_are_exact() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("deep");
    std::fs::create_dir_all(&folder).unwrap();
    for level in 0..8 {
        let target = if level == 7 { "gem".to_owned() } else { format!("list:l{}", level + 1) };
        std::fs::write(folder.join(format!("l{level}.list")), format!("{target}\nnothing chance=999999")).unwrap();
    }
    let (_, odds, _) = rules(["odds", folder.to_str().unwrap(), "l0"]);
    assert!(odds.starts_with(&format!("gem\t1/1{}\t", "0".repeat(48))), "{odds}");
}

#[test]
fn wrong_names_and_values_are_explained() {
    for (command, explanation) in [
        ("odds docs/loot gobin", "did you mean `goblin`?"),
        ("odds docs/loot goblin --set depth=1", "needs a value for \"luck\""),
        ("roll docs/loot goblin --set dept=1", "did you mean `depth`?"),
        ("roll docs/loot goblin --set depth=1.5", "`1.5` is not an INTEGER"),
    ] {
        let (code, printed, error) = rules(command.split(' '));
        assert!(code == Some(1) && printed.is_empty() && error.contains(explanation), "{command}: {error}");
    }
}

#[test]
fn the_review_only_doubts_rows_that_can_drop() {
    let risks = |condition: &str| {
        let mut sources = rules_compiler::Sources::default();
        sources.add("affix.csv", b"Name,Low,Used\nSharp,1,true\nRetired,,false");
        sources.add("a.list", format!("@params n:BOOLEAN\nrows:Affix if=({condition}) x=(if(n, Low, 0))").as_bytes());
        rules_compiler::Rules::compile(sources).unwrap().risks().len()
    };
    assert_eq!(["Used", "n && Used", "n"].map(risks), [0, 0, 1]);
}
