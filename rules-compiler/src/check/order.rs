//! Orders things after what they depend on, and finds the cycles that prevent it.

use crate::base::Span;
use crate::base::diagnostic::Diagnostic;

/// The steps of a cycle that a problem points at.
const SHOWN_STEPS: usize = 10;

/// The nodes in dependency order, and the route of each cycle.
#[derive(Debug, Default)]
pub(super) struct Order {
    pub(super) sorted: Vec<usize>,
    pub(super) cycles: Vec<Vec<usize>>,
}

#[derive(Clone, Copy)]
enum Visit {
    Waiting,
    /// On the path being walked, at this position.
    Open(usize),
    Done,
}

/// Sorts from `roots`, which decide the order wherever dependencies do not.
pub(super) fn sort<I: Iterator<Item = usize>>(
    count: usize,
    roots: impl IntoIterator<Item = usize>,
    dependencies: impl Fn(usize) -> I,
) -> Order {
    let mut order = Order::default();
    let mut visits = vec![Visit::Waiting; count];
    // One report is enough for nodes that are in many cycles together.
    let mut reported_below = 0;
    let mut path: Vec<(usize, I)> = Vec::new();
    for root in roots {
        let mut next = Some(root);
        loop {
            match next.map(|node| (node, visits[node])) {
                Some((node, Visit::Waiting)) => {
                    visits[node] = Visit::Open(path.len());
                    path.push((node, dependencies(node)));
                }
                Some((_, Visit::Open(start))) if start >= reported_below => {
                    order.cycles.push(path[start..].iter().map(|&(node, _)| node).collect());
                    reported_below = path.len();
                }
                Some(_) => {}
                None => {
                    if let Some((node, _)) = path.pop() {
                        visits[node] = Visit::Done;
                        order.sorted.push(node);
                        reported_below = reported_below.min(path.len());
                    }
                }
            }
            let Some((_, remaining)) = path.last_mut() else { break };
            next = remaining.next();
        }
    }
    order
}

/// "`A` → `B` → `A`", with the middle of a long route left out.
pub(super) fn route<'n>(cycle: &[usize], name: impl Fn(usize) -> &'n str) -> String {
    let mut steps: Vec<String> = cycle.iter().chain(cycle.first()).map(|&node| format!("`{}`", name(node))).collect();
    if steps.len() > 20 {
        steps.splice(10..steps.len() - 5, ["…".to_owned()]);
    }
    steps.join(" → ")
}

/// Each node of `cycle` with the next.
pub(super) fn steps(cycle: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    cycle.iter().copied().zip(cycle.iter().copied().cycle().skip(1))
}

/// The problem of `cycle`, which points at where each node `verb`s the next. `edges` are those of each node.
pub(super) fn cycle_problem<'n>(
    headline: &str,
    cycle: &[usize],
    edges: &[Vec<(usize, Span)>],
    verb: &str,
    name: impl Fn(usize) -> &'n str,
) -> Diagnostic {
    let marks = steps(cycle).filter_map(|(from, to)| {
        let &(_, span) = edges[from].iter().find(|&&(next, _)| next == to)?;
        Some((span, format!("`{}` {verb} `{}`", name(from), name(to))))
    });
    marked(format!("{headline}: {}", route(cycle, &name)), marks)
}

/// A problem at the first of the steps of a cycle, each a place and a label.
pub(super) fn marked(message: String, mut steps: impl Iterator<Item = (Span, String)>) -> Diagnostic {
    let Some((span, label)) = steps.next() else { return Diagnostic::general(message) };
    let problem = Diagnostic::at(span, message).label(label);
    steps.take(SHOWN_STEPS - 1).fold(problem, |problem, (span, label)| problem.related(span, label))
}
