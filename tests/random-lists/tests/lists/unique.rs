//! Lists with `rows:`, `unique` and arguments give the drops and the odds of their model.

use crate::unique_model::{Arguments, LISTS, Model, OWNERS};
use include_rules::{ErrorKind, Odds, Rng, Value};
use rules_compiler::Exact;
use std::collections::BTreeMap;

mod generated {
    include!(concat!(env!("OUT_DIR"), "/unique.rs"));
}

/// Odds that are rounded, and so never too fine.
#[derive(Clone)]
struct Rounded(f64);

impl Exact for Rounded {
    fn ratio(numerator: u64, denominator: u64) -> Self {
        Self(numerator as f64 / denominator as f64)
    }

    fn plus(&self, other: &Self) -> Option<Self> {
        Some(Self(self.0 + other.0))
    }

    fn times(&self, other: &Self) -> Option<Self> {
        Some(Self(self.0 * other.0))
    }
}

struct Case {
    list: usize,
    name: String,
    arguments: Arguments,
    named: [(&'static str, Value); 2],
}

fn cases() -> impl Iterator<Item = Case> {
    (0..LISTS).flat_map(|list| {
        (0..OWNERS).map(move |owner| {
            let depth = (list as i64 + owner) % 6 - 1;
            let named = [("depth", (depth as i32).into()), ("owner", format!("o{owner}").into())];
            Case { list, name: format!("u{list}"), arguments: Arguments { depth, owner }, named }
        })
    })
}

#[test]
fn the_same_seed_gives_the_same_drops() {
    let model = Model::new();
    let interpreters = crate::interpreters("unique");
    let mut compared = 0;
    for Case { list, name, arguments, named } in cases() {
        let run = |roll: &dyn Fn(&mut Rng, &mut Vec<String>)| crate::drops_from_seed(list, roll);
        let compiled = generated::List::get(&name).unwrap();
        let drops =
            run(&|rng, drops| compiled.roll(rng, &named, |loot| drops.push(loot.archetype().to_string())).unwrap());
        for list in interpreters.iter().map(|interpreter| interpreter.list(&name).unwrap()) {
            let same =
                run(&|rng, drops| list.roll(rng, &named, |loot| drops.push(loot.archetype().name().into())).unwrap());
            assert_eq!(same, drops, "{name}");
        }
        if model.knows_draws(list) {
            assert_eq!(run(&|rng, drops| model.roll(list, arguments, rng, drops)), drops, "{name}");
            compared += drops.0.len();
        }
    }
    assert!(compared > 20_000, "{compared}");
}

#[test]
fn odds_are_those_of_every_way_to_roll() {
    let model = Model::new();
    let [interpreter, _] = crate::interpreters("unique");
    let mut compared = 0;
    for Case { list, name, arguments, named } in cases() {
        let mut means = BTreeMap::new();
        let Some(()) = model.means(list, arguments, 1.0, &mut means) else { continue };
        let agrees = |odds: &[(&str, f64)]| {
            means.keys().eq(odds.iter().map(|(name, _)| name))
                && means.values().zip(odds).all(|(mean, (_, odds))| (odds / mean - 1.0).abs() < 1e-9)
        };
        let mut rounded = Vec::new();
        interpreter
            .list(&name)
            .unwrap()
            .odds(&named, |archetype, Rounded(odds)| rounded.push((archetype.name(), odds)))
            .unwrap();
        assert!(agrees(&rounded), "{name}: {rounded:?} {means:?}");

        let mut exact = Vec::new();
        let visit = |archetype: generated::Archetype, odds: Odds| exact.push((archetype.name(), odds.to_f64()));
        match generated::List::get(&name).unwrap().odds(&named, visit) {
            Ok(()) => assert!(agrees(&exact), "{name}: {exact:?} {means:?}"),
            Err(error) => assert!(error.to_string().contains("128 bits"), "{name}: {error}"),
        }
        compared += usize::from(exact.len() > 1);
    }
    assert!(compared > 150, "{compared}");
}

#[test]
fn drops_come_as_often_as_their_odds_say() {
    const ROLLS: usize = 3000;
    let [interpreter, _] = crate::interpreters("unique");
    let rng = &mut Rng::new(1);
    let mut compared = 0;
    for Case { name, named, .. } in cases().step_by(5) {
        let mut means = BTreeMap::new();
        let list = interpreter.list(&name).unwrap();
        if let Err(error) = list.odds(&named, |archetype, Rounded(odds)| _ = means.insert(archetype.name(), odds)) {
            assert_eq!(error.kind(), ErrorKind::NoExactOdds);
            continue;
        }
        // For each archetype, how many each roll dropped.
        let mut counts: BTreeMap<_, _> = means.keys().map(|&name| (name, vec![0.0; ROLLS])).collect();
        for roll in 0..ROLLS {
            let count = |loot: generated::Loot| counts.get_mut(loot.archetype().name()).unwrap()[roll] += 1.0;
            generated::List::get(&name).unwrap().roll(rng, &named, count).unwrap();
        }
        for (counts, mean) in counts.values().zip(means.values()) {
            let miss = counts.iter().map(|count| count - mean).sum::<f64>().abs();
            let spread = counts.iter().map(|count| (count - mean).powi(2)).sum::<f64>().sqrt();
            assert!(miss < 5.0 * spread + 5.0, "{name}: {miss} {spread}");
            compared += 1;
        }
    }
    assert!(compared > 500, "{compared}");
}
