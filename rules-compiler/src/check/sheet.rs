//! Declares a sheet's variables, and checks them in dependency order.

use super::term::Origin;
use super::variable::{Draft, FormatDefaults, Variable};
use super::{Checked, order, tidy};
use crate::datum::Format;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::id::VariableId;
use crate::model;
use crate::names::Names;
use crate::source::Span;
use rules_runtime::case;

#[derive(Debug)]
pub(crate) struct Sheet {
    pub(crate) name: String,
    pub(crate) span: Span,
    pub(crate) stats: Stats,
    /// As they were declared. Empty if a problem was reported for any of them.
    pub(crate) variables: Vec<Variable>,
    /// Each variable comes after all that it reads.
    pub(crate) order: Vec<VariableId>,
}

/// What formulas know of a sheet's variables.
#[derive(Debug)]
pub(crate) struct Stats {
    pub(super) sheet: String,
    pub(crate) names: Names<VariableId>,
    /// The format of each, and all the texts it can be. `None` until it is known.
    pub(super) types: Vec<Option<(Format, Vec<Origin>)>>,
    /// Whether an unknown name may be one whose declaration could not be read.
    pub(super) damaged: bool,
}

pub(super) fn check(
    written: &model::Sheet<'_>,
    all_sheets: &[&model::Sheet<'_>],
    checked: &Checked,
    defaults: &FormatDefaults,
    diagnostics: &mut Diagnostics,
) -> Sheet {
    let mut stats =
        Stats { sheet: tidy(&written.name), names: Names::new("stat"), types: Vec::new(), damaged: written.damaged };
    let mut drafts: Vec<Draft<'_, '_>> = Vec::new();
    for variable in &written.variables {
        if stats.names.declare(&variable.name, variable.name.span, diagnostics).is_ok() {
            drafts.push(Draft::new(variable, &checked.tables, diagnostics));
        }
    }
    for modifier in &written.modifiers {
        match stats.names.find(&modifier.variable) {
            Ok(variable) => drafts[variable].modifiers.push(modifier),
            Err(_) if stats.damaged => {}
            Err(problem) => _ = diagnostics.report(unknown_target(problem, modifier, &stats, all_sheets)),
        }
    }

    let parsed: Vec<_> = drafts.iter().map(|draft| draft.parse(&stats.names, &checked.tables, diagnostics)).collect();
    let reads: Vec<Vec<(usize, Span)>> =
        parsed.iter().map(|parsed| parsed.reads(&stats.names, &checked.functions)).collect();
    // Inputs go first, so that a refused input is reported before the faults that it would cause.
    let (inputs, others): (Vec<usize>, Vec<usize>) =
        (0..drafts.len()).partition(|&variable| drafts[variable].is_input());
    let order = order::sort(drafts.len(), inputs.into_iter().chain(others), |variable| {
        reads[variable].iter().map(|&(read, _)| read)
    });
    for cycle in &order.cycles {
        diagnostics.report(cycle_problem(cycle, &drafts, &reads));
    }

    stats.types = drafts.iter().map(|draft| draft.declared_format().map(|format| (format, Vec::new()))).collect();
    let mut variables: Vec<Option<Variable>> = drafts.iter().map(|_| None).collect();
    for &id in &order.sorted {
        if let Ok((variable, texts)) = drafts[id].check(&parsed[id], checked, &stats, defaults, diagnostics) {
            stats.types[id] = Some((variable.format, texts));
            variables[id] = Some(variable);
        }
    }
    let variables = variables.into_iter().collect::<Option<_>>().unwrap_or_default();
    let order = order.sorted.into_iter().map(VariableId::from).collect();
    Sheet { name: stats.sheet.clone(), span: written.name.span, stats, variables, order }
}

fn unknown_target(
    problem: Diagnostic,
    modifier: &model::Modifier<'_>,
    stats: &Stats,
    all_sheets: &[&model::Sheet<'_>],
) -> Diagnostic {
    let problem = problem.placed(modifier.variable.span).label(format!("not in the sheet `{}`", stats.sheet));
    let declares = |sheet: &&&model::Sheet<'_>| {
        sheet.variables.iter().any(|other| case::same_name(&other.name, &modifier.variable))
    };
    match all_sheets.iter().find(declares) {
        Some(sheet) => problem.help(format!("`{0}` has one: put `SHEET:{0}` above this line", sheet.name)),
        None => problem.help(format!("to declare it, write `GLOBAL:{}`", modifier.variable)),
    }
}

fn cycle_problem(cycle: &[usize], drafts: &[Draft<'_, '_>], reads: &[Vec<(usize, Span)>]) -> Diagnostic {
    let name = |variable: usize| &*drafts[variable].written.name;
    let mut links = cycle.iter().zip(cycle.iter().cycle().skip(1)).take(10).filter_map(|(&from, &to)| {
        let &(_, span) = reads[from].iter().find(|&&(read, _)| read == to)?;
        Some((span, format!("`{}` reads `{}`", name(from), name(to))))
    });
    let mut problem =
        Diagnostic::general(format!("`{}` depends on itself: {}", name(cycle[0]), order::route(cycle, name)));
    if let Some((span, label)) = links.next() {
        problem = links.fold(problem.placed(span).label(label), |problem, (span, label)| problem.related(span, label));
    }
    match cycle {
        [only] if !drafts[*only].modifiers.is_empty() => {
            problem.help("in a modifier, write `value()` for the value so far")
        }
        _ => problem.help("make one of these an input, or base it on something else"),
    }
}
