//! A task that several contenders do, checked and timed side by side.

use super::{Contender, Peer};

pub struct Work {
    pub name: &'static str,
    /// How many entities or lookups a pass covers. Times are reported for one.
    pub items: usize,
    pub rounds: usize,
    /// The interfaces of include-rules. Each is held to every target.
    pub ours: Vec<Contender>,
    /// The first is plain Rust, whose results everyone must match.
    pub peers: Vec<Peer>,
}

impl Work {
    /// Enough rounds for some to go undisturbed, where a pass is short.
    pub const ROUNDS: usize = 61;

    /// Runs every contender once, and panics unless all agree.
    pub fn check(&mut self) {
        let work = self.name;
        let mut reference = None;
        for contender in self.contenders() {
            contender.job.run();
            let Some(tolerance) = contender.tolerance else { continue };
            let results = contender.job.results();
            let expected = reference.get_or_insert_with(|| results.clone());
            let name = contender.name;
            assert_eq!(results.len(), expected.len(), "{work}: results of {name}");
            for (index, (found, expected)) in results.iter().zip(expected).enumerate() {
                // With no tolerance this demands the same bits, but for the sign of zero.
                assert!(
                    (found - *expected).abs() <= tolerance * expected.abs(),
                    "{work}: result {index} of {name} is {found}, not {expected}"
                );
            }
        }
    }

    /// Contenders take turns, so that a slow spell of the machine falls on all alike.
    pub fn measure(&mut self) {
        for _ in 0..self.rounds {
            self.contenders().for_each(Contender::sample);
        }
    }

    fn contenders(&mut self) -> impl Iterator<Item = &mut Contender> {
        let peers = self.peers.iter_mut().map(|peer| &mut peer.contender);
        peers.chain(&mut self.ours)
    }
}
