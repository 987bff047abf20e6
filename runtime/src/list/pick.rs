//! One weighted pick. Each function gives the position of a line in its group.

use super::UNIT;
use super::record::{Column, Records, RunningTotal};
use crate::random::{Generator, below, fair_word, split};
use core::hint::select_unpredictable;

/// Up to this many lines, comparing with all beats a search.
const SHORT: u32 = 16;

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn ticket(tickets: Records<'_, u16>, rng: &mut (impl Generator + ?Sized)) -> u32 {
    tickets.at(below(rng, tickets.count().into()) as u32).into()
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn alias(columns: Records<'_, Column>, total: u32, rng: &mut (impl Generator + ?Sized)) -> u32 {
    let count = u64::from(columns.count());
    let total = u64::from(total);
    let (position, rest) = split(fair_word(rng, count * total), count);
    let Column { threshold, alias } = columns.at(position as u32);
    select_unpredictable(split(rest, total).0 < threshold.into(), position as u32, alias)
}

/// Picks among lines of which some have formulas. `weights` holds a zero, and then the values of those.
#[inline(always)]
pub fn weighed(
    totals: Records<'_, RunningTotal>,
    weights: &mut [i64],
    rng: &mut (impl Generator + ?Sized),
) -> Option<u32> {
    let last = totals.count() - 1;
    let mut are_whole = totals.at(last).fractions == 0;
    for index in 1..weights.len() {
        are_whole &= (weights[index] as u64).is_multiple_of(UNIT as u64);
        weights[index] += weights[index - 1];
    }
    let up_to = |position: u32| {
        let RunningTotal { fixed, formulas, .. } = totals.at(position);
        (fixed + weights[formulas as usize]) as u64
    };
    if up_to(last) == 0 {
        return None;
    }
    let step = if are_whole { UNIT as u64 } else { 1 };
    let ticket = below(rng, if are_whole { up_to(last) / UNIT as u64 } else { up_to(last) }) * step;
    if last < SHORT {
        return Some((0..last).map(|position| u32::from(up_to(position) <= ticket)).sum());
    }
    let mut first = 0;
    let mut count = last + 1;
    while count > 1 {
        let half = count / 2;
        first = select_unpredictable(up_to(first + half - 1) <= ticket, first + half, first);
        count -= half;
    }
    Some(first)
}
