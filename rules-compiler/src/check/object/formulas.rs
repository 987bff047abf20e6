//! The formulas that are worked out for one effect, when the game asks: `REQUIRES`, `DURATION`, and holes.

use super::Declared;
use super::traits::is_formula;
use crate::base::diagnostic::{self, Diagnostics};
use crate::base::id::ObjectId;
use crate::check::formula::Checker;
use crate::check::sheet::Stats;
use crate::check::term::Formula;
use crate::check::{Checked, Condition, tidy};
use crate::lang::Format;
use crate::lang::table::EXPLANATION;
use crate::source::Snippet;
use crate::syntax::formula::{Dialect, Expr, parse};
use crate::syntax::model::table::Table;
use rules_runtime::explain::passages;
use std::collections::BTreeMap;

/// For each object that has any.
#[derive(Debug, Default)]
pub(crate) struct ObjectFormulas {
    pub(crate) requirements: BTreeMap<ObjectId, Vec<Condition>>,
    pub(crate) durations: BTreeMap<ObjectId, Formula>,
    /// Those of its `EXPLANATION`, in order.
    pub(crate) holes: BTreeMap<ObjectId, Vec<Formula>>,
}

pub(in crate::check) fn formulas(
    declared: &[Declared<'_, '_>],
    tables: &[Table<'_>],
    stats: &Stats,
    checked: &Checked,
    diagnostics: &mut Diagnostics,
) -> ObjectFormulas {
    let explanations = stats.scopes.iter().map(|scope| {
        let table = tables.iter().find(|table| table.name.span == checked.tables[scope.table].span)?;
        Some(&table.columns[table.position(EXPLANATION)?])
    });
    let explanations: Vec<_> = explanations.collect();
    let mut formulas = ObjectFormulas::default();
    for &Declared { scope, row, written } in declared {
        let id = stats.scopes[scope].object(row);
        let mut check = |tree: &Expr, format| {
            let checker = Checker::new(checked, Some(stats), diagnostics).needed_by(&written.name);
            checker.with_owner(Some((scope, Some(row)))).with_source(Some(scope)).finish(tree, format)
        };
        for requirement in &written.requirements {
            if let Ok(formula) = check(&requirement.tree, Some(Format::Boolean)) {
                formulas
                    .requirements
                    .entry(id)
                    .or_default()
                    .push(Condition { written: tidy(&requirement.text), formula });
            }
        }
        if let Some(duration) = written.duration.as_ref().filter(|duration| is_formula(duration)) {
            formulas.durations.extend(check(&duration.tree, Some(Format::Number)).map(|formula| (id, formula)));
        }
        if let Some(cell) =
            explanations[scope].and_then(|column| column.text(row)).filter(|cell| cell.text.contains('{'))
        {
            let holes = diagnostic::all(holes(&cell.text).map(|hole| check(&parse(&hole, Dialect::Common), None)));
            formulas.holes.extend(holes.ok().filter(|holes: &Vec<_>| !holes.is_empty()).map(|holes| (id, holes)));
        }
    }
    formulas
}

fn holes<'a>(text: &Snippet<'a>) -> impl Iterator<Item = Snippet<'a>> {
    passages(text).filter_map(|passage| passage.formula()).map(|hole| {
        let start = hole.as_ptr().addr() - text.as_ptr().addr();
        text.slice(start..start + hole.len())
    })
}
