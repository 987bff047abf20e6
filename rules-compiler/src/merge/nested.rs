//! Chooses which of Lua's nested tables become lists and records: those whose names nothing else has.

use crate::base::names::significant;
use crate::syntax::model::Model;
use crate::syntax::model::table::{Nested, Step};
use std::collections::{BTreeSet, HashSet};

pub(super) fn give_to_tables(model: &mut Model<'_>) {
    if model.scopes.iter().all(|scope| scope.nested.is_empty()) {
        return;
    }
    let stats = model.sheets.iter().flat_map(|sheet| &sheet.variables);
    let locals = model.scopes.iter().flat_map(|scope| &scope.locals);
    let variables: HashSet<String> = stats.chain(locals).map(|variable| significant(&variable.name)).collect();
    let tables = model.tables.iter().map(|table| &table.name);
    let types: BTreeSet<String> =
        tables.chain(model.sheets.iter().map(|sheet| &sheet.name)).map(|name| significant(name)).collect();
    for position in 0..model.tables.len() {
        let Some(scope) = model.find_scope(&model.tables[position].name) else { continue };
        let table = &mut model.tables[position];
        let mut nested = std::mem::take(&mut model.scopes[scope].nested);
        let mut seen = HashSet::new();
        nested.retain(|Nested { column, .. }| seen.insert(significant(column)));
        nested.retain(|Nested { path, .. }| {
            let [Step::Field(name), ..] = &path[..] else { return false };
            // The name of each record within it starts like this.
            let record = significant(&format!("{} {name}", table.name));
            let is_type = types.range(record.clone()..).next().is_some_and(|taken| taken.starts_with(&record));
            !is_type && !variables.contains(&significant(name)) && table.position(name).is_none()
        });
        table.nested = nested;
    }
}
