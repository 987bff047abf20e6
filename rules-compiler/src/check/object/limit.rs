//! Limits and the sizes of slots. Each is a variable of the sheet that the game does not see.

use super::Limit;
use crate::check::formula::Checker;
use crate::check::sheet::Stats;
use crate::check::term::Formula;
use crate::check::{Checked, Variable, tidy};
use crate::datum::{Datum, Format};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::formula::parse;
use crate::id::VariableId;
use crate::model;
use crate::names::Names;

/// The slots of all sheets, which share one Rust type.
pub(in crate::check) fn slot_names(sheets: &[&model::Sheet<'_>], diagnostics: &mut Diagnostics) -> Names<usize> {
    let mut all = Names::new("slot");
    for sheet in sheets {
        let mut own = Names::<usize>::new("slot");
        for slot in &sheet.slots {
            if own.declare(&slot.name, slot.name.span, diagnostics).is_ok() && all.get(&slot.name).is_none() {
                _ = all.declare(&tidy(&slot.name), slot.name.span, diagnostics);
            }
        }
    }
    all
}

pub(in crate::check) fn slots(
    sheet: &model::Sheet<'_>,
    stats: &Stats,
    checked: &Checked,
    variables: &mut Vec<Option<Variable>>,
    diagnostics: &mut Diagnostics,
) -> Vec<Option<VariableId>> {
    let mut sizes = vec![None; checked.slot_names.iter().count()];
    for slot in &sheet.slots {
        let Some(position) = checked.slot_names.get(&slot.name) else { continue };
        let expr = parse(&slot.size).map_err(|problem| diagnostics.report(problem));
        let size = expr
            .and_then(|expr| Checker::new(checked, Some(stats), diagnostics).finish(&expr, Some(Format::Number)))
            .ok();
        if size.as_ref().and_then(|size| size.as_constant()?.as_number()).is_some_and(|size| size < 0.0) {
            diagnostics.report(Diagnostic::at(
                slot.size.span,
                format!("the slot `{}` cannot have a negative size", slot.name),
            ));
        }
        let zero = Formula::constant(Datum::Number(0.0), Format::Number, slot.size.span);
        sizes[position] = Some(variables.len().into());
        let name = format!("the size of {}", tidy(&slot.name));
        variables.push(size.map(|size| Variable {
            bounds: [Some(zero), None],
            ..Variable::hidden(name, slot.name.span, Format::Integer, size)
        }));
    }
    sizes
}

pub(in crate::check) fn limits(
    sheet: &model::Sheet<'_>,
    stats: &Stats,
    checked: &Checked,
    variables: &mut Vec<Option<Variable>>,
    diagnostics: &mut Diagnostics,
) -> Vec<Limit> {
    let mut limits = Vec::new();
    for written in &sheet.limits {
        let expr = parse(written).map_err(|problem| diagnostics.report(problem));
        let Ok((excess, is_measured)) =
            expr.and_then(|expr| Checker::new(checked, Some(stats), diagnostics).finish_limit(&expr))
        else {
            continue;
        };
        if excess.as_constant().and_then(Datum::as_number).is_some_and(|excess| excess > 0.0) {
            diagnostics.report(Diagnostic::at(written.span, "this limit can never hold"));
        }
        limits.push(Limit { text: tidy(written), span: written.span, excess: variables.len().into(), is_measured });
        variables.push(Some(Variable::hidden("LIMIT".to_owned(), written.span, Format::Number, excess)));
    }
    limits
}
