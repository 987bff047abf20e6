//! Modifiers that another always overrides.

use super::{Aspect, Verdicts};
use crate::base::diagnostic::Diagnostic;
use crate::check::{Modifier, Sheet, Variable};
use rules_runtime::modifier::neutral;
use rules_runtime::{Operation, case};
use std::collections::HashMap;

pub(super) fn judge(variable: &Variable, sheet: &Sheet, verdicts: &mut Verdicts) {
    // Only a modifier that is always active, or one of the same object, is sure to be there with another.
    let mut sets = HashMap::new();
    let mut unconditional: HashMap<_, Vec<&Modifier>> = HashMap::new();
    let is_sure = |modifier: &Modifier| {
        let needs =
            modifier.owner.filter(|&owner| Some(owner.object) != modifier.source && Some(owner) != variable.owner);
        modifier.condition.is_none() && needs.is_none()
    };
    for modifier in variable.modifiers.iter().filter(|modifier| is_sure(modifier) && modifier.kind.is_some()) {
        unconditional.entry(modifier.source).or_default().push(modifier);
    }
    for modifier in variable.modifiers.iter().rev() {
        let name = &variable.name;
        let sources = [None, modifier.source];
        let set = sources.iter().find_map(|source| sets.get(source)).map(|set: &&Modifier| {
            Diagnostic::at(modifier.span, format!("this modifier of `{name}` never takes effect"))
                .related(set.span, "this `SET` always comes later")
                .help("give it a higher `PRIORITY` than the `SET`")
        });
        let mut rivals = sources.iter().filter_map(|source| unconditional.get(source)).flatten();
        let rival = rivals.find(|rival| outranks(rival, modifier, sheet)).map(|rival| {
            Diagnostic::at(modifier.span, format!("this modifier of `{name}` never takes effect"))
                .related(rival.span, "this one has the same `TYPE`, and is always stronger")
                .help("to have both count, give them different `TYPE`s, or none")
        });
        verdicts.record(modifier.span, Aspect::Effect, set.or(rival));
        if modifier.operation == Operation::Set && is_sure(modifier) && modifier.running_span().is_none() {
            sets.entry(modifier.source).or_insert(modifier);
        }
    }
}

/// Whether `rival` is always the better bonus or the worse penalty of their `TYPE`.
fn outranks(rival: &Modifier, modifier: &Modifier, sheet: &Sheet) -> bool {
    let strength = |modifier: &Modifier| {
        let stacks = modifier.source.is_some_and(|source| sheet.holdable.objects[source as usize].most > 1);
        Some(modifier.amount.as_constant().filter(|_| !stacks)?.as_number()? - neutral(modifier.operation)?)
    };
    (rival.priority, rival.operation) == (modifier.priority, modifier.operation)
        && rival.kind.as_ref().zip(modifier.kind.as_ref()).is_some_and(|(a, b)| case::same_name(a, b))
        && strength(rival).zip(strength(modifier)).is_some_and(|(a, b)| a * b > 0.0 && a.abs() > b.abs())
}
