//! Generated code and both forms of the interpreter give the model's drops and odds.

#![forbid(unsafe_code)]
#![deny(warnings)]

#[allow(dead_code, reason = "only the build script writes the model as text")]
mod model;
mod unique;
#[allow(dead_code, reason = "only the build script writes the model as text")]
mod unique_model;

mod generated {
    include!(concat!(env!("OUT_DIR"), "/lists.rs"));
}

use include_rules::{ErrorKind, Odds, Rng, Value};
use rules_compiler::{Interpreter, Rules, Sources, Tuning};
use std::collections::BTreeMap;
use std::path::Path;

const ARGUMENTS: [model::Arguments; 5] = [[0, 0], [1, 3], [4, 2], [-3, 5], [3, -1]];

fn interpreters(folder: &str) -> [Interpreter; 2] {
    let rules = Rules::compile(Sources::load(Path::new(env!("OUT_DIR")), &[folder])).unwrap();
    [Tuning::Plain, Tuning::Optimized].map(|tuning| Interpreter::new(&rules, tuning))
}

/// The drops of several rolls, and the generator after them.
fn drops_from_seed(seed: usize, roll: &dyn Fn(&mut Rng, &mut Vec<String>)) -> (Vec<String>, Rng) {
    let mut rng = Rng::new(seed as u64);
    let mut drops = Vec::new();
    (0..40).for_each(|_| roll(&mut rng, &mut drops));
    (drops, rng)
}

fn named([depth, luck]: model::Arguments) -> [(&'static str, Value); 2] {
    [("depth", (depth as i32).into()), ("luck", (luck as i32).into())]
}

#[test]
fn the_same_seed_gives_the_same_drops() {
    let lists = model::lists();
    let interpreters = interpreters("lists");
    let mut compared = 0;
    for (index, arguments) in (0..lists.len()).flat_map(|index| ARGUMENTS.map(|arguments| (index, arguments))) {
        let name = format!("l{index}");
        let named = named(arguments);
        let run = |roll: &dyn Fn(&mut Rng, &mut Vec<String>)| drops_from_seed(index, roll);
        let expected = run(&|rng, drops| model::roll(&lists, index, arguments, rng, drops));
        let list = generated::List::get(&name).unwrap();
        assert_eq!(
            run(&|rng, drops| list.roll(rng, &named, |loot| drops.push(loot.to_string())).unwrap()),
            expected,
            "{name}"
        );
        for list in interpreters.iter().map(|interpreter| interpreter.list(&name).unwrap()) {
            assert_eq!(
                run(&|rng, drops| list.roll(rng, &named, |loot| drops.push(loot.to_string())).unwrap()),
                expected,
                "{name}"
            );
        }
        compared += expected.0.len();
    }
    assert!(compared > 10_000, "{compared}");
}

#[test]
fn odds_are_the_means() {
    let lists = model::lists();
    let interpreters = interpreters("lists");
    let mut compared = 0;
    for (index, arguments) in (0..lists.len()).flat_map(|index| ARGUMENTS.map(|arguments| (index, arguments))) {
        let name = format!("l{index}");
        let named = named(arguments);
        let mut odds = Vec::<(&str, Odds)>::new();
        let outcome =
            generated::List::get(&name).unwrap().odds(&named, |archetype, own| odds.push((archetype.name(), own)));
        for list in interpreters.iter().map(|interpreter| interpreter.list(&name).unwrap()) {
            let mut same = Vec::new();
            assert_eq!(list.odds(&named, |archetype, own| same.push((archetype.name(), own))), outcome);
            assert_eq!(same, odds, "{name}");
        }
        if let Err(error) = outcome {
            assert_eq!(error.kind(), ErrorKind::NoExactOdds);
            continue;
        }
        let mut means = BTreeMap::new();
        model::means(&lists, index, arguments, 1.0, &mut means);
        assert!(means.keys().eq(odds.iter().map(|(item, _)| item)), "{name}");
        assert!(
            means.values().zip(&odds).all(|(mean, (_, odds))| (odds.to_f64() / mean - 1.0).abs() < 1e-12),
            "{name}"
        );
        compared += 1;
    }
    assert!(compared > 300, "{compared}");
}
