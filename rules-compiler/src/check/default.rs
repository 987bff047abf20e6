//! The formats and the constants that declarations name.

use super::{literal, table};
use crate::base::Span;
use crate::base::diagnostic::{Diagnostic, Diagnostics, Outcome};
use crate::lang::table::Tables;
use crate::lang::{Datum, Format};
use crate::source::Snippet;
use crate::syntax::literal::Literal;
use crate::syntax::model;
use crate::syntax::model::cell::Cell;
use rules_runtime::number;
use std::collections::HashMap;

pub(super) type FormatDefaults = HashMap<Format, (Datum, Span)>;

pub(super) fn format_defaults(
    written: &[model::FormatDefault<'_>],
    tables: &Tables,
    diagnostics: &mut Diagnostics,
) -> FormatDefaults {
    let mut defaults = FormatDefaults::new();
    for model::FormatDefault { format, value } in written {
        let Ok(format) = usable_format(format, tables, diagnostics) else { continue };
        let Ok(datum) = constant(&value.clone().into(), format, tables, diagnostics) else { continue };
        let (first, first_span) = defaults.entry(format).or_insert((datum.clone(), value.span));
        if *first != datum {
            let problem = Diagnostic::at(value.span, format!("{} has two defaults", tables.format_name(format)));
            diagnostics.report(problem.related(*first_span, "the first one"));
        }
    }
    defaults
}

pub(super) fn usable_format(text: &Snippet<'_>, tables: &Tables, diagnostics: &mut Diagnostics) -> Outcome<Format> {
    let format = literal::format(text, &tables.names, diagnostics)
        .map_err(|problem| diagnostics.report(problem.placed(text.span)))?;
    table::refer(format, text.span, tables, diagnostics).map(|()| format)
}

fn constant(cell: &Cell<'_>, format: Format, tables: &Tables, diagnostics: &mut Diagnostics) -> Outcome<Datum> {
    let cell = cell.text.unquoted().map_or_else(|| cell.clone(), Cell::from);
    literal::parse((&cell).into(), format, tables).ok_or_else(|| {
        let problem = literal::refusal((&cell).into(), format, tables, diagnostics);
        diagnostics.report(problem.placed(cell.text.span))
    })
}

/// What `written` starts as. It is within `range`, and as near to the usual default as that allows if it has none.
pub(super) fn default_of(
    written: &model::Variable<'_>,
    format: Format,
    [low, high]: [f64; 2],
    tables: &Tables,
    defaults: &FormatDefaults,
    diagnostics: &mut Diagnostics,
) -> Outcome<Datum> {
    Ok(match (&written.default, defaults.get(&format).or(defaults.get(&format.in_formulas()))) {
        (Some(text), _) => {
            if written.format.is_none() && Literal::from(text).value(format).is_none() {
                let problem = Literal::from(text).refusal(format).placed(text.text.span);
                return diagnostics
                    .fail(problem.help(format!("`{}` names no format, so it is a NUMBER", written.name)));
            }
            let datum = constant(text, format, tables, diagnostics)?;
            if datum.as_number().is_some_and(|default| number::within(default, low, high).is_none()) {
                return diagnostics.fail(Diagnostic::at(
                    text.text.span,
                    format!("the default of `{}` is outside its range", written.name),
                ));
            }
            datum
        }
        (None, None) if matches!(format, Format::Row(table) if tables[table].len() == 0) => {
            return diagnostics
                .fail(Diagnostic::at(written.name.span, format!("`{}` refers to a table with no rows", written.name)));
        }
        (None, usual) => match usual.map_or(format.zero(), |(datum, _)| datum.clone()) {
            Datum::Number(x) if format == Format::Integer => {
                Datum::Number(x.floor().max(low.ceil()).min(high.floor()) + 0.0)
            }
            Datum::Number(x) => Datum::Number(x.max(low).min(high)),
            other => other,
        },
    })
}
