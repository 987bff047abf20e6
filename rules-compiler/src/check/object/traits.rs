//! Stacks, durations, slots, grants and requirements.

use super::Declared;
use crate::base::diagnostic::{Diagnostic, Diagnostics, Outcome};
use crate::base::id::ObjectId;
use crate::base::{Span, limits};
use crate::check::formula::Checker;
use crate::check::sheet::Stats;
use crate::check::{Checked, Condition, order, tidy};
use crate::lang::Format;
use crate::program::schema::{Object, Scope};
use crate::source::Snippet;
use crate::syntax::literal::Literal;
use crate::syntax::model;
use crate::syntax::model::cell::Cell;
use rules_runtime::objects::{MOST_ALTERNATIVES, MOST_PIECES};
use std::collections::BTreeMap;

/// The position among `stats` of the scope called `name`.
pub(super) fn scope(
    name: &Snippet<'_>,
    stats: &Stats,
    checked: &Checked,
    diagnostics: &mut Diagnostics,
) -> Outcome<usize> {
    stats
        .scopes
        .find(name, &stats.sheet, &checked.tables)
        .map_err(|problem| diagnostics.report(problem.placed(name.span)))
}

/// The row of the object called `name`.
pub(super) fn row(
    name: &Snippet<'_>,
    scope: &Scope,
    checked: &Checked,
    diagnostics: &mut Diagnostics,
) -> Outcome<usize> {
    match scope.row(name, &checked.tables) {
        Some(row) => {
            diagnostics.refer(name.span, checked.tables[scope.table].row_spans[row]);
            Ok(row)
        }
        None if checked.tables[scope.table].damaged => Err(diagnostics.earlier()),
        None => {
            let problem = scope.no_object(name, &checked.tables, diagnostics);
            diagnostics.fail(problem.placed(name.span))
        }
    }
}

pub(in crate::check) fn granted(
    grants: &[model::Grant<'_>],
    stats: &Stats,
    checked: &Checked,
    diagnostics: &mut Diagnostics,
) -> Vec<(ObjectId, Span)> {
    let mut resolve = |grant: &model::Grant<'_>| {
        let scope = &stats.scopes[scope(&grant.scope, stats, checked, diagnostics)?];
        Outcome::Ok((scope.object(row(&grant.object, scope, checked, diagnostics)?), grant.object.span))
    };
    grants.iter().filter_map(|grant| resolve(grant).ok()).collect()
}

/// Every object of the sheet. `always` is what the rules themselves grant.
pub(in crate::check) fn objects(
    declared: &[Declared<'_, '_>],
    always: &[(ObjectId, Span)],
    requirements: &mut BTreeMap<ObjectId, Vec<Condition>>,
    stats: &Stats,
    checked: &Checked,
    diagnostics: &mut Diagnostics,
) -> Vec<Object> {
    let plain = |&span: &Span| Object { span, most: 1, duration: 0, slots: Vec::new(), size: 1, grants: Vec::new() };
    let mut objects: Vec<Object> =
        stats.scopes.iter().flat_map(|scope| checked.tables[scope.table].row_spans.iter().map(plain)).collect();
    let mut grants = vec![Vec::new(); objects.len()];
    for Declared { scope, row, written } in declared {
        let id = stats.scopes[*scope].object(*row) as usize;
        grants[id] = granted(&written.grants, stats, checked, diagnostics);
        let object = &mut objects[id];
        object.span = written.name.span;
        object.grants = grants[id].iter().map(|&(granted, _)| granted).collect();
        object.most = amount(written.stacks.as_ref(), "STACKS", MOST_PIECES, diagnostics).unwrap_or(1);
        object.duration = amount(written.duration.as_ref(), "DURATION", i32::MAX as u32, diagnostics).unwrap_or(0);
        equip(object, written, stats.scopes[*scope].is_exclusive, stats, checked, diagnostics);
        for model::formula::Formula { text, tree } in &written.requirements {
            let checker = Checker::new(checked, Some(stats), diagnostics)
                .needed_by(&written.name)
                .with_owner(Some((*scope, Some(*row))));
            if let Ok(formula) = checker.finish(tree, Some(Format::Boolean)) {
                requirements.entry(id as ObjectId).or_default().push(Condition { written: tidy(text), formula });
            }
        }
    }
    for &(item, span) in
        grants.iter().flatten().chain(always).filter(|&&(granted, _)| !objects[granted as usize].slots.is_empty())
    {
        let problem = Diagnostic::at(span, "this object goes in a slot, so only the game can install it");
        diagnostics.report(problem.related(objects[item as usize].span, "it has `SLOTS`"));
    }
    check_chains(&grants, stats, checked, diagnostics);
    objects
}

/// A whole number from 1 to `most`.
fn amount(cell: Option<&Cell<'_>>, token: &str, most: u32, diagnostics: &mut Diagnostics) -> Option<u32> {
    let text = &cell?.text;
    let number = Literal::from(cell?).value(Format::Integer).and_then(|datum| datum.as_number());
    let amount = number.filter(|number| (1.0..=f64::from(most)).contains(number)).map(|number| number as u32);
    if amount.is_none() {
        diagnostics.report(Diagnostic::at(
            text.span,
            format!("`{token}` must be a whole number from 1 to {most}, but is `{text}`"),
        ));
    }
    amount
}

/// Makes an object with `SLOTS` an item.
fn equip(
    object: &mut Object,
    written: &model::Object<'_>,
    is_exclusive: bool,
    stats: &Stats,
    checked: &Checked,
    diagnostics: &mut Diagnostics,
) {
    object.size = amount(written.size.as_ref(), "SIZE", i32::MAX as u32, diagnostics).unwrap_or(1);
    let Some(first) = written.slots.first() else {
        if let Some(size) = &written.size {
            diagnostics.report(Diagnostic::at(
                size.text.span,
                format!("`{}` has a `SIZE`, but no `SLOTS` to take it up in", written.name),
            ));
        }
        return;
    };
    for name in &written.slots {
        checked.slot_names.refer(name, name.span, diagnostics);
        match checked.slot_names.resolve(name, diagnostics) {
            Ok(slot) if !object.slots.contains(&(slot as u32)) => object.slots.push(slot as u32),
            Ok(_) => {}
            // Its declaration may be in what could not be read.
            Err(_) if stats.damaged => {}
            Err(problem) => {
                _ = diagnostics.report(problem.placed(name.span).help(format!("to declare it, write `SLOT:{name}|1`")))
            }
        }
    }
    let conflict = match (&written.duration, is_exclusive) {
        _ if object.slots.len() > MOST_ALTERNATIVES => format!("an item can list at most {MOST_ALTERNATIVES} slots"),
        (Some(_), _) => "an item stays until it is uninstalled, so it cannot have a `DURATION`".to_owned(),
        (_, true) => "an item cannot be in an `EXCLUSIVE` scope: a slot of size 1 does the same".to_owned(),
        _ if written.stacks.is_some() => {
            "an item's pieces are its stacks, so it cannot have `STACKS`: the size of its slot limits them".to_owned()
        }
        _ => return object.most = MOST_PIECES,
    };
    diagnostics.report(Diagnostic::at(first.span, conflict));
}

/// Refuses grants that lead back to where they started, or that go on for too long.
fn check_chains(grants: &[Vec<(ObjectId, Span)>], stats: &Stats, checked: &Checked, diagnostics: &mut Diagnostics) {
    if grants.iter().all(Vec::is_empty) {
        return;
    }
    let name = |object: usize| stats.scopes.object_name(object as u32, &checked.tables);
    // The members of an `EXCLUSIVE` scope all depend on whatever grants any of them, so they count as one.
    let node = |object: usize| {
        Some(stats.scopes.of_object(object as u32))
            .filter(|scope| scope.is_exclusive)
            .map_or(object, |scope| scope.objects.start as usize)
    };
    let mut edges: Vec<Vec<(usize, usize, Span)>> = vec![Vec::new(); grants.len()];
    for (grantor, grants) in grants.iter().enumerate() {
        edges[node(grantor)].extend(grants.iter().map(|&(granted, span)| (grantor, granted as usize, span)));
    }
    let order =
        order::sort(edges.len(), 0..edges.len(), |from| edges[from].iter().map(|&(_, granted, _)| node(granted)));
    for cycle in &order.cycles {
        let link =
            |(from, to): (usize, usize)| edges[from].iter().copied().find(|&(_, granted, _)| node(granted) == to);
        let links: Vec<_> = order::steps(cycle).filter_map(link).collect();
        let mark = |&(grantor, granted, span): &(usize, usize, Span)| {
            (span, format!("`{}` grants `{}`", name(grantor), name(granted)))
        };
        // Within an `EXCLUSIVE` scope, the route goes on from the member that is granted to the one that grants.
        let mut route: Vec<usize> = links.iter().flat_map(|&(grantor, granted, _)| [grantor, granted]).collect();
        route.dedup();
        let start = route[0];
        if route.len() > 1 {
            route.pop_if(|last| *last == start);
        }
        let message = format!("grants lead back to where they started: {}", order::route(&route, name));
        let problem = order::marked(message, links.iter().map(mark));
        diagnostics.report(if route.len() == links.len() {
            problem
        } else {
            problem.help("a member of an `EXCLUSIVE` scope cannot lead to another, which would replace it")
        });
    }
    let mut depths = vec![0; edges.len()];
    for &from in &order.sorted {
        depths[from] = edges[from].iter().map(|&(_, granted, _)| depths[node(granted)] + 1).max().unwrap_or(0);
        if depths[from] == limits::NESTING + 1 {
            diagnostics.report(Diagnostic::at(
                edges[from][0].2,
                format!("this starts a chain of more than {} grants", limits::NESTING),
            ));
        }
    }
}
