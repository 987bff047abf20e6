//! Modifiers of one `TYPE` do not add up: only the best bonus and the worst penalty count.

use super::{Operation, is_stronger, neutral};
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
    /// The position and the amount of each rival.
    classes: BTreeMap<Class, Vec<(usize, f64)>>,
}

impl Contest {
    pub(crate) fn enter(&mut self, position: usize, priority: i32, operation: Operation, kind: &str, amount: f64) {
        let Some(origin) = neutral(operation) else { return };
        let class = Class { priority, operation, kind: case::significant(kind).collect(), is_penalty: amount < origin };
        self.classes.entry(class).or_default().push((position, amount));
    }

    /// Each position with that of the rival which counts. Among equals, that is the first.
    pub(crate) fn results(&self) -> impl Iterator<Item = (usize, usize)> {
        self.classes.iter().flat_map(|(class, rivals)| {
            let stronger = |best: (usize, f64), next: &(usize, f64)| {
                if is_stronger(class.operation, next.1, best.1) { *next } else { best }
            };
            let (winner, _) = rivals.iter().fold(rivals[0], stronger);
            rivals.iter().map(move |&(position, _)| (position, winner))
        })
    }
}
