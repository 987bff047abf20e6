//! Reading and setting stats by name.

use std::collections::HashMap;

use fastrand::Rng;
use include_rules::Sheet;
use rustc_hash::FxHashMap;

use super::{OURS, answering, by_hand, hero, work};
use crate::harness::{Contender, Work, batch};

mod rules {
    include_rules::include_rules!("data/skirmish/");
}

const NAMES: usize = 16_384;

pub fn works() -> Vec<Work> {
    vec![get("`get` by name", str::to_owned), get("`get` by name, in another case", str::to_uppercase), set()]
}

/// The maps hold each name as `spell` gives it.
fn get(title: &'static str, spell: fn(&str) -> String) -> Work {
    let sheet = rules::Skirmish::new(Default::default()).expect("the defaults do not fault");
    let number = |sheet: &rules::Skirmish, name: &str| sheet.get(name).and_then(|value| value.as_number());
    let stats: Vec<(String, f64)> =
        sheet.names().filter_map(|name| Some((spell(name), number(&sheet, name)?))).collect();
    let mut rng = Rng::with_seed(7);
    let names: Vec<String> = (0..NAMES).map(|_| stats[rng.usize(..stats.len())].0.clone()).collect();
    let standard: HashMap<_, _> = stats.iter().cloned().collect();
    let fx: FxHashMap<_, _> = stats.into_iter().collect();
    let ours = answering(OURS, &names, move |name| number(&sheet, name).expect("it is a number"));
    let peers = [
        answering("`HashMap`", &names, move |name| standard[name]),
        answering("`FxHashMap`", &names, move |name| fx[name]),
    ];
    work(title, NAMES, ours, peers)
}

fn set() -> Work {
    let mut rng = Rng::with_seed(8);
    let changes: Vec<(&str, i32)> =
        (0..NAMES).map(|_| (["Level", "Strength"][rng.usize(..2)], rng.i32(1..20))).collect();
    let ours = batch(
        changes.clone(),
        vec![hero::buffed(1); NAMES],
        |&(name, value), hero| hero.set(name, value.into()).expect("it is an input"),
        hero::stats,
    );
    let by_hand = batch(
        changes,
        vec![by_hand::Hero::buffed(1); NAMES],
        |&(name, value), hero| hero.set(name, value).expect("it is an input"),
        by_hand::Hero::stats,
    );
    work("`set` by name", NAMES, Contender::new(OURS, ours), [Contender::new("A `match` on the name", by_hand)])
}
