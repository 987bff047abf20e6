//! `ENUM` and `RECORD`. Each is a table, whose rows are the values of its format.

use super::options::Options;
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::lang::table::Kind;
use crate::source::{Snippet, schema};
use crate::syntax::model::cell::{Cell, Content, Notation};
use crate::syntax::model::table::{Column, Table};

/// Reads `Element|Fire|Frost`.
pub(super) fn closed_set<'a>(value: &Snippet<'a>, options: &Options<'a>, diagnostics: &mut Diagnostics) -> Table<'a> {
    let (mut table, members) = begin(Kind::Enum, value, "member", "ENUM:Element|Fire|Frost", options, diagnostics);
    let mut names = Column::new(Snippet::new("Name", table.name.span));
    names.format = Some(Snippet::new("STRING", table.name.span));
    for member in members {
        table.rows.push(member.span);
        names.cells.push(Cell { text: schema::unquoted(member), content: Content::Text(Notation::Point) });
    }
    Table { columns: vec![names], key: Some(vec![0]), ..table }
}

/// Reads `Cost|Items=Item|INTEGER=Count`. Its rows come from the cells that have its format.
pub(super) fn record<'a>(value: &Snippet<'a>, options: &Options<'a>, diagnostics: &mut Diagnostics) -> Table<'a> {
    let (table, fields) =
        begin(Kind::Record, value, "field", "RECORD:Cost|Items=Item|INTEGER=Count", options, diagnostics);
    let column = |field: &Snippet<'a>| {
        let (format, name) = declared(field);
        Column { format: format.or_else(|| Some(Snippet::new("NUMBER", name.span))), ..Column::new(name) }
    };
    Table { columns: fields.iter().map(column).collect(), key: Some(Vec::new()), ..table }
}

/// The format and the name in `FORMAT=Name` or `Name`.
pub(super) fn declared<'a>(declaration: &Snippet<'a>) -> (Option<Snippet<'a>>, Snippet<'a>) {
    declaration.split_around("=").map_or((None, declaration.clone()), |(format, name)| (Some(format), name))
}

/// The empty table, and the parts after its name, each of which is a `noun`.
fn begin<'a>(
    kind: Kind,
    value: &Snippet<'a>,
    noun: &str,
    example: &str,
    options: &Options<'a>,
    diagnostics: &mut Diagnostics,
) -> (Table<'a>, Vec<Snippet<'a>>) {
    let mut parts = value.parts(b'|');
    let mut table = Table { kind, description: options.get("EXPLANATION"), ..Table::new(parts.remove(0)) };
    parts.retain(|part| !part.is_empty());
    let stray = parts.iter().find(|part| !part.starts_with('"') && part.contains([',', ';', '|']));
    let problem = match stray {
        Some(part) => Some(Diagnostic::at(part.span, format!("one `|` stands between each {noun} and the next"))),
        None => {
            parts.is_empty().then(|| Diagnostic::at(value.span, format!("`{}` needs at least one {noun}", table.name)))
        }
    };
    if let Some(problem) = problem {
        diagnostics.report(problem.help(format!("write it like `{example}`")));
        table.damaged = true;
    }
    (table, parts)
}
