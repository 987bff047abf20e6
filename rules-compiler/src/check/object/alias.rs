//! The former names that a save may hold.

use super::Declared;
use crate::base::Span;
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::base::names::{folded, significant};
use crate::check::sheet::Stats;
use crate::check::variable::Draft;
use crate::check::{Checked, tidy};
use crate::lang::table::{Search, Table, Tables};
use crate::lang::{Datum, Format};
use crate::program::schema::Alias;
use crate::syntax::model;
use rules_runtime::save::FORMER_PARAMETERS;
use std::collections::HashMap;

struct Written<'n> {
    old: &'n str,
    span: Span,
    present: &'n str,
}

pub(in crate::check) fn aliases(
    drafts: &[Draft<'_, '_>],
    declared: &[Declared<'_, '_>],
    stats: &Stats,
    checked: &Checked,
    diagnostics: &mut Diagnostics,
) -> Vec<Alias> {
    let of_stats = drafts
        .iter()
        .map(|draft| draft.written)
        .flat_map(|stat| stat.aliases.iter().map(|old| Written { old, span: old.span, present: &stat.name }));
    let of_stats: Vec<Written<'_>> = of_stats.collect();
    let is_stat = |name: &str| stats.names.get(name).is_some();
    refuse_ambiguous(&of_stats, significant, is_stat, diagnostics);
    let mut all: Vec<_> = of_stats
        .iter()
        .map(|alias| Alias { context: String::new(), old: alias.old.to_owned(), present: tidy(alias.present) })
        .collect();

    let scopes = stats.scopes.iter().map(|scope| (checked.tables[scope.table].name.clone(), scope.table));
    let parameters =
        stats.scopes.iter().flat_map(|scope| &scope.kind.parameters).filter_map(|parameter| match parameter.format {
            Format::Row(table) => Some((parameter.name.clone(), table)),
            _ => None,
        });
    let inputs = drafts.iter().filter(|draft| draft.is_input()).filter_map(|draft| match draft.declared_format()? {
        Format::Row(table) => Some((tidy(&draft.written.name), table)),
        _ => None,
    });
    let renamed: Vec<_> = declared.iter().filter(|object| !object.written.aliases.is_empty()).collect();
    for (context, id) in scopes.chain(inputs).chain(parameters) {
        let objects = renamed.iter().filter(|object| stats.scopes[object.scope].table == id);
        let objects = objects.flat_map(|Declared { written, .. }| {
            written.aliases.iter().map(|old| Written { old, span: old.span, present: &written.name })
        });
        let table = &checked.tables[id];
        let of_rows: Vec<Written<'_>> = in_column(table).chain(objects).collect();
        let is_row = |name: &str| table.search(&[&Datum::Text(name.into())], Search::Exact).is_some();
        refuse_ambiguous(&of_rows, folded, is_row, diagnostics);
        all.extend(of_rows.iter().map(|alias| Alias {
            context: context.clone(),
            old: alias.old.to_owned(),
            present: alias.present.to_owned(),
        }));
    }
    for parameter in stats.scopes.iter().flat_map(|scope| &scope.kind.parameters) {
        let alias = |old: &String| Alias {
            context: FORMER_PARAMETERS.to_owned(),
            old: old.clone(),
            present: parameter.name.clone(),
        };
        all.extend(parameter.aliases.iter().map(alias));
    }
    all
}

/// For each table, the former keys of its rows, each with the present one.
pub(in crate::check) fn former_keys(scopes: &[model::Scope<'_>], tables: &Tables) -> Vec<Vec<[String; 2]>> {
    let of_rows = |table| in_column(table).map(|alias| [alias.old, alias.present].map(str::to_owned)).collect();
    let mut all: Vec<Vec<[String; 2]>> = tables.all.iter().map(of_rows).collect();
    for scope in scopes {
        let Some(table) = tables.names.get(&scope.name) else { continue };
        for object in &scope.objects {
            all[table].extend(object.aliases.iter().map(|old| [old, &object.name].map(ToString::to_string)));
        }
    }
    all
}

/// The rows of a plain table give their former names in a column called `Alias`.
fn in_column(table: &Table) -> impl Iterator<Item = Written<'_>> {
    let columns = table.column_names.get("Alias").zip(table.single_key()).into_iter();
    let rows = columns.flat_map(|(old, key)| table.columns[old].cells.iter().zip(&key.cells).zip(&table.row_spans));
    rows.filter_map(|((old, key), &span)| Some((old.as_ref()?.as_text()?, key.as_ref()?.as_text()?, span)))
        .flat_map(|(old, present, span)| old.split('|').map(move |old| Written { old: old.trim(), span, present }))
}

/// A name with two meanings would silently load one thing as another.
fn refuse_ambiguous(
    aliases: &[Written<'_>],
    fold: impl Fn(&str) -> String,
    is_in_use: impl Fn(&str) -> bool,
    diagnostics: &mut Diagnostics,
) {
    let mut seen: HashMap<String, &Written<'_>> = HashMap::new();
    for alias @ &Written { old, span, present } in aliases.iter().filter(|alias| fold(alias.old) != fold(alias.present))
    {
        let first = *seen.entry(fold(old)).or_insert(alias);
        let problem = if is_in_use(old) {
            Diagnostic::at(span, format!("`{old}` is still in use, so it cannot be a former name of `{present}`"))
        } else if first.present != present {
            Diagnostic::at(span, format!("`{old}` is a former name of both `{}` and `{present}`", first.present))
                .related(first.span, "the first one")
        } else {
            continue;
        };
        diagnostics.report(problem.help("a save that holds this name could mean either"));
    }
}
