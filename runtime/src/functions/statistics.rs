//! Statistics of a list of numbers. Each fails if it has no finite result.

use crate::number::{equal, finite, subtract};

/// A sum that makes up for its rounding errors, so that a long one stays within noise.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sum {
    rounded: f64,
    lost: f64,
}

impl Sum {
    /// With one more number.
    #[inline]
    pub fn plus(self, x: f64) -> Self {
        if equal(self.rounded, -x) {
            return Self::default();
        }
        let rounded = self.rounded + x;
        let added = rounded - self.rounded;
        Self { rounded, lost: self.lost + ((self.rounded - (rounded - added)) + (x - added)) }
    }

    /// The sum, if it is finite.
    #[inline]
    pub fn total(self) -> Option<f64> {
        finite(self.rounded + self.lost)
    }
}

/// All of `numbers` added up.
#[inline]
pub fn sum(numbers: impl IntoIterator<Item = f64>) -> Option<f64> {
    numbers.into_iter().fold(Sum::default(), Sum::plus).total()
}

/// The middle number, or the mean of the middle two.
#[inline]
pub fn median(mut numbers: impl AsMut<[f64]>) -> Option<f64> {
    let numbers = numbers.as_mut();
    let last = numbers.len().checked_sub(1)?;
    numbers.sort_unstable_by(f64::total_cmp);
    Some(numbers[last / 2].midpoint(numbers[last.div_ceil(2)]))
}

/// The variance of a population, estimated from a sample of it.
#[inline]
pub fn sample_variance(numbers: impl AsRef<[f64]>) -> Option<f64> {
    finite(squared_deviations(numbers.as_ref())? / (numbers.as_ref().len() as f64 - 1.0))
}

/// The variance of a whole population.
#[inline]
pub fn variance(numbers: impl AsRef<[f64]>) -> Option<f64> {
    finite(squared_deviations(numbers.as_ref())? / numbers.as_ref().len() as f64)
}

#[inline]
fn squared_deviations(numbers: &[f64]) -> Option<f64> {
    let mean = finite(sum(numbers.iter().copied())? / numbers.len() as f64)?;
    sum(numbers.iter().map(|&x| subtract(x, mean)).map(|deviation| deviation * deviation))
}
