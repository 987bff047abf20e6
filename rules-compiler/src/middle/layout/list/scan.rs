//! The records of a group that is rolled by going through its lines.

use crate::check::list::{Group, Lists, Stretch, Unique};
use crate::program::ListBytes;
use crate::syntax::model::list::Mode;
use rules_runtime::list::record::{self, Quantity, Scan, Uniqueness};
use std::collections::BTreeSet;

/// Gives the index of its scan. The lines of `group` must be the next to be added.
pub(super) fn add(group: &Group, lists: &Lists, list_bytes: &mut ListBytes) -> u32 {
    let first_line = list_bytes.lines.count();
    let stretch = |stretch: &Stretch| record::Stretch {
        first: first_line + stretch.lines.start as u32,
        start: stretch.window.map_or(Quantity::Fixed(0), |window| window.start),
        end: stretch.window.map_or(Quantity::Fixed(stretch.lines.len() as i64), |window| window.end),
    };
    let stretches = list_bytes.stretches.add(&group.stretches.iter().map(stretch).collect::<Vec<_>>());
    let uniqueness = match &group.unique {
        None => Uniqueness::None,
        Some(Unique::Lines) => Uniqueness::Lines,
        Some(Unique::Values(classes, count)) => {
            Uniqueness::Values(list_bytes.classes.add(classes).start, *count as u32)
        }
    };
    let formulas = group.lines.iter().filter_map(|line| match line.chance {
        Quantity::Formula(formula) | Quantity::OfRow(formula, _) => Some(formula as usize),
        Quantity::Fixed(_) => None,
    });
    let is_random =
        formulas.collect::<BTreeSet<_>>().into_iter().any(|formula| lists.formulas[formula].1.formula.draws() > 0);
    list_bytes.scans.add(&[Scan { is_each: group.mode == Mode::Each, is_random, uniqueness, stretches }]).start
}
