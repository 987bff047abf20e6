//! Layers add, replace, and patch by key: in generated code, in the interpreter, and in what a designer is told.

mod rules {
    include_rules::include_rules!("data/layers/core", "data/layers/mod", "data/layers/hard");
}

use include_rules::{ErrorKind, Pair, Sheet, Value};
use rules::{Buff, Experience, Hero, Ids, Monsters, Rumours, Slot, Versions};
use rules_compiler::{Interpreter, Rules, Sources, Tuning};
use rules_test_support::Files;
use std::fs;
use std::path::Path;

fn compiled() -> Rules {
    let base = Path::new(env!("CARGO_MANIFEST_DIR")).join("data/layers");
    let rules = Rules::compile(Sources::load(&base, &["core", "mod", "hard"])).unwrap();
    assert_eq!(rules.warnings().to_string(), "");
    rules
}

fn interpreters() -> [Interpreter; 2] {
    [Tuning::Plain, Tuning::Optimized].map(|tuning| Interpreter::new(&compiled(), tuning))
}

/// Checks what generated code gave, and what each interpreter gives for `formula`. `None` is an empty cell.
#[track_caller]
fn both<T: Into<Value>>(generated: Option<T>, formula: &str, expected: Option<T>) {
    let expected = expected.map(Into::into);
    assert_eq!(generated.map(Into::into), expected);
    for interpreter in interpreters() {
        let found = compiled().query(None, formula).ok().and_then(|query| interpreter.evaluate(&query, None).ok());
        assert_eq!(found, expected);
    }
}

#[test]
fn each_layer_patches_the_cells_that_it_fills() {
    both(Monsters::ORC.health(), r#"Monsters["Orc"].Health"#, Some(30));
    both(Some(Monsters::ORC.armor()), r#"Monsters["Orc"].Armor"#, Some(3));
    both(Some(Monsters::ORC.name()), r#"Monsters["Orc"].Name"#, Some("Orc"));
    both(Monsters::ORC.drop(), r#"Monsters["Orc"].Drop"#, None);
    both(Monsters::GOBLIN.drop(), r#"Monsters["Goblin"].Drop"#, Some("Dagger"));
}

#[test]
fn new_rows_and_columns_come_last() {
    assert_eq!(Monsters::iter().map(Monsters::name).collect::<Vec<_>>(), ["Goblin", "Orc", "Troll", "Bat"]);
    both(Monsters::TROLL.health(), r#"Monsters["Troll"].Health"#, Some(60));
    both(Monsters::BAT.flies(), r#"Monsters["Bat"].Flies"#, Some(true));
    both(Monsters::GOBLIN.flies(), r#"Monsters["Goblin"].Flies"#, None);
    assert_eq!(Rumours::iter().len(), 3);
}

#[test]
fn each_file_keeps_its_decimal_mark() {
    both(Some(Monsters::GOBLIN.speed()), r#"Monsters["Goblin"].Speed"#, Some(1.5));
    both(Some(Monsters::ORC.speed()), r#"Monsters["Orc"].Speed"#, Some(0.75));
    both(Versions::get("1.1").map(Versions::scale), r#"Versions["1.1"].Scale"#, Some(0.5));
    both(Versions::get("1.1").map(Versions::origin), r#"Versions["1.1"].Origin"#, Some(Pair { x: 5.0, y: 6.0 }));
}

#[test]
fn a_patch_can_mark_the_key_and_declare_formats() {
    both(Experience::get(1, 1).map(Experience::total), "Experience[1, 1].Total", Some(0.0));
    both(Experience::get(1, 2).map(Experience::total), "Experience[1, 2].Total", Some(100.0));
    both(Experience::get(2, 1).map(Experience::total), "Experience[2, 1].Total", Some(5.0));
}

#[test]
fn text_keys_that_look_like_numbers_stay_apart() {
    assert_eq!(Ids::iter().map(Ids::worth).collect::<Vec<_>>(), [10, 2, 30, 4]);
    both(Ids::get("7").map(Ids::worth), r#"Ids["7"].Worth"#, Some(2));
    both(Versions::get("1.10").map(Versions::scale), r#"Versions["1.10"].Scale"#, Some(2.0));
}

#[test]
fn a_stat_keeps_what_a_later_layer_leaves_out() {
    let stats = [("Level", 2.0), ("Luck", 1.5), ("HP", 15.0), ("Regen", 1.5), ("Stealth", 3.0), ("Mana", 30.0)];
    let settings = [
        ("Level", 0, Err(ErrorKind::OutOfRange)),
        ("Level", 11, Err(ErrorKind::OutOfRange)),
        ("Stealth", 1, Err(ErrorKind::NotAnInput)),
        ("Fame", 1, Ok(())),
    ];
    let mut hero = Hero::new(Default::default()).unwrap();
    for interpreter in interpreters() {
        let mut instance = interpreter.instantiate("Hero", &[]).unwrap();
        for (stat, value) in stats {
            assert_eq!([hero.get(stat), instance.get(stat)], [Some(value.into()), Some(value.into())], "{stat}");
        }
        for (input, value, outcome) in settings {
            let found = [hero.set(input, value.into()), instance.set(input, &value.into())];
            assert_eq!(found.map(|found| found.map_err(|error| error.kind())), [outcome; 2], "{input}");
        }
    }
}

#[test]
fn functions_slots_and_objects_are_replaced_and_bare_modifiers_add_up() {
    both(rules::toll(2.0).ok(), "Toll(2)", Some(6.0));
    both(Some(Buff::RAGE.price()), r#"Buff["Rage"].Price"#, Some(20));
    let mut hero = Hero::new(Default::default()).unwrap();
    hero.grant(Buff::BLESS).unwrap();
    hero.grant(Buff::RAGE).unwrap();
    assert_eq!((hero.attack(), hero.slot_size(Slot::RING)), ((100.0 + 10.0 + 5.0) * 3.0, 2));
    for interpreter in interpreters() {
        let mut instance = interpreter.instantiate("Hero", &[]).unwrap();
        ["Bless", "Rage"].into_iter().for_each(|buff| instance.grant("BUFF", buff).unwrap());
        assert_eq!(instance.get("Attack"), hero.get("Attack"));
    }
}

const CORE: &str = "\
-- core/monsters.csv --
*Name,Health,Armor
Goblin,7,1
Troll,60,5
-- core/hero.csv --
Stat,Formula
Level,
HP,Level*10
Regen,HP/10
";

const MISTAKES: &[(&str, &str)] = &[
    ("no key column", "-- mod/monsters.csv --\nHealth,Armor\n8,2"),
    ("another key", "-- mod/monsters.csv --\nName,*Health\nGoblin,8"),
    ("misspelt column", "-- mod/monsters.csv --\nName,Helth\nGoblin,8"),
    ("misspelt key", "-- mod/monsters.csv --\nName,Health\nGobiln,8"),
    ("repeated column", "-- mod/monsters.csv --\nName,Health,health\nGoblin,8,9"),
    ("repeated key", "-- mod/monsters.csv --\nName,Health,Armor\nGoblin,8,1\ngoblin,9,1"),
    ("row without a key", "-- mod/monsters.csv --\nName,Health\n,8"),
    ("misspelt format", "-- mod/monsters.csv --\nName,Health\nSTRING,NUMBR\nGoblin,8"),
    ("ambiguous number", "-- mod/monsters.csv --\nName;Health\nGoblin;1.250"),
    ("ambiguous default", "-- mod/hero.csv --\nStat;Formula;Default\nLevel;;1.250"),
    ("repeat in one layer", "-- mod/hero.csv --\nStat,Formula\nHP,1\nHP,2"),
    ("cycle across layers", "-- mod/hero.csv --\nStat,Formula\nHP,Regen*10"),
];

#[test]
fn each_mistake_is_one_problem() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("layers");
    let mut reports = CORE.to_owned();
    for (name, patch) in MISTAKES {
        _ = fs::remove_dir_all(&folder);
        Files::parse(&format!("{CORE}{patch}")).write(&folder);
        let rules = Rules::compile(Sources::load(&folder, &["core", "mod"]));
        let report = rules.as_ref().map_or_else(|report| report, Rules::warnings);
        assert_eq!(report.problems().len(), 1, "{name}: {report}");
        reports += &format!("\n== {name} ==\n{patch}\n\n{report}\n");
    }
    insta::with_settings!({ omit_expression => true }, { insta::assert_snapshot!("mistakes", reports) });
}

mod patched {
    include_rules::include_rules!("data/patched-objects/core", "data/patched-objects/mod", "data/patched-objects/hard");
}

#[test]
fn a_row_patches_an_object_that_tokens_declared() {
    let base = Path::new(env!("CARGO_MANIFEST_DIR")).join("data/patched-objects");
    let rules = Rules::compile(Sources::load(&base, &["core", "mod", "hard"])).unwrap();
    // Speed, luck and sight while it is granted, and how many objects expire within three ticks.
    for (buff, stats, expired) in [
        (patched::Buff::HASTE, [5.0, 20.0, 0.0], 1),
        // Tokens have replaced its first row, which a later row does not bring back.
        (patched::Buff::RAGE, [7.0, 0.0, 0.0], 0),
        (patched::Buff::FOCUS, [100.0, 0.0, 30.0], 0),
    ] {
        let names = ["Speed", "Luck", "Sight"];
        let stats = stats.map(|stat| Some(Value::from(stat)));
        let mut hero = patched::Hero::new(Default::default()).unwrap();
        hero.grant(buff).unwrap();
        assert_eq!(names.map(|name| hero.get(name)), stats, "{}", buff.name());
        assert_eq!(hero.tick(3).unwrap().count(), expired);
        for tuning in [Tuning::Plain, Tuning::Optimized] {
            let mut hero = Interpreter::new(&rules, tuning).instantiate("Hero", &[]).unwrap();
            hero.grant("BUFF", buff.name()).unwrap();
            assert_eq!(names.map(|name| hero.get(name)), stats, "{}", buff.name());
            assert_eq!(hero.tick(3).unwrap().len(), expired);
        }
    }
    assert_eq!([patched::Buff::HASTE.price(), patched::Buff::RAGE.price()], [Some(7), Some(9)]);
}
