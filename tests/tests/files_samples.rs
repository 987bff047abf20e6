//! Other projects' spreadsheets, which are not part of this repository.

use rules_compiler::{Rules, Sources};
use std::path::Path;

/// Each table's name and number of rows, or else the first problem.
fn outcome(file: &str) -> String {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/data");
    let mut sources = Sources::load(&data, &[file]);
    sources.add_input("SkillLevel");
    match Rules::compile(sources) {
        Ok(rules) => {
            let tables = rules.tables().map(|table| format!("{} {}", table.name(), table.rows().len()));
            tables.collect::<Vec<_>>().join(", ")
        }
        Err(report) => report.problems()[0].message.clone(),
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn each_sample_is_read_or_refused_with_its_cause() {
    let merged_header = "this cell is under no column name";
    for (file, expected) in [
        ("bakingsheet/Heroes.csv", "Heroes 15"),
        ("bakingsheet/Heroes.xlsx", "Heroes 15"),
        ("bakingsheet/Monsters.csv", "Monsters 8"),
        ("bakingsheet/Others.xlsx", "Constants 3, Items 5, Monsters 8, Dungeons 3, Npcs 3, Assets 4"),
        ("libreoffice/fighter.ods", "Weapons 5"),
        ("libreoffice/fighter.xlsx", "Weapons 5"),
        ("luban_examples/demo_item.xlsx", "Sheet1 2"),
        ("luban_examples/detect_csv_encoding_gb2312.csv", "this file is not UTF-8 text"),
        ("luban_examples/detect_csv_encoding_utf8.csv", "detect_csv_encoding_utf8 3"),
        ("luban_examples/drops.xlsx", merged_header),
        ("luban_examples/item_system.xlsx", merged_header),
        ("luban_examples/role_levels.xlsx", merged_header),
        ("unity-quicksheet/Example.xlsx", "ExcelExample 10"),
    ] {
        assert_eq!(outcome(file), expected, "{file}");
    }
}
