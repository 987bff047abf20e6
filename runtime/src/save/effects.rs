//! A saved effect → its place in a sheet, under rules that may have changed since.

use super::load::{Loader, Placed, Purpose, check};
use super::{Inputs, Name, SavedObject, SavedValue};
use crate::Value;
use crate::number::Digits;
use crate::objects::catalog::{COMPUTED, Encoding, NONE, Parameter, Traits};
use crate::objects::{Edit, Exchange, Given, Held, Stacking, find_parameter, to_word};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// A grant cut down to an object's `STACKS` and `DURATION`. One that was timed ends if the object no longer has a timer.
pub(super) fn fitted<Values: Given>(grant: Held<Values>, traits: &Traits) -> Option<Held<Values>> {
    let ticks = match (grant.ticks, traits.duration) {
        (ticks, COMPUTED) => ticks,
        (0, declared) => declared,
        (_, 0) => return None,
        (ticks, declared) => ticks.min(declared),
    };
    Held { ticks, place: grant.place.min(traits.duration), ..grant }.with_count(grant.count.min(traits.most))
}

/// Whether a reload may cut an object's grant, because a later one can then give it back.
pub(super) fn can_be_withheld(traits: &Traits) -> bool {
    traits.stacking() == Stacking::Refresh
        && traits.duration != COMPUTED
        && (traits.extras == NONE || !traits.is_listed())
}

/// How the effect that is `kept` differs from the one that was `saved`.
fn differences<Values>(saved: &Held<Values>, kept: &Held<Values>) -> impl Iterator<Item = String> + use<Values> {
    let stacks = (kept.count < saved.count).then(|| format!("its {} stacks became {}", saved.count, kept.count));
    let timer = match saved.ticks {
        0 => (kept.ticks > 0).then(|| format!("it now ends, in {} ticks", kept.ticks)),
        left => (kept.ticks < left).then(|| format!("its {left} ticks left became {}", kept.ticks)),
    };
    stacks.into_iter().chain(timer)
}

fn joined(changes: Vec<String>) -> Option<String> {
    (!changes.is_empty()).then(|| changes.join(", and "))
}

impl<Values: Inputs> Loader<'_, Values> {
    pub(super) fn object(&mut self, saved: &SavedObject) -> Placed {
        let SavedObject { scope, name, count, .. } = saved;
        let object = self.values.find(scope, name).or_else(|| self.values.find(scope, &self.renamed(scope, name)?));
        let object = object.ok_or("there is no such object")?;
        let traits = self.values.view().catalog.traits_of(object);
        check(saved.ticks_left != Some(0), "it cannot have 0 ticks left")?;
        let mut changes = Vec::new();
        let values = self.named_values(&traits, &saved.values, &mut changes)?;
        let effect = Held {
            object,
            place: saved.period.unwrap_or(0),
            count: *count,
            ticks: saved.ticks_left.unwrap_or(0),
            values,
        };
        let placed = match &saved.slot {
            Some(slot) => self.pieces(Held { place: self.slot(slot)?, ..effect })?,
            None => self.grant(effect, saved.has_own_time)?,
        };
        changes.extend(placed);
        Ok(joined(changes))
    }

    /// A parameter that was not saved has its default.
    fn named_values(
        &self,
        traits: &Traits,
        saved: &[(Name, SavedValue)],
        changes: &mut Vec<String>,
    ) -> Result<Values::Given, String> {
        let view = self.values.view();
        let first = view.catalog.parameters_of(traits).start;
        let mut values = view.defaults(traits);
        for (name, value) in saved {
            let find = |name: &str| find_parameter(self.values, traits, name);
            let parameter = find(name).or_else(|| find(&self.renamed(FORMER_PARAMETERS, name)?));
            let parameter = parameter.ok_or_else(|| format!("it has no parameter called {name}"))?;
            values.as_mut()[(parameter - first) as usize] = self.word(parameter, value, changes)?;
        }
        Ok(values)
    }

    /// A number that a rebalance has left outside the parameter's range becomes the nearest within it.
    pub(super) fn word(&self, number: u32, saved: &SavedValue, changes: &mut Vec<String>) -> Result<u64, String> {
        let parameter = Parameter::read(self.values.view().catalog, number);
        let name = self.values.label(parameter.name);
        let value = saved.to_value()?;
        let word = |value: &Value| to_word(self.values, number, value);
        let renamed = || word(&Value::Text(self.renamed(&name, value.as_text()?)?));
        let found = word(&value).or_else(renamed).filter(|_| value.as_number().is_none_or(f64::is_finite));
        let found = found.ok_or_else(|| format!("its {name} cannot be {value}"))?;
        let Some(misfit) = parameter.misfit(found).filter(|_| self.purpose == Purpose::Load) else { return Ok(found) };
        let [least, greatest] = parameter.range();
        let nearest = misfit.max(least).min(greatest);
        changes.push(format!("its {name} of {} became {}", Digits(misfit), Digits(nearest)));
        Ok(if parameter.encoding() == Encoding::Integer { nearest as i64 as u64 } else { nearest.to_bits() })
    }

    pub(super) fn pieces(&mut self, pieces: Held<Values::Given>) -> Placed {
        let view = self.values.view();
        let traits = view.catalog.traits_of(pieces.object);
        let place = view.catalog.places(&traits).find(|place| place.slot == pieces.place);
        let place = place.ok_or("it does not go in that slot")?;
        check(pieces.count > 0, "a sheet cannot hold 0 of it")?;
        let total = pieces.count.saturating_add(view.own(pieces.object, &traits));
        check(total <= traits.most, format_args!("a sheet cannot hold {total} of it"))?;
        let positions = view.taken(place.slot) + i64::from(pieces.count) * i64::from(traits.size);
        check(positions <= u32::MAX.into(), "its slot cannot hold so many")?;
        let alike = view.pieces_like(pieces.object, &traits, place, pieces.values);
        self.exchange(Exchange::recounted(alike, alike.count + pieces.count));
        Ok(None)
    }

    pub(super) fn grant(&mut self, saved: Held<Values::Given>, has_own_time: bool) -> Placed {
        let object = saved.object;
        let view = self.values.view();
        let traits = view.catalog.traits_of(object);
        let is_separate = traits.stacking() == Stacking::Separate;
        check(!traits.is_item(), "it now goes in a slot")?;
        check(saved.count > 0, "a sheet cannot hold 0 of it")?;
        check(
            view.object_in(traits.choice_cell).is_none_or(|chosen| chosen == object),
            "its scope allows only one object",
        )?;
        let earlier = view.own(object, &traits);
        let is_left_whole = self.purpose == Purpose::Reload && (has_own_time || !can_be_withheld(&traits));
        let kept = match fitted(saved, &traits) {
            _ if is_left_whole && traits.is_listed() => saved,
            _ if has_own_time || is_left_whole => Held { count: saved.count.min(traits.most), ..saved },
            Some(fitted) => fitted,
            None => return Ok(Some("it no longer has a duration, so it ended".into())),
        };
        let period = if kept.place > 0 { kept.place } else { kept.ticks };
        let kept = Held { place: if traits.stacking() == Stacking::Decay { period } else { 0 }, ..kept };
        let mut changes: Vec<String> = differences(&saved, &kept).collect();
        if is_separate {
            let room =
                if is_left_whole { MOST_UNFOLDED } else { traits.most.saturating_sub(earlier).min(MOST_UNFOLDED) };
            changes.extend((room < kept.count).then(|| format!("a sheet now holds only {} of it", traits.most)));
            (0..kept.count.min(room))
                .for_each(|_| self.exchange(Exchange { object, old: None, new: kept.with_count(1) }));
        } else {
            // Separate effects become stacks when their rules change so, but a reload must be able to go back.
            check(earlier == 0 || self.purpose == Purpose::Load && traits.most > 1, "it is saved twice")?;
            let old = view.grant_of(object, &traits);
            let count = if earlier == 0 { kept.count } else { (kept.count + earlier).min(traits.most) };
            changes.extend((earlier > 0).then(|| "its effects became stacks".into()));
            self.exchange(Exchange { object, old, new: kept.with_count(count) });
        }
        self.end_those_blocked_by(object, &traits);
        Ok(joined(changes))
    }

    /// Objects that only the game grants may be immune to each other in a circle, so they must never all be held.
    fn end_those_blocked_by(&mut self, object: u32, traits: &Traits) {
        let view = self.values.view();
        let extras = view.catalog.extras_of(traits);
        if traits.grantors_cell == NONE && view.has(object) {
            let blocked = view.catalog.linked(extras.blocked..extras.blocked_end);
            let granted: Vec<u32> = blocked.filter(|&other| !view.catalog.traits_of(other).is_item()).collect();
            let mut dirty = self.values.clean();
            for other in granted {
                self.ended.extend((!self.values.view().listed(other).is_empty()).then_some(other));
                Edit::new(self.values, &mut dirty).clear(other);
            }
        }
    }

    fn exchange(&mut self, exchange: Exchange<Values::Given>) {
        let mut dirty = self.values.clean();
        Edit::new(self.values, &mut dirty).exchange(exchange);
    }
}

/// The context of the aliases of parameters, which no scope or input can be called.
pub const FORMER_PARAMETERS: &str = "|";

/// The most separate effects that the stacks of one saved effect become.
const MOST_UNFOLDED: u32 = 1_000;
