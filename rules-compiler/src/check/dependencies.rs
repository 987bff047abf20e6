//! The order in which a sheet's variables are worked out, and the cycles that prevent one.

use super::term::Term;
use super::{Sheet, Variable, order};
use crate::datum::Datum;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::id::VariableId;
use crate::source::Span;

/// Orders all variables by what their checked formulas read, which for locals depends on the object.
pub(super) fn order_with_hidden(sheet: &mut Sheet, diagnostics: &mut Diagnostics) {
    let reads_of = |variable: &Variable| {
        let mut reads = Vec::new();
        for (formula, owner) in variable.formulas() {
            for node in &formula.nodes {
                let (instances, object) = match node.term {
                    Term::Variable(read) => {
                        reads.push((read.index(), node.span));
                        continue;
                    }
                    Term::Local { scope, local, object } => {
                        (&sheet.holdings.locals[scope][local].instances, &formula.nodes[object].term)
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
    let reads: Vec<Vec<(usize, Span)>> = sheet.variables.iter().map(reads_of).collect();
    let roots = sheet.order.iter().map(|variable| variable.index()).chain(sheet.order.len()..reads.len());
    sheet.order = sorted(
        roots,
        &reads,
        |variable| (&sheet.variables[variable].name, !sheet.variables[variable].modifiers.is_empty()),
        diagnostics,
    );
}

/// Sorts by `reads`, and reports cycles. `describe` gives a variable's name, and whether it has modifiers.
pub(super) fn sorted<'n>(
    roots: impl Iterator<Item = usize>,
    reads: &[Vec<(usize, Span)>],
    describe: impl Fn(usize) -> (&'n str, bool),
    diagnostics: &mut Diagnostics,
) -> Vec<VariableId> {
    let (order, name) =
        (order::sort(reads.len(), roots, |variable| reads[variable].iter().map(|&(read, _)| read)), |variable| {
            describe(variable).0
        });
    for cycle in &order.cycles {
        let mut links = cycle.iter().zip(cycle.iter().cycle().skip(1)).take(10).filter_map(|(&from, &to)| {
            let &(_, span) = reads[from].iter().find(|&&(read, _)| read == to)?;
            Some((span, format!("`{}` reads `{}`", name(from), name(to))))
        });
        let mut problem =
            Diagnostic::general(format!("`{}` depends on itself: {}", name(cycle[0]), order::route(cycle, name)));
        if let Some((span, label)) = links.next() {
            problem =
                links.fold(problem.placed(span).label(label), |problem, (span, label)| problem.related(span, label));
        }
        diagnostics.report(match cycle[..] {
            [only] if describe(only).1 => problem.help("in a modifier, write `value()` for the value so far"),
            _ => problem.help("make one of these an input, or base it on something else"),
        });
    }
    order.sorted.into_iter().map(VariableId::from).collect()
}
