//! Locals, which are a variable for each object that needs one.

use crate::base::id::VariableId;
use crate::check::sheet::Stats;
use crate::check::stack::Stack;
use crate::check::variable::Typed;
use crate::check::{Checked, Modifier, Owner, Start, Variable, tidy};
use crate::program::schema::{Local, Object};
use std::collections::BTreeMap;

/// Gives a local a variable for each object that a modifier aims at.
pub(in crate::check) fn instantiate(
    Typed { variable: template, modifiers, .. }: Typed,
    scope: usize,
    objects: &[Object],
    stats: &Stats,
    checked: &Checked,
    variables: &mut Vec<Option<Variable>>,
) -> Local {
    let held = &stats.scopes[scope];
    let table = &checked.tables[stats.scopes[scope].table];
    let mut by_row: BTreeMap<usize, Vec<Modifier>> = BTreeMap::new();
    for modifier in modifiers {
        by_row.entry(modifier.owner.map_or(0, |owner| owner.row)).or_default().push(modifier);
    }
    let instances = by_row.into_iter().map(|(row, modifiers)| {
        let key = stats.scopes.object_name(held.object(row), &checked.tables);
        let name = format!("{}[\"{}\"].{}", table.name, tidy(key), template.name);
        let start = template.start.clone();
        let bounds = template.bounds.clone();
        let span = template.span;
        let format = template.format;
        let owner = Some(Owner { object: held.object(row), row });
        variables.push(Some(Variable {
            name,
            span,
            format,
            description: None,
            start,
            stack: Stack::plan(modifiers, owner, objects),
            bounds,
            is_open: false,
            owner,
        }));
        (row, VariableId::from(variables.len() - 1))
    });
    let instances = instances.collect();
    let default = if let Start::Formula(start) = &template.start { start.as_constant().cloned() } else { None };
    let name = template.name;
    let span = template.span;
    let description = template.description;
    let format = template.format;
    Local { name, span, description, format, default: default.unwrap_or(format.zero()), instances }
}
