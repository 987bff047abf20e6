use crate::error::Sites;
use crate::{Error, Value, number};
use core::mem::replace;

/// A sheet's values, and the code that derives them from its inputs and what it holds.
///
/// The code is a list of steps in dependency order. `dirty` has a word for each chunk of steps,
/// with a bit for each step that must run.
pub trait Recompute: Clone {
    /// The fast path, which assumes that all values are small. It gives up if one is not, or on a
    /// fault, and may leave the dirty values half written.
    fn fast(&mut self, dirty: &[u64]) -> Option<()>;

    /// The path for any values, which also says what a fault was.
    fn general(&mut self, dirty: &[u64]) -> Result<(), Error>;

    /// For each `LIMIT`, moving end of a range, and slot, how far it is exceeded. It holds if that is not above zero.
    #[inline(always)]
    fn excesses(&self) -> impl Iterator<Item = f64> {
        core::iter::empty()
    }

    /// Whether nothing is exceeded. It may pass over slots of constant size, which no change is let overfill.
    #[inline(always)]
    fn is_within_limits(&self) -> bool {
        self.excesses().fold(true, |holds, excess| holds & (excess <= 0.0))
    }

    /// The site of each of those.
    fn limit_sites(&self) -> Sites<'_> {
        Sites::Static(&[])
    }

    /// For the end of a range that moves, its input as that was set, and where the end is now.
    fn input_and_end(&self, _limit: usize) -> Option<[f64; 2]> {
        None
    }

    /// Writes what follows from a change that is accepted, as [`keep_result`](crate::objects::keep_result) does.
    #[inline(always)]
    fn keep_result(&mut self, _is_last: bool) {}

    /// The error for a limit. Its values are those, or else the excess.
    #[cold]
    fn violation(&self, limit: usize) -> Error {
        match self.input_and_end(limit) {
            Some(values) => self.limit_sites().error(limit, &values.map(Value::Number)),
            None => self.limit_sites().error(limit, self.excesses().nth(limit).map(Value::Number).as_slice()),
        }
    }
}

/// Values that always follow from their inputs and what they hold.
#[derive(Debug)]
pub struct State<Values> {
    /// Generated code reads them directly, and never writes them.
    pub values: Values,
    path: PathInUse,
}

/// The fast path stays in use while every value is known to be as small as it assumes.
///
/// A `bool` would leave seven bytes of padding, whose copy stalls the CPU for longer than a short sheet takes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u32)]
enum PathInUse {
    General,
    Fast,
    /// The general path, within a transaction. Limits and pools wait for its end.
    InTransaction,
}

/// A copy is no part of a transaction.
impl<Values: Clone> Clone for State<Values> {
    #[inline(always)]
    fn clone(&self) -> Self {
        let mut copy = Self { values: self.values.clone(), path: self.path };
        if copy.path == PathInUse::InTransaction {
            copy.path = PathInUse::General;
        }
        copy
    }
}

impl<Values: Recompute> State<Values> {
    /// Derives all values, starting from the `blank` ones that hold only the inputs.
    #[inline(always)]
    pub fn build<S>(blank: impl Fn() -> Values, all: &[u64], wrap: impl FnOnce(Self) -> S) -> Result<S, Error> {
        // The cold path shares no memory with the hot one, which can then stay in registers.
        let mut values = blank();
        if values.fast(all).is_some() && values.is_within_limits() {
            values.keep_result(true);
            return Ok(wrap(Self { values, path: PathInUse::Fast }));
        }
        core::hint::cold_path();
        let mut state = Self { values: blank(), path: PathInUse::General };
        state.values.general(all)?;
        state.violations().next().map_or(Ok(()), Err)?;
        state.values.keep_result(true);
        Ok(wrap(state))
    }

    /// A state whose values are yet to be derived.
    #[inline(always)]
    pub fn blank(values: Values) -> Self {
        Self { values, path: PathInUse::Fast }
    }

    /// Derives all values of a state that is not the game's to choose.
    #[inline(never)]
    pub fn ignoring_limits(values: Values, all: &[u64]) -> Result<Self, Error> {
        let mut state = Self::blank(values);
        state.force(all, |_| {}).map(|()| state)
    }

    /// The mask of all steps.
    pub(crate) fn all_steps(&self) -> Values::Dirty
    where
        Values: crate::objects::Contents,
    {
        let mut all = self.values.clean();
        all.as_mut().fill(u64::MAX);
        all
    }

    /// The current values.
    #[inline(always)]
    pub fn values(&self) -> &Values {
        &self.values
    }

    /// The limits, ranges and slots that expiry or new rules have left exceeded.
    pub fn violations(&self) -> impl Iterator<Item = Error> {
        self.broken_limits().map(|limit| self.values.violation(limit))
    }

    fn broken_limits(&self) -> impl Iterator<Item = usize> {
        self.values.excesses().enumerate().filter(|&(_, excess)| excess > 0.0).map(|(limit, _)| limit)
    }

    /// Changes one input and runs the `dirty` steps, which are those that depend on it.
    #[inline(always)]
    pub fn set<T>(&mut self, input: impl Fn(&mut Values) -> &mut T, value: T, dirty: &[u64]) -> Result<(), Error> {
        self.set_with(input, value, dirty, |values| values.fast(dirty))
    }

    /// [`State::set`], where `fast` is the fast path of just those steps.
    #[inline(always)]
    pub fn set_with<T>(
        &mut self,
        input: impl Fn(&mut Values) -> &mut T,
        value: T,
        dirty: &[u64],
        fast: impl FnOnce(&mut Values) -> Option<()>,
    ) -> Result<(), Error> {
        let old = replace(input(&mut self.values), value);
        let is_fast = self.path == PathInUse::Fast && fast(&mut self.values).is_some();
        self.conclude(dirty, is_fast, |values| *input(values) = old)
    }

    /// Changes all inputs and runs `all` steps, so a sheet can return to the fast path.
    #[inline(always)]
    pub fn set_all<T>(&mut self, inputs: impl Fn(&mut Values) -> &mut T, value: T, all: &[u64]) -> Result<(), Error> {
        let old = replace(inputs(&mut self.values), value);
        let is_fast = self.path != PathInUse::InTransaction && self.values.fast(all).is_some();
        if is_fast && self.values.is_within_limits() {
            self.path = PathInUse::Fast;
            self.values.keep_result(true);
            return Ok(());
        }
        self.settle(all, is_fast, |values| *inputs(values) = old)
    }

    /// Runs the `dirty` steps after a change, or else takes the change back with `undo`.
    #[inline(always)]
    pub(crate) fn commit(&mut self, dirty: &[u64], undo: impl FnOnce(&mut Values)) -> Result<(), Error> {
        let is_fast = self.path == PathInUse::Fast && self.values.fast(dirty).is_some();
        self.conclude(dirty, is_fast, undo)
    }

    #[inline(always)]
    fn conclude(&mut self, dirty: &[u64], is_fast: bool, undo: impl FnOnce(&mut Values)) -> Result<(), Error> {
        if is_fast && self.values.is_within_limits() {
            self.values.keep_result(true);
            return Ok(());
        }
        self.settle(dirty, is_fast, undo)
    }

    /// [`State::commit`], whatever the limits say.
    #[inline(always)]
    pub(crate) fn force(&mut self, dirty: &[u64], undo: impl FnOnce(&mut Values)) -> Result<(), Error> {
        if self.path == PathInUse::Fast && self.values.fast(dirty).is_some() {
            self.values.keep_result(true);
            return Ok(());
        }
        self.force_generally(dirty, undo)
    }

    #[cold]
    #[inline(never)]
    fn force_generally(&mut self, dirty: &[u64], undo: impl FnOnce(&mut Values)) -> Result<(), Error> {
        if let Err(fault) = self.values.general(dirty) {
            undo(&mut self.values);
            _ = self.values.general(dirty);
            return Err(fault);
        }
        self.accept(false);
        Ok(())
    }

    /// Ends a transaction, unless the limits refuse how it differs from the `original`. `all` is the mask of all steps.
    fn finish(&mut self, original: &Self, all: &[u64]) -> Result<(), Error> {
        self.path = original.path;
        if original.path == PathInUse::InTransaction {
            return Ok(());
        }
        let is_fast = self.values.fast(all).is_some();
        if !is_fast {
            self.values.general(all)?;
        }
        refuse_worse(&self.values, &original.values)?;
        self.accept(is_fast);
        Ok(())
    }

    fn accept(&mut self, is_fast: bool) {
        if self.path != PathInUse::InTransaction {
            self.path = if is_fast { PathInUse::Fast } else { PathInUse::General };
        }
        self.values.keep_result(self.path != PathInUse::InTransaction);
    }

    #[cold]
    #[inline(never)]
    fn settle(&mut self, dirty: &[u64], is_fast: bool, undo: impl FnOnce(&mut Values)) -> Result<(), Error> {
        // All changes to a sheet share one copy of the rest.
        let mut undo = Some(undo);
        self.settle_or_undo(dirty, is_fast, &mut |values| undo.take().map_or((), |undo| undo(values)))
    }

    /// Values depend on the present state alone, so undoing a change and running the same steps
    /// again restores them. That spares every successful change a copy of the sheet.
    #[cold]
    #[inline(never)]
    fn settle_or_undo(&mut self, dirty: &[u64], is_fast: bool, undo: &mut dyn FnMut(&mut Values)) -> Result<(), Error> {
        let computed = if is_fast { Ok(()) } else { self.values.general(dirty) };
        if computed.is_err() || self.path != PathInUse::InTransaction && !self.values.is_within_limits() {
            let changed = computed.map(|()| self.values.clone());
            undo(&mut self.values);
            self.values.general(dirty)?;
            let changed = changed?;
            refuse_worse(&changed, &self.values)?;
            self.values = changed;
        }
        self.accept(is_fast);
        Ok(())
    }
}

/// Makes all of `steps` one change to `sheet`, which has a `state`. They are made on a copy.
#[inline]
pub fn as_one_change<Sheet: Clone, Values: crate::objects::Contents, T>(
    sheet: &mut Sheet,
    state: impl Fn(&mut Sheet) -> &mut State<Values>,
    steps: impl FnOnce(&mut Sheet) -> Result<T, Error>,
) -> Result<T, Error> {
    let mut draft = sheet.clone();
    state(&mut draft).path = PathInUse::InTransaction;
    let result = steps(&mut draft)?;
    let all = state(&mut draft).all_steps();
    state(&mut draft).finish(state(sheet), all.as_ref())?;
    *sheet = draft;
    Ok(result)
}

/// A limit that was broken already only refuses what makes it worse.
fn refuse_worse<Values: Recompute>(changed: &Values, before: &Values) -> Result<(), Error> {
    let is_worse = |(after, before): (f64, f64)| after > 0.0 && (before <= 0.0 || number::less(before, after));
    let worse = changed.excesses().zip(before.excesses()).position(is_worse);
    worse.map_or(Ok(()), |limit| Err(changed.violation(limit)))
}
