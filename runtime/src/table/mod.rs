//! Reading static tables and finding their rows.

pub mod column;
pub mod hash;
pub mod list;
pub mod search;
pub mod spelling;

use core::iter::FusedIterator;
use core::ops::Range;

/// The handle of a row, an object or a member of an enum.
///
/// Generated code implements it, and games must not: it may gain methods.
pub trait Row: Copy {
    /// Its position in its table, from 0. That moves when rows are added, so a save needs its key.
    fn index(self) -> usize;

    /// The one at this position.
    fn from_index(index: usize) -> Option<Self>;
}

/// The handle of the table `Language`.
///
/// Generated code implements it, and games must not: it may gain methods.
pub trait Language: Copy {
    /// Its key, such as `de`.
    fn code(self) -> &'static str;
}

/// The rows of a table, in the order they were written.
#[derive(Clone, Debug)]
pub struct Rows<Row> {
    remaining: Range<u32>,
    row: fn(u32) -> Row,
    /// The handle at each position, where a reload may have moved them.
    #[cfg(feature = "live")]
    order: Option<alloc::sync::Arc<[u32]>>,
}

/// Iterates over the handles of `count` rows.
#[inline]
pub fn rows<Row>(count: u32, row: fn(u32) -> Row) -> Rows<Row> {
    Rows {
        remaining: 0..count,
        row,
        #[cfg(feature = "live")]
        order: None,
    }
}

/// Iterates over these handles.
#[cfg(feature = "live")]
pub fn rows_in_order<Row>(order: alloc::sync::Arc<[u32]>, row: fn(u32) -> Row) -> Rows<Row> {
    Rows { remaining: 0..order.len() as u32, row, order: Some(order) }
}

impl<Row> Rows<Row> {
    #[inline(always)]
    fn at(&self, position: u32) -> Row {
        #[cfg(feature = "live")]
        let position = self.order.as_ref().map_or(position, |order| order[position as usize]);
        (self.row)(position)
    }
}

impl<Row> Iterator for Rows<Row> {
    type Item = Row;

    #[inline]
    fn next(&mut self) -> Option<Row> {
        self.remaining.next().map(|position| self.at(position))
    }

    #[inline]
    fn nth(&mut self, skipped: usize) -> Option<Row> {
        self.remaining.nth(skipped).map(|position| self.at(position))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.remaining.size_hint()
    }
}

impl<Row> DoubleEndedIterator for Rows<Row> {
    #[inline]
    fn next_back(&mut self) -> Option<Row> {
        self.remaining.next_back().map(|position| self.at(position))
    }
}

impl<Row> ExactSizeIterator for Rows<Row> {}

impl<Row> FusedIterator for Rows<Row> {}

/// How far `key` is past `first`, if it is one of the `count` keys from there on.
#[inline(always)]
pub fn offset(key: i64, first: i64, count: usize) -> Option<usize> {
    let offset = key.wrapping_sub(first) as u64;
    if offset < count as u64 { Some(offset as usize) } else { None }
}

/// The position of `name` among a table's or column's possible names.
pub fn pick<Name: AsRef<str>>(name: &str, names: &[Name]) -> Option<i64> {
    names.iter().position(|known| crate::case::same_name(known.as_ref(), name)).map(|position| position as i64)
}

/// What the row or parameter that is or was called `name` is called now. `aliases` are former names, each with the present one.
pub fn present<'n>(name: &'n str, aliases: &[(&str, &'n str)]) -> &'n str {
    aliases.iter().find(|(old, _)| crate::case::equal(old, name)).map_or(name, |&(_, present)| present)
}
