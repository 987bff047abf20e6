//! What every sheet can do with changes and time.

use crate::Error;
use crate::sheet::{Inspect, Stateful};

/// Transactions, pools by name, and whether anything is going on. Every sheet has it.
pub trait Changes: Stateful {
    /// Makes all of `steps` one change: limits and pools see only its result.
    ///
    /// # Errors
    /// If `steps` fails, or its result would break a limit. The sheet is then unchanged.
    #[inline]
    fn change<T>(&mut self, steps: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        crate::sheet::as_one_change(self, Self::__state_mut, steps)
    }

    /// [`Changes::change`], which tells whether any stat has moved.
    ///
    /// # Errors
    /// As for that.
    fn moves_stats<T>(&mut self, steps: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<bool, Error> {
        let before = self.__state().values().clone();
        self.change(steps)?;
        let after = self.__state().values();
        let count = before.stat_count();
        Ok(after.stat_count() != count || (0..count).any(|stat| before.stat_value(stat) != after.stat_value(stat)))
    }

    /// Whether `tick` would change nothing, however long: no timer runs, and no pool moves.
    #[inline]
    fn is_idle(&self) -> bool {
        self.__state().is_idle()
    }

    /// How many ticks there are until a timer runs out, if any is running.
    #[inline]
    fn next_expiry(&self) -> Option<u32> {
        self.__state().next_expiry()
    }

    /// Adds to the pool called `name`, and gives what really applied.
    ///
    /// # Errors
    /// If there is no such pool, a limit would break, or a rule faults.
    fn add_named(&mut self, name: &str, amount: f64) -> Result<f64, Error> {
        let pool = self.__state().pool(name)?;
        self.__state_mut().add_to_pool(pool, amount)
    }

    /// Takes all of `amount` out of the pool called `name`.
    ///
    /// # Errors
    /// As for [`Changes::add_named`], or if it holds less.
    fn spend_named(&mut self, name: &str, amount: f64) -> Result<(), Error> {
        let pool = self.__state().pool(name)?;
        self.__state_mut().spend_from_pool(pool, amount)
    }
}

impl<S: Stateful> Changes for S {}
