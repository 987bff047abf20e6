//! Formats and values that may name a table or one of its rows.

use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::base::id::TableId;
use crate::base::names::Names;
use crate::lang::table::{Column, Kind, Search, Tables};
use crate::lang::{Datum, Format};
use crate::source::schema::member_format;
use crate::syntax::literal::{Literal, built_in_format};
use crate::syntax::table::formats;

pub(super) fn find_format(text: &str, tables: &Names<TableId>) -> Option<Format> {
    // A table called `Dice` can still be referred to, as long as the format is written `DICE`.
    let table = tables.get(text).map(Format::Row);
    if text.contains(char::is_lowercase) { table.or(built_in_format(text)) } else { built_in_format(text).or(table) }
}

pub(super) fn format(text: &str, tables: &Names<TableId>, diagnostics: &mut Diagnostics) -> Result<Format, Diagnostic> {
    find_format(text, tables).ok_or_else(|| {
        if member_format(text).is_some() {
            return only_in_tables();
        }
        let problem = Diagnostic::general(format!("there is no format or table called `{text}`"));
        let usual = formats::foreign(text).map_or(text, |foreign| foreign.usual().name());
        problem.suggest(usual, diagnostics.candidates(Format::names().chain(tables.iter())))
    })
}

/// The value that is `written`.
#[inline]
pub(crate) fn parse(written: Literal<'_>, format: Format, tables: &Tables) -> Option<Datum> {
    let Format::Row(table) = format else { return written.value(format) };
    let key = parse(written, tables[table].single_key()?.format, tables)?;
    let row =
        key.as_text().map_or_else(|| tables[table].search(&[&key], Search::Exact), |key| tables[table].row_called(key));
    row.map(Datum::Row)
}

/// Whether `text`, which is no key, is how other tools refer to no row.
pub(super) fn means_no_row(text: &str, format: Format, tables: &Tables) -> bool {
    matches!(format, Format::Row(table) if tables[table].kind == Kind::Plain)
        && ["", "None", "null"].iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// Adds the line that would settle it to the `problem` with a reference like `0`, in a `column` of `table`.
pub(super) fn offer_empty(problem: Diagnostic, text: &str, format: Format, table: &str, column: &str) -> Diagnostic {
    if !matches!(format, Format::Row(_)) || !["0", "-1"].contains(&text) {
        return problem;
    }
    problem.help(format!("if it stands for no row, put this in a `.lst` file: COLUMN:{table}|{column}   EMPTY:{text}"))
}

/// Why [`parse`] refuses what is `written`.
pub(crate) fn refusal(
    written: Literal<'_>,
    format: Format,
    tables: &Tables,
    diagnostics: &mut Diagnostics,
) -> Diagnostic {
    match format {
        Format::Row(table) => no_row(written.text, table, tables, diagnostics),
        _ => written.refusal(format),
    }
}

pub(super) fn no_row(key: &str, table: TableId, tables: &Tables, diagnostics: &mut Diagnostics) -> Diagnostic {
    let table = &tables[table];
    let keys = table.single_key().into_iter().flat_map(Column::texts);
    let message = match table.kind {
        Kind::Plain => format!("the table `{}` has no row `{key}`", table.name),
        Kind::Enum => format!("`{}` has no member `{key}`", table.name),
        Kind::Record => format!("no cell holds the record `{key}`"),
    };
    Diagnostic::general(message).suggest(key, diagnostics.candidates(keys))
}

/// The problem with the format of a list, where one value is needed.
pub(super) fn only_in_tables() -> Diagnostic {
    Diagnostic::general("only a column or a record's field can be a list")
        .help("take the row that has the list, and read it like `Foe.Waves`")
}
