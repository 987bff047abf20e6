//! A column's format: the one that is declared, or else the one that its cells show.

use crate::base::diagnostic::{Diagnostic, Diagnostics, Outcome};
use crate::base::id::TableId;
use crate::base::names::Names;
use crate::check::literal;
use crate::lang::Format;
use crate::source::Snippet;
use crate::source::schema::{FILE, member_format};
use crate::syntax::literal::Literal;
use crate::syntax::model::table::Column;
use crate::syntax::table::formats::{self, Foreign};
use crate::syntax::table::infer;

#[derive(Clone, Copy)]
pub(super) struct Settled<'m, 'a> {
    pub(super) format: Format,
    pub(super) basis: Basis<'m, 'a>,
}

/// Why a column has its format.
#[derive(Clone, Copy)]
pub(super) enum Basis<'m, 'a> {
    Declared(&'m Snippet<'a>),
    /// It is declared as `LIST`, which is text.
    ListNames,
    Inferred,
    /// It can be nothing else.
    Fixed,
}

impl Settled<'_, '_> {
    pub(super) const TEXT: Self = Self { format: Format::Text, basis: Basis::Fixed };
}

pub(super) fn settle<'m, 'a>(
    column: &'m Column<'a>,
    tables: &Names<TableId>,
    diagnostics: &mut Diagnostics,
) -> Outcome<Settled<'m, 'a>> {
    let spread = column.further.as_ref().map(|further| Column {
        cells: column.filled().chain(further.values().flatten()).cloned().collect(),
        ..Column::new(column.name.clone())
    });
    let Some(written) = &column.format else {
        if let Some(from) = &column.told.from {
            let problem = Diagnostic::at(from.span, "`FROM` needs the table that has this column");
            return diagnostics
                .fail(problem.help(format!("make that the format of the list, like `Drops[]={}`", column.name)));
        }
        return Ok(Settled { format: infer::format(spread.as_ref().unwrap_or(column)), basis: Basis::Inferred });
    };
    let name = member_format(written).unwrap_or(written);
    if member_format(name).is_some() {
        let problem = Diagnostic::at(written.span, "a list cannot hold lists");
        return diagnostics.fail(problem.help("declare a `RECORD` that has the inner list as a field, and list those"));
    }
    if name == FILE && tables.get(name).is_none() {
        let problem =
            Diagnostic::at(written.span, "the format `FILE` needs a `COLUMN` line, which says where the files are");
        return if column.told.files.is_some() {
            Ok(Settled::TEXT)
        } else {
            diagnostics.outcome().and_then(|()| diagnostics.fail(problem))
        };
    }
    let is_wide = |digits: &str| digits.len() >= 10 && digits.parse::<i32>().is_err();
    let fits_integers = || match column.is_list() {
        true => !spread
            .as_ref()
            .unwrap_or(column)
            .filled()
            .any(|cell| cell.text.split(|next: char| !next.is_ascii_digit()).any(is_wide)),
        false => column.filled().all(|cell| Literal::from(cell).value(Format::Integer).is_some()),
    };
    let format = match (literal::find_format(name, tables), formats::foreign(name)) {
        (Some(format), _) | (None, Some(Foreign::Exactly(format))) => format,
        (None, Some(Foreign::WideInteger)) if fits_integers() => Format::Integer,
        (None, Some(Foreign::WideInteger)) => Format::Number,
        (None, None) if &**written == formats::LIST && !column.is_list() => {
            return Ok(Settled { format: Format::Text, basis: Basis::ListNames });
        }
        (None, None) => literal::format(name, tables, diagnostics)
            .map_err(|problem| diagnostics.report(problem.placed(written.span)))?,
    };
    Ok(Settled { format, basis: Basis::Declared(written) })
}
