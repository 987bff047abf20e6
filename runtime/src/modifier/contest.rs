//! Modifiers of one `TYPE` do not add up: only the best bonus and the worst penalty count.

use super::{Operation, neutral};
use crate::case;
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

/// What rivals have in common.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Class {
    priority: i32,
    operation: Operation,
    kind: String,
    is_penalty: bool,
}

/// The typed modifiers of one stat, each known by its position in the stack.
#[derive(Default)]
pub(crate) struct Contest {
    /// The position and the strength of each rival.
    classes: BTreeMap<Class, Vec<(usize, f64)>>,
}

impl Contest {
    pub(crate) fn enter(&mut self, position: usize, priority: i32, operation: Operation, kind: &str, amount: f64) {
        let Some(origin) = neutral(operation) else { return };
        let class = Class { priority, operation, kind: case::significant(kind).collect(), is_penalty: amount < origin };
        self.classes.entry(class).or_default().push((position, (amount - origin).abs()));
    }

    /// Each position with that of the rival which counts. Among equals, that is the first.
    pub(crate) fn results(&self) -> impl Iterator<Item = (usize, usize)> {
        self.classes.values().flat_map(|rivals| {
            let winner = rivals.iter().rev().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |&(position, _)| position);
            rivals.iter().map(move |&(position, _)| (position, winner))
        })
    }
}
