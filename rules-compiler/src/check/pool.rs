//! Pools: the range of each, and the rate at which it refills.

use super::amount::{Reader, Seen};
use super::formula::Checker;
use super::sheet::Stats;
use super::term::{Formula, Term};
use super::variable::Draft;
use super::{Checked, Start, Variable};
use crate::base::Span;
use crate::base::diagnostic::{Diagnostic, Diagnostics, Outcome};
use crate::base::id::with_ids;
use crate::lang::table::Tables;
use crate::lang::{Datum, Format};
use crate::program::schema::{Pool, Quantity};
use rules_runtime::objects::MOST_POOLS;

/// Refuses what a pool cannot have.
pub(super) fn admit(
    draft: &Draft<'_, '_>,
    format: Format,
    tables: &Tables,
    diagnostics: &mut Diagnostics,
) -> Outcome<()> {
    let name = &draft.written.name;
    if !format.is_numeric() {
        let message = format!("a pool is a number, but `{name}` is {}", tables.described(format));
        return diagnostics.fail(Diagnostic::at(name.span, message));
    }
    let modified = draft.modifiers.first().map(|aimed| aimed.written.variable.span);
    let Some(span) = modified.or(draft.written.is_open.then_some(name.span)) else { return Ok(()) };
    let problem = Diagnostic::at(span, format!("`{name}` is a pool, so it cannot have modifiers"));
    diagnostics
        .fail(problem.help("modify a stat that its `RANGE` or its `REGEN` reads: damage over time is a negative rate"))
}

/// A pool without a lower end of its own does not go below 0.
pub(super) fn range([least, greatest]: [Option<Formula>; 2], span: Span) -> [Option<Formula>; 2] {
    [least.or_else(|| Some(Formula::constant(Datum::Number(0.0), Format::Number, span))), greatest]
}

/// Refuses the rate of what no layer has made a pool.
pub(super) fn refuse_rate(draft: &Draft<'_, '_>, diagnostics: &mut Diagnostics) -> Outcome<()> {
    let Some(rate) = &draft.written.regen else { return Ok(()) };
    let problem =
        Diagnostic::at(rate.cell.text.span, format!("`{}` is no pool, so it cannot refill", draft.written.name));
    diagnostics.fail(problem.help("write `x` in the column `Pool`"))
}

/// The pools among `drafts`. What they need worked out is added to `variables`.
pub(super) fn pools(
    drafts: &[Draft<'_, '_>],
    stats: &Stats,
    checked: &Checked,
    variables: &mut Vec<Option<Variable>>,
    diagnostics: &mut Diagnostics,
) -> Vec<Pool> {
    let mut pools = Vec::new();
    for (variable, draft) in with_ids(drafts) {
        let Some(Variable { start: Start::Pool(start), name, bounds, span, .. }) = &variables[variable] else {
            continue;
        };
        if pools.len() == MOST_POOLS {
            diagnostics.report(Diagnostic::at(*span, format!("a sheet can have at most {MOST_POOLS} pools")));
            break;
        }
        let rate = draft.written.regen.as_ref().and_then(|rate| {
            let rate =
                Reader { stats, tables: &checked.tables, diagnostics }.amount(rate, None, Seen::default()).ok()?;
            rate.check(Checker::new(checked, Some(stats), diagnostics).needed_by(name), Some(Format::Number)).ok()
        });
        let start = *start;
        let name = name.clone();
        let [least, greatest] = bounds.clone();
        let flow = [(least, f64::MIN), (greatest, f64::MAX), (rate, 0.0)].map(|(formula, usual)| {
            formula.map_or(Quantity::Constant(usual), |formula| quantity(formula, &name, variables))
        });
        pools.push(Pool { variable, start, flow });
    }
    pools
}

fn quantity(formula: Formula, name: &str, variables: &mut Vec<Option<Variable>>) -> Quantity {
    match formula.result().term {
        Term::Constant(Datum::Number(number)) => Quantity::Constant(number),
        Term::Variable(stat) => Quantity::Variable(stat),
        _ => {
            variables.push(Some(Variable::hidden(name.to_owned(), formula.span, Format::Number, formula)));
            Quantity::Variable((variables.len() - 1).into())
        }
    }
}
