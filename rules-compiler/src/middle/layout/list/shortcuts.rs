//! What spares a roll the call that rolls a nested list. The draws stay the same.

use crate::check::list::{Group, Line, List};
use crate::syntax::model::list::Mode;
use rules_runtime::list::ListData;
use rules_runtime::list::record::{Amount, Depth, Method, Quantity, Shortcut, Target};

fn is_plain(line: &Line) -> bool {
    matches!(line.target, Target::Archetype(_)) && line.rolled_words() == 0
}

/// Whether a list is one pick by fixed weights among plain lines.
fn is_one_pick(list: &List) -> bool {
    let [group] = &list.groups[..] else { return false };
    group.mode != Mode::Each
        && !group.is_scanned()
        && group.rolls == Amount::Exactly(Quantity::Fixed(1))
        && group.lines.iter().all(is_plain)
        && super::weights::whole(group).is_some()
}

pub(super) struct Shortcuts {
    /// For each list.
    is_one_pick: Vec<bool>,
    /// The target of each line that has a record so far, unless it has no shortcut.
    targets: Vec<Option<Target>>,
}

impl Shortcuts {
    pub(super) fn new(lists: &[List]) -> Self {
        Self { is_one_pick: lists.iter().map(is_one_pick).collect(), targets: Vec::new() }
    }

    /// Gives the lines of `group` a record each, if they need any.
    pub(super) fn add(&mut self, group: &Group) -> Depth {
        // A scan needs no shortcuts.
        if group.is_scanned() || group.lines.iter().all(is_plain) {
            return Depth::Plain;
        }
        let first = self.targets.len();
        self.targets.extend(group.lines.iter().map(|line| match line.target {
            Target::Archetype(_) if !is_plain(line) => None,
            Target::List(list) if !self.is_one_pick[list as usize] || !line.settings.is_empty() => None,
            target => Some(target),
        }));
        if self.targets[first..].contains(&None) { Depth::Deep(first as u32) } else { Depth::Shallow(first as u32) }
    }

    /// `data` must have all its groups, because a line may lead to a later list.
    pub(super) fn records(&self, data: &ListData<'_>) -> Vec<Shortcut> {
        let record = |target: &Option<Target>| match *target {
            None => Shortcut::None,
            Some(Target::Nothing) => Shortcut::Nothing,
            Some(Target::Archetype(_)) => Shortcut::Itself,
            Some(Target::List(list)) => {
                let group = data.groups.at(data.lists.at(list).groups.start);
                match group.method {
                    Method::Tickets(tickets) => Shortcut::Tickets(tickets, group.lines.start),
                    Method::Alias(columns, total) => Shortcut::Alias(columns, total, group.lines.start),
                    Method::Each | Method::Weighed(_) | Method::Scanned(_) => unreachable!("its weights are fixed"),
                }
            }
        };
        self.targets.iter().map(record).collect()
    }
}
