//! A debug build of a crate that holds one large table.

mod cost;
mod game;
pub mod items;
mod project;
pub mod scale;
pub mod scratch;

use crate::harness::{Contender, Work};
use scratch::Workspace;

const ROWS: i32 = 100_000;

const DEPENDENCY: &str = "[dependencies]\ninclude-rules.workspace = true";
const BUILD_DEPENDENCIES: &str =
    "[dependencies]\ninclude-rules.workspace = true\n[build-dependencies]\nrules-compiler.workspace = true";
const MACRO: &str = r#"include_rules::include_rules!("data/");"#;
const BUILD_SCRIPT: &str = r#"fn main() { rules_compiler::Build::new("data").run(); }"#;
const INCLUDE: &str = r#"include!(concat!(env!("OUT_DIR"), "/data.rs"));"#;

pub fn works() -> Vec<Work> {
    let items = items::draw(ROWS);
    let csv = items::csv(&items);
    let through_getters = items::checksum_program("table::Items::iter()", "()");
    let through_fields = items::checksum_program("&table::ITEMS", "");

    let workspace = Workspace::create();
    let plain_files = [("data/items.csv", &*csv), ("src/table.rs", MACRO), ("src/main.rs", &through_getters)];
    let by_macro = workspace.add("by-macro", DEPENDENCY, &plain_files);
    let by_script = workspace.add(
        "by-script",
        BUILD_DEPENDENCIES,
        &[
            ("data/items.csv", &csv),
            ("build.rs", BUILD_SCRIPT),
            ("src/table.rs", INCLUDE),
            ("src/main.rs", &through_getters),
        ],
    );
    let by_literals = workspace.add(
        "by-literals",
        "",
        &[("src/table.rs", &items::literals(&items)), ("src/main.rs", &through_fields)],
    );

    let by_plain_macro = workspace.add("plain", DEPENDENCY, &plain_files);
    let by_compound_macro = workspace.add(
        "compound",
        DEPENDENCY,
        &[
            ("data/items.csv", &items::csv_with_list(&items)),
            ("data/schema.lst", "COLUMN:Items|INTEGER[]=tiers\nCOLUMN:Items|worth\tVALUE:price*stock+sum(tiers)\n"),
            ("src/table.rs", MACRO),
            ("src/main.rs", &through_getters),
        ],
    );
    let compound = Work {
        name: "Debug build, 100,000 rows with a list and a computed column",
        items: 1,
        rounds: 3,
        ours: vec![Contender::new("include-rules", by_compound_macro)],
        // At most 1.5 times as slow.
        peers: vec![Contender::new("The same rows without them", by_plain_macro).with_target(0.667)],
    };
    let plain = Work {
        name: "Debug build, 100,000 rows",
        items: 1,
        rounds: 3,
        ours: vec![Contender::new("include-rules", by_macro)],
        peers: vec![
            Contender::new("Struct literals", by_literals).with_target(2.0),
            Contender::new("include-rules from build.rs", by_script).without_target(),
        ],
    };
    vec![plain, compound]
}
