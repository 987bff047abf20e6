//! Formulas that are about each row of a table, and columns that are still being worked out.

use super::{Checker, Typed};
use crate::base::Span;
use crate::base::diagnostic::{Outcome, Reported};
use crate::base::id::{ColumnId, TableId, TermId};
use crate::check::term::{Formula, Term};
use crate::lang::Format;
use crate::lang::operation::Rounding;
use crate::lang::table::{Field, Readiness};
use crate::syntax::formula::Expr;

/// A computed column that a formula reads at `span`, before it has its cells.
pub(in crate::check) struct Awaited {
    pub(in crate::check) table: TableId,
    pub(in crate::check) column: ColumnId,
    pub(in crate::check) span: Span,
}

impl<'c> Checker<'c> {
    /// Lets bare names read a row of `table`, which is the formula's only parameter.
    pub(in crate::check) fn in_row(mut self, table: TableId, span: Span) -> Self {
        self.context.row = Some((table, self.push(Term::Parameter(0), Format::Row(table), span)));
        self
    }

    pub(in crate::check) fn awaiting(self, awaited: &'c mut Vec<Awaited>) -> Self {
        Self { awaited: Some(awaited), ..self }
    }

    /// The formula of a computed column. An `INTEGER` rounds down, as a stat does.
    pub(in crate::check) fn finish_cell(mut self, expr: &Expr, format: Option<Format>) -> Outcome<Formula> {
        if format != Some(Format::Integer) {
            return self.finish(expr, format);
        }
        let root = self.expect(expr, Format::Number).map(|number| self.round(Rounding::Floor, number, expr.span));
        self.into_formula(root, expr.span)
    }

    /// Fails in silence unless `field` has its cells.
    pub(super) fn ready(&mut self, table: TableId, field: Field, span: Span) -> Outcome<()> {
        match (self.rules.tables[table].cells(field).readiness, field, &mut self.awaited) {
            (Readiness::Ready, ..) => Ok(()),
            (Readiness::Pending, Field::Column(column), Some(awaited)) => {
                awaited.push(Awaited { table, column, span });
                Err(Reported::UNKNOWABLE)
            }
            _ => Err(self.diagnostics.earlier()),
        }
    }

    /// The cell or the list of `row` that is called `name`, if there is one.
    pub(super) fn field(
        &mut self,
        table: TableId,
        row: TermId,
        name: &str,
        name_span: Span,
        span: Span,
    ) -> Option<Typed> {
        let of = &self.rules.tables[table];
        let field = of.column_names.get(name).map(Field::Column).or_else(|| of.list_called(name).map(Field::List))?;
        self.diagnostics.refer(name_span, of.cells(field).span);
        Some(self.ready(table, field, name_span).map(|()| match field {
            Field::Column(column) => self.cell(table, column, row, span),
            Field::List(list) => self.list_of(table, list, Some(row), span),
        }))
    }

    /// The names that [`Checker::in_row`] has made bare.
    pub(super) fn row_names(&self) -> impl Iterator<Item = &'c str> + use<'c> {
        let tables = &self.rules.tables;
        self.context.row.into_iter().flat_map(|(table, _)| tables[table].field_names())
    }
}
