//! A sheet that holds five timed objects, of a hundred or of a hundred thousand.

use std::hint::black_box;

use fastrand::Rng;

use crate::harness::{Contender, Work};
use crate::objects::{PICKS, toggling};

macro_rules! rule_sets {
    ($($module:ident)*) => {$(
        mod $module {
            include!(concat!(env!("OUT_DIR"), "/", stringify!($module), ".rs"));

            /// Each tick it gets an object that lasts about five, and so holds about that many.
            pub fn contender(name: &'static str, picks: &[usize]) -> super::Contender {
                let mut hero = Character::new(Default::default()).unwrap();
                let all = Vec::from_iter(Buff::iter());
                super::toggling(name, picks.iter().map(|pick| all[pick % all.len()]), move |buff| {
                    hero.grant(buff).unwrap();
                    let with = super::black_box(&hero).attack();
                    hero.tick(1).unwrap();
                    [with, super::black_box(&hero).attack()]
                })
            }
        }
    )*};
}

rule_sets!(few_timed many_timed);

pub fn work() -> Work {
    let sizes = [size_of::<many_timed::Character>(), size_of::<few_timed::Character>()];
    println!(
        "| Size of a sheet, 100,000 / 100 timed objects | include-rules | {} / {} bytes | | | |",
        sizes[0], sizes[1]
    );
    let mut rng = Rng::with_seed(8);
    // Those that last five ticks, and never the same of the hundred twice within that time.
    let picks: Vec<usize> = (0..PICKS).map(|pick| rng.usize(..1_000) * 100 + pick % 8 * 7).collect();
    Work {
        name: "Grant and tick, holding 5 of 100,000 timed objects",
        items: PICKS,
        rounds: Work::ROUNDS,
        ours: vec![many_timed::contender("include-rules", &picks)],
        peers: vec![few_timed::contender("Our own, 5 of 100", &picks).with_target(0.5)],
    }
}
