//! The amounts that only a stat's code can work out.

use crate::Value;
use alloc::vec::Vec;

/// Added to the position of a line, it notes the stacks of the effect whose amount was just noted.
pub const STACKS_NOTE: u32 = 1 << 31;

/// What a stat's code works out for a breakdown: the amounts of some of its lines.
#[derive(Debug, Default)]
pub(super) struct Notes {
    /// Most stats have only one, which then needs no allocation.
    first: Option<(u32, Value)>,
    /// By line.
    others: Vec<(u32, Value)>,
}

impl Notes {
    /// Notes the amount of the line at this position among the stat's.
    #[inline]
    pub(super) fn add(&mut self, line: u32, amount: Value) {
        if self.first.is_none() {
            self.first = Some((line, amount));
        } else {
            self.others.insert(self.others.partition_point(|(noted, _)| *noted <= line), (line, amount));
        }
    }

    #[inline]
    pub(super) fn get(&self, line: u32) -> Option<Value> {
        self.all(line).next()
    }

    /// In the order they were noted.
    #[inline]
    pub(super) fn all(&self, line: u32) -> impl Iterator<Item = Value> {
        let later = &self.others[self.others.partition_point(|(noted, _)| *noted < line)..];
        let is_meant = move |(noted, _): &&(u32, Value)| *noted == line;
        self.first.iter().filter(is_meant).chain(later.iter().take_while(is_meant)).map(|(_, amount)| amount.clone())
    }
}
