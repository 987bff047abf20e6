//! What the properties of each object settle of a modifier that aims at many.
//!
//! `IF=contains(Tags,"Fire")` holds for an object or it does not. So the modifier is left out or loses its condition,
//! and can then be data that needs no code.

use crate::check::Modifier;
use crate::check::faults::certain::{Foresight, Outlook};
use crate::check::term::{Formula, Term};
use crate::lang::Datum;
use crate::lang::table::Tables;
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Default)]
pub(in crate::check) struct Settled {
    /// By scope and text, since thousands of modifiers may share a few conditions. It has what each row has given so far.
    conditions: HashMap<(usize, String), HashMap<usize, Option<Datum>>>,
}

impl Settled {
    /// `modifier` as it is for each of those `rows` of a scope that it can apply to.
    pub(in crate::check) fn of(
        &mut self,
        modifier: &Modifier,
        scope: usize,
        rows: &[usize],
        tables: &Tables,
    ) -> Vec<(usize, Modifier)> {
        let mut condition = modifier.condition.as_ref().map(|condition| {
            (
                self.conditions.entry((scope, condition.written.clone())).or_default(),
                for_each_row(&condition.formula, tables),
            )
        });
        let mut amount = modifier.amount.as_constant().is_none().then(|| for_each_row(&modifier.amount, tables));
        let settle = |&row: &usize| {
            let holds =
                condition.as_mut().and_then(|(known, holds)| known.entry(row).or_insert_with(|| holds(row)).clone());
            if holds == Some(Datum::Boolean(false)) {
                return None;
            }
            let mut settled = modifier.clone();
            settled.condition.take_if(|_| holds.is_some());
            // Dividing by zero is left to fault, with its place.
            let datum = amount.as_mut().and_then(|amount| amount(row));
            if let Some(datum) = datum.filter(|datum| {
                modifier.operation != rules_runtime::Operation::Divide || datum.as_number() != Some(0.0)
            }) {
                settled.amount =
                    Arc::new(Formula::constant(datum, modifier.amount.result().format, modifier.amount.span));
            }
            Some((row, settled))
        };
        rows.iter().filter_map(settle).collect()
    }
}

/// Gives the value of `formula` for the object in a row, if nothing else bears on it.
fn for_each_row<'f>(formula: &'f Formula, tables: &'f Tables) -> impl FnMut(usize) -> Option<Datum> {
    let mut foresight = None;
    move |row| {
        let foresight = foresight.get_or_insert_with(|| Foresight::new(&formula.nodes, tables));
        let read = |term: &Term| matches!(term, Term::Owner).then_some(Datum::Row(row));
        let outlooks = foresight.run(read, &mut |_, op, operands| op.apply(operands.iter().copied(), tables, &[]));
        if let Outlook::Known(datum) = &outlooks[formula.root] { Some(datum.clone()) } else { None }
    }
}
