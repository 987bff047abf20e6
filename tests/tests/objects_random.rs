//! Random rules with objects: a sheet depends on its present state alone, and is what the manual says.

use include_rules::ErrorKind::{DivisionByZero, Limit, Requirement};
use rules_test_support::generated::Generated;
use rules_test_support::objects::{self, RuleSet, Tally};
use rules_test_support::seeds;

include!(concat!(env!("OUT_DIR"), "/objects.rs"));

#[track_caller]
fn assert_varied(tally: &Tally) {
    println!("{tally:?}");
    assert!([DivisionByZero, Limit, Requirement].iter().all(|kind| tally.refused.contains_key(kind)), "{tally:?}");
    assert!(tally.accepted > tally.refused.values().sum() && tally.rebuilt > tally.accepted * 9 / 10, "{tally:?}");
    assert!(tally.suppressed > 0, "{tally:?}");
}

#[test]
fn generated_code_follows_the_model() {
    let mut tally = Tally::default();
    objects::compiled().for_each(|set| set.compare(Some(Generated::find(BUNDLE, &set.name)), 250, &mut tally));
    assert_varied(&tally);
}

#[test]
fn both_forms_of_the_ir_follow_the_model() {
    let mut tally = Tally::default();
    seeds(100..160).for_each(|seed| RuleSet::new(seed).compare(None, 50, &mut tally));
    assert_varied(&tally);
    assert!(tally.violated > 0, "{tally:?}");
}
