//! Weighted picks, all from the same generator. The build script generates the fixed lists.

mod weights;

use std::hint::black_box;

use include_rules::Rng;
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;
use rand::{Rng as _, RngExt as _};
use rand_distr::weighted::WeightedAliasIndex;

use crate::harness::{Contender, Job, Work};

mod fixed {
    include!(concat!(env!("OUT_DIR"), "/lists.rs"));
}

mod affixes {
    include!(concat!(env!("OUT_DIR"), "/affixes.rs"));
}

mod dungeon {
    include_rules::include_rules!("data/lists/");
}

const PICKS: usize = 65_536;

pub fn works() -> Vec<Work> {
    vec![
        fixed_work("Pick, 3 fixed weights", 3, fixed::Of3List::generate),
        fixed_work("Pick, 100 fixed weights", 100, fixed::Of100List::generate),
        fixed_work("Pick, 10,000 fixed weights", 10_000, fixed::Of10000List::generate),
        formula_work(),
        nested_work(),
        unique_work(),
    ]
}

fn fixed_work(name: &'static str, count: usize, ours: impl Fn(&mut Rng) -> Option<fixed::Loot> + 'static) -> Work {
    let weights = weights::of(count);
    let expected = mean_item(&weights);
    let cumulative = WeightedIndex::new(&weights).unwrap();
    let alias = WeightedAliasIndex::new(weights).unwrap();
    let inputs = || vec![(); PICKS];
    let ours = picks(inputs(), move |rng, ()| ours(rng).unwrap(), |loot| item(loot.archetype().name()), expected);
    let cumulative = picks(inputs(), move |rng, ()| cumulative.sample(rng) as u32, f64::from, expected);
    let alias = picks(inputs(), move |rng, ()| alias.sample(rng) as u32, f64::from, expected);
    let bare = picks(inputs(), |rng, ()| rng.next_u64() as u32, f64::from, f64::from(u32::MAX) / 2.0);
    Work {
        name,
        items: PICKS,
        rounds: Work::ROUNDS,
        ours: vec![Contender::new("include-rules", ours)],
        peers: vec![
            Contender::new("`WeightedIndex`", cumulative).with_target(2.0),
            Contender::new("`WeightedAliasIndex`", alias).with_target(2.0),
            Contender::new("The bare generator", bare).with_target(0.4),
        ],
    }
}

/// The weights of `dungeon.list`.
fn dungeon_weights((depth, luck): (i32, i32)) -> [u32; 8] {
    let from = |least: i32, weight: i32| if depth >= least { weight } else { 0 };
    [20 - depth, 12, from(3, depth * 2), 1 + luck, depth + luck * 2, 5, depth * depth / 10, from(10, luck)]
        .map(|weight| weight.max(0) as u32)
}

fn formula_work() -> Work {
    let mut rng = fastrand::Rng::with_seed(4);
    let inputs: Vec<(i32, i32)> = (0..PICKS).map(|_| (rng.i32(1..=30), rng.i32(0..10))).collect();
    let expected = inputs.iter().map(|&input| mean_item(&dungeon_weights(input))).sum::<f64>() / PICKS as f64;
    let ours = |rng: &mut Rng, (depth, luck)| dungeon::DungeonList::generate(rng, depth, luck).unwrap().unwrap();
    let rebuilt = |rng: &mut Rng, input| WeightedIndex::new(dungeon_weights(input)).unwrap().sample(rng) as u32;
    let ours = picks(inputs.clone(), ours, |loot| item(loot.archetype().name()), expected);
    let rebuilt = picks(inputs, rebuilt, f64::from, expected);
    Work {
        name: "Pick, 8 weights of which 6 are formulas",
        items: PICKS,
        rounds: Work::ROUNDS,
        ours: vec![Contender::new("include-rules", ours)],
        peers: vec![Contender::new("A `WeightedIndex` for each roll", rebuilt).with_target(2.0)],
    }
}

/// The weights of `hoard.list`, each with those of the list that it picks.
const HOARD: [(u32, [u32; 3]); 3] = [(6, [9, 4, 1]), (3, [5, 3, 2]), (1, [7, 2, 1])];

fn nested_work() -> Work {
    let outer = WeightedIndex::new(HOARD.map(|(weight, _)| weight)).unwrap();
    let inner = HOARD.map(|(_, weights)| WeightedIndex::new(weights).unwrap());
    let shares = HOARD
        .iter()
        .zip([0.0, 3.0, 6.0])
        .map(|((weight, inner), first)| f64::from(*weight) * (first + mean_item(inner)));
    let expected = shares.sum::<f64>() / f64::from(outer.total_weight());
    let by_hand = move |rng: &mut Rng, ()| {
        let list = outer.sample(rng);
        (list * 3 + inner[list].sample(rng)) as u32
    };
    let ours = |rng: &mut Rng, ()| dungeon::HoardList::generate(rng).unwrap();
    let ours = picks(vec![(); PICKS], ours, |loot| item(loot.archetype().name()), expected);
    let by_hand = picks(vec![(); PICKS], by_hand, f64::from, expected);
    Work {
        name: "Pick, a list of three lists",
        items: PICKS,
        rounds: Work::ROUNDS,
        ours: vec![Contender::new("include-rules", ours)],
        peers: vec![Contender::new("A `WeightedIndex` for each list", by_hand).with_target(1.0)],
    }
}

/// The rows of three affixes of different families, added up.
fn ring_by_hand(affixes: &[weights::Affix], rng: &mut Rng, depth: i32) -> u32 {
    let mut taken = 0_u64;
    let mut sum = 0;
    for _ in 0..3 {
        let is_free = |affix: &weights::Affix| affix.least_depth <= depth && taken >> affix.family & 1 == 0;
        let weights = || affixes.iter().map(|affix| if is_free(affix) { affix.weight } else { 0 });
        let mut ticket = rng.random_range(0..weights().sum::<u32>());
        let row = weights().position(|weight| ticket.checked_sub(weight).map(|rest| ticket = rest).is_none()).unwrap();
        taken |= 1 << affixes[row].family;
        sum += row as u32;
    }
    sum
}

fn unique_work() -> Work {
    const RINGS: usize = 8_192;
    let inputs: Vec<i32> = (0..RINGS as i32).map(|ring| ring % 30).collect();
    let affixes = weights::affixes();
    let by_hand = move |rng: &mut Rng, depth| ring_by_hand(&affixes, rng, depth);
    let rng = &mut Rng::new(6);
    let expected = inputs.iter().map(|&depth| f64::from(by_hand(rng, depth))).sum::<f64>() / RINGS as f64;
    let ours = |rng: &mut Rng, depth| {
        let mut ring = [None; 3];
        let mut places = ring.iter_mut();
        affixes::RingList::roll(rng, depth, |loot| *places.next().unwrap() = Some(loot)).unwrap();
        ring
    };
    let rows = |ring: [Option<affixes::Loot>; 3]| {
        ring.iter().flatten().map(|loot| item(loot.archetype().name().trim_start_matches("affix/"))).sum()
    };
    Work {
        name: "Three `unique` picks among 200 rows",
        items: RINGS,
        rounds: Work::ROUNDS,
        ours: vec![Contender::new("include-rules", picks(inputs.clone(), ours, rows, expected))],
        peers: vec![
            Contender::new("A loop over the rows", picks(inputs, by_hand, f64::from, expected)).with_target(1.0),
        ],
    }
}

fn item(name: &str) -> f64 {
    name.trim_start_matches("item").parse().expect("archetypes are numbered")
}

fn mean_item(weights: &[u32]) -> f64 {
    let sum: f64 = weights.iter().zip(0..).map(|(&weight, item)| f64::from(weight) * f64::from(item)).sum();
    sum / f64::from(weights.iter().sum::<u32>())
}

/// A job that picks once for each input.
///
/// Contenders use the generator differently, so its result is the mean pick over the `expected` one, to the nearest 5%.
fn picks<Input: Copy, Pick: Copy>(
    inputs: Vec<Input>,
    pick: impl Fn(&mut Rng, Input) -> Pick,
    number: impl Fn(Pick) -> f64,
    expected: f64,
) -> impl Job {
    let mut rng = Rng::new(5);
    let picked = vec![pick(&mut rng, inputs[0]); inputs.len()];
    Picks { rng, inputs, picked, pick, number, expected }
}

struct Picks<Input, Pick, F, N> {
    rng: Rng,
    inputs: Vec<Input>,
    picked: Vec<Pick>,
    pick: F,
    number: N,
    expected: f64,
}

impl<Input: Copy, Pick: Copy, F: Fn(&mut Rng, Input) -> Pick, N: Fn(Pick) -> f64> Job for Picks<Input, Pick, F, N> {
    fn run(&mut self) {
        // A local generator can stay in registers.
        let mut rng = self.rng.clone();
        for (picked, &input) in self.picked.iter_mut().zip(&self.inputs) {
            *picked = (self.pick)(&mut rng, input);
        }
        self.rng = rng;
        black_box(&mut self.picked);
    }

    fn results(&self) -> Vec<f64> {
        let mean = self.picked.iter().map(|&pick| (self.number)(pick)).sum::<f64>() / self.picked.len() as f64;
        vec![(mean / self.expected * 20.0).round()]
    }
}
