//! The lists in the cells of a table, read for rows that come in no order.

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::{OURS, answering};
use crate::harness::{Contender, Work};
use rules::{Drops, Monsters, Town};

mod rules {
    include!(concat!(env!("OUT_DIR"), "/cells.rs"));
}

const MAP: &str = "`FxHashMap<_, Vec<_>>`";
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
    vec![iterating(&reads), containing(&reads), finding_children(&reads), summing_children(&reads)]
}

fn work(name: &'static str, ours: Contender, peer: Contender, target: f64) -> Work {
    Work { name, items: READS, rounds: Work::ROUNDS, ours: vec![ours], peers: vec![peer.with_target(target)] }
}

/// The lists as static data would hold them.
fn side_by_side(lists: Vec<Vec<i32>>) -> Vec<&'static [i32]> {
    let mut rest: &'static [i32] = lists.concat().leak();
    lists.iter().map(|list| rest.split_off(..list.len()).expect("it holds them all")).collect()
}

fn iterating(reads: &[Read]) -> Work {
    let slices = side_by_side(Monsters::iter().map(|monster| monster.waves().iter().collect()).collect());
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

/// The weights of each monster's drops.
fn weights_by_monster() -> FxHashMap<u32, Vec<i32>> {
    let mut weights: FxHashMap<u32, Vec<i32>> = FxHashMap::default();
    for drop in Drops::iter() {
        weights.entry(drop.monster() as u32).or_default().push(drop.weight());
    }
    weights
}

fn finding_children(reads: &[Read]) -> Work {
    let weights = weights_by_monster();
    let ours = answering(OURS, reads, |read| (read.monster.loot().len() as u32).into());
    let by_hand = move |read: &Read| (weights.get(&read.id).map_or(0, Vec::len) as u32).into();
    work("Finding a row's children, and their number", ours, answering(MAP, reads, by_hand), 3.0)
}

fn summing_children(reads: &[Read]) -> Work {
    let weights = weights_by_monster();
    let of_monster = |monster: Monsters| weights.get(&(monster.id() as u32)).cloned().unwrap_or_default();
    let slices = side_by_side(Monsters::iter().map(of_monster).collect());
    let floor = answering("Only adding them, from a `&'static [i32]`", reads, move |read| {
        slices[read.id as usize].iter().sum::<i32>().into()
    });
    let ours = answering(OURS, reads, |read| read.monster.loot().iter().map(Drops::weight).sum::<i32>().into());
    let by_hand = move |read: &Read| weights.get(&read.id).map_or(0, |weights| weights.iter().sum::<i32>()).into();
    let mut work = work("Sum over a row's children, 4 on average", ours, answering(MAP, reads, by_hand), 3.0);
    work.peers.push(floor.without_target());
    work
}
