//! Reading a number by its index, without a branch that the CPU would mispredict.

use crate::Value;
use crate::number::{self, unsigned_zero, whole};
use core::hint::select_unpredictable as select;

/// Three arrays, whose indices follow each other.
#[derive(Clone, Copy, Debug)]
pub struct Numbers<'a>(pub &'a [f64], pub &'a [i64], pub &'a [i32]);

impl Numbers<'_> {
    #[inline(always)]
    fn len(self) -> usize {
        self.0.len() + self.1.len() + self.2.len()
    }

    /// The number at `index`, or any other if there is none.
    #[inline(always)]
    fn at(self, index: usize) -> f64 {
        let Self(floats, wholes, narrow) = self;
        let past_floats = index.wrapping_sub(floats.len());
        let narrow = nearest(narrow, past_floats.wrapping_sub(wholes.len())).into();
        let whole = whole::to_float(select(past_floats < wholes.len(), nearest(wholes, past_floats), narrow));
        number::select(index < floats.len(), nearest(floats, index), whole)
    }
}

#[inline(always)]
fn nearest<T: Copy + Default>(array: &[T], index: usize) -> T {
    array.len().checked_sub(1).map_or_else(T::default, |last| array[select(index < last, index, last)])
}

/// The number at `index`, counted through a sheet's stats and then its inputs.
#[inline(always)]
pub fn number_at(stats: Numbers<'_>, inputs: Numbers<'_>, index: usize) -> Value {
    let input = inputs.at(index.wrapping_sub(stats.len()));
    Value::Number(unsigned_zero(number::select(index < stats.len(), stats.at(index), input)))
}
