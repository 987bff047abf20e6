//! The order in which a sheet's variables are worked out, and the cycles that prevent one.

use super::term::Term;
use super::{Variable, order};
use crate::base::Span;
use crate::base::diagnostic::Diagnostics;
use crate::base::id::VariableId;
use crate::lang::Datum;
use crate::program::schema::Holdable;

/// Orders all variables by what their checked formulas read, which for locals depends on the object.
/// `stats` is the order of the declared ones alone.
pub(super) fn order_with_hidden(
    variables: &[Option<Variable>],
    stats: &[VariableId],
    holdable: &Holdable,
    diagnostics: &mut Diagnostics,
) -> Vec<VariableId> {
    let reads_of = |variable: &Variable| {
        let mut reads = Vec::new();
        for (formula, owner) in variable.formulas() {
            for node in &formula.nodes {
                let (instances, object) = match node.term {
                    Term::Variable(read) | Term::Input(read) => {
                        reads.push((read.index(), node.span));
                        continue;
                    }
                    Term::Local { scope, local, object } => {
                        (&holdable.locals[scope][local].instances, &formula.nodes[object].term)
                    }
                    _ => continue,
                };
                let rows = match (object, owner) {
                    (&Term::Constant(Datum::Row(row)), _) | (Term::Owner, Some(row)) => row..=row,
                    _ => 0..=usize::MAX,
                };
                reads.extend(instances.range(rows).map(|(_, read)| (read.index(), node.span)));
            }
        }
        reads
    };
    // A variable with a mistake of its own reads nothing, so it is in no cycle.
    let reads: Vec<_> = variables.iter().map(|variable| variable.as_ref().map(reads_of).unwrap_or_default()).collect();
    let roots = stats.iter().map(|variable| variable.index()).chain(stats.len()..reads.len());
    let describe =
        |id: usize| variables[id].as_ref().map_or(("", false), |known| (&known.name, !known.stack.members.is_empty()));
    sorted(roots, &reads, describe, diagnostics)
}

/// Sorts by `reads`, and reports cycles. `describe` gives a variable's name, and whether it has modifiers.
pub(super) fn sorted<'n>(
    roots: impl Iterator<Item = usize>,
    reads: &[Vec<(usize, Span)>],
    describe: impl Fn(usize) -> (&'n str, bool),
    diagnostics: &mut Diagnostics,
) -> Vec<VariableId> {
    let order = order::sort(reads.len(), roots, |variable| reads[variable].iter().map(|&(read, _)| read));
    let name = |variable| describe(variable).0;
    for cycle in &order.cycles {
        let problem =
            order::cycle_problem(&format!("`{}` depends on itself", name(cycle[0])), cycle, reads, "reads", name);
        diagnostics.report(match cycle[..] {
            [only] if describe(only).1 => problem.help("in a modifier, write `value()` for the value so far"),
            _ => problem.help("make one of these an input, or base it on something else"),
        });
    }
    order.sorted.into_iter().map(VariableId::from).collect()
}
