//! Granting, revoking and expiry.

use super::edit::{Claim, Edit};
use super::holdings::take_bit;
use super::{Catalog, Contents, Object, Removed, View};
use crate::error::{fault, name_value};
use crate::sheet::State;
use crate::{Error, ErrorKind, Value};
use core::ops::{Deref, Range};

/// Up to this many timers, visiting them all costs less than finding those that run. Each has a bit in one word.
const FEW_TIMERS: usize = 64;

impl<Values: Contents> State<Values> {
    /// Adds to blank values what the rules themselves grant.
    #[inline]
    pub fn with_granted(mut values: Values) -> Values {
        let mut dirty = values.clean();
        Edit::new(&mut values, &mut dirty).grant_always();
        values
    }

    /// Grants an object, adds a stack of it, or restarts its duration.
    #[inline(always)]
    pub fn grant(&mut self, object: u32) -> Result<(), Error> {
        self.values.requirement(object)?;
        if self.values.view().catalog.object(object).1 == 0 {
            self.toggle(object, true)
        } else {
            self.grant_with_traits(object)
        }
    }

    /// Takes back one of the game's grants of an object, if there is any.
    #[inline(always)]
    pub fn revoke(&mut self, object: u32) -> Result<(), Error> {
        if self.values.view().catalog.object(object).1 == 0 {
            self.toggle(object, false)
        } else {
            self.revoke_with_traits(object)
        }
    }

    /// Makes a plain object act or stop acting.
    #[inline]
    fn toggle(&mut self, object: u32, is_held: bool) -> Result<(), Error> {
        if self.values.view().has(object) == is_held {
            return Ok(());
        }
        let (mut dirty, before, after) = (self.values.clean(), u32::from(!is_held), u32::from(is_held));
        Edit::new(&mut self.values, &mut dirty).act(object, before, after);
        self.commit(dirty.as_ref(), move |values| {
            let mut dirty = values.clean();
            Edit::new(values, &mut dirty).act(object, after, before);
        })
    }

    #[inline]
    fn grant_with_traits(&mut self, object: u32) -> Result<(), Error> {
        let (view, traits) = (self.values.view(), self.values.view().catalog.traits_of(object));
        self.refuse_item(object)?;
        let count = view.own(object, &traits).saturating_add(1).min(traits.most);
        let claim = Claim { object, count, ticks: traits.duration };
        match view.object_in(traits.choice_cell).filter(|&chosen| chosen != object) {
            Some(chosen) => self.replace_claim(Claim::none(chosen), claim),
            None => self.change_claim(claim),
        }
    }

    #[inline]
    fn revoke_with_traits(&mut self, object: u32) -> Result<(), Error> {
        let (view, traits) = (self.values.view(), self.values.view().catalog.traits_of(object));
        self.refuse_item(object)?;
        let count = view.own(object, &traits).saturating_sub(1);
        self.change_claim(Claim { object, count, ticks: if count > 0 { view.cell(traits.timer_cell) } else { 0 } })
    }

    #[inline(always)]
    fn refuse_item(&self, object: u32) -> Result<(), Error> {
        let traits = self.values.view().catalog.traits_of(object);
        if traits.slots == traits.slots_end {
            return Ok(());
        }
        Err(fault(
            ErrorKind::WrongSlot,
            "\n\n\t goes in a slot, so it is installed and not granted",
            &[self.name_of(object)],
        ))
    }

    #[inline(always)]
    fn change_claim(&mut self, claim: Claim) -> Result<(), Error> {
        let mut dirty = self.values.clean();
        let old = Edit::new(&mut self.values, &mut dirty).claim(claim);
        self.commit(dirty.as_ref(), move |values| _ = set_claims(values, [old]))
    }

    /// Grants a member of an `EXCLUSIVE` scope in place of another.
    #[inline(never)]
    fn replace_claim(&mut self, leaving: Claim, joining: Claim) -> Result<(), Error> {
        let (dirty, [left, joined]) = set_claims(&mut self.values, [leaving, joining]);
        self.commit(dirty.as_ref(), move |values| _ = set_claims(values, [joined, left]))
    }

    /// Lets time pass. No limit holds back what expires.
    #[inline]
    pub fn tick(&mut self, ticks: u32) -> Result<Removed<Values>, Error> {
        let view = self.values.view();
        let expires = match few_timers(view.catalog) {
            Some(timers) => view.cells[timers].iter().fold(false, |any, &left| any | runs_out(left, ticks)),
            None => expiring(view, ticks).next().is_some(),
        };
        if expires {
            return self.expire(ticks);
        }
        self.count_down(ticks);
        Ok(Removed::NOTHING)
    }

    #[inline(never)]
    fn expire(&mut self, ticks: u32) -> Result<Removed<Values>, Error> {
        let (before, mut dirty) = (self.values.clone(), self.values.clean());
        let (view, mut edit) = (before.view(), Edit::new(&mut self.values, &mut dirty));
        match few_timers(view.catalog) {
            Some(timers) => {
                let mut expired = (0..)
                    .zip(&view.cells[timers])
                    .fold(0_u64, |expired, (timer, &left)| expired | u64::from(runs_out(left, ticks)) << timer);
                while expired != 0 {
                    edit.claim(Claim::none(
                        view.catalog.link(view.catalog.timed.start + take_bit(&mut expired) as u32),
                    ));
                }
            }
            None => expiring(view, ticks).for_each(|object| _ = edit.claim(Claim::none(object))),
        }
        if let Err(error) = self.recompute(dirty.as_ref()) {
            self.values = before;
            return Err(error);
        }
        self.count_down(ticks);
        Ok(Removed::between(before, &mut self.values))
    }

    /// Takes `ticks` off every running timer. None of them runs out.
    #[inline]
    fn count_down(&mut self, ticks: u32) {
        let (catalog, holdings) = self.values.parts();
        let (view, cells) = (View { catalog, words: holdings.words.as_ref(), cells: &[] }, holdings.cells.as_mut());
        if let Some(timers) = few_timers(catalog) {
            return cells[timers].iter_mut().for_each(|left| *left = left.saturating_sub(ticks));
        }
        view.active().for_each(|object| {
            if let Some(left) = cells.get_mut(catalog.traits_of(object).timer_cell as usize) {
                *left = left.saturating_sub(ticks);
            }
        });
    }

    /// The object that the game names.
    pub fn find(&self, scope: &str, name: &str) -> Result<u32, Error> {
        self.values.find(scope, name).ok_or_else(|| match self.values.scope(scope) {
            Some(_) => fault(
                ErrorKind::UnknownName,
                "\n\nthe scope \t has no object called \t",
                &[name_value(scope), name_value(name)],
            ),
            None => fault(ErrorKind::UnknownName, "\n\nthe sheet has no scope called \t", &[name_value(scope)]),
        })
    }

    /// Every active object, with its stacks or pieces.
    pub fn held(&self) -> impl Iterator<Item = (Object, u32)> {
        self.values.view().active().map(|object| (self.values.object(object), self.values.view().stacks(object)))
    }

    pub(crate) fn name_of(&self, object: u32) -> Value {
        Value::Text(self.values.object(object).into_name())
    }

    /// Makes a change of any size, on the strength of a copy to return to. Also gives that copy.
    #[inline(never)]
    pub(crate) fn transact<T>(
        &mut self,
        change: impl FnOnce(&mut Values, &mut Values::Dirty) -> Result<T, Error>,
    ) -> Result<(T, Values), Error> {
        let (before, mut dirty) = (self.values.clone(), self.values.clean());
        let result = change(&mut self.values, &mut dirty).inspect_err(|_| self.values.clone_from(&before))?;
        self.commit(dirty.as_ref(), |values| values.clone_from(&before))?;
        Ok((result, before))
    }
}

/// Gives the steps that must run, and the claims that were replaced.
fn set_claims<Values: Contents, const N: usize>(
    values: &mut Values,
    claims: [Claim; N],
) -> (Values::Dirty, [Claim; N]) {
    let mut dirty = values.clean();
    let old = claims.map(|claim| Edit::new(values, &mut dirty).claim(claim));
    (dirty, old)
}

/// A stopped timer is zero, and so wraps around.
#[inline(always)]
fn runs_out(left: u32, ticks: u32) -> bool {
    left.wrapping_sub(1) < ticks
}

#[inline]
fn expiring<Bytes: Deref<Target = [u8]>>(view: View<'_, Bytes>, ticks: u32) -> impl Iterator<Item = u32> {
    view.active().filter(move |&object| view.ticks_left(object).is_some_and(|left| runs_out(left, ticks)))
}

#[inline(always)]
fn few_timers<Bytes>(catalog: &Catalog<Bytes>) -> Option<Range<usize>> {
    Some(catalog.timers.start as usize..catalog.timers.end as usize).filter(|timers| timers.len() <= FEW_TIMERS)
}
