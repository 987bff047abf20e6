//! Finding a row by its key and reading one value. The build script generates the tables.

use std::hash::Hash;

use fastrand::Rng;
use rustc_hash::FxHashMap;

use crate::harness::{Contender, Work, batch};

mod rules {
    include!(concat!(env!("OUT_DIR"), "/lookups.rs"));
}

static DENSE: phf::Map<i32, i32> = include!(concat!(env!("OUT_DIR"), "/dense_keys.phf.rs"));
static SPARSE: phf::Map<i32, i32> = include!(concat!(env!("OUT_DIR"), "/sparse_keys.phf.rs"));
static TEXT: phf::Map<&str, i32> = include!(concat!(env!("OUT_DIR"), "/text_keys.phf.rs"));

const HITS: usize = 131_072;

pub fn works() -> Vec<Work> {
    vec![
        work(
            "Lookup, 30 dense integers",
            2.0,
            DENSE.entries().map(|(&key, &value)| (key, value)),
            |key| rules::DenseKeys::get(key).map(|row| row.value()),
            |key| DENSE.get(&key).copied(),
        ),
        work(
            "Lookup, 1,000 sparse integers",
            1.5,
            SPARSE.entries().map(|(&key, &value)| (key, value)),
            |key| rules::SparseKeys::get(key).map(|row| row.value()),
            |key| SPARSE.get(&key).copied(),
        ),
        work(
            "Lookup, 1,000 texts",
            1.1,
            TEXT.entries().map(|(&key, &value)| (key, value)),
            |key| rules::TextKeys::get(key).map(|row| row.value()),
            |key| TEXT.get(key).copied(),
        ),
        missing(
            "Lookup, missing integers",
            SPARSE.entries().map(|(&key, &value)| (key, value)),
            |key| key + 1,
            |key| rules::SparseKeys::get(key).map(|row| row.value()),
        ),
        missing(
            "Lookup, missing texts",
            TEXT.entries().map(|(&key, &value)| (key, value)),
            |key| format!("{key}s").leak(),
            |key| rules::TextKeys::get(key).map(|row| row.value()),
        ),
    ]
}

/// Looks up keys that `spoil` has made of those in the table.
fn missing<Key: Copy + Eq + Hash + 'static>(
    name: &'static str,
    rows: impl Iterator<Item = (Key, i32)>,
    spoil: fn(Key) -> Key,
    ours: impl Fn(Key) -> Option<i32> + 'static,
) -> Work {
    let map = FxHashMap::from_iter(rows);
    let absent: Vec<Key> = map.keys().map(|&key| spoil(key)).filter(|key| !map.contains_key(key)).collect();
    let mut rng = Rng::with_seed(2);
    let misses: Vec<Key> = (0..HITS).map(|_| absent[rng.usize(..absent.len())]).collect();
    Work {
        name,
        items: HITS,
        rounds: Work::ROUNDS,
        ours: vec![contender("include-rules", &misses, move |key| ours(key).or(Some(-1)))],
        peers: vec![contender("`FxHashMap`", &misses, move |key| map.get(&key).copied().or(Some(-1))).with_target(1.0)],
    }
}

fn work<Key: Copy + Eq + Hash + 'static>(
    name: &'static str,
    hash_map_target: f64,
    rows: impl Iterator<Item = (Key, i32)>,
    ours: impl Fn(Key) -> Option<i32> + 'static,
    phf: impl Fn(Key) -> Option<i32> + 'static,
) -> Work {
    let rows: Vec<(Key, i32)> = rows.collect();
    let mut rng = Rng::with_seed(2);
    let hits: Vec<Key> = (0..HITS).map(|_| rows[rng.usize(..rows.len())].0).collect();
    let map = FxHashMap::from_iter(rows);
    let hash_map = move |key| map.get(&key).copied();
    Work {
        name,
        items: HITS,
        rounds: Work::ROUNDS,
        ours: vec![contender("include-rules", &hits, ours)],
        peers: vec![
            contender("`FxHashMap`", &hits, hash_map).with_target(hash_map_target),
            contender("phf", &hits, phf).with_target(3.0),
        ],
    }
}

fn contender<Key: Copy + 'static>(
    name: &'static str,
    hits: &[Key],
    get: impl Fn(Key) -> Option<i32> + 'static,
) -> Contender {
    let job = batch(
        hits.to_vec(),
        vec![0; hits.len()],
        move |&key, value| *value = get(key).expect("every key is in the table"),
        |&value| [f64::from(value)],
    );
    Contender::new(name, job)
}
