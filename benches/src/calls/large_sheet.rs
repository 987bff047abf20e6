//! Setting one input of a sheet of 400 stats, and cloning that sheet.

use std::hint::black_box;

use include_rules::Sheet;

use super::sizes::{CHAINS, LINKS};
use super::{OURS, changing, work};
use crate::harness::{Contender, Work, batch, not_inlined};
use rules::Large;

mod rules {
    include!(concat!(env!("OUT_DIR"), "/large_sheet.rs"));
}

const SHEETS: usize = 64;

#[derive(Clone)]
struct ByHand {
    inputs: [f64; CHAINS],
    chains: [[f64; LINKS]; CHAINS],
}

impl ByHand {
    fn new() -> Self {
        let mut sheet = Self { inputs: [0.0; _], chains: [[0.0; _]; _] };
        sheet.recompute();
        sheet
    }

    fn recompute(&mut self) {
        (0..CHAINS).for_each(|chain| self.recompute_chain(chain));
    }

    fn recompute_chain(&mut self, chain: usize) {
        let input = self.inputs[chain];
        let links = &mut self.chains[chain];
        links[0] = input + 1.0;
        (1..LINKS).for_each(|link| links[link] = links[link - 1] * 0.5 + input);
    }

    fn stats(&self) -> Vec<f64> {
        self.chains.concat()
    }
}

fn stats(sheet: &Large) -> Vec<f64> {
    let names = (0..CHAINS).flat_map(|chain| (0..LINKS).map(move |link| format!("C{chain}L{link}")));
    names.map(|name| sheet.get(&name).and_then(|value| value.as_number()).expect("it is a number")).collect()
}

pub fn works() -> Vec<Work> {
    let sheet = Large::new(Default::default()).expect("the defaults do not fault");
    let ours = setting(OURS, &sheet, |sheet, value| sheet.set_in7(value).expect("it is small"), stats);
    let by_hand = |name, recompute: fn(&mut ByHand)| {
        let set = move |sheet: &mut ByHand, value| {
            sheet.inputs[7] = value;
            recompute(sheet);
        };
        setting(name, &ByHand::new(), set, ByHand::stats)
    };
    let peers = [
        by_hand("Plain Rust, recomputing every stat", ByHand::recompute),
        by_hand("Plain Rust, recomputing only the dependents", |sheet| sheet.recompute_chain(7)),
    ];
    vec![
        work("Setter, 20 of 400 stats depend on it", SHEETS, ours, peers),
        work(
            "Clone, 400 stats",
            SHEETS,
            cloning(OURS, sheet, stats),
            [cloning("Plain Rust", ByHand::new(), ByHand::stats)],
        ),
    ]
}

fn setting<S: Clone + 'static>(
    name: &'static str,
    sheet: &S,
    set: impl Fn(&mut S, f64) + 'static,
    read: fn(&S) -> Vec<f64>,
) -> Contender {
    let values = (0..SHEETS).map(|value| value as f64).collect();
    let step = not_inlined(move |&value, sheet: &mut S| set(sheet, value));
    Contender::new(name, batch(values, vec![sheet.clone(); SHEETS], step, read))
}

fn cloning<S: Clone + 'static>(name: &'static str, sheet: S, read: fn(&S) -> Vec<f64>) -> Contender {
    changing(name, vec![sheet.clone(); SHEETS], move |copy| *copy = black_box(&sheet).clone(), read)
}
