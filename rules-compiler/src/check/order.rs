//! Orders things after what they depend on, and finds the cycles that prevent it.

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
    let (mut order, mut visits) = (Order::default(), vec![Visit::Waiting; count]);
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
