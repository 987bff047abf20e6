//! The two ways to work out a formula. Generated code is written once, for both.
//!
//! The *fast* path takes every number to be small, which spares it most checks. It gives up if one is not, or on any
//! fault. The *general* path then takes over, works for any numbers, and says what a fault was.

use crate::cpu::{Bounded, Cpu, Portable};
use crate::error::Site;
use crate::{Error, Value, number};

/// The greatest size of a number that the fast path has to check anyway.
pub const SMALL: f64 = (1_u64 << 44) as f64;

/// One of the two paths. As a [`Cpu`], it rounds the numbers that only the fast path knows to be small.
pub trait Path: Cpu {
    /// Whether it is [`Fast`].
    const IS_FAST: bool;

    /// Why it ends early.
    type Stop;

    /// `x`, if this path can go on with it.
    fn admit(x: f64) -> Option<f64>;

    /// Ends at a fault whose offending values are numbers.
    fn fault<T>(site: &'static Site, offending: &[f64]) -> Result<T, Self::Stop>;

    /// Ends at any other fault.
    fn fault_with<T>(site: &'static Site, offending: &[Value]) -> Result<T, Self::Stop>;

    /// Leaves the work to the general path, which itself never does.
    fn give_up<T>() -> Result<T, Self::Stop>;
}

/// The fast path.
#[derive(Clone, Copy, Debug)]
pub struct Fast;

impl Cpu for Fast {
    #[inline(always)]
    fn nearest(self, x: f64) -> f64 {
        Bounded.nearest(x)
    }
}

impl Path for Fast {
    const IS_FAST: bool = true;

    type Stop = ();

    #[inline(always)]
    fn admit(x: f64) -> Option<f64> {
        number::bounded(x, SMALL)
    }

    #[inline(always)]
    fn fault<T>(_: &'static Site, _: &[f64]) -> Result<T, ()> {
        Err(())
    }

    #[inline(always)]
    fn fault_with<T>(_: &'static Site, _: &[Value]) -> Result<T, ()> {
        Err(())
    }

    #[inline(always)]
    fn give_up<T>() -> Result<T, ()> {
        Err(())
    }
}

/// The general path, on one kind of CPU.
#[derive(Clone, Copy, Debug)]
pub struct General<C = Portable>(pub C);

impl<C: Cpu> Cpu for General<C> {
    #[inline(always)]
    fn nearest(self, x: f64) -> f64 {
        self.0.nearest(x)
    }
}

impl<C: Cpu> Path for General<C> {
    const IS_FAST: bool = false;

    type Stop = Error;

    #[inline(always)]
    fn admit(x: f64) -> Option<f64> {
        number::finite(x)
    }

    #[inline(always)]
    fn fault<T>(site: &'static Site, offending: &[f64]) -> Result<T, Error> {
        Err(site.numeric_error(offending))
    }

    #[inline(always)]
    fn fault_with<T>(site: &'static Site, offending: &[Value]) -> Result<T, Error> {
        Err(site.error(offending))
    }

    fn give_up<T>() -> Result<T, Error> {
        unreachable!("only code under `IS_FAST` gives up")
    }
}

/// Tries a function's `fast` path, and then its `general` one.
#[inline(always)]
pub fn either<Given: Copy, T>(
    fast: impl FnOnce(Fast, Given) -> Result<T, ()>,
    general: impl FnOnce(General, Given) -> Result<T, Error>,
    given: Given,
) -> Result<T, Error> {
    match fast(Fast, given) {
        Ok(result) => Ok(result),
        Err(()) => rarely(move || general(General(Portable), given)),
    }
}

/// Runs `work` out of the way of the code around it.
#[cold]
#[inline(never)]
pub fn rarely<T>(work: impl FnOnce() -> T) -> T {
    work()
}
