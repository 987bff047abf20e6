use crate::Error;
use core::mem::replace;

/// A sheet's values, and the code that derives them from its inputs.
///
/// The code is a list of steps in dependency order. `dirty` has a word for each chunk of steps,
/// with a bit for each step that must run.
pub trait Recompute {
    /// The fast path, which assumes that all values are small. It gives up if one is not, or on a
    /// fault, and may leave the dirty values half written.
    fn tuned(&mut self, dirty: &[u64]) -> Option<()>;

    /// The path for any values, which also says what a fault was.
    fn general(&mut self, dirty: &[u64]) -> Result<(), Error>;
}

/// Values that always follow from their inputs.
#[derive(Clone, Debug)]
pub struct State<Values> {
    values: Values,
    /// Whether every value is known to be as small as the tuned path assumes.
    small: bool,
}

impl<Values: Recompute> State<Values> {
    /// Derives all values, starting from the `blank` ones that hold only the inputs.
    #[inline(always)]
    pub fn new<S>(blank: impl Fn() -> Values, all: &[u64], wrap: impl FnOnce(Self) -> S) -> Result<S, Error> {
        // The cold path shares no memory with the hot one, which can then stay in registers.
        let mut values = blank();
        if values.tuned(all).is_some() {
            return Ok(wrap(Self { values, small: true }));
        }
        core::hint::cold_path();
        let mut values = blank();
        values.general(all)?;
        Ok(wrap(Self { values, small: false }))
    }

    /// The current values.
    #[inline(always)]
    pub fn values(&self) -> &Values {
        &self.values
    }

    /// Changes one input and runs the `dirty` steps, which are those that depend on it.
    #[inline(always)]
    pub fn set<T>(&mut self, input: impl Fn(&mut Values) -> &mut T, value: T, dirty: &[u64]) -> Result<(), Error> {
        let old = replace(input(&mut self.values), value);
        if self.small && self.values.tuned(dirty).is_some() {
            return Ok(());
        }
        self.settle_in_general(dirty, |values| *input(values) = old)
    }

    /// Changes all inputs and runs `all` steps, so a sheet can return to the tuned path.
    #[inline(always)]
    pub fn set_all<T>(&mut self, inputs: impl Fn(&mut Values) -> &mut T, value: T, all: &[u64]) -> Result<(), Error> {
        let old = replace(inputs(&mut self.values), value);
        if self.values.tuned(all).is_some() {
            self.small = true;
            return Ok(());
        }
        self.settle_in_general(all, |values| *inputs(values) = old)
    }

    /// Values depend on the inputs alone, so undoing a change and running the same steps again
    /// restores them. That spares every successful change a copy of the sheet.
    #[cold]
    #[inline(never)]
    fn settle_in_general(&mut self, dirty: &[u64], undo: impl FnOnce(&mut Values)) -> Result<(), Error> {
        if let Err(error) = self.values.general(dirty) {
            undo(&mut self.values);
            self.values.general(dirty)?;
            return Err(error);
        }
        self.small = false;
        Ok(())
    }
}
