//! Which variable, of which objects, each modifier aims at.

use super::Declared;
use super::traits::{row, scope};
use crate::base::diagnostic::{Diagnostic, Diagnostics, Outcome};
use crate::base::id::{ObjectId, VariableId};
use crate::base::names::folded;
use crate::check::Checked;
use crate::check::sheet::Stats;
use crate::source::Snippet;
use crate::syntax::model;
use rules_runtime::case;
use std::collections::BTreeMap;

pub(in crate::check) enum Aim {
    Stat(VariableId),
    /// A scope, and one of its locals.
    Local(usize, usize),
}

pub(in crate::check) struct Aimed<'m, 'a> {
    pub(in crate::check) written: &'m model::Modifier<'a>,
    /// The object that it belongs to, unless it is always active.
    pub(in crate::check) source: Option<ObjectId>,
    /// The scope whose locals its formulas see, and the rows that it applies to once each.
    pub(in crate::check) owners: Option<(usize, Vec<usize>)>,
}

/// For each scope and folded name of a group, how it is first written, and its rows.
pub(in crate::check) type Groups<'m> = BTreeMap<(usize, String), (&'m str, Vec<usize>)>;

pub(in crate::check) fn groups<'m>(declared: &[Declared<'m, '_>]) -> Groups<'m> {
    let mut groups = Groups::new();
    for object in declared {
        for group in &object.written.groups {
            let (_, rows) = groups.entry((object.scope, folded(group))).or_insert((group, Vec::new()));
            rows.extend((rows.last() != Some(&object.row)).then_some(object.row));
        }
    }
    groups
}

/// Each object with each of its groups, in the order of the objects.
pub(in crate::check) fn memberships(groups: &Groups<'_>, stats: &Stats) -> Vec<(ObjectId, String)> {
    let members = groups.iter().flat_map(|(&(scope, _), (name, rows))| {
        rows.iter().map(move |&row| (stats.scopes[scope].object(row), (*name).to_owned()))
    });
    let mut members: Vec<_> = members.collect();
    members.sort();
    members
}

pub(in crate::check) fn aim<'m, 'a>(
    written: &'m model::Modifier<'a>,
    source: Option<&Declared<'_, '_>>,
    groups: &Groups<'_>,
    stats: &Stats,
    sheets: &[&model::Sheet<'_>],
    checked: &Checked,
    diagnostics: &mut Diagnostics,
) -> Outcome<(Aim, Aimed<'m, 'a>)> {
    let owners = match &written.others {
        Some((name, grouping)) => {
            let scope = scope(name, stats, checked, diagnostics)?;
            Some((scope, rows(grouping, scope, groups, stats, checked, diagnostics)?))
        }
        None => source.map(|source| (source.scope, vec![source.row])),
    };
    diagnostics.spend(owners.as_ref().map_or(0, |(_, rows)| rows.len()), written.amount.cell.text.span)?;
    let scope = owners.as_ref().map(|&(scope, _)| scope);
    let name = &written.variable;
    let local = scope.and_then(|scope| {
        Some(Aim::Local(scope, stats.scopes[scope].local_names.refer(name, name.span, diagnostics)?))
    });
    let Some(aim) = local.or_else(|| stats.names.refer(name, name.span, diagnostics).map(Aim::Stat)) else {
        if stats.damaged {
            return Err(diagnostics.earlier());
        }
        let problem = unknown(name, scope, stats, sheets, checked, diagnostics);
        return diagnostics.fail(problem);
    };
    Ok((aim, Aimed { written, source: source.map(|source| stats.scopes[source.scope].object(source.row)), owners }))
}

/// The rows that `ALL`, `GROUP=name`, `KEY=name` or a plain name stands for.
pub(super) fn rows(
    grouping: &Snippet<'_>,
    scope: usize,
    groups: &Groups<'_>,
    stats: &Stats,
    checked: &Checked,
    diagnostics: &mut Diagnostics,
) -> Outcome<Vec<usize>> {
    let held = &stats.scopes[scope];
    match grouping.split_around("=") {
        Some((word, group)) if word.eq_ignore_ascii_case("GROUP") => {
            if let Some((_, rows)) = groups.get(&(scope, folded(&group))) {
                return Ok(rows.clone());
            }
            let message = format!("no object of `{}` is in the group `{group}`", checked.tables[held.table].name);
            let known = groups.range((scope, String::new())..(scope + 1, String::new())).map(|(_, &(name, _))| name);
            let problem = Diagnostic::at(group.span, message).suggest(&group, diagnostics.candidates(known));
            diagnostics.fail(problem)
        }
        Some((word, key)) if word.eq_ignore_ascii_case("KEY") => Ok(vec![row(&key, held, checked, diagnostics)?]),
        _ if &**grouping == "ALL"
            || grouping.eq_ignore_ascii_case("ALL") && held.row(grouping, &checked.tables).is_none() =>
        {
            Ok((0..held.objects.len()).collect())
        }
        _ => Ok(vec![row(grouping, held, checked, diagnostics)?]),
    }
}

fn unknown(
    name: &Snippet<'_>,
    scope: Option<usize>,
    stats: &Stats,
    sheets: &[&model::Sheet<'_>],
    checked: &Checked,
    diagnostics: &mut Diagnostics,
) -> Diagnostic {
    let all_stats = sheets.iter().flat_map(|sheet| sheet.variables.iter().map(move |stat| (sheet, &stat.name)));
    let other = diagnostics.candidates(all_stats).find(|(_, stat)| case::same_name(stat, name)).map(|(sheet, _)| sheet);
    // A typo on a line that several sheets share is one mistake, so its message names none of them.
    let subject = other.map_or("there is".to_owned(), |_| format!("the sheet `{}` has", stats.sheet));
    let problem = Diagnostic::at(name.span, format!("{subject} no stat called `{name}`"));
    if let Some(owner) = stats.scopes.iter().find(|scope| scope.local_names.get(name).is_some()) {
        let owner = &checked.tables[owner.table].name;
        return problem
            .help(format!("it is a local of `{owner}`: write `MODIFYOTHER:{owner}|ALL|{name}|…`, or name one object"));
    }
    let locals = scope.into_iter().flat_map(|scope| stats.scopes[scope].local_names.iter());
    match (other, crate::base::diagnostic::closest(name, diagnostics.candidates(stats.names.iter().chain(locals)))) {
        (Some(sheet), _) => problem.help(format!("`{0}` has one: put `SHEET:{0}` above this line", sheet.name)),
        (None, Some(meant)) => problem.help(format!("did you mean `{meant}`?")),
        (None, None) => problem.help(format!("to declare it, write `GLOBAL:{name}`")),
    }
}
