//! Time, which goes from one expiry to the next.

use super::edit::{Edit, Exchange};
use super::{Change, Contents, Held, Removed, Stacking, Stock, View, pools};
use crate::Error;
use crate::sheet::State;
use core::ops::Range;

/// The levels of so few pools are kept in registers, in case a tick must be undone.
const FEW_POOLS: usize = 4;

impl<Values: Contents> View<'_, Values> {
    #[inline(always)]
    fn timer_cells(self) -> Range<usize> {
        self.catalog.timers.start as usize..self.catalog.timers.end as usize
    }

    /// One less than the ticks until the first timer in a cell runs out. A stopped one is zero, and so wraps around.
    #[inline(always)]
    fn first_end_in_cells(self) -> u32 {
        self.cells[self.timer_cells()].iter().fold(u32::MAX, |end, ticks| end.min(ticks.wrapping_sub(1)))
    }

    /// Some effect whose timer runs out in exactly so many ticks.
    #[inline]
    fn ending_in(self, ticks: u32) -> Option<Held<Values::Given>> {
        self.effects.iter().find(|effect| effect.ticks == ticks).copied().or_else(|| {
            let timer = self.cells[self.timer_cells()].iter().position(|&left| left == ticks)?;
            let object = self.catalog.link(self.catalog.timed.start + timer as u32);
            self.grant_of(object, &self.catalog.traits_of(object))
        })
    }
}

impl<Values: Contents> State<Values> {
    /// How many ticks there are until a timer runs out, if any is running.
    #[inline]
    pub fn next_expiry(&self) -> Option<u32> {
        let view = self.values.view();
        view.effects.iter().fold(view.first_end_in_cells(), |end, effect| end.min(effect.end())).checked_add(1)
    }

    /// Whether no amount of time would change anything.
    #[inline]
    pub fn is_idle(&self) -> bool {
        self.next_expiry().is_none() && self.are_pools_still()
    }

    /// Lets time pass. No limit holds back what expires, or what a pool gains and loses.
    #[inline(always)]
    pub fn tick(&mut self, ticks: u32) -> Result<Removed<Values>, Error> {
        if self.has_expiry_within(ticks) {
            return self.tick_through_expiries(ticks);
        }
        match self.values.view().catalog.pool_count() as usize {
            0 => {}
            1..=FEW_POOLS => self.regenerate::<FEW_POOLS>(ticks)?,
            _ => self.regenerate::<{ pools::MOST_POOLS }>(ticks)?,
        }
        self.count_down(ticks);
        Ok(Removed::nothing())
    }

    /// Comparing each timer is quicker than finding the least.
    #[inline(always)]
    fn has_expiry_within(&mut self, ticks: u32) -> bool {
        let view = self.values.view();
        let in_cells =
            view.cells[view.timer_cells()].iter().fold(false, |any, left| any | (left.wrapping_sub(1) < ticks));
        self.values.parts().1.effects.fold_padded(in_cells, |any, effect| any | (effect.end() < ticks))
    }

    /// One less than [`State::next_expiry`].
    #[inline(always)]
    fn first_end(&mut self) -> u32 {
        let in_cells = self.values.view().first_end_in_cells();
        self.values.parts().1.effects.fold_padded(in_cells, |end, effect| end.min(effect.end()))
    }

    #[inline(always)]
    fn regenerate<const MOST: usize>(&mut self, ticks: u32) -> Result<(), Error> {
        let pools = ..self.values.view().catalog.pool_count() as usize;
        let mut before = [0; MOST];
        before[pools].copy_from_slice(&self.values.view().words[pools]);
        let mut dirty = self.values.clean();
        if !pools::regenerate(&mut self.values, &mut dirty, ticks) {
            return Ok(());
        }
        let undo = move |values: &mut Values| values.parts().1.words.as_mut()[pools].copy_from_slice(&before[pools]);
        self.force(dirty.as_ref(), undo)
    }

    #[inline(never)]
    fn tick_through_expiries(&mut self, mut ticks: u32) -> Result<Removed<Values>, Error> {
        let before = self.values.clone();
        while ticks > 0 {
            let stretch = self.first_end().saturating_add(1).min(ticks);
            if let Err(error) = self.pass(stretch) {
                self.values = before;
                return Err(error);
            }
            ticks -= stretch;
        }
        Ok(Removed::between(before, &mut self.values))
    }

    /// Lets a stretch of time pass, within which no timer runs out before its end.
    #[inline]
    fn pass(&mut self, stretch: u32) -> Result<(), Error> {
        let mut dirty = self.values.clean();
        pools::regenerate(&mut self.values, &mut dirty, stretch);
        while let Some(ended) = self.values.view().ending_in(stretch) {
            let decays = self.values.view().catalog.traits_of(ended.object).stacking() == Stacking::Decay;
            let restarted = ended.place.checked_add(stretch).filter(|_| decays && ended.place > 0);
            let new = restarted.and_then(|ticks| Held { ticks, ..ended }.with_count(ended.count - 1));
            Edit::new(&mut self.values, &mut dirty).exchange(Exchange { object: ended.object, old: Some(ended), new });
        }
        self.count_down(stretch);
        self.force(dirty.as_ref(), |_| {})
    }

    /// Takes `ticks` off every running timer. None of them runs out.
    #[inline(always)]
    fn count_down(&mut self, ticks: u32) {
        self.values.follow(Change::Ticked(ticks));
        let timers = self.values.view().timer_cells();
        let (_, holdings) = self.values.parts();
        holdings.cells.as_mut()[timers].iter_mut().for_each(|left| *left = left.saturating_sub(ticks));
        holdings.effects.for_each_padded(|effect| effect.ticks = effect.ticks.saturating_sub(ticks));
    }
}
