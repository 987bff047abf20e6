//! Pools: numbers that play spends and refills.
//!
//! A pool's stat is its level, seen through its range. The level itself is only brought into that range once a change
//! is accepted, which moves no stat. So a change that is refused has not touched it.

use super::catalog::{self, Target, joined};
use super::{Contents, Edit, View};
use crate::error::{Cause, name_value};
use crate::sheet::State;
use crate::{Error, Value, case, number};

/// The most pools of one sheet.
pub const MOST_POOLS: usize = 64;

/// What the rules now say of a pool.
#[derive(Clone, Copy, Debug)]
pub struct Flow {
    /// The lower end of its range.
    pub least: f64,
    /// The upper end, which wins if it is below the other.
    pub greatest: f64,
    /// What it gains in a tick.
    pub rate: f64,
}

impl Flow {
    /// That of a pool without a range or a rate.
    pub const FREE: Self = Self { least: f64::MIN, greatest: f64::MAX, rate: 0.0 };

    #[inline(always)]
    fn clamp(self, level: f64) -> f64 {
        number::unsigned_zero(number::min(number::max(level, self.least), self.greatest))
    }

    /// Where `level` is after so many ticks.
    #[inline(always)]
    fn after(self, level: f64, ticks: u32) -> f64 {
        self.clamp(number::add(level, self.rate * f64::from(ticks)))
    }
}

impl<Values: Contents> View<'_, Values> {
    #[inline(always)]
    pub(crate) fn level(self, pool: u32) -> f64 {
        f64::from_bits(self.words[pool as usize])
    }
}

impl<Values: Contents> Edit<'_, Values> {
    #[inline(always)]
    pub(super) fn fill_pools(&mut self) {
        for (pool, word) in catalog::Pool::all(self.catalog).zip(self.holdings.words.as_mut()) {
            *word = joined(pool.low, pool.high);
        }
    }

    #[inline(always)]
    pub(crate) fn set_level(&mut self, pool: u32, level: f64) {
        self.holdings.words.as_mut()[pool as usize] = level.to_bits();
        self.touch(&Target::read(self.catalog, pool));
    }
}

#[inline(always)]
pub(crate) fn bring_into_range<Values: Contents>(values: &mut Values) {
    for pool in 0..values.view().catalog.pool_count() {
        let level = values.flow(pool).clamp(values.view().level(pool));
        values.parts().1.words.as_mut()[pool as usize] = level.to_bits();
    }
}

/// Lets each pool gain for so many ticks, and tells whether any has moved. Its stats are yet to be worked out.
#[inline(always)]
pub(super) fn regenerate<Values: Contents>(values: &mut Values, dirty: &mut Values::Dirty, ticks: u32) -> bool {
    let mut has_moved = false;
    for pool in 0..values.view().catalog.pool_count() {
        let before = values.view().level(pool);
        let after = values.flow(pool).after(before, ticks);
        Edit::new(values, dirty).set_level(pool, after);
        has_moved |= after != before;
    }
    has_moved
}

/// The number of the pool called `name`.
pub(crate) fn find_pool<Values: Contents>(values: &Values, name: &str) -> Option<u32> {
    let position =
        catalog::Pool::all(values.view().catalog).position(|pool| case::same_name(&values.label(pool.name), name));
    position.map(|position| position as u32)
}

impl<Values: Contents> State<Values> {
    /// The number of the pool that the game names.
    pub fn pool(&self, name: &str) -> Result<u32, Error> {
        find_pool(&self.values, name).ok_or_else(|| Cause::NotAPool.error(&[name_value(name)]))
    }

    /// Whether time would leave every pool where it is.
    #[inline]
    pub(super) fn are_pools_still(&self) -> bool {
        let view = self.values.view();
        (0..view.catalog.pool_count())
            .all(|pool| self.values.flow(pool).after(view.level(pool), u32::MAX) == view.level(pool))
    }

    /// Sets a pool, as near as its range allows.
    #[inline(always)]
    pub fn set_pool(&mut self, pool: u32, level: f64) -> Result<(), Error> {
        self.require_finite(pool, level)?;
        let old = self.values.view().level(pool);
        let mut dirty = self.values.clean();
        Edit::new(&mut self.values, &mut dirty).set_level(pool, level);
        self.commit(dirty.as_ref(), move |values| values.parts().1.words.as_mut()[pool as usize] = old.to_bits())
    }

    /// Adds to a pool, and gives what its range has let through.
    #[inline(always)]
    pub fn add_to_pool(&mut self, pool: u32, amount: f64) -> Result<f64, Error> {
        self.require_finite(pool, amount)?;
        let flow = self.values.flow(pool);
        let before = self.values.view().level(pool);
        let wanted = number::add(before, amount).clamp(f64::MIN, f64::MAX);
        self.set_pool(pool, wanted)?;
        let is_whole = flow.clamp(wanted) == wanted && flow.clamp(before) == before;
        Ok(number::unsigned_zero(if is_whole { amount } else { flow.clamp(wanted) - flow.clamp(before) }))
    }

    /// Takes all of `amount` out of a pool, or else nothing.
    #[inline(always)]
    pub fn spend_from_pool(&mut self, pool: u32, amount: f64) -> Result<(), Error> {
        self.require_finite(pool, amount)?;
        let level = self.values.view().level(pool);
        let available = number::subtract(level, self.values.flow(pool).least);
        if amount < 0.0 {
            return Err(Cause::NegativeCost.error(&[self.pool_name(pool), amount.into()]));
        }
        if number::less(available, amount) && amount > 0.0 {
            return Err(Cause::NotEnough.error(&[self.pool_name(pool), available.into(), amount.into()]));
        }
        self.set_pool(pool, number::subtract(level, amount))
    }

    #[inline(always)]
    fn require_finite(&self, pool: u32, amount: f64) -> Result<(), Error> {
        if amount.is_finite() {
            Ok(())
        } else {
            Err(Cause::AmountNotFinite.error(&[self.pool_name(pool), amount.into()]))
        }
    }

    #[cold]
    fn pool_name(&self, pool: u32) -> Value {
        Value::Text(self.values.label(catalog::Pool::read(self.values.view().catalog, pool).name))
    }
}
