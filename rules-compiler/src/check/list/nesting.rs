//! How lists use each other: no loops, and no explosion of drops.

use super::{Group, ListChecker};
use crate::base::diagnostic::{self, Diagnostic, Diagnostics, Outcome};
use crate::base::{Span, limits};
use crate::check::order;
use crate::syntax::model::list::{self as model, Mode};
use rules_runtime::list::record::{Amount, Quantity, Target};

impl ListChecker<'_> {
    /// The lists, each after all that it uses. A loop is reported, and its first list is marked as failed.
    pub(super) fn order(&mut self, groups: &mut [Outcome<Vec<Group>>]) -> Vec<usize> {
        let used = |line: &model::Line<'_>| match &line.target {
            model::Target::List(name) => Some((self.get(name)?, line.span)),
            _ => None,
        };
        let uses =
            |list: &&model::List<'_>| list.groups.iter().flat_map(|group| &group.lines).filter_map(used).collect();
        let uses: Vec<Vec<(usize, Span)>> = self.written.iter().map(uses).collect();
        let order = order::sort(uses.len(), 0..uses.len(), |list| uses[list].iter().map(|&(used, _)| used));
        for cycle in &order.cycles {
            let name = |list: usize| &*self.written[list].name;
            let problem = order::cycle_problem("a list cannot use itself", cycle, &uses, "uses", name);
            groups[cycle[0]] = self.diagnostics.fail(problem);
        }
        order.sorted
    }
}

/// The most that one roll can come to.
#[derive(Clone, Copy, Default)]
pub(super) struct Size {
    pub(super) drops: u64,
    /// Lines that are picked or tried, counting one roll where a formula sets `rolls`.
    steps: u64,
    /// Lists inside each other.
    depth: usize,
    /// Whether it, or a list in it, has parameters.
    pub(super) may_fault: bool,
}

impl Size {
    fn both(self, other: Self) -> Self {
        let drops = self.drops.saturating_add(other.drops);
        Self { drops, steps: self.steps.saturating_add(other.steps), ..self.either(other) }
    }

    fn either(self, other: Self) -> Self {
        Self {
            drops: self.drops.max(other.drops),
            steps: self.steps.max(other.steps),
            depth: self.depth.max(other.depth),
            may_fault: self.may_fault || other.may_fault,
        }
    }
}

/// The size of each list. Also fills in the `steps` of their groups.
pub(super) fn measure(
    order: &[usize],
    groups: &mut [Outcome<Vec<Group>>],
    written: &[&model::List<'_>],
    diagnostics: &mut Diagnostics,
) -> Outcome<Vec<Size>> {
    let mut sizes: Vec<Option<Outcome<Size>>> = vec![None; groups.len()];
    for &list in order {
        let groups = groups[list].as_mut().map_err(|&mut reported| reported);
        let size = groups.and_then(|groups| {
            let own = Size { may_fault: !written[list].parameters.is_empty(), ..Size::default() };
            groups.iter_mut().try_fold(own, |so_far, group| {
                let size =
                    so_far.both(group_size(group, |list| sizes[list].unwrap_or_else(|| Err(diagnostics.earlier())))?);
                let name = &written[list].name;
                let problem = if size.steps > limits::LIST_STEPS.into() {
                    let message = format!("one roll of `{name}` could pick or try {} lines", size.steps);
                    let help =
                        format!("the limit is {}: `rolls` multiply with those of nested lists", limits::LIST_STEPS);
                    Diagnostic::at(group.span, message).help(help)
                } else if size.depth > limits::NESTING {
                    Diagnostic::at(group.span, format!("`{name}` nests more than {} lists deep", limits::NESTING))
                } else {
                    return Ok(size);
                };
                diagnostics.fail(problem)
            })
        });
        sizes[list] = Some(size);
    }
    diagnostic::all(sizes.into_iter().flatten())
}

/// Going through this many lines to pick one counts as a step.
const SCANNED_PER_STEP: usize = 32;

fn group_size(group: &mut Group, mut nested: impl FnMut(usize) -> Outcome<Size>) -> Outcome<Size> {
    let mut once = Size::default();
    let mut candidates = 0;
    for stretch in &group.stretches {
        let count = stretch.window.map_or(stretch.lines.len(), |window| window.longest);
        candidates += count;
        for position in stretch.lines.start..stretch.lines.start + count {
            let inner = match group.lines[position].target {
                Target::List(list) => nested(list as usize).map(|size| Size { depth: size.depth + 1, ..size })?,
                Target::Nothing if stretch.window.is_none() => Size::default(),
                // Any of a window's lines can be in this place.
                _ => Size { drops: 1, ..Size::default() },
            };
            let size = Size { steps: inner.steps + 1, ..inner };
            once = if group.mode == Mode::One { once.either(size) } else { once.both(size) };
        }
    }
    let mut most_picks = u64::MAX;
    if group.mode == Mode::One && group.is_scanned() {
        once.steps += (candidates / SCANNED_PER_STEP) as u64;
        most_picks = group.unique.as_ref().map_or(u64::MAX, |unique| unique.classes(group.lines.len()) as u64);
    }
    let rolls = match group.rolls {
        Amount::Exactly(Quantity::Fixed(most)) | Amount::Between(_, Quantity::Fixed(most)) => most as u64,
        Amount::Dice(dice) => dice.max() as u64,
        _ => {
            group.steps = once.steps as u32;
            return Ok(Size { drops: once.drops.saturating_mul(u64::MAX), ..once });
        }
    };
    let steps = once.steps.saturating_mul(rolls.min(most_picks)).max(1);
    Ok(Size { drops: once.drops.saturating_mul(rolls), steps, ..once })
}
