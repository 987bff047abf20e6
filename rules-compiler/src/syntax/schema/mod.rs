//! The lines that describe tables: `TABLE`, `COLUMN`, `CHECK`, `ENUM` and `RECORD`. They are read before any table is.

mod column;
mod formats;
mod options;
mod rows;
mod table;

pub(super) use rows::DataRows;
pub(super) use table::{Layout, TableLine};

use crate::base::diagnostic::Diagnostics;
use crate::base::id::with_ids;
use crate::source::{FileKind, Sources, schema};
use crate::syntax::model::Model;
use options::Options;

/// The head of a statement that starts with `field`, unless a scope has taken that word.
pub(super) fn head(field: &str, model: &Model<'_>) -> Option<&'static str> {
    schema::head(field).filter(|head| model.find_scope(head).is_none())
}

/// Adds all but the `TABLE` lines to `model`.
pub(super) fn read<'a>(
    sources: &'a Sources,
    model: &mut Model<'a>,
    diagnostics: &mut Diagnostics,
) -> Vec<TableLine<'a>> {
    let mut tables = Vec::new();
    for (id, _) in with_ids(&sources.files).filter(|(_, file)| file.kind == FileKind::Tokens) {
        for (_, fields) in schema::statements(&sources.whole(id)) {
            let Some((head, (_, value))) = head(&fields[0], model).zip(fields[0].split_around(":")) else { continue };
            let known: &[&str] = match head {
                "TABLE" => &schema::OF_TABLE,
                "COLUMN" => &schema::OF_COLUMN,
                _ => &["EXPLANATION"],
            };
            let options = Options::read(head, &fields[1..], known, diagnostics);
            match head {
                "TABLE" => tables.push(table::read(value, &options, sources, diagnostics)),
                "COLUMN" => model.column_lines.extend(column::read(&value, &options, sources, diagnostics)),
                "CHECK" => model.checks.push(column::check(&value, &options)),
                "ENUM" => model.tables.push(formats::closed_set(&value, &options, diagnostics)),
                _ => model.tables.push(formats::record(&value, &options, diagnostics)),
            }
        }
    }
    tables
}
