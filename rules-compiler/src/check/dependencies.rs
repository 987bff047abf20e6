//! The order in which a sheet's variables are worked out, and the cycles that prevent one.

use super::object::Links;
use super::sheet::Stats;
use super::sway::Sway;
use super::term::Term;
use super::{Variable, order};
use crate::base::Span;
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::base::id::VariableId;
use crate::lang::Datum;
use crate::lang::table::Tables;
use crate::program::schema::Holdable;

/// For each node, those that it depends on, and where that is written.
pub(super) type Edges = Vec<Vec<(usize, Span)>>;

pub(super) struct Ordered {
    pub(super) order: Vec<VariableId>,
    /// For each variable, the gates that bear on the objects that it reads. It is empty if the sheet has none.
    pub(super) awaits: Vec<Vec<VariableId>>,
}

/// Orders all variables by what their checked formulas read, which for locals depends on the object.
/// `declared` is the order of the stats alone.
pub(super) fn order_with_hidden(
    variables: &[Option<Variable>],
    declared: &[VariableId],
    holdable: &Holdable,
    links: Option<&Links>,
    stats: &Stats,
    tables: &Tables,
    diagnostics: &mut Diagnostics,
) -> Ordered {
    // A variable with a mistake of its own reads nothing, so it is in no cycle.
    let reads_of =
        |variable: &Option<Variable>| variable.as_ref().map(|variable| reads(variable, holdable)).unwrap_or_default();
    let mut edges: Edges = variables.iter().map(reads_of).collect();
    let sway = Sway { variables, holdable, scopes: &stats.scopes };
    if let Some(links) = links.filter(|_| !holdable.gates.is_empty() || holdable.has_immunity()) {
        sway.add_edges(links, &mut edges);
    }
    let roots = declared.iter().map(|variable| variable.index()).chain(declared.len()..edges.len());
    let order = order::sort(edges.len(), roots, |node| edges[node].iter().map(|&(read, _)| read));
    let describe =
        |id: usize| variables[id].as_ref().map_or(("", false), |known| (&known.name, !known.stack.members.is_empty()));
    for cycle in &order.cycles {
        let is_of_variables = cycle.iter().all(|&node| node < variables.len());
        diagnostics.report(if is_of_variables {
            cycle_problem(cycle, &edges, describe)
        } else {
            sway.cycle_problem(cycle, &edges, tables)
        });
    }
    let is_swayed = edges.len() > variables.len() && order.cycles.is_empty();
    let awaits =
        if is_swayed { sway.awaits(&order.sorted, &edges, diagnostics).unwrap_or_default() } else { Vec::new() };
    Ordered {
        order: order.sorted.into_iter().filter(|&node| node < variables.len()).map(VariableId::from).collect(),
        awaits,
    }
}

/// The variables that `variable` reads.
fn reads(variable: &Variable, holdable: &Holdable) -> Vec<(usize, Span)> {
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
}

/// Sorts by `reads`, and reports cycles. `describe` gives a variable's name, and whether it has modifiers.
pub(super) fn sorted<'n>(
    roots: impl Iterator<Item = usize>,
    reads: &Edges,
    describe: impl Fn(usize) -> (&'n str, bool),
    diagnostics: &mut Diagnostics,
) -> Vec<VariableId> {
    let order = order::sort(reads.len(), roots, |variable| reads[variable].iter().map(|&(read, _)| read));
    for cycle in &order.cycles {
        diagnostics.report(cycle_problem(cycle, reads, &describe));
    }
    order.sorted.into_iter().map(VariableId::from).collect()
}

fn cycle_problem<'n>(cycle: &[usize], reads: &Edges, describe: impl Fn(usize) -> (&'n str, bool)) -> Diagnostic {
    let name = |variable| describe(variable).0;
    let problem = order::cycle_problem(&format!("`{}` depends on itself", name(cycle[0])), cycle, reads, "reads", name);
    match *cycle {
        [only] if describe(only).1 => problem.help("in a modifier, write `value()` for the value so far"),
        _ => problem.help("make one of these an input, or base it on something else"),
    }
}
