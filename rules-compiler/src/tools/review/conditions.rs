//! Conditions that the inputs' ranges decide. Each becomes a *probe*: a formula that is true where the rule acts.

use super::cases::Environment;
use super::{Aspect, Verdicts};
use crate::base::Span;
use crate::base::diagnostic::Diagnostic;
use crate::base::id::TermId;
use crate::check::Condition;
use crate::check::term::{Formula, Node, Term};
use crate::check::{Sheet, Start, Variable};
use crate::lang::{Datum, Format};
use crate::middle::lower;
use crate::middle::optimize::optimize_with_probes;
use crate::pipeline::{Rules, Tuning};
use crate::program::Body;
use std::ops::ControlFlow;

/// Branches to examine in one formula.
const MOST_BRANCHES: usize = 64;

struct Probe {
    formula: Formula,
    span: Span,
    aspect: Aspect,
    message: String,
    /// The probe of the branch that this is in. If that is idle, saying so is enough.
    parent: Option<usize>,
}

pub(super) fn judge(rules: &Rules, verdicts: &mut Verdicts) {
    let checked = &rules.checked();
    let probes: Vec<Vec<Probe>> = checked.sheets.iter().map(|sheet| probes(sheet, rules)).collect();
    if probes.iter().all(Vec::is_empty) {
        return;
    }
    let plain = rules.code(Tuning::Plain);
    let mut bodies: Vec<Vec<Body>> = Vec::new();
    for ((sheet, code), probes) in checked.sheets.iter().zip(&plain.sheets).zip(&probes) {
        let lower = |formula: &Formula| lower::query(formula, &checked.tables, Some((sheet, code))).ok();
        // One that reads `value()` or its owner cannot stand alone, and is taken to hold.
        let holds = Formula::constant(Datum::Boolean(true), Format::Boolean, sheet.span);
        bodies.push(probes.iter().filter_map(|probe| lower(&probe.formula).or_else(|| lower(&holds))).collect());
    }
    let program = optimize_with_probes(plain, rules.schema(), &mut bodies);
    for (((sheet, code), probes), bodies) in rules.schema().sheets.iter().zip(&program.sheets).zip(probes).zip(&bodies)
    {
        let environment = Environment::of_sheet(sheet, code, &checked.tables, &program.names);
        let mut idle = Vec::new();
        for (probe, body) in probes.into_iter().zip(bodies) {
            let is_unreached = probe.parent.is_some_and(|parent| idle[parent]);
            let is_idle = !is_unreached && never_holds(body, &environment);
            idle.push(is_unreached || is_idle);
            verdicts.record(probe.span, probe.aspect, is_idle.then(|| Diagnostic::at(probe.span, probe.message)));
        }
    }
}

fn never_holds(probe: &Body, environment: &Environment<'_>) -> bool {
    let mut is_false = false;
    environment.cases(probe, |case| {
        let Ok(guess) = case.run(probe, &mut |_| {}) else { return ControlFlow::Continue(()) };
        is_false = guess == Some(Datum::Boolean(false));
        if is_false { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    is_false
}

fn probes(sheet: &Sheet, rules: &Rules) -> Vec<Probe> {
    let mut probes = Vec::new();
    let whole = |formula: &Formula, span, message| Probe {
        formula: formula.clone(),
        span,
        aspect: Aspect::Holds,
        message,
        parent: None,
    };
    for variable in &sheet.variables {
        if let Start::Formula(formula) = &variable.start {
            branches(formula, &mut probes);
        }
        for modifier in variable.stack.modifiers() {
            branches(&modifier.amount, &mut probes);
            probes.extend(modifier.condition.as_deref().map(|Condition { written, formula: condition }| {
                let message = format!("this modifier of `{}` never applies: `{written}` cannot hold", variable.name);
                whole(condition, modifier.span, message)
            }));
        }
    }
    for gate in &sheet.holdable.gates {
        let Variable { name, span, start: Start::Formula(condition), .. } = &sheet.variables[gate.variable] else {
            continue;
        };
        let message = match gate.object {
            Some(_) => format!("`{name}` never acts: its `WHILE` cannot hold"),
            None => "this never grants anything: its `IF` cannot hold".to_owned(),
        };
        probes.push(whole(condition, *span, message));
    }
    for (&id, requirements) in &sheet.formulas.requirements {
        probes.extend(requirements.iter().map(|Condition { written, formula: requirement }| {
            let name = sheet.stats.scopes.object_name(id, &rules.checked().tables);
            let message = format!("the game can never add `{name}`: `{written}` cannot hold");
            whole(requirement, requirement.span, message)
        }));
    }
    probes
}

/// Conditions, and whether each holds.
type Route = Vec<(TermId, bool)>;

/// Adds a probe for each side of each `if`, `ifs` and `switch` that is not in a function.
fn branches(formula: &Formula, probes: &mut Vec<Probe>) {
    if formula.nodes.len() == 1 {
        return;
    }
    let parts = |node: &Node| node.term.operands().into_iter().chain(node.term.branches().into_iter().flatten());
    let mut uses = vec![0_usize; formula.nodes.len()];
    formula.nodes.iter().flat_map(parts).for_each(|part| uses[part] += 1);
    let mut is_seen = vec![false; uses.len()];
    let last = probes.len() + MOST_BRANCHES;
    let mut pending: Vec<(TermId, Route, Option<usize>)> = vec![(formula.root, Route::new(), None)];
    while let Some((id, route, parent)) = pending.pop().filter(|_| probes.len() < last) {
        if std::mem::replace(&mut is_seen[id], true) {
            continue;
        }
        // Another route may lead to a shared term.
        let (route, parent) = if uses[id] > 1 { Default::default() } else { (route, parent) };
        let node = &formula.nodes[id];
        let (&Term::If { condition, then, otherwise }, true) = (&node.term, node.is_written_case) else {
            pending.extend(parts(node).map(|part| (part, route.clone(), parent)));
            continue;
        };
        let span = Some(formula.nodes[condition].span).filter(|&span| node.span.contains(span)).unwrap_or(node.span);
        let when = if route.is_empty() { "" } else { " when it is reached" };
        for (branch, holds, aspect, verdict) in [
            (then, true, Aspect::Holds, format!("never holds{when}, so its value is never used")),
            (otherwise, false, Aspect::Fails, format!("always holds{when}, so what follows is never used")),
        ] {
            let route = [&route[..], &[(condition, holds)]].concat();
            let formula = takes(formula, &route);
            let message = format!("this condition {verdict}");
            pending.push((branch, route, Some(probes.len())));
            probes.push(Probe { formula, span, aspect, message, parent });
        }
        pending.push((condition, route, parent));
    }
}

/// Whether `formula` takes `route`.
fn takes(formula: &Formula, route: &Route) -> Formula {
    let mut nodes = formula.nodes.clone();
    let span = formula.span;
    let mut push = |term| {
        nodes.push(Node::plain(term, Format::Boolean, span));
        TermId::from(nodes.len() - 1)
    };
    let [no, yes] = [false, true].map(|answer| push(Term::Constant(Datum::Boolean(answer))));
    let root = route.iter().rev().fold(yes, |rest, &(condition, holds)| {
        let [then, otherwise] = if holds { [rest, no] } else { [no, rest] };
        push(Term::If { condition, then, otherwise })
    });
    Formula { nodes, root, span, written: span, value: None }
}
