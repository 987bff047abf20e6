//! Lookups other than one key that is in its table.

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::sizes::TOWNS;
use super::{OURS, answering, work};
use crate::harness::Work;
use rules::{Growth, Long, Prices, Short};

mod rules {
    include!(concat!(env!("OUT_DIR"), "/searches.rs"));
}

const KEYS: usize = 65_536;
const FOUND: &str = "the table covers the key";

/// Keys in order, each with its value.
type Curve = Vec<(f64, f64)>;

pub fn works() -> Vec<Work> {
    let short: Curve = Short::iter().map(|row| (row.from(), row.value())).collect();
    let long: Curve = Long::iter().map(|row| (row.from(), row.value())).collect();
    vec![
        along("`LASTLTEQ`, 30 rows", short.clone(), |key| rules::short_step(key).expect(FOUND), step),
        along("`LASTLTEQ`, 1,000 rows", long.clone(), |key| rules::long_step(key).expect(FOUND), step),
        along("`LINEAR`, 30 rows", short, |key| rules::short_line(key).expect(FOUND), line),
        along("`LINEAR`, 1,000 rows", long, |key| rules::long_line(key).expect(FOUND), line),
        two_columns(),
        computed_column(),
    ]
}

fn draw<Key>(mut key: impl FnMut(&mut Rng) -> Key) -> Vec<Key> {
    let mut rng = Rng::with_seed(6);
    (0..KEYS).map(|_| key(&mut rng)).collect()
}

fn step(curve: &Curve, key: f64) -> f64 {
    curve[curve.partition_point(|&(from, _)| from <= key) - 1].1
}

fn line(curve: &Curve, key: f64) -> f64 {
    let next = curve.partition_point(|&(from, _)| from <= key);
    let (from, low) = curve[next.saturating_sub(1)];
    match curve.get(next) {
        Some(&(to, high)) if next > 0 => low + (high - low) * ((key - from) / (to - from)),
        _ => low,
    }
}

fn along(
    name: &'static str,
    curve: Curve,
    ours: impl Fn(f64) -> f64 + 'static,
    by_hand: impl Fn(&Curve, f64) -> f64 + 'static,
) -> Work {
    let keys = draw(|rng| rng.f64() * curve[curve.len() - 1].0 * 1.05);
    let peer = answering("`partition_point`", &keys, move |&key| by_hand(&curve, key));
    work(name, KEYS, answering(OURS, &keys, move |&key| ours(key)).reordering_floats(), [peer])
}

fn two_columns() -> Work {
    let keys = draw(|rng| (rng.i32(0..10), rng.i32(0..100)));
    let map: FxHashMap<_, _> = Growth::iter().map(|row| ((row.kind(), row.level()), row.value())).collect();
    let ours = answering(OURS, &keys, |&(kind, level)| Growth::get(kind, level).expect(FOUND).value().into());
    work("Lookup, key of two columns", KEYS, ours, [answering("`FxHashMap`", &keys, move |key| map[key].into())])
}

fn computed_column() -> Work {
    let keys = draw(|rng| (rng.i32(0..50), TOWNS[rng.usize(..TOWNS.len())]));
    let cells = |row: Prices| {
        [row.ashford(), row.brightwater(), row.coldharbour(), row.dunmere()].into_iter().chain([
            row.eastmarch(),
            row.fallowfield(),
            row.greywatch(),
            row.highmoor(),
        ])
    };
    let prices: Vec<i32> = Prices::iter().flat_map(cells).collect();
    let columns: FxHashMap<&str, usize> = TOWNS.into_iter().zip(0..).collect();
    let by_hand = move |&(item, town): &(i32, &str)| prices[item as usize * TOWNS.len() + columns[town]].into();
    let ours = answering(OURS, &keys, |&(item, town)| rules::price(item, town).expect(FOUND));
    work("Lookup, computed column name", KEYS, ours, [answering("`FxHashMap` of columns", &keys, by_hand)])
}
