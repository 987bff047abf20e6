//! Counting down durations, and expiry.

use super::edit::{Claim, Edit};
use super::holdings::take_bit;
use super::{Catalog, Change, Contents, Removed, View};
use crate::Error;
use crate::sheet::State;
use core::ops::{Deref, Range};

/// Up to this many timers, visiting them all costs less than finding those that run. Each has a bit in one word.
const FEW_TIMERS: usize = 64;

impl<Values: Contents> State<Values> {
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
        let before = self.values.clone();
        let mut dirty = self.values.clean();
        let view = before.view();
        let mut edit = Edit::new(&mut self.values, &mut dirty);
        match few_timers(view.catalog) {
            Some(timers) => {
                let mut expired = (0..)
                    .zip(&view.cells[timers])
                    .fold(0_u64, |expired, (timer, &left)| expired | u64::from(runs_out(left, ticks)) << timer);
                while expired != 0 {
                    let timer = take_bit(&mut expired) as u32;
                    edit.claim(Claim::none(view.catalog.link(view.catalog.timed.start + timer)));
                }
            }
            None => expiring(view, ticks).for_each(|object| _ = edit.claim(Claim::none(object))),
        }
        if let Err(error) = self.recompute(dirty.as_ref()) {
            self.values = before;
            return Err(error);
        }
        self.count_down(ticks);
        Ok(Removed::between(before, &self.values))
    }

    /// Takes `ticks` off every running timer. None of them runs out.
    #[inline]
    fn count_down(&mut self, ticks: u32) {
        self.values.follow(Change::Ticked(ticks));
        let super::Parts { catalog, words, cells } = self.values.parts();
        let view = View { catalog, words, cells: &[] };
        if let Some(timers) = few_timers(catalog) {
            return cells[timers].iter_mut().for_each(|left| *left = left.saturating_sub(ticks));
        }
        view.active().for_each(|object| {
            if let Some(left) = cells.get_mut(catalog.traits_of(object).timer_cell as usize) {
                *left = left.saturating_sub(ticks);
            }
        });
    }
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
