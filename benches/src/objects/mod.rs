//! Granting or revoking an object, then reading a stat that depends on it.

#[cfg(feature = "bevy")]
mod bevy;
mod checking;
mod gear;

use std::hint::black_box;

use fastrand::Rng;
use game_stat::prelude::{Stat, StatModifier};

use crate::harness::{Contender, Job, Work};
use gear::{Effect, STATS, effect};

pub const PICKS: usize = 4096;
const MOST_OBJECTS: usize = 20_000;

macro_rules! rule_sets {
    ($($module:ident)*) => {$(
        mod $module {
            include!(concat!(env!("OUT_DIR"), "/", stringify!($module), ".rs"));

            #[allow(dead_code, reason = "one set is only there for its size")]
            pub fn contender(name: &'static str, picks: &[usize]) -> super::Contender {
                let mut hero = Character::new(Default::default()).unwrap();
                let all = Vec::from_iter(Gear::iter());
                super::toggling(name, picks.iter().map(|pick| all[pick % all.len()]), move |gear| {
                    hero.grant(gear).unwrap();
                    let with = super::black_box(&hero).hp();
                    hero.revoke(gear).unwrap();
                    [with, super::black_box(&hero).hp()]
                })
            }
        }
    )*};
}

mod boosts {
    include_rules::include_rules!("data/boosts");
}

rule_sets!(gear_200 gear_2000 gear_20000 gear_long);

pub fn works() -> Vec<Work> {
    println!("| Size of a sheet, 2,000 objects | include-rules | {} bytes | | | |", size_of::<gear_2000::Character>());
    let adding = picks(false);
    let multiplying = picks(true);
    let peers = [
        game_stat(&adding).with_target(2.0),
        #[cfg(feature = "bevy")]
        bevy::contender(&adding).with_target(20.0),
    ];
    let work = |name, ours, peers| Work { name, items: 2 * PICKS, rounds: Work::ROUNDS, ours, peers };
    let scaling = |name, picks| {
        let few = gear_200::contender("include-rules, 200 objects", picks).with_target(0.67);
        work(name, vec![gear_20000::contender("include-rules, 20,000 objects", picks)], vec![few])
    };
    let ours = vec![
        gear_200::contender("include-rules, 4 stats", &adding),
        gear_long::contender("include-rules, 40 stats", &adding),
    ];
    vec![
        work("Grant or revoke, then read", ours, peers.into()),
        work(
            "Grant with a value or revoke, then read",
            vec![with_values(&adding)],
            vec![game_stat(&adding).with_target(2.0)],
        ),
        scaling("Grant or revoke in large rules", &adding),
        scaling("The same with `MULTIPLY`", &multiplying),
        checking::work(),
    ]
}

/// Objects from all over the largest rules.
fn picks(multiplies: bool) -> Vec<usize> {
    let mut rng = Rng::with_seed(4);
    let objects = std::iter::repeat_with(|| rng.usize(..MOST_OBJECTS));
    objects.filter(|&object| effect(object).multiplies == multiplies).take(PICKS).collect()
}

/// The same amounts, as the values of separate effects.
fn with_values(picks: &[usize]) -> Contender {
    let mut hero = boosts::Character::new(Default::default()).unwrap();
    let all = Vec::from_iter(boosts::Boost::iter());
    let effects =
        picks.iter().copied().map(effect).map(|Effect { stat, amount, .. }| all[stat].with_power(amount.into()));
    toggling("include-rules", effects, move |boost| {
        hero.grant(boost).unwrap();
        let with = black_box(&hero).hp();
        hero.revoke(boost).unwrap();
        [with, black_box(&hero).hp()]
    })
}

/// It has no derived stats, so `HP` is worked out by hand.
fn game_stat(picks: &[usize]) -> Contender {
    let mut stats = STATS.map(|(_, base, _)| Stat::<4>::new(base));
    let hp =
        |stats: &[Stat<4>; 3]| stats.iter().zip(STATS).map(|(stat, (.., weight))| stat.value() * weight).sum::<f32>();
    toggling("game_stat", picks.iter().copied().map(effect), move |Effect { stat, amount, .. }| {
        let handle = stats[stat].add_modifier(StatModifier::Flat(amount));
        let with = hp(black_box(&stats));
        drop(handle);
        [with, hp(black_box(&stats))].map(f64::from)
    })
}

/// `toggle` gives `HP` with an object, and then without it.
pub fn toggling<Pick: Copy + 'static>(
    name: &'static str,
    picks: impl Iterator<Item = Pick>,
    mut toggle: impl FnMut(Pick) -> [f64; 2] + 'static,
) -> Contender {
    let picks: Vec<Pick> = picks.collect();
    passing(name, move |results| results.iter_mut().zip(&picks).for_each(|(result, &pick)| *result = toggle(pick)))
}

/// `pass` fills in the results of all picks.
pub fn passing(name: &'static str, pass: impl FnMut(&mut [[f64; 2]]) + 'static) -> Contender {
    struct Passing<Pass>(Pass, Vec<[f64; 2]>);

    impl<Pass: FnMut(&mut [[f64; 2]])> Job for Passing<Pass> {
        fn run(&mut self) {
            self.0(&mut self.1);
        }

        fn results(&self) -> Vec<f64> {
            self.1.concat()
        }
    }

    Contender::new(name, Passing(pass, vec![[0.0; 2]; PICKS]))
}
