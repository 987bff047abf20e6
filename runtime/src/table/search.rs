//! Binary search over rows that are sorted by key.
//!
//! Each closure compares the row at a position with the key that is sought: `group` in the leading
//! key columns, and `last` in the final one.

use core::cmp::Ordering;
use core::hint::select_unpredictable;

/// How many rows are at or below the key.
#[inline(always)]
fn count_at_most(rows: usize, compare: impl Fn(usize) -> Ordering) -> usize {
    if rows == 0 {
        return 0;
    }
    let (mut first, mut size) = (0, rows);
    while size > 1 {
        let middle = first + size / 2;
        first = select_unpredictable(compare(middle).is_le(), middle, first);
        size -= size / 2;
    }
    first + usize::from(compare(first).is_le())
}

/// The row with the key.
#[inline(always)]
pub fn exact(rows: usize, group: impl Fn(usize) -> Ordering, last: impl Fn(usize) -> Ordering) -> Option<usize> {
    at_most(rows, group, &last).filter(|&position| last(position).is_eq())
}

/// The last row of the group that is not above the key.
#[inline(always)]
pub fn at_most(rows: usize, group: impl Fn(usize) -> Ordering, last: impl Fn(usize) -> Ordering) -> Option<usize> {
    let count = count_at_most(rows, |position| group(position).then_with(|| last(position)));
    count.checked_sub(1).filter(|&position| group(position).is_eq())
}

/// [`at_most`], or the group's first row if all are above the key.
#[inline(always)]
pub fn at_most_or_first(
    rows: usize,
    group: impl Fn(usize) -> Ordering,
    last: impl Fn(usize) -> Ordering,
) -> Option<usize> {
    let count = count_at_most(rows, |position| group(position).then_with(|| last(position)));
    let in_group = |&position: &usize| position < rows && group(position).is_eq();
    count.checked_sub(1).filter(in_group).or_else(|| Some(count).filter(in_group))
}
