//! The limits on how many things the rules declare.

use crate::base::Span;
use crate::base::diagnostic::{Diagnostic, Diagnostics, Outcome};
use crate::base::limits::{CELLS, KINDS, OBJECTS, STATS};
use crate::syntax::model::Model;

/// Refuses a model that would take too long to check.
pub(crate) fn admit(model: &Model<'_>, diagnostics: &mut Diagnostics) -> Outcome<()> {
    let Model { tables, sheets, scopes, .. } = model;
    let mut within = |limit: usize, what: &str, amounts: &mut dyn Iterator<Item = (Span, usize)>| {
        let mut total = 0_usize;
        for (span, amount) in amounts {
            total = total.saturating_add(amount);
            if total > limit {
                let problem = Diagnostic::at(span, format!("there are more than {limit} {what}"));
                return diagnostics.fail(problem.label("the limit is passed here"));
            }
        }
        Ok(())
    };
    within(KINDS, "sheets", &mut sheets.iter().map(|sheet| (sheet.name.span, 1)))?;
    within(KINDS, "scopes", &mut scopes.iter().map(|scope| (scope.name.span, 1)))?;
    for sheet in sheets {
        within(KINDS, "slots in one sheet", &mut sheet.slots.iter().map(|slot| (slot.name.span, 1)))?;
    }
    // A scope names a sheet again each time that it is declared.
    let holders = |scope: &crate::syntax::model::Scope<'_>| scope.sheets.len().min(sheets.len());
    let stats = sheets.iter().flat_map(|sheet| &sheet.variables).map(|stat| (stat.name.span, 1));
    let locals = scopes.iter().flat_map(|scope| scope.locals.iter().map(|local| (local.name.span, holders(scope))));
    within(STATS, "stats in all sheets together", &mut stats.chain(locals))?;
    let mut objects = scopes.iter().map(|scope| (scope.name.span, scope.objects.len() * holders(scope)));
    within(OBJECTS, "objects in all sheets together", &mut objects)?;
    let mut cells = tables.iter().map(|table| (table.name.span, table.rows.len().saturating_mul(table.columns.len())));
    within(CELLS, "cells in all tables together", &mut cells)
}

/// The problem with a table at `span` that passes the limit by itself.
pub(crate) fn too_many_cells(span: Span) -> Diagnostic {
    Diagnostic::at(span, format!("there are more than {CELLS} cells in all tables together"))
        .label("the limit is passed here")
}
