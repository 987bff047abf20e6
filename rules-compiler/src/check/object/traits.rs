//! Stacks, durations and slots.

use super::Declared;
use crate::base::Span;
use crate::base::diagnostic::{Diagnostic, Diagnostics, Outcome};
use crate::check::Checked;
use crate::check::sheet::Stats;
use crate::lang::Format;
use crate::program::schema::{Object, Scope};
use crate::source::Snippet;
use crate::syntax::literal::Literal;
use crate::syntax::model;
use crate::syntax::model::cell::Cell;
use rules_runtime::objects::catalog::COMPUTED;
use rules_runtime::objects::{MOST_ALTERNATIVES, MOST_PIECES, Stacking};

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

/// Every object of the sheet, so far without its links to others.
pub(in crate::check) fn objects(
    declared: &[Declared<'_, '_>],
    stats: &Stats,
    checked: &Checked,
    diagnostics: &mut Diagnostics,
) -> Vec<Object> {
    let plain = |&span: &Span| Object {
        span,
        most: 1,
        stacking: Stacking::Refresh,
        duration: 0,
        slots: Vec::new(),
        size: 1,
        grants: Vec::new(),
        blocked: Vec::new(),
    };
    let mut objects: Vec<Object> =
        stats.scopes.iter().flat_map(|scope| checked.tables[scope.table].row_spans.iter().map(plain)).collect();
    for Declared { scope, row, written } in declared {
        let scope = &stats.scopes[*scope];
        let object = &mut objects[scope.object(*row) as usize];
        object.span = written.name.span;
        object.stacking = written.stacking.as_ref().map_or(Stacking::Refresh, |&(stacking, _)| stacking);
        let usual = if object.stacking == Stacking::Separate { MOST_PIECES } else { 1 };
        object.most = amount(written.stacks.as_ref(), "STACKS", MOST_PIECES, diagnostics).unwrap_or(usual);
        object.duration = match &written.duration {
            Some(duration) if is_formula(duration) => COMPUTED,
            duration => amount(duration.as_ref().map(|ticks| &ticks.cell), "DURATION", i32::MAX as u32, diagnostics)
                .unwrap_or(0),
        };
        if let Some((Stacking::Separate, word)) = written.stacking.as_ref().filter(|_| scope.is_exclusive) {
            diagnostics.report(Diagnostic::at(
                word.span,
                "an `EXCLUSIVE` scope has one effect at a time, so none is `SEPARATE`",
            ));
        }
        equip(object, written, scope.is_exclusive, stats, checked, diagnostics);
    }
    objects
}

/// A plain number is taken at its word, so that `2.5` is refused and not rounded.
pub(super) fn is_formula(duration: &model::formula::Amount<'_>) -> bool {
    duration.cell.number().is_none() && Literal::from(&duration.cell).value(Format::Integer).is_none()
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
        _ if written.stacking.as_ref().is_some_and(|&(stacking, _)| stacking != Stacking::Separate) => {
            "an item's pieces are always separate, so it cannot have another `STACKING`".to_owned()
        }
        _ => {
            object.most = MOST_PIECES;
            return object.stacking = Stacking::Separate;
        }
    };
    diagnostics.report(Diagnostic::at(first.span, conflict));
}
