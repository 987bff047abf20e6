//! What `rules check` says of rules that compile, and `--json`.

use crate::{command, finish, output, program};
use serde_json::{Value, json};

fn checked(path: &str) -> (Option<i32>, Value) {
    let (code, stdout, stderr) = finish(&mut command(&format!("check {path} --json")));
    assert_eq!((stderr.as_str(), stdout.lines().count()), ("", 1));
    (code, serde_json::from_str(&stdout).unwrap())
}

#[test]
fn json_places_each_mistake() {
    let (code, result) = checked("ship.csv");
    let problem = &result["problems"][0];
    assert_eq!((code, &result["ok"]), (Some(1), &json!(false)));
    let fields = ["severity", "file", "line", "column", "tab"].map(|field| problem[field].clone());
    assert_eq!(json!(fields), json!(["error", "ship.csv", 2, 7, null]));
    assert!(problem["message"].as_str().unwrap().contains("Crew"));
    assert_eq!(checked("nowhere").1["problems"][0]["file"], json!(null));
}

#[test]
fn json_lists_the_files() {
    let (code, result) = checked("game");
    assert_eq!((code, &result["ignored"]), (Some(0), &json!(["game/notes.txt"])));
    assert_eq!(result["files"], json!(["game/hero.csv", "game/weapons.csv"]));
}

#[test]
fn a_crowd_of_ignored_files_is_counted() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("prices.csv"), "Name,Price\nAxe,7\n").unwrap();
    (0..25).for_each(|picture| std::fs::write(folder.path().join(format!("{picture}.png")), "").unwrap());
    let (_, summary, _) = finish(program(folder.path()).args(["check", "."]));
    assert_eq!(summary.matches(".png").count(), 20);
    assert!(summary.ends_with("  ignored 5 more files, which --json lists\n"), "{summary}");
}

/// Every other line of the file is a near miss, and must get none.
#[test]
fn rules_that_never_take_effect_get_a_warning() {
    let (code, stdout, stderr) = finish(&mut command("check idle"));
    assert!(code == Some(0) && stdout.contains("without mistakes"));
    assert_eq!(stderr, include_str!("../data/idle.txt").replace('\r', ""));
    let lines: Value =
        checked("idle").1["problems"].as_array().unwrap().iter().map(|each| each["line"].clone()).collect();
    assert_eq!(lines, json!([10, 12, 13, 15, 19, 23, 26, 27]));
}

/// The stats whose names start with `Safe` must not be listed.
#[test]
fn what_could_fault_is_listed() {
    let summary = output("check risky");
    assert_eq!(
        summary.lines().skip_while(|line| !line.contains("could fault")).collect::<Vec<_>>(),
        [
            "9 rules could fault:",
            "  risky/hero.csv:16:9: Pole: 100 / 0 is a division by zero, when Level = 3",
            "  risky/hero.csv:17:9: Free: the divisor may be zero",
            "  risky/hero.csv:18:26: WrongGuard: the divisor may be zero",
            "  risky/hero.csv:19:8: Beyond: the table `steps` has no row with Level = 5, when Level = 4",
            "  risky/hero.csv:20:9: Between: the table `steps` may have no such row",
            "  risky/hero.csv:21:8: Below: the table `steps` may have no such row",
            "  risky/hero.csv:22:7: Blank: the table `steps` has no `Prize` in the row with Level = 2, when Row = 2",
            "  risky/purse.list:2:17: purse: the divisor may be zero",
            "  risky/share.lst:1:56: Share: the divisor may be zero",
        ]
    );
}

#[test]
fn the_output_of_build_tools_is_not_read() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("target")).unwrap();
    for file in ["prices.csv", "target/timings.csv", "target/CACHEDIR.TAG"] {
        std::fs::write(folder.path().join(file), "Name,Price\nAxe,7\n").unwrap();
    }
    let files = |path| {
        let (_, result, _) = finish(program(folder.path()).args(["check", path, "--json"]));
        serde_json::from_str::<Value>(&result).unwrap()["files"].clone()
    };
    assert_eq!([files("."), files("target")], [json!(["./prices.csv"]), json!(["target/timings.csv"])]);
}

#[test]
fn a_merge_conflict_is_the_only_mistake() {
    let folder = tempfile::tempdir().unwrap();
    let text = "Name,Price\n<<<<<<< HEAD\nAxe,2\n=======\nAxe,1,200\n>>>>>>> dearer\n";
    std::fs::write(folder.path().join("prices.csv"), text).unwrap();
    let (code, _, said) = finish(program(folder.path()).args(["check", "."]));
    assert_eq!((code, said.matches("error").count()), (Some(1), 1), "{said}");
    assert!(said.contains("merge conflict") && said.contains("prices.csv:2:1"), "{said}");
}

#[test]
fn the_conditions_and_formulas_of_objects_are_reviewed() {
    let folder = tempfile::tempdir().unwrap();
    let rules = "INPUT:INTEGER=Level   DEFAULT:1   RANGE:1..20\nGLOBAL:STRING=Kin\nGLOBAL:Best\n\
        DYNAMICSCOPE:RACE   EXCLUSIVE:YES\nLOCAL:RACE|Size\nRACE:Elf   WHILE:Level>30\n\
        GRANT:RACE|Elf|IF=Level>40\nRACE:Imp   DURATION:10/(Level-2)   EXPLANATION:{1/(Level-3)}\n\
        MODIFY:Kin|SET|current(Race).Name\nMODIFY:Best|SET|max(Race.Size)\n";
    std::fs::write(folder.path().join("hero.lst"), rules).unwrap();
    let (_, stdout, _) = finish(program(folder.path()).args(["check", ".", "--json"]));
    let result: Value = serde_json::from_str(&stdout).unwrap();
    let each = |list: &str, field: &str| -> Value {
        result[list].as_array().unwrap().iter().map(|item| item[field].clone()).collect()
    };
    assert_eq!(each("problems", "line"), json!([6, 7]));
    assert_eq!(each("risks", "subject"), json!(["Imp", "Imp", "Kin", "Best"]));
}
