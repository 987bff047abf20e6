//! What lets objects act, and what holds them back: `GRANT`, `WHILE` and `IMMUNE`.

use super::Declared;
use super::aim::{Groups, rows};
use super::traits::scope;
use crate::base::diagnostic::{Diagnostic, Diagnostics, Outcome};
use crate::base::id::ObjectId;
use crate::base::{Span, limits};
use crate::check::formula::Checker;
use crate::check::sheet::Stats;
use crate::check::{Checked, Variable, order, tidy};
use crate::lang::Format;
use crate::lang::operation::Aspect;
use crate::program::schema::{Gate, Holdable};
use crate::syntax::model::{self, Grant};

/// Some objects, each with the place that names it.
type Named = Vec<(ObjectId, Span)>;

/// Where the links between objects are written. Each list has an entry for each object.
pub(in crate::check) struct Links {
    /// What it grants, with a condition or without.
    pub(in crate::check) grants: Vec<Named>,
    /// What it is `IMMUNE` to.
    pub(in crate::check) blocked: Vec<Named>,
}

struct Linker<'l> {
    groups: &'l Groups<'l>,
    stats: &'l Stats,
    checked: &'l Checked,
    holdable: &'l mut Holdable,
    variables: &'l mut Vec<Option<Variable>>,
    diagnostics: &'l mut Diagnostics,
}

/// Links the objects of `holdable`, and adds a variable for each gate. Gives nothing if grants go round in a circle.
#[expect(clippy::too_many_arguments, reason = "it reads most of a sheet")]
pub(in crate::check) fn links(
    sheet: &model::Sheet<'_>,
    declared: &[Declared<'_, '_>],
    groups: &Groups<'_>,
    stats: &Stats,
    checked: &Checked,
    holdable: &mut Holdable,
    variables: &mut Vec<Option<Variable>>,
    diagnostics: &mut Diagnostics,
) -> Option<Links> {
    let mut links =
        Links { grants: vec![Vec::new(); holdable.objects.len()], blocked: vec![Vec::new(); holdable.objects.len()] };
    let mut linker = Linker { groups, stats, checked, holdable, variables, diagnostics };
    linker.grants(&sheet.grants, None);
    for object @ Declared { written, .. } in declared {
        let id = linker.id(object);
        links.grants[id as usize] = linker.grants(&written.grants, Some(object));
        let blocked: Named =
            written.immunities.iter().flat_map(|grant| linker.named(grant).unwrap_or_default()).collect();
        let ids = &mut linker.holdable.objects[id as usize].blocked;
        ids.extend(blocked.iter().map(|&(object, _)| object));
        ids.sort_unstable();
        ids.dedup();
        links.blocked[id as usize] = blocked;
        if !written.conditions.is_empty() {
            linker.gate(&written.name, &written.conditions, Some(object), None);
        }
    }
    check_chains(&links.grants, stats, checked, diagnostics).then_some(links)
}

impl Linker<'_> {
    fn id(&self, object: &Declared<'_, '_>) -> ObjectId {
        self.stats.scopes[object.scope].object(object.row)
    }

    fn named(&mut self, grant: &Grant<'_>) -> Outcome<Named> {
        let scope = scope(&grant.scope, self.stats, self.checked, self.diagnostics)?;
        let held = &self.stats.scopes[scope];
        let rows = match held.row(&grant.object, &self.checked.tables) {
            Some(_) => vec![super::traits::row(&grant.object, held, self.checked, self.diagnostics)?],
            None => rows(&grant.object, scope, self.groups, self.stats, self.checked, self.diagnostics)?,
        };
        self.diagnostics.spend(rows.len().saturating_sub(1), grant.object.span)?;
        Ok(rows.into_iter().map(|row| (held.object(row), grant.object.span)).collect())
    }

    /// Links the grants of an object, or else of the sheet. Gives all that they name.
    fn grants(&mut self, grants: &[Grant<'_>], grantor: Option<&Declared<'_, '_>>) -> Named {
        let own = grantor.map(|grantor| self.id(grantor));
        let place = |grant: &Grant<'_>| grant.condition.as_ref().map(|condition| condition.text.span);
        let mut all = Named::new();
        for together in grants.chunk_by(|a, b| place(a) == place(b)) {
            let first = all.len();
            for grant in together {
                let named = self.named(grant).unwrap_or_default();
                // One that grants its whole group means the others.
                all.extend(named.iter().filter(|&&(object, _)| named.len() == 1 || Some(object) != own));
            }
            let objects: Vec<ObjectId> = all[first..].iter().map(|&(object, _)| object).collect();
            match (&together[0].condition, own) {
                (Some(condition), _) => {
                    self.gate(&together[0].object, std::slice::from_ref(condition), grantor, Some(objects))
                }
                (None, Some(own)) => self.holdable.objects[own as usize].grants.extend(objects),
                (None, None) => self.holdable.always.extend(objects),
            }
        }
        for &(item, span) in
            all.iter().filter(|&&(granted, _)| !self.holdable.objects[granted as usize].slots.is_empty())
        {
            let problem = Diagnostic::at(span, "this object goes in a slot, so only the game can install it");
            self.diagnostics.report(problem.related(self.holdable.objects[item as usize].span, "it has `SLOTS`"));
        }
        all
    }

    /// Adds the gate that `grants` objects while its owner acts, or else that of the owner's `WHILE`.
    fn gate(
        &mut self,
        name: &str,
        conditions: &[model::formula::Formula<'_>],
        owner: Option<&Declared<'_, '_>>,
        grants: Option<Vec<ObjectId>>,
    ) {
        let name = tidy(name);
        let trees: Vec<_> = conditions.iter().map(|condition| &*condition.tree).collect();
        let checker = Checker::new(self.checked, Some(self.stats), self.diagnostics).needed_by(&name);
        let guard = if grants.is_some() { Aspect::Acts } else { Aspect::IsHeld };
        let formula = checker.with_owner(owner.map(|owner| (owner.scope, Some(owner.row)))).finish_gate(guard, &trees);
        let Ok(formula) = formula else { return };
        let object = owner.filter(|_| grants.is_none()).map(|owner| self.id(owner));
        self.holdable.gates.push(Gate {
            variable: self.variables.len().into(),
            object,
            grants: grants.unwrap_or_default(),
        });
        self.variables.push(Some(Variable::hidden(name, conditions[0].text.span, Format::Boolean, formula)));
    }
}

/// Refuses grants that lead back to where they started, or that go on for too long. Tells whether there are none.
fn check_chains(
    grants: &[Vec<(ObjectId, Span)>],
    stats: &Stats,
    checked: &Checked,
    diagnostics: &mut Diagnostics,
) -> bool {
    if grants.iter().all(Vec::is_empty) {
        return true;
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
    order.cycles.is_empty() && depths.iter().all(|&depth| depth <= limits::NESTING)
}
