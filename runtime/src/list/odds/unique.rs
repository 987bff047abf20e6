//! The odds of each line of a group that is `unique`.

use super::{Exact, Rolls};
use crate::error::Cause;
use crate::list::CERTAIN;
use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

/// A line that can drop.
pub(super) struct Entry {
    pub(super) line: u32,
    pub(super) chance: u64,
    pub(super) class: u32,
}

/// The work that is left for all groups of one list. Fractions grow with each pick, so later steps count for more.
pub(super) struct Budget(u64);

impl Default for Budget {
    fn default() -> Self {
        Self(1_000_000)
    }
}

impl Budget {
    fn require(&self, work: u64) -> Result<u64, Cause> {
        self.0.checked_sub(work).ok_or(Cause::UniqueOddsTooLarge)
    }

    fn spend(&mut self, work: u64) -> Result<(), Cause> {
        self.require(work).map(|left| self.0 = left)
    }
}

fn product<T: Exact>(a: &T, b: &T) -> Result<T, Cause> {
    a.times(b).ok_or(Cause::OddsTooFine)
}

fn add<T: Exact>(sum: &mut T, more: &T) -> Result<(), Cause> {
    sum.plus(more).map(|total| *sum = total).ok_or(Cause::OddsTooFine)
}

/// How likely each roll is to happen, from the first up to the `last`, which is possible.
fn reach_of_rolls<T: Exact>(rolls: Rolls, last: u64, budget: &mut Budget) -> Result<Vec<T>, Cause> {
    let certain = rolls.least.min(last);
    let uncertain = (last - certain) as usize;
    let sides: Vec<u64> = match rolls.dice {
        _ if uncertain == 0 => Vec::new(),
        Some(dice) => dice.kinds().flat_map(|kind| (0..kind.count).map(move |_| kind.sides.into())).collect(),
        None => vec![rolls.most - rolls.least + 1],
    };
    // How likely each number of further rolls is. The last stands for any more, too.
    let mut further = vec![T::ratio(1, 1)];
    for (sides, thrown) in sides.into_iter().zip(1..) {
        let faces = sides.min(uncertain as u64 + 1) as usize;
        budget.spend(further.len() as u64 * faces as u64 * thrown)?;
        let mut next = vec![T::ratio(0, 1); (further.len() + faces - 1).min(uncertain + 1)];
        for (before, odds) in further.iter().enumerate() {
            for face in 0..faces.min(uncertain - before + 1) {
                let ways = if before + face == uncertain { sides - face as u64 } else { 1 };
                add(&mut next[before + face], &product(odds, &T::ratio(ways, sides))?)?;
            }
        }
        further = next;
    }
    for count in (1..uncertain).rev() {
        let more = further[count + 1].clone();
        add(&mut further[count], &more)?;
    }
    Ok((0..certain).map(|_| T::ratio(1, 1)).chain(further.into_iter().skip(1)).collect())
}

/// Under `@each`, where a class drops the first of its lines that succeeds.
pub(super) fn of_each<T: Exact>(entries: &[Entry], rolls: Rolls, budget: &mut Budget) -> Result<Vec<T>, Cause> {
    let mut classes = BTreeMap::<u32, Vec<usize>>::new();
    entries.iter().enumerate().for_each(|(position, entry)| classes.entry(entry.class).or_default().push(position));
    for members in classes.values() {
        let tries = rolls.most.saturating_mul(members.len() as u64);
        budget.spend(tries.saturating_add(tries.saturating_mul(tries) / 100))?;
    }
    let reach: Vec<T> = reach_of_rolls(rolls, rolls.most, budget)?;
    let certain = u64::from(CERTAIN);
    let misses = |position: usize| T::ratio(certain - entries[position].chance, certain);
    let mut odds = vec![T::ratio(0, 1); entries.len()];
    for members in classes.values() {
        // How often the next member is tried: first, in how many rolls the class is still free.
        let mut tried = reach[reach.len() - 1].clone();
        if reach.len() > 1 {
            let all_miss = members.iter().try_fold(T::ratio(1, 1), |all, &member| product(&all, &misses(member)))?;
            for earlier in reach.iter().rev().skip(1) {
                tried = product(&tried, &all_miss)?;
                add(&mut tried, earlier)?;
            }
        }
        for (passed, &member) in members.iter().enumerate() {
            if passed > 0 {
                tried = product(&tried, &misses(members[passed - 1]))?;
            }
            odds[member] = product(&tried, &T::ratio(entries[member].chance, certain))?;
        }
    }
    Ok(odds)
}

/// The classes that have one weight. They are all as likely, so only their number matters.
#[derive(Clone, Copy)]
struct Peers {
    weight: u64,
    classes: u64,
}

/// Under `@one`. A class is picked by its whole weight, and then each of its lines by its part of that.
pub(super) fn of_picks<T: Exact>(entries: &[Entry], rolls: Rolls, budget: &mut Budget) -> Result<Vec<T>, Cause> {
    let mut weights = BTreeMap::<u32, u64>::new();
    entries.iter().for_each(|entry| *weights.entry(entry.class).or_default() += entry.chance);
    let mut counts = BTreeMap::<u64, u64>::new();
    weights.values().for_each(|&weight| *counts.entry(weight).or_default() += 1);
    let peers: Vec<Peers> = counts.into_iter().map(|(weight, classes)| Peers { weight, classes }).collect();

    let classes = weights.len() as u64;
    let picked = if rolls.least >= classes {
        peers.iter().map(|peers| T::ratio(peers.classes, 1)).collect()
    } else {
        let picks = rolls.most.min(classes);
        if peers.len() > 1 {
            budget.spend(size(&peers, picks, budget)?)?;
        }
        mean_picks(&peers, &reach_of_rolls(rolls, picks, budget)?)?
    };
    let odds = |entry: &Entry| {
        let weight = weights[&entry.class];
        let own = peers.partition_point(|peers| peers.weight < weight);
        product(&product(&picked[own], &T::ratio(1, peers[own].classes))?, &T::ratio(entry.chance, weight))
    };
    entries.iter().map(odds).collect()
}

/// The work of [`mean_picks`]: its states, times the different weights, times the square of the picks.
fn size(peers: &[Peers], picks: u64, budget: &Budget) -> Result<u64, Cause> {
    let per_state = peers.len() as u64 * picks * picks;
    budget.require(per_state)?;
    // For each number of picks that have been made.
    let mut states = vec![0_u64; picks as usize];
    states[0] = 1;
    for peers in peers {
        for made in (1..states.len()).rev() {
            let fewest = made.saturating_sub(peers.classes as usize);
            states[made] = states[fewest..=made].iter().copied().fold(0, u64::saturating_add);
        }
    }
    Ok(states.into_iter().fold(0, u64::saturating_add).saturating_mul(per_state))
}

/// How many classes of each of `peers` are picked on average. `reach` is how likely each pick is to happen.
fn mean_picks<T: Exact>(peers: &[Peers], reach: &[T]) -> Result<Vec<T>, Cause> {
    let mut means = vec![T::ratio(0, 1); peers.len()];
    if let [only] = &mut means[..] {
        reach.iter().try_for_each(|pick| add(only, pick))?;
        return Ok(means);
    }
    let total: u64 = peers.iter().map(|peers| peers.weight * peers.classes).sum();
    // A state is the sorted positions in `peers` of the picks so far.
    let mut states = BTreeMap::from([(Vec::<usize>::new(), T::ratio(1, 1))]);
    for (made, happens) in reach.iter().enumerate() {
        let mut next = BTreeMap::new();
        for (state, odds) in &states {
            let left = total - state.iter().map(|&own| peers[own].weight).sum::<u64>();
            for (own, mean) in means.iter_mut().enumerate() {
                let used = state.iter().filter(|&&picked| picked == own).count() as u64;
                let free @ 1.. = peers[own].classes - used else { continue };
                let step = product(odds, &T::ratio(free * peers[own].weight, left))?;
                add(mean, &product(&step, happens)?)?;
                if made + 1 < reach.len() {
                    let mut longer = state.clone();
                    longer.insert(state.partition_point(|&picked| picked < own), own);
                    add(next.entry(longer).or_insert_with(|| T::ratio(0, 1)), &step)?;
                }
            }
        }
        states = next;
    }
    Ok(means)
}
