//! The stacks, time and pools that a reload has cut off, which come back if a later one has room for them.
//!
//! A file that is half written may say `DURATION:1` on its way to `DURATION:100`.

use super::effects::{can_be_withheld, fitted};
use crate::objects::catalog::{COMPUTED, NONE, Pool};
use crate::objects::{Change, Contents, Edit, Exchange, Held, find_pool};
use alloc::vec::Vec;

/// The game's grants as they would be under earlier rules, for each object whose `STACKS` or `DURATION` has shrunk.
#[derive(Clone, Debug, Default)]
pub struct Withheld {
    grants: Vec<Uncut>,
    /// For each pool, how far its range has moved it.
    pools: Vec<f64>,
}

#[derive(Clone, Copy, Debug)]
struct Uncut {
    object: u32,
    /// Its `STACKS` and `DURATION` before they shrank.
    most: u32,
    duration: u32,
    count: u32,
    ticks: u32,
}

impl Withheld {
    /// Follows a `change` that the sheet has accepted.
    pub fn follow(&mut self, change: Change) {
        if let Change::Replaced(object) = change {
            self.grants.retain(|uncut| uncut.object != object);
        }
        for uncut in &mut self.grants {
            match change {
                Change::Granted(object) if object == uncut.object => {
                    uncut.count = uncut.most.min(uncut.count + 1);
                    uncut.ticks = uncut.duration;
                }
                Change::Revoked(object) if object == uncut.object => uncut.count = uncut.count.saturating_sub(1),
                Change::Ticked(ticks) if uncut.duration > 0 => {
                    uncut.ticks = uncut.ticks.saturating_sub(ticks);
                    uncut.count = if uncut.ticks > 0 { uncut.count } else { 0 };
                }
                _ => {}
            }
        }
    }
}

/// Notes what `new` values cut off the grants of `old` ones, and gives back what they have more room for.
pub(super) fn carry<Values: Contents>(old: &Values, new: &mut Values) {
    let view = old.view();
    let mut earlier = old.withheld().map_or(&[][..], |withheld| &withheld.grants).iter().peekable();
    let mut withheld = Withheld::default();
    for object in 0..view.catalog.object_count {
        let before = view.catalog.traits_of(object);
        let earlier = earlier.next_if(|uncut| uncut.object == object).copied();
        if earlier.is_none() && (before.is_item() || before.most == 1 && before.duration == 0) {
            continue;
        }
        let name = old.object(object);
        let Some(renumbered) = new.find(name.scope(), name.name()) else { continue };
        let now = new.view().catalog.traits_of(renumbered);
        let count = view.own(object, &before);
        let ticks = view.ticks_left(object).unwrap_or(0);
        if !can_be_withheld(&now) || ticks > before.duration || before.duration == COMPUTED {
            continue;
        }
        let uncut = earlier.unwrap_or(Uncut { object, most: before.most, duration: before.duration, count, ticks });
        let has_grown = now.most > before.most || now.duration > before.duration;
        if earlier.is_some() && has_grown {
            give_back(new, Uncut { object: renumbered, ..uncut });
        }
        if now.most < uncut.most || now.duration < uncut.duration {
            withheld.grants.push(Uncut { object: renumbered, ..uncut });
        }
    }
    withheld.grants.sort_by_key(|uncut| uncut.object);
    new.withhold(withheld);
}

fn give_back<Values: Contents>(values: &mut Values, uncut: Uncut) {
    let view = values.view();
    let traits = view.catalog.traits_of(uncut.object);
    let is_replaced =
        traits.choice_cell != NONE && view.object_in(traits.choice_cell).is_some_and(|chosen| chosen != uncut.object);
    if !is_replaced {
        let object = uncut.object;
        let grant = Held { object, ticks: uncut.ticks, ..Held::default() }.with_count(uncut.count);
        let exchange = Exchange {
            object,
            old: view.grant_of(object, &traits),
            new: grant.and_then(|grant| fitted(grant, &traits)),
        };
        let mut dirty = values.clean();
        Edit::new(values, &mut dirty).exchange(exchange);
    }
}

/// Gives the pools of `new` values back what earlier reloads have cut off. Gives the level of each that `old` ones had too.
pub(super) fn refill<Values: Contents>(old: &Values, new: &mut Values) -> Vec<Option<f64>> {
    let mut levels = alloc::vec![None; new.view().catalog.pool_count() as usize];
    for (pool, number) in Pool::all(old.view().catalog).zip(0..) {
        let Some(renumbered) = find_pool(new, &old.label(pool.name)) else { continue };
        let cut = old.withheld().and_then(|withheld| withheld.pools.get(number as usize));
        let level = old.view().level(number) + cut.unwrap_or(&0.0);
        let mut dirty = new.clean();
        Edit::new(new, &mut dirty).set_level(renumbered, level);
        levels[renumbered as usize] = Some(level);
    }
    levels
}

/// Notes how far the pools have been moved from those `levels`.
pub(super) fn note_cut_pools(values: &mut impl Contents, levels: Vec<Option<f64>>) {
    let cut = |(level, pool): (Option<f64>, u32)| level.map_or(0.0, |level| level - values.view().level(pool));
    let pools = levels.into_iter().zip(0..).map(cut).collect();
    let withheld = Withheld { pools, ..values.withheld().cloned().unwrap_or_default() };
    values.withhold(withheld);
}
