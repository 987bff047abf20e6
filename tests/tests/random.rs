//! Random rules give the same bits and the same faults however they are run.

use include_rules::ErrorKind::*;
use rules_test_support::generated::Generated;
use rules_test_support::random::{self, RuleSet, Shape, Tally};
use rules_test_support::seeds;

include!(concat!(env!("OUT_DIR"), "/random.rs"));

/// A comparison in which nearly everything faults, or nothing does, would prove little.
#[track_caller]
fn assert_varied(tally: &Tally, kinds: &[include_rules::ErrorKind]) {
    println!("{tally:?}");
    assert!(tally.successes > tally.faults.values().sum(), "{tally:?}");
    assert!(kinds.iter().all(|kind| tally.faults.contains_key(kind)), "{tally:?}");
}

#[test]
fn generated_code_agrees_with_the_interpreter() {
    let mut tally = Tally::default();
    for set in random::compiled() {
        let before = tally.successes;
        set.compare(Some(Generated::find(BUNDLE, &set.name)), 60, &mut tally);
        assert!(tally.successes > before, "{} always faults", set.name);
    }
    assert_varied(&tally, &[DivisionByZero, NotFinite, OutOfRange, MissingRow, EmptyCell, NoMatch]);
}

#[test]
fn optimising_arithmetic_changes_nothing() {
    let mut tally = Tally::default();
    for seed in seeds(100..700) {
        let shape = Shape { stats: 1 + seed as usize % 5, functions: 3, is_arithmetic: true };
        RuleSet::new(seed, shape).compare(None, 12, &mut tally);
    }
    assert_varied(&tally, &[DivisionByZero, NotFinite, OutOfRange, NoMatch]);
}

#[test]
fn optimising_lookups_and_other_formats_changes_nothing() {
    let mut tally = Tally::default();
    for seed in seeds(100..180) {
        let shape = Shape { stats: 1 + seed as usize % 9, functions: 5, is_arithmetic: false };
        RuleSet::new(seed, shape).compare(None, 12, &mut tally);
    }
    assert_varied(&tally, &[MissingRow, EmptyCell, NoMatch, UnknownName]);
}
