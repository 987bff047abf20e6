//! Many entities at once. These ratios fall if a batch stops being vectorised.

use std::hint::black_box;

use include_rules::{Batch, Block};

use super::entities::Entities;
use super::ours::{self, Generated, NO_FAULT};
use super::plain;
use crate::harness::{Contender, Job, Work, batch, not_inlined};

/// A batch too large for the caches, and one that fits.
pub fn works<B, const N: usize, const STATS: usize>(
    names: [&'static str; 2],
    new: fn(usize) -> Batch<B>,
    entities: &Entities<N>,
    by_hand: impl Fn(&[f64; N], &mut [f64; STATS]) + Copy + 'static,
) -> Vec<Work>
where
    B: Block<Sheet: Generated<N, Inputs = B::Inputs>>,
{
    let work = |name, count, targets: [Option<f64>; 3]| {
        let entities = entities.repeated(count);
        let mut inputs: Vec<_> = entities.inputs.iter().copied().map(B::Sheet::inputs_from).collect();
        inputs.push(inputs[0].clone());
        let job = Batched { batch: new(count), inputs, shift: 0, stats: entities.stat_names.clone() };
        let floats = batch(entities.float_inputs(), vec![[0.0; STATS]; count], not_inlined(by_hand), |&stats| stats);
        let floor = Floor::<N, STATS> { inputs: entities.inputs.clone(), stats: vec![[0.0; _]; count] };
        let single = ours::called::<B::Sheet, N>(&entities).remove(1);
        let floor = Contender::new("Only reading the inputs and writing the stats", floor).without_results();
        let peers = [Contender::new(plain::NAME, floats), single, floor];
        let peers = peers.into_iter().zip(targets).map(|(peer, target)| match target {
            Some(target) => peer.with_target(target),
            None => peer.without_target(),
        });
        let ours = vec![Contender::new("include-rules, batch", job)];
        Work { name, items: count, rounds: Work::ROUNDS, ours, peers: peers.collect() }
    };
    vec![work(names[0], 100_000, [Some(5.0), None, Some(0.77)]), work(names[1], 1_000, [None, Some(3.0), None])]
}

/// Like the harness's own loop, it shifts the inputs on every other pass.
struct Batched<B: Block> {
    batch: Batch<B>,
    inputs: Vec<B::Inputs>,
    shift: usize,
    stats: Vec<String>,
}

impl<B: Block> Job for Batched<B> {
    fn run(&mut self) {
        let inputs = &self.inputs[self.shift..];
        self.batch.update(|entity, old| *old = inputs[entity].clone()).expect(NO_FAULT);
        black_box(&mut self.batch);
        self.shift ^= 1;
    }

    fn results(&self) -> Vec<f64> {
        let stats = |entity| self.stats.iter().filter_map(move |name| self.batch.stat(entity, name)?.as_number());
        (0..self.batch.len()).flat_map(stats).collect()
    }
}

/// What memory alone costs.
struct Floor<const N: usize, const STATS: usize> {
    inputs: Vec<[i32; N]>,
    stats: Vec<[f64; STATS]>,
}

impl<const N: usize, const STATS: usize> Job for Floor<N, STATS> {
    fn run(&mut self) {
        for (inputs, stats) in self.inputs.iter().zip(&mut self.stats) {
            *stats = [inputs.iter().sum::<i32>().into(); _];
        }
        black_box(&mut self.stats);
    }

    fn results(&self) -> Vec<f64> {
        self.stats.concat()
    }
}
