//! The amounts that only a stat's code can work out.

use crate::Value;
use alloc::vec::Vec;

/// What a stat's code works out for a breakdown: the amounts of some of its lines.
#[derive(Debug, Default)]
pub struct Notes {
    /// Most stats have only one, which then needs no allocation.
    first: Option<(u32, Value)>,
    /// By line.
    others: Vec<(u32, Value)>,
}

impl Notes {
    /// Notes the amount of the line at this position among the stat's.
    #[inline]
    pub fn add(&mut self, line: u32, amount: Value) {
        if self.first.is_none() {
            self.first = Some((line, amount));
        } else {
            self.others.insert(self.others.partition_point(|(noted, _)| *noted < line), (line, amount));
        }
    }

    #[inline]
    pub(super) fn get(&self, line: u32) -> Option<Value> {
        let later = || self.others.get(self.others.partition_point(|(noted, _)| *noted < line));
        let nearest = self.first.as_ref().filter(|(noted, _)| *noted == line).or_else(later);
        nearest.filter(|(noted, _)| *noted == line).map(|(_, amount)| amount.clone())
    }
}
