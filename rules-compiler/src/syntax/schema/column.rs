//! `COLUMN` and `CHECK`.

use super::options::Options;
use crate::base::diagnostic::{Diagnostic, Diagnostics, Outcome};
use crate::source::schema::member_format;
use crate::source::{Snippet, Sources, schema};
use crate::syntax::amount::range_ends;
use crate::syntax::formula::Dialect;
use crate::syntax::model::formula::Formula;
use crate::syntax::model::schema::{Check, ColumnLine, ColumnOptions, Range};
use std::collections::BTreeSet;
use std::sync::Arc;

/// Reads `Table|FORMAT=Name` or `Table|Name`.
pub(super) fn read<'a>(
    value: &Snippet<'a>,
    options: &Options<'a>,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) -> Option<ColumnLine<'a>> {
    let Some((table, declaration)) =
        value.split_around("|").filter(|(table, name)| !table.is_empty() && !name.is_empty())
    else {
        let problem = Diagnostic::at(value.span, "`COLUMN` needs a table and a column");
        diagnostics.report(problem.help("write it like `COLUMN:Weapons|INTEGER=Price`"));
        return None;
    };
    let (format, name) = super::formats::declared(&declaration);
    let range = options.get("RANGE").and_then(|written| {
        let ends = range_ends(&written).map_err(|problem| diagnostics.report(problem)).ok()?;
        Some(Range { written, ends: ends.map(|end| Some(Formula::read(end?, Dialect::Common))) })
    });
    let options = ColumnOptions {
        value: options.get("VALUE").map(|formula| Formula::read(formula, Dialect::Common)),
        from: options.name("FROM"),
        range,
        unique: options.flag("UNIQUE", diagnostics),
        files: files(format.as_ref(), options.name("FOLDER"), sources, diagnostics).unwrap_or_default(),
        empty: options.names("EMPTY"),
        default: options.get("DEFAULT"),
        description: options.get("EXPLANATION"),
    };
    Some(ColumnLine { table, name, format, options })
}

/// The files that a column of `format` can name.
fn files(
    format: Option<&Snippet<'_>>,
    folder: Option<Snippet<'_>>,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) -> Outcome<Option<Arc<BTreeSet<String>>>> {
    let Some(format) = format.filter(|format| member_format(format).unwrap_or(format) == schema::FILE) else {
        let Some(folder) = folder else { return Ok(None) };
        let problem = Diagnostic::at(folder.span, "only a column of the format `FILE` has a `FOLDER`");
        return diagnostics.fail(problem.help("write it like `COLUMN:Weapons|FILE=Icon   FOLDER:../assets`"));
    };
    let written = folder.unwrap_or_else(|| format.slice(0..0));
    match sources.named_folder(written.span.file, &written) {
        Some(Ok(files)) => Ok(Some(Arc::clone(files))),
        found => {
            let cause = found.and_then(|found| found.clone().err()).unwrap_or_else(|| "it was not found".to_owned());
            let problem = Diagnostic::at(written.span, format!("cannot read the folder `{written}`: {cause}"));
            diagnostics.fail(problem.help("a path starts from the folder of the `.lst` file"))
        }
    }
}

/// Reads `Table|condition` or `condition`.
pub(super) fn check<'a>(value: &Snippet<'a>, options: &Options<'a>) -> Check<'a> {
    let parts = value.parts(b'|');
    let (table, condition) = match value.split_around("|") {
        Some((table, condition)) if parts.len() > 1 && table.span == parts[0].span => (Some(table), condition),
        _ => (None, value.clone()),
    };
    Check { table, condition: Formula::read(condition, Dialect::Common), explanation: options.get("EXPLANATION") }
}
