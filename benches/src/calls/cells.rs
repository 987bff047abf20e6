//! The lists in the cells of a table, read for rows that come in no order.

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::{OURS, answering};
use crate::harness::{Contender, Work};
use rules::{Drops, Monsters, Town};

mod rules {
    include!(concat!(env!("OUT_DIR"), "/cells.rs"));
}

const READS: usize = 65_536;

/// A row as each contender knows it.
#[derive(Clone, Copy)]
struct Read {
    monster: Monsters,
    id: u32,
    town: Town,
}

pub fn works() -> Vec<Work> {
    let mut rng = Rng::with_seed(8);
    let monsters: Vec<Monsters> = Monsters::iter().collect();
    let towns: Vec<Town> = Town::iter().collect();
    let read = |_| {
        let monster = monsters[rng.usize(..monsters.len())];
        Read { monster, id: monster.id() as u32, town: towns[rng.usize(..towns.len())] }
    };
    let reads: Vec<Read> = (0..READS).map(read).collect();
    vec![iterating(&reads), containing(&reads), children(&reads)]
}

fn work(name: &'static str, ours: Contender, peer: Contender, target: f64) -> Work {
    Work { name, items: READS, rounds: Work::ROUNDS, ours: vec![ours], peers: vec![peer.with_target(target)] }
}

fn iterating(reads: &[Read]) -> Work {
    // As in static data, the slices lie side by side.
    let mut rest: &'static [i32] = Monsters::iter().flat_map(Monsters::waves).collect::<Vec<_>>().leak();
    let slice = |monster: Monsters| rest.split_off(..monster.waves().len()).expect("it holds them all");
    let slices: Vec<&'static [i32]> = Monsters::iter().map(slice).collect();
    let ours = answering(OURS, reads, |read| read.monster.waves().iter().sum::<i32>().into());
    let peer = answering("`&'static [i32]`", reads, move |read| slices[read.id as usize].iter().sum::<i32>().into());
    work("Sum of a list of up to 24", ours, peer, 1.0)
}

fn containing(reads: &[Read]) -> Work {
    let lists: Vec<Vec<Town>> = Monsters::iter().map(|monster| monster.haunts().iter().collect()).collect();
    let ours = answering(OURS, reads, |read| u8::from(read.monster.haunts().contains(read.town)).into());
    let peer =
        answering("`Vec::contains`", reads, move |read| u8::from(lists[read.id as usize].contains(&read.town)).into());
    work("`contains`, up to 6 members of an enum", ours, peer, 2.0)
}

fn children(reads: &[Read]) -> Work {
    let mut weights: FxHashMap<u32, Vec<i32>> = FxHashMap::default();
    for drop in Drops::iter() {
        weights.entry(drop.monster() as u32).or_default().push(drop.weight());
    }
    let ours = answering(OURS, reads, |read| read.monster.loot().iter().map(Drops::weight).sum::<i32>().into());
    let by_hand = move |read: &Read| weights.get(&read.id).map_or(0, |weights| weights.iter().sum::<i32>()).into();
    work("Sum over a row's children, 4 on average", ours, answering("`FxHashMap<_, Vec<_>>`", reads, by_hand), 3.0)
}
