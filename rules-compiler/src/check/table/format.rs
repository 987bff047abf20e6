//! A column's format: the one that is declared, or else the one that its cells show.

use crate::base::diagnostic::{Diagnostics, Outcome};
use crate::base::id::TableId;
use crate::base::names::Names;
use crate::check::literal;
use crate::lang::Format;
use crate::source::Snippet;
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
    let Some(name) = &column.format else {
        return Ok(Settled { format: infer::format(column), basis: Basis::Inferred });
    };
    let fits_integers = || column.filled().all(|cell| Literal::from(cell).value(Format::Integer).is_some());
    let format = match (literal::find_format(name, tables), formats::foreign(name)) {
        (Some(format), _) | (None, Some(Foreign::Exactly(format))) => format,
        (None, Some(Foreign::WideInteger)) if fits_integers() => Format::Integer,
        (None, Some(Foreign::WideInteger)) => Format::Number,
        (None, None) if &**name == formats::LIST => {
            return Ok(Settled { format: Format::Text, basis: Basis::ListNames });
        }
        (None, None) => literal::format(name, tables, diagnostics)
            .map_err(|problem| diagnostics.report(problem.placed(name.span)))?,
    };
    Ok(Settled { format, basis: Basis::Declared(name) })
}
