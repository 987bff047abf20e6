//! Granting and revoking.

use super::catalog::{Membership, Traits};
use super::edit::{Edit, Exchange};
use super::{Change, Contents, Given, Held, Request, Stacking, View};
use crate::error::Cause;
use crate::sheet::State;
use crate::{Error, case};
use core::ops::Range;

impl<Values: Contents> State<Values> {
    /// Adds to blank values what the rules themselves grant, and fills the pools.
    #[inline]
    pub fn begun(mut values: Values) -> Values {
        let mut dirty = values.clean();
        let mut edit = Edit::new(&mut values, &mut dirty);
        edit.fill_pools();
        if !edit.catalog.always.is_empty() {
            edit.grant_always();
        }
        values
    }

    /// Grants an object. If the game has done so before, its `STACKING` says what happens.
    #[inline(always)]
    pub fn grant(&mut self, request: Request<Values::Given>) -> Result<(), Error> {
        let object = request.object;
        if self.is_plain(object) && request.ticks == 0 {
            self.values.requirement(object, &request.values)?;
            self.toggle(object, true)?;
        } else {
            self.grant_stacks(request, 1)?;
        }
        self.values.follow(if request.ticks == 0 { Change::Granted(object) } else { Change::Replaced(object) });
        Ok(())
    }

    /// Takes back one stack or separate effect that has the values of `request`, if there is any.
    #[inline(always)]
    pub fn revoke(&mut self, request: Request<Values::Given>) -> Result<(), Error> {
        if self.is_plain(request.object) {
            self.toggle(request.object, false)?;
        } else {
            self.revoke_stack(request)?;
        }
        self.values.follow(Change::Revoked(request.object));
        Ok(())
    }

    /// Whether an object's bit is all that the sheet keeps of it.
    #[inline(always)]
    fn is_plain(&self, object: u32) -> bool {
        let view = self.values.view();
        view.catalog.object(object).1 == 0 && (view.effects.is_empty() || view.listed(object).is_empty())
    }

    /// A shorter way to make the exchange of a plain object.
    #[inline]
    fn toggle(&mut self, object: u32, is_held: bool) -> Result<(), Error> {
        if self.values.view().has(object) == is_held {
            return Ok(());
        }
        let mut dirty = self.values.clean();
        let before = u32::from(!is_held);
        let after = u32::from(is_held);
        Edit::new(&mut self.values, &mut dirty).act(object, before, after);
        self.commit(dirty.as_ref(), move |values| {
            let mut dirty = values.clean();
            Edit::new(values, &mut dirty).act(object, after, before);
        })
    }

    /// As many grants as one change. `REQUIRES` and `DURATION` are worked out once, before it.
    pub fn grant_several(&mut self, request: Request<Values::Given>, count: u32) -> Result<(), Error> {
        if count > 0 {
            self.grant_stacks(request, count)?;
            self.values.follow(Change::Replaced(request.object));
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn grant_stacks(&mut self, request: Request<Values::Given>, count: u32) -> Result<(), Error> {
        let object = request.object;
        let view = self.values.view();
        let traits = view.catalog.traits_of(object);
        self.refuse_item(object, &traits)?;
        let values = self.admit(&request, &traits)?;
        let ticks = self.ticks_for(&request, &traits, &values)?;
        let ticks = if traits.stacking() == Stacking::Extend { ticks.saturating_mul(count) } else { ticks };
        let granted = Held { object, place: 0, count, ticks, values };
        let rival = view.object_in(traits.choice_cell).filter(|&chosen| chosen != object);
        if rival.is_none() && (count == 1 || traits.stacking() != Stacking::Separate) {
            return self.exchange(stacked(view, granted, &traits), &traits);
        }
        self.grant_in_steps(granted, rival)
    }

    /// Grants what takes several exchanges: separate effects, or a member of an `EXCLUSIVE` scope in place of a `rival`.
    #[inline(never)]
    fn grant_in_steps(&mut self, granted: Held<Values::Given>, rival: Option<u32>) -> Result<(), Error> {
        let traits = self.values.view().catalog.traits_of(granted.object);
        self.require_room(&stacked(self.values.view(), granted, &traits), &traits)?;
        let effects = if traits.stacking() == Stacking::Separate { granted.count.min(traits.most) } else { 1 };
        let steps = |values: &mut Values, dirty: &mut Values::Dirty| {
            let mut edit = Edit::new(values, dirty);
            rival.into_iter().for_each(|rival| edit.clear(rival));
            (0..effects).for_each(|_| edit.exchange(stacked(edit.view(), granted, &traits)));
            Ok(())
        };
        self.transact(steps).map(drop)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn revoke_stack(&mut self, request: Request<Values::Given>) -> Result<(), Error> {
        let view = self.values.view();
        let traits = view.catalog.traits_of(request.object);
        self.refuse_item(request.object, &traits)?;
        let meant = if traits.is_listed() {
            first_to_end(view.listed(request.object), &request)
        } else {
            view.grant_of(request.object, &traits)
        };
        meant.map_or(Ok(()), |effect| self.exchange(Exchange::recounted(effect, effect.count - 1), &traits))
    }

    /// Takes out all grants and pieces of those `objects` that are in `group`, and tells how many there were.
    pub fn revoke_group(&mut self, objects: Range<u32>, group: &str) -> Result<u32, Error> {
        let is_member = |values: &Values, object: u32| {
            objects.contains(&object) && groups_of(values, object).any(|own| case::equal(&own, group))
        };
        let clear = |values: &mut Values, dirty: &mut Values::Dirty| {
            let mut count = 0_u32;
            while let Some(effect) = { values.view().all_effects().find(|effect| is_member(values, effect.object)) } {
                Edit::new(values, dirty).exchange(Exchange::recounted(effect, 0));
                values.follow(Change::Replaced(effect.object));
                count = count.saturating_add(effect.count);
            }
            Ok(count)
        };
        self.transact(clear).map(|(count, _)| count)
    }

    #[inline(always)]
    fn refuse_item(&self, object: u32, traits: &Traits) -> Result<(), Error> {
        if traits.is_item() { Err(Cause::IsAnItem.error(&[self.name_of(object)])) } else { Ok(()) }
    }
}

/// The names of the groups that an object is in.
pub(crate) fn groups_of<Values: Contents>(values: &Values, object: u32) -> impl Iterator<Item = crate::Text> {
    let catalog = values.view().catalog;
    let count = Membership::all(catalog).len();
    let first = crate::table::search::count_while(count, |at| Membership::read(catalog, at as u32).object < object);
    let later = (first..count).map(|at| Membership::read(catalog, at as u32));
    later.take_while(move |member| member.object == object).map(|member| values.label(member.group))
}

/// Of the `effects` with the values of `request`, the one that has just its time left, or else the least.
#[inline(always)]
fn first_to_end<Values: Given>(effects: &[Held<Values>], request: &Request<Values>) -> Option<Held<Values>> {
    let rank = |effect: &Held<Values>| {
        if request.ticks > 0 && effect.ticks == request.ticks { 0 } else { 1 + u64::from(effect.end()) }
    };
    // `min_by_key` would not be inlined.
    let mut first: Option<&Held<Values>> = None;
    for effect in effects {
        if request.matches(effect) && first.is_none_or(|first| rank(effect) < rank(first)) {
            first = Some(effect);
        }
    }
    first.copied()
}

/// What becomes of an object's effects when `granted` joins them.
#[inline(always)]
fn stacked<Values: Contents>(
    view: View<'_, Values>,
    granted: Held<Values::Given>,
    traits: &Traits,
) -> Exchange<Values::Given> {
    let object = granted.object;
    if traits.stacking() == Stacking::Separate {
        let effects = view.listed(object);
        let gives_way = (effects.len() >= traits.most as usize).then(|| first_to_end(effects, &Request::plain(object)));
        return Exchange { object, old: gives_way.flatten(), new: granted.with_count(1) };
    }
    let old = view.grant_of(object, traits);
    let ticks = match (traits.stacking(), old.map(|old| old.ticks)) {
        (Stacking::Extend, Some(left)) if left == 0 || granted.ticks == 0 => 0,
        (Stacking::Extend, Some(left)) => left.saturating_add(granted.ticks),
        (Stacking::Decay, Some(left)) if left > 0 => left,
        _ => granted.ticks,
    };
    let place = match traits.stacking() {
        Stacking::Decay if granted.ticks == 0 => old.map_or(0, |old| old.place),
        Stacking::Decay => granted.ticks,
        _ => 0,
    };
    let count = old.map_or(0, |old| old.count).saturating_add(granted.count).min(traits.most);
    Exchange { object, old, new: Some(Held { place, count, ticks, ..granted }) }
}
