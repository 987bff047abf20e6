//! Workbooks that LibreOffice saved (see `workbooks/make.py`), in each of its three formats.

use rules_compiler::{Interpreter, Report, Rules, Sources, Tuning, Value};
use std::path::Path;

const EXTENSIONS: [&str; 3] = ["xlsx", "xls", "ods"];

fn load(file: &str) -> Sources {
    Sources::load(&Path::new(env!("CARGO_MANIFEST_DIR")).join("workbooks"), &[file])
}

fn compile(file: &str) -> Rules {
    Rules::compile(load(file)).unwrap()
}

fn messages(report: &Report) -> Vec<&str> {
    report.problems().iter().map(|problem| problem.message.as_str()).collect()
}

/// What the formulas give for inputs other than the ones that the workbook has stored.
const AT_LEVEL_10: [(&str, &str); 9] = [
    ("STR", "40"),
    ("Crit %", "0.25"),
    ("Max HP", "400"),
    ("Total", "480.25"),
    ("Damage", "6.5"),
    ("Seconds", "1.25"),
    ("Rank", "Master \"B2\", Épée"),
    ("Written", "50"),
    ("Tier", "2"),
];

macro_rules! generated {
    ($($module:ident: $path:literal,)*) => {$(
        mod $module {
            use include_rules::Sheet;

            include_rules::include_rules!($path, live);

            #[test]
            fn cell_formulas_follow_their_inputs() {
                let mut hero = Hero::new(HeroInputs::default()).unwrap();
                assert_eq!((hero.level(), hero.elite(), hero.max_hp(), hero.damage()), (4, true, 88.0, 8.0));
                let inputs = HeroInputs { level: 10, weapon: "Épée".into(), elite: false, luck: 5.0 };
                hero.update(|old| *old = inputs).unwrap();
                for (stat, value) in super::AT_LEVEL_10 {
                    assert_eq!(hero.get(stat).unwrap().to_string(), value, "{stat}");
                }
            }

            #[test]
            fn a_table_has_stored_values_and_iso_dates() {
                let [dagger, epee] = ["Dagger", "Épée"].map(|name| WeaponList::get(name).unwrap());
                assert_eq!((dagger.dps(), epee.dps()), (8.0, 5.2));
                assert_eq!((dagger.added(), epee.added()), (Some("2024-01-02"), Some("2024-02-29T23:59:59")));
                assert_eq!((dagger.opens(), dagger.sharp(), epee.sharp()), (Some("09:30:00"), true, false));
                assert_eq!((dagger.lore(), epee.lore()), (Some("Two\nlines, \"quoted\""), None));
            }

            #[test]
            fn a_fault_names_its_tab_and_cell() {
                let fault = Hero::new(HeroInputs { level: 0, ..Default::default() }).unwrap_err().to_string();
                assert!(fault.contains(concat!($path, ":Hero!B15")), "{fault}");
            }
        }
    )*};
}

generated! {
    xlsx: "workbooks/game.xlsx",
    xls: "workbooks/game.xls",
    ods: "workbooks/game.ods",
}

#[test]
fn the_interpreter_follows_inputs_too() {
    let inputs = [
        ("Level", Value::Number(10.0)),
        ("Weapon", Value::Text("Épée".into())),
        ("Elite", Value::Boolean(false)),
        ("Luck", Value::Number(5.0)),
    ];
    for extension in EXTENSIONS {
        let rules = compile(&format!("game.{extension}"));
        for tuning in [Tuning::Plain, Tuning::Optimized] {
            let interpreter = Interpreter::new(&rules, tuning);
            let hero = interpreter.instantiate("Hero", &inputs).unwrap();
            for (stat, value) in AT_LEVEL_10 {
                assert_eq!(hero.get(stat).unwrap().to_string(), value, "{stat} in .{extension}");
            }
            let fault = interpreter.instantiate("Hero", &[("Level", Value::Number(0.0))]).unwrap_err().to_string();
            assert!(fault.contains(&format!("game.{extension}:Hero!B15")), "{fault}");
        }
    }
}

#[test]
fn notes_and_spare_tabs_are_passed_over() {
    for extension in EXTENSIONS {
        let rules = compile(&format!("game.{extension}"));
        assert_eq!(rules.tables().map(|table| table.name()).collect::<Vec<_>>(), ["Weapon list", "Ranks"]);
        assert_eq!(rules.sources().ignored(), [format!("game.{extension}:#Scratch")]);
        assert_eq!(messages(rules.warnings()), [""; 0]);
    }
}

#[test]
fn our_results_are_those_that_libreoffice_stored() {
    for extension in EXTENSIONS {
        let comparison = compile(&format!("game.{extension}")).compare_with_workbooks();
        assert_eq!((comparison.same, comparison.different), (8, 0), "{}", comparison.report);
    }
}

#[test]
fn each_function_that_takes_a_range_gives_what_libreoffice_stored() {
    for extension in EXTENSIONS {
        let comparison = compile(&format!("ranges.{extension}")).compare_with_workbooks();
        assert_eq!((comparison.same, comparison.different), (26, 0), ".{extension}: {}", comparison.report);
    }
}

#[test]
fn a_difference_is_shown_where_it_starts() {
    let comparison = compile("different.xlsx").compare_with_workbooks();
    assert_eq!((comparison.same, comparison.different), (2, 2));
    assert_eq!(messages(&comparison.report), ["`Half` is 2, but the workbook has 2.5"]);
}

#[test]
fn mistakes_name_their_tab_and_cell() {
    let [xlsx, xls, ods] =
        EXTENSIONS.map(|extension| Rules::compile(load(&format!("mistakes.{extension}"))).unwrap_err());
    insta::assert_snapshot!(xlsx.to_string());
    let cells = |report: &Report| -> Vec<_> {
        let problems = report.problems().iter().cloned();
        problems
            .map(|problem| (problem.message, problem.tab, problem.place.map(|(_, row, column)| (row, column))))
            .collect()
    };
    assert_eq!(cells(&xls), cells(&xlsx));
    assert_eq!(cells(&ods), cells(&xlsx));
}

#[test]
fn a_formula_without_a_stored_value_is_refused_only_in_a_table() {
    let report = Rules::compile(load("uncalculated.xlsx")).unwrap_err();
    assert_eq!(messages(&report), ["this cell's formula has no stored value"]);
    assert!(report.to_string().contains("uncalculated.xlsx:Pay!B2"), "{report}");
}

#[test]
fn one_tab_can_be_chosen() {
    let choose = |tab| {
        let mut sources = load("different.xlsx");
        assert_eq!(sources.tabs().collect::<Vec<_>>(), ["Mage", "Monk", "Pay"]);
        sources.choose_tab(tab);
        Rules::compile(sources)
    };
    let rules = choose("monk").unwrap();
    assert_eq!(rules.sheets().map(|sheet| sheet.name()).collect::<Vec<_>>(), ["Monk"]);
    let monk = Interpreter::new(&rules, Tuning::Plain).instantiate("Monk", &[]).unwrap();
    assert_eq!(monk.get("Ki").unwrap().as_number(), Some(30.0));
    assert_eq!(messages(&choose("Mnok").unwrap_err()), ["there is no tab called `Mnok`"]);
    assert_eq!(messages(&choose("Pay").unwrap_err()), ["the tab `Pay` has no formula table"]);
}

#[test]
fn a_workbook_builds_while_it_is_open_in_its_editor() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("open-workbook");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("game.xlsx"), include_bytes!("../workbooks/game.xlsx")).unwrap();
    for lock in ["~$game.xlsx", ".~lock.game.xlsx#", "._game.xlsx"] {
        std::fs::write(folder.join(lock), "locked").unwrap();
    }
    assert_eq!(Rules::compile(Sources::load(&folder, &["."])).unwrap().sources().loaded().len(), 1);
}

#[test]
fn a_workbook_that_was_cut_short_is_refused() {
    for extension in EXTENSIONS {
        let bytes = std::fs::read(format!("{}/workbooks/game.{extension}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        for length in [0, 10, bytes.len() / 2] {
            let mut sources = Sources::default();
            sources.add(&format!("game.{extension}"), &bytes[..length]);
            let report = Rules::compile(sources).unwrap_err();
            assert!(messages(&report)[0].starts_with("cannot read the workbook `game."), "{report}");
        }
    }
}

#[test]
fn a_derive_can_name_a_tab() {
    #[derive(Default, include_rules::Formulas)]
    #[formulas("workbooks/game.xlsx", "data/epee", sheet = "Hero")]
    struct Status {
        level: i32,
        elite: bool,
        luck: f64,
        #[formula]
        str: i32,
        #[formula]
        damage: f64,
    }
    let mut status = Status { level: 10, luck: 5.0, ..Status::default() };
    status.calculate().unwrap();
    assert_eq!((status.str, status.damage), (40, 6.5));
}
