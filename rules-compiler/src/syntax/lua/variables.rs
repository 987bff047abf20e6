//! Lua declares no variables: a modifier's name opens the one that any file declares, or else makes one.

use crate::base::diagnostic::{Diagnostic, Diagnostics, is_one_edit};
use crate::base::limits;
use crate::base::names::significant;
use crate::source::Snippet;
use crate::syntax::model::{Model, Start, Variable};
use std::collections::{HashMap, HashSet};

/// `uses` has the sheet and the variable of each modifier.
pub(super) fn declare<'a>(uses: &[(Snippet<'a>, Snippet<'a>)], model: &mut Model<'a>, diagnostics: &mut Diagnostics) {
    let locals: HashSet<String> =
        model.scopes.iter().flat_map(|scope| &scope.locals).map(|local| significant(&local.name)).collect();
    let mut by_sheet = HashMap::<String, Vec<&Snippet<'a>>>::new();
    uses.iter().for_each(|(sheet, variable)| by_sheet.entry(significant(sheet)).or_default().push(variable));
    for sheet in &mut model.sheets {
        let Some(own) = by_sheet.remove(&significant(&sheet.name)) else { continue };
        let mut counts = HashMap::<String, usize>::new();
        let declared = sheet.variables.len();
        let mut known: HashSet<String> = sheet.variables.iter().map(|variable| significant(&variable.name)).collect();
        for (name, key) in
            own.into_iter().map(|name| (name, significant(name))).filter(|(_, key)| !locals.contains(key))
        {
            *counts.entry(key.clone()).or_default() += 1;
            if known.insert(key) {
                sheet.variables.push(Variable::new(name.clone(), None, Start::Default));
            }
        }
        for variable in &mut sheet.variables {
            variable.is_open |= counts.contains_key(&significant(&variable.name));
        }
        if declared < sheet.variables.len() && sheet.variables.len() <= limits::COLUMNS {
            warn_of_slips(&sheet.variables, declared, &counts, diagnostics);
        }
    }
}

/// A misspelt modifier makes a stat of its own, which one item sets and which looks like a better known one.
fn warn_of_slips(all: &[Variable<'_>], declared: usize, uses: &HashMap<String, usize>, diagnostics: &mut Diagnostics) {
    let keys: Vec<String> = all.iter().map(|variable| significant(&variable.name)).collect();
    let is_lone = |position: usize| position >= declared && uses.get(&keys[position]) == Some(&1);
    let is_slip = |a: &str, b: &str| a.len().abs_diff(b.len()) <= 1 && a.len().max(b.len()) > 3 && is_one_edit(a, b);
    for lone in (0..all.len()).filter(|&position| is_lone(position)) {
        let is_meant = |&other: &usize| (other < lone || !is_lone(other)) && is_slip(&keys[lone], &keys[other]);
        let Some(meant) = (0..all.len()).find(is_meant) else { continue };
        let name = &all[lone].name;
        let meant = &all[meant].name;
        let problem = Diagnostic::at(name.span, format!("only this item sets `{name}`, which makes a new stat"));
        diagnostics.warn(problem.help(format!("did you mean `{meant}`? If not, declare it with `GLOBAL:{name}`")));
    }
}
