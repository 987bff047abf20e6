//! Modifiers that another always overrides.

use super::{Aspect, Verdicts};
use crate::base::diagnostic::Diagnostic;
use crate::base::id::ObjectId;
use crate::check::stack::{Member, PartKind};
use crate::check::{Modifier, Variable};
use rules_runtime::Operation;
use rules_runtime::modifier::is_stronger;
use std::collections::HashMap;

/// Only a modifier that is always active, or one of the same object, is sure to be there with another.
type BySource<T> = HashMap<Option<ObjectId>, T>;

pub(super) fn judge(variable: &Variable, verdicts: &mut Verdicts) {
    let mut later_sets: BySource<&Modifier> = HashMap::new();
    for part in variable.stack.parts().collect::<Vec<_>>().into_iter().rev() {
        let members = &variable.stack.members[part.members.clone()];
        let mut sure_rivals: BySource<Vec<&Member>> = HashMap::new();
        for rival in members.iter().filter(|rival| part.kind == PartKind::Rivals && is_sure(&rival.modifier, variable))
        {
            sure_rivals.entry(rival.modifier.source).or_default().push(rival);
        }
        for member @ Member { modifier, .. } in members.iter().rev() {
            let idle =
                || Diagnostic::at(modifier.span, format!("this modifier of `{}` never takes effect", variable.name));
            let sources = [None, modifier.source];
            let set = sources.iter().find_map(|source| later_sets.get(source)).map(|set| {
                idle()
                    .related(set.span, "this `SET` always comes later")
                    .help("give it a higher `PRIORITY` than the `SET`")
            });
            let mut rivals = sources.iter().filter_map(|source| sure_rivals.get(source)).flatten();
            let rival = rivals.find(|rival| always_outranks(rival, member)).map(|rival| {
                idle()
                    .related(rival.modifier.span, "this one has the same `TYPE`, and is always stronger")
                    .help("to have both count, give them different `TYPE`s, or none")
            });
            verdicts.record(modifier.span, Aspect::Effect, set.or(rival));
            if modifier.operation == Operation::Set && is_sure(modifier, variable) && modifier.running_span().is_none()
            {
                later_sets.entry(modifier.source).or_insert(modifier);
            }
        }
    }
}

/// Whether `modifier` applies whenever its own object acts.
fn is_sure(modifier: &Modifier, variable: &Variable) -> bool {
    let other_object =
        modifier.owner.filter(|&owner| Some(owner.object) != modifier.source && Some(owner) != variable.owner);
    modifier.condition.is_none() && other_object.is_none()
}

fn always_outranks(rival: &Member, member: &Member) -> bool {
    let amount = |member: &Member| member.extreme().filter(|_| member.most_stacks == 1);
    amount(rival).zip(amount(member)).is_some_and(|(a, b)| is_stronger(member.modifier.operation, a, b))
}
