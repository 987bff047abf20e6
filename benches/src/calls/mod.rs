//! The rest of what a game calls, each beside the code that it would otherwise hold.

mod by_hand;
pub mod cells;
mod hero;
mod large_sheet;
mod names;
mod searches;
mod sizes;

use crate::harness::{Contender, Work, batch};

const OURS: &str = "include-rules";

pub fn works() -> Vec<Work> {
    [large_sheet::works(), searches::works(), names::works(), hero::works()].into_iter().flatten().collect()
}

/// A work in which include-rules should be no slower than any peer.
fn work(name: &'static str, items: usize, ours: Contender, peers: impl IntoIterator<Item = Contender>) -> Work {
    let peers = peers.into_iter().map(|peer| peer.with_target(1.0)).collect();
    Work { name, items, rounds: Work::ROUNDS, ours: vec![ours], peers }
}

/// A contender that gives a number for each input.
fn answering<Input: Clone + 'static>(
    name: &'static str,
    inputs: &[Input],
    answer: impl Fn(&Input) -> f64 + 'static,
) -> Contender {
    let step = move |input: &Input, slot: &mut f64| *slot = answer(input);
    Contender::new(name, batch(inputs.to_vec(), vec![0.0; inputs.len()], step, |&answer| [answer]))
}

/// A contender that does the same to each of some states.
fn changing<State: 'static, Results: IntoIterator<Item = f64> + 'static>(
    name: &'static str,
    states: Vec<State>,
    change: impl Fn(&mut State) + 'static,
    read: impl Fn(&State) -> Results + 'static,
) -> Contender {
    Contender::new(name, batch(vec![(); states.len()], states, move |(), state| change(state), read))
}
