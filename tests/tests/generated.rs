//! Generated code stays small, and says what it does.

use rules_compiler::{Output, Rules, Sources};
use rules_test_support::checkout;

fn emitted(example: &str) -> String {
    let sources = Sources::load(checkout(), &[format!("examples/{example}/data")]);
    Rules::compile(sources).unwrap().to_rust(&Output::default()).unwrap()
}

#[test]
fn the_examples_keep_to_their_budgets() {
    for (example, budget) in [("quickstart", 13_500), ("emberdeep", 108_000)] {
        let size = emitted(example).len();
        assert!(size <= budget, "{example} takes {size} bytes");
    }
}

#[test]
fn steps_name_their_formulas_and_are_written_once() {
    let code = emitted("quickstart");
    assert!(code.contains("// Max HP = floor(Strength * 2.3)\n"));
    assert!(code.contains("// ceil(target.MaxHP / attacker.Attack)\n"));
    assert_eq!(code.matches("dice::mean(").count(), 1);
}

#[test]
fn rules_without_objects_get_no_code_for_them() {
    let code = emitted("quickstart");
    for unused in ["Catalog", "Holdings", "Contents", "Breakdowns", "PerfectHash", "mod constants"] {
        assert!(!code.contains(unused), "{unused}");
    }
}
