//! What the optimiser makes of each file in `optimiser/`. Other tests show that results stay the same;
//! these show when an optimisation is lost.

use rules_compiler::Tuning;
use rules_test_support::{Files, files_in};

#[test]
fn listings() {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path("../optimiser/snapshots");
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let _bound = settings.bind_to_scope();
    for (name, text) in files_in("optimiser").0 {
        let listing = Files::parse(&text).compile().unwrap().listing(Tuning::Optimized);
        insta::assert_snapshot!(name.trim_end_matches(".case"), format!("{text}\n== listing ==\n{listing}"));
    }
}
