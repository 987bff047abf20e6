//! Limits and the sizes of slots. Each is a variable of the sheet that the game does not see.

use crate::base::Span;
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::base::id::VariableId;
use crate::base::names::Names;
use crate::check::formula::{Checker, Excess};
use crate::check::sheet::Stats;
use crate::check::term::{Formula, Term};
use crate::check::{Checked, Variable, tidy};
use crate::lang::operation::{Builtin, Op};
use crate::lang::{Datum, Format};
use crate::program::schema::{Limit, LimitKind};
use crate::syntax::model;
use std::collections::BTreeMap;

/// The slots of all sheets, which share one Rust type.
pub(in crate::check) fn slot_names(
    sheets: &[&model::Sheet<'_>],
    first: &[String],
    diagnostics: &mut Diagnostics,
) -> Names<usize> {
    let mut all = Names::new("slot");
    let declared = || sheets.iter().flat_map(|sheet| &sheet.slots);
    for slot in first.iter().filter_map(|name| declared().find(|slot| rules_runtime::case::same_name(&slot.name, name)))
    {
        _ = all.declare(&tidy(&slot.name), slot.name.span, diagnostics);
    }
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
        let name = format!("the size of {}", tidy(&slot.name));
        let size = Checker::new(checked, Some(stats), diagnostics)
            .needed_by(&name)
            .finish(&slot.size.tree, Some(Format::Number))
            .ok();
        let written = size.as_ref().and_then(|size| size.as_constant()?.as_number());
        let is_possible = written.is_none_or(|size: f64| size >= 0.0 && f64::from(size as i32) == size);
        if !is_possible {
            let name = &slot.name;
            let most = i32::MAX;
            let message =
                format!("the size of `{name}` must be a whole number from 0 to {most}, but is `{}`", slot.size.text);
            diagnostics.report(Diagnostic::at(slot.size.text.span, message));
        }
        let size = size.filter(|_| is_possible);
        let zero = Formula::constant(Datum::Number(0.0), Format::Number, slot.size.text.span);
        sizes[position] = Some(variables.len().into());
        variables.push(size.map(|size| Variable {
            bounds: [Some(zero), None],
            ..Variable::hidden(name, slot.name.span, Format::Integer, size)
        }));
    }
    sizes
}

/// The size of a slot, which is infinite unless it is constant, and where that slot is declared.
type Offer = (f64, Span);

/// Reports the items that no sheet can ever install.
pub(in crate::check) fn refuse_homeless_items(checked: &Checked, diagnostics: &mut Diagnostics) {
    // For each declaration of an item, the largest slot that any sheet offers it.
    let mut items: BTreeMap<Span, (&str, u32, Option<Offer>)> = BTreeMap::new();
    for sheet in checked.sheets.iter().filter(|sheet| !sheet.stats.damaged) {
        let size_of = |&slot: &u32| {
            let size = sheet.variables.get(sheet.holdable.slots[slot as usize]?.index());
            let constant = size.and_then(|size| Some((size.constant_start()?, size.span)));
            Some(constant.unwrap_or((f64::INFINITY, sheet.span)))
        };
        for (id, item) in (0..).zip(&sheet.holdable.objects).filter(|(_, object)| !object.slots.is_empty()) {
            let (.., largest) = items.entry(item.span).or_insert((
                sheet.stats.scopes.object_name(id, &checked.tables),
                item.size,
                None,
            ));
            *largest = item.slots.iter().filter_map(size_of).chain(*largest).max_by(|a, b| a.0.total_cmp(&b.0));
        }
    }
    for (span, (name, needed, largest)) in items {
        let problem = Diagnostic::at(span, format!("`{name}` fits no slot"));
        match largest {
            None => _ = diagnostics.report(problem.help("its slots belong to other sheets: declare one under its own")),
            // A size of 0 is how a default says that only some hulls have the slot, and a layer may fill it in.
            Some((0.0, slot)) => diagnostics.warn(
                problem
                    .related(slot, "this slot's size is always 0")
                    .help("make the size a formula, so that hulls and items can change it"),
            ),
            Some((size, slot)) if size < needed.into() => {
                let problem = problem.label(format!("it takes {needed} positions"));
                diagnostics.report(problem.related(slot, format!("its largest slot has {size}")));
            }
            Some(_) => {}
        }
    }
}

pub(in crate::check) fn limits(
    sheet: &model::Sheet<'_>,
    stats: &Stats,
    checked: &Checked,
    variables: &mut Vec<Option<Variable>>,
    diagnostics: &mut Diagnostics,
) -> Vec<Limit> {
    let mut limits = Vec::new();
    for model::formula::Formula { text: written, tree } in &sheet.limits {
        let checker = Checker::new(checked, Some(stats), diagnostics).needed_by("LIMIT");
        let Ok(Excess { formula: excess, is_measured }) = checker.finish_limit(tree) else {
            continue;
        };
        if excess.as_constant().and_then(Datum::as_number).is_some_and(|excess| excess > 0.0) {
            diagnostics.report(Diagnostic::at(written.span, "this limit can never hold"));
        }
        let kind = LimitKind::Written { text: tidy(written), is_measured };
        limits.push(Limit { kind, span: written.span, excess: variables.len().into() });
        variables.push(Some(Variable::hidden("LIMIT".to_owned(), written.span, Format::Number, excess)));
    }
    limits
}

/// Makes a limit of each end of an input's range that moves, so that expiry and new rules are not held back by it.
pub(in crate::check) fn range_ends(variables: &mut Vec<Option<Variable>>, stats: &Stats) -> Vec<Limit> {
    let mut limits = Vec::new();
    for input in (0..stats.types.len()).map(VariableId::from) {
        for (side, is_least) in [true, false].into_iter().enumerate() {
            let Some(variable) = &variables[input] else { continue };
            let Some(formula) = variable.moving_ends()[side].cloned() else { continue };
            let Variable { name, span, .. } = variable;
            let end = VariableId::from(variables.len());
            let mut sides = vec![Term::Input(input), Term::Variable(end)];
            if is_least {
                sides.reverse();
            }
            let difference = Term::Apply(Op::Builtin(Builtin::Subtract), vec![0.into(), 1.into()]);
            let excess = Formula::of_numbers(sides.into_iter().chain([difference]), *span);
            let hidden =
                [formula, excess].map(|formula| Some(Variable::hidden(name.clone(), *span, Format::Number, formula)));
            limits.push(Limit {
                kind: LimitKind::RangeEnd { input, end, is_least },
                span: *span,
                excess: (end.index() + 1).into(),
            });
            variables.extend(hidden);
        }
    }
    limits
}
