//! The stacks and time that a reload has cut off, which come back if a later one has room for them.
//!
//! A file that is half written may say `DURATION:1` on its way to `DURATION:100`.

use super::load::fitted;
use crate::objects::catalog::NONE;
use crate::objects::{Change, Contents, Edit};
use alloc::vec::Vec;

/// The game's grants as they would be under earlier rules, for each object whose `STACKS` or `DURATION` has shrunk.
#[derive(Clone, Debug, Default)]
pub struct Withheld(Vec<Uncut>);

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
        for uncut in &mut self.0 {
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
    let mut earlier = old.withheld().map_or(&[][..], |withheld| &withheld.0).iter().peekable();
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
        let uncut = earlier.unwrap_or(Uncut { object, most: before.most, duration: before.duration, count, ticks });
        let has_grown = now.most > before.most || now.duration > before.duration;
        if earlier.is_some() && has_grown && !now.is_item() {
            give_back(new, Uncut { object: renumbered, ..uncut });
        }
        if now.most < uncut.most || now.duration < uncut.duration {
            withheld.0.push(Uncut { object: renumbered, ..uncut });
        }
    }
    withheld.0.sort_by_key(|uncut| uncut.object);
    new.withhold(withheld);
}

fn give_back<Values: Contents>(values: &mut Values, uncut: Uncut) {
    let view = values.view();
    let traits = view.catalog.traits_of(uncut.object);
    let is_replaced =
        traits.choice_cell != NONE && view.object_in(traits.choice_cell).is_some_and(|chosen| chosen != uncut.object);
    if !is_replaced {
        let claim = fitted(uncut.object, uncut.count, (uncut.duration > 0).then_some(uncut.ticks), &traits);
        let mut dirty = values.clean();
        Edit::new(values, &mut dirty).claim(claim);
    }
}
