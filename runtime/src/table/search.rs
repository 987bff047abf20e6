//! Binary search over rows that are sorted by key.
//!
//! Each closure compares the row at a position with the key that is sought: `group` in the leading
//! key columns, and `last` in the final one.

use super::column::F64s;
use crate::number;
use core::cmp::Ordering;
use core::hint::select_unpredictable;

/// How many rows, from the first, are at or below the key.
#[inline(always)]
pub(crate) fn count_while(rows: usize, is_at_most: impl Fn(usize) -> bool) -> usize {
    if rows == 0 {
        return 0;
    }
    let mut first = 0;
    let mut size = rows;
    while size > 1 {
        let middle = first + size / 2;
        first = select_unpredictable(is_at_most(middle), middle, first);
        size -= size / 2;
    }
    first + usize::from(is_at_most(first))
}

/// The row with the key.
#[inline(always)]
pub fn exact(rows: usize, group: impl Fn(usize) -> Ordering, last: impl Fn(usize) -> Ordering) -> Option<usize> {
    at_most(rows, group, &last).filter(|&position| last(position).is_eq())
}

/// The last row of the group that is not above the key.
#[inline(always)]
pub fn at_most(rows: usize, group: impl Fn(usize) -> Ordering, last: impl Fn(usize) -> Ordering) -> Option<usize> {
    let count = count_while(rows, |position| group(position).then_with(|| last(position)).is_le());
    count.checked_sub(1).filter(|&position| group(position).is_eq())
}

/// [`at_most`], or the group's first row if all are above the key.
#[inline(always)]
pub fn at_most_or_first(
    rows: usize,
    group: impl Fn(usize) -> Ordering,
    last: impl Fn(usize) -> Ordering,
) -> Option<usize> {
    let count = count_while(rows, |position| group(position).then_with(|| last(position)).is_le());
    let in_group = |&position: &usize| position < rows && group(position).is_eq();
    count.checked_sub(1).filter(in_group).or_else(|| Some(count).filter(in_group))
}

/// Which of `buckets` equal spans a number falls in. The first starts at `low`, and each is `1 / scale` wide.
///
/// It never decreases as `key` grows, so the rows of other buckets need no comparing.
#[inline(always)]
pub fn bucket(key: f64, low: f64, scale: f64, buckets: u32) -> usize {
    (((key - low) * scale) as u32).min(buckets - 1) as usize
}

/// How many rows are at or below `key`, where `keys` is the blob of a lone numeric key, sorted and ended by a NaN.
///
/// The rows before `first` are known to be below it, and those from `first + width` on to be above it.
#[inline(always)]
pub fn count_near<const BYTES: usize>(keys: &F64s<BYTES>, first: usize, width: usize, key: f64) -> usize {
    let near = &keys.0.as_chunks().0[first..][..width];
    let mut count = first + count_while(width, |position| f64::from_le_bytes(near[position]) <= key);
    while number::equal(keys.at(count), key) {
        core::hint::cold_path();
        count += 1;
    }
    count
}

#[cfg(test)]
mod tests {
    use super::{F64s, count_near};

    #[test]
    fn a_row_within_noise_counts_even_beyond_the_window() {
        let keys = [-2.5, 0.3, 115.0, 400.0, f64::NAN].map(f64::to_le_bytes);
        let keys = F64s::<40>(keys.as_flattened().try_into().unwrap());
        let count = |first, width, key| count_near(&keys, first, width, key);
        assert_eq!([-3.0, -2.5, 114.999, 400.0, f64::MAX].map(|key| count(0, 4, key)), [0, 1, 2, 4, 4]);
        assert_eq!(count(1, 1, 100.0 * 1.15), 3);
    }
}
