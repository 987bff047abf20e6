//! Where conditions and immunity decide which objects act, objects are nodes among a sheet's variables.
//!
//! Each object has one node for being held and one for acting. So has each scope, for all of its objects together.

use super::dependencies::Edges;
use super::object::Links;
use super::term::{Formula, Term};
use super::{Variable, order};
use crate::base::diagnostic::{Diagnostic, Diagnostics, Outcome};
use crate::base::id::{ObjectId, TermId, VariableId};
use crate::base::{Span, limits};
use crate::lang::Datum;
use crate::lang::operation::{Among, Aspect, Op, Question};
use crate::lang::table::Tables;
use crate::program::schema::{Holdable, Scopes};
use std::ops::Range;

pub(super) struct Sway<'s> {
    pub(super) variables: &'s [Option<Variable>],
    pub(super) holdable: &'s Holdable,
    pub(super) scopes: &'s Scopes,
}

impl Sway<'_> {
    fn held(&self, object: ObjectId) -> usize {
        self.variables.len() + 2 * object as usize
    }

    fn acts(&self, object: ObjectId) -> usize {
        self.held(object) + 1
    }

    fn all_held(&self, scope: usize) -> usize {
        self.held((self.holdable.objects.len() + scope) as ObjectId)
    }

    fn all_act(&self, scope: usize) -> usize {
        self.all_held(scope) + 1
    }

    /// Adds the nodes of objects and scopes to `edges`, which has those of the variables.
    pub(super) fn add_edges(&self, links: &Links, edges: &mut Edges) {
        for (variable, edges) in self.variables.iter().zip(&mut *edges) {
            edges.extend(variable.iter().flat_map(|variable| self.objects_read(variable)));
        }
        edges.resize(self.all_held(self.scopes.len()), Vec::new());
        for (position, scope) in self.scopes.iter().enumerate() {
            for id in scope.objects.clone() {
                let span = self.holdable.objects[id as usize].span;
                edges[self.acts(id)]
                    .push((if scope.is_exclusive { self.all_held(position) } else { self.held(id) }, span));
                edges[self.all_held(position)].push((self.held(id), span));
                edges[self.all_act(position)].push((self.acts(id), span));
                links.grants[id as usize]
                    .iter()
                    .for_each(|&(granted, span)| edges[self.held(granted)].push((self.acts(id), span)));
            }
        }
        for gate in &self.holdable.gates {
            let Some(variable) = &self.variables[gate.variable] else { continue };
            let nodes = gate
                .object
                .map(|object| self.acts(object))
                .into_iter()
                .chain(gate.grants.iter().map(|&object| self.held(object)));
            nodes.for_each(|node| edges[node].push((gate.variable.index(), variable.span)));
        }
        self.add_immunity(links, edges);
    }

    /// Objects that only the game grants can be immune to each other, since one of them is refused or ends for good.
    fn add_immunity(&self, links: &Links, edges: &mut Edges) {
        let mut is_simple: Vec<bool> = self.holdable.objects.iter().map(|object| object.slots.is_empty()).collect();
        let swayed = self.holdable.grantable().chain(self.holdable.gates.iter().filter_map(|gate| gate.object));
        swayed.for_each(|object| is_simple[object as usize] = false);
        let mut is_steady = is_simple.clone();
        for (blocked, _) in links.blocked.iter().zip(&is_simple).filter(|&(_, &is_simple)| !is_simple) {
            blocked.iter().for_each(|&(object, _)| is_steady[object as usize] = false);
        }
        for (blocker, blocked) in (0..).zip(&links.blocked) {
            let needs_order =
                |object: ObjectId| object != blocker && !(is_steady[blocker as usize] && is_simple[object as usize]);
            for &(object, span) in blocked.iter().filter(|&&(object, _)| needs_order(object)) {
                edges[self.held(object)].push((self.acts(blocker), span));
            }
        }
    }

    fn objects_read(&self, variable: &Variable) -> Vec<(usize, Span)> {
        let mut reads: Vec<_> = variable.owner.iter().map(|owner| (self.acts(owner.object), variable.span)).collect();
        for modifier in variable.stack.modifiers() {
            let objects = modifier.source.into_iter().chain(modifier.owner.map(|owner| owner.object));
            reads.extend(objects.map(|object| (self.acts(object), modifier.span)));
        }
        for (formula, owner) in variable.formulas() {
            reads.extend(
                formula.nodes.iter().filter_map(|node| Some((self.asked(&node.term, formula, owner)?, node.span))),
            );
        }
        reads
    }

    /// The node that `term` asks about. `owner` is the row whose locals its formula sees.
    fn asked(&self, term: &Term, formula: &Formula, owner: Option<usize>) -> Option<usize> {
        let row = |object: TermId| match &formula.nodes[object].term {
            Term::Owner => owner.map(Datum::Row),
            Term::Constant(row) => Some(row.clone()),
            _ => None,
        };
        let (aspect, watched): (Aspect, Range<ObjectId>) = match term {
            Term::Apply(Op::Ask(Question::Object(aspect, among)), object) => {
                (*aspect, among.watched(*aspect, row(object[0]).as_ref()))
            }
            &Term::Local { scope, object, .. } => {
                (Aspect::Acts, Among::own(&self.scopes[scope].objects).watched(Aspect::Acts, row(object).as_ref()))
            }
            _ => return None,
        };
        match watched.len() {
            0 => None,
            1 if aspect == Aspect::IsHeld => Some(self.held(watched.start)),
            1 => Some(self.acts(watched.start)),
            _ => Some(self.all_act(self.scopes.position_of(watched.start))),
        }
    }

    /// For each variable, the gates that it depends on through objects alone. `sorted` has each node after its `edges`.
    pub(super) fn awaits(
        &self,
        sorted: &[usize],
        edges: &Edges,
        diagnostics: &mut Diagnostics,
    ) -> Outcome<Vec<Vec<VariableId>>> {
        let first_object = self.variables.len();
        let mut gates: Vec<Vec<VariableId>> = vec![Vec::new(); edges.len()];
        let mut depths = vec![0; edges.len()];
        for &node in sorted {
            let mut own = Vec::new();
            for &(next, span) in &edges[node] {
                if next >= first_object {
                    if let Some(more) = gates[next].len().checked_sub(1) {
                        diagnostics.spend(more, span)?;
                    }
                    own.extend_from_slice(&gates[next]);
                } else if node >= first_object {
                    own.push(next.into());
                }
                if node.min(next) >= first_object {
                    depths[node] = depths[node].max(depths[next] + 1);
                }
                // One object leads to the next through up to three nodes.
                if depths[node] > 3 * (limits::NESTING + 1) {
                    let message = format!("this is in a chain of more than {} grants and immunities", limits::NESTING);
                    return diagnostics.fail(Diagnostic::at(span, message));
                }
            }
            own.sort_unstable();
            own.dedup();
            gates[node] = own;
        }
        gates.truncate(first_object);
        Ok(gates)
    }

    pub(super) fn cycle_problem(&self, cycle: &[usize], edges: &Edges, tables: &Tables) -> Diagnostic {
        let name = |node: usize| match node.checked_sub(self.variables.len()).map(|node| node / 2) {
            None => self.variables[node].as_ref().map_or("", |variable| &variable.name),
            Some(object) if object < self.holdable.objects.len() => self.scopes.object_name(object as ObjectId, tables),
            Some(scope) => &tables[self.scopes[scope - self.holdable.objects.len()].table].name,
        };
        // An object, its gate and its two nodes all have one name.
        let mut steps: Vec<_> = order::steps(cycle).filter(|&(from, to)| name(from) != name(to)).collect();
        if steps.is_empty() {
            steps.extend(order::steps(cycle).min());
        }
        let marks = steps.iter().filter_map(|&(from, to)| {
            let &(_, span) = edges[from].iter().find(|&&(next, _)| next == to)?;
            Some((span, format!("`{}` depends on `{}`", name(from), name(to))))
        });
        let route: Vec<usize> = steps.iter().map(|&(from, _)| from).collect();
        let problem =
            order::marked(format!("`{}` depends on itself: {}", name(route[0]), order::route(&route, name)), marks);
        problem.help(match cycle.iter().any(|&node| node < self.variables.len()) {
            true => {
                "a condition cannot read what its own object changes; `REQUIRES` is only checked once, before a grant"
            }
            false => {
                "two objects can only be immune to each other if the game alone grants them, and neither has a `WHILE`"
            }
        })
    }
}
