//! Whole columns as arguments, written `Table.Column`, and the functions that test their cells.

use super::convert::with_first_non_number;
use super::library::Call;
use super::{Checker, Typed};
use crate::base::Span;
use crate::base::diagnostic::{self, Diagnostic, Outcome};
use crate::base::id::{ColumnId, TableId, TermId};
use crate::check::term::Term;
use crate::lang::operation::{Builtin, Op, SumIf};
use crate::lang::table::Column;
use crate::lang::{Datum, Format};
use crate::syntax::formula::{Expr, ExprKind, Name};
use rules_runtime::Text;
use rules_runtime::functions::{criterion, statistics};

/// `Name.Name`
fn dotted(expr: &Expr) -> Option<(&str, Span, &Name)> {
    let ExprKind::Member(owner, member) = &expr.kind else { return None };
    if let ExprKind::Name(name) = &owner.kind { Some((name, owner.span, member)) } else { None }
}

impl<'c> Checker<'c> {
    /// Whether `expr` is a column, where it could also be a value. A stat hides a table of its name.
    pub(super) fn is_column(&self, expr: &Expr) -> bool {
        dotted(expr).is_some_and(|(name, ..)| !self.is_bound(name) && self.rules.tables.names.get(name).is_some())
    }

    fn column_ids(&mut self, expr: &Expr) -> Outcome<(TableId, ColumnId)> {
        let Some((table, span, column)) = dotted(expr) else {
            let problem = Diagnostic::at(expr.span, "this must be a column of a table");
            return self.fail(problem.help("write it as `Table.Column`"));
        };
        let table = self.table(table, span)?;
        Ok((table, self.named_column(table, column)?))
    }

    pub(super) fn whole_column(&mut self, expr: &Expr) -> Outcome<&'c Column> {
        let (table, column) = self.column_ids(expr)?;
        Ok(&self.rules.tables[table].columns[column])
    }

    pub(super) fn not_numbers<T>(&mut self, column: &Column, span: Span) -> Outcome<T> {
        let message =
            format!("expected numbers, but `{}` is {}", column.name, self.rules.tables.described(column.format));
        self.fail(
            with_first_non_number(Diagnostic::at(span, message), column)
                .help("`counta` and `countif` count cells of any format"),
        )
    }

    /// The sum of a column's numbers.
    pub(super) fn total(&mut self, numbers: impl IntoIterator<Item = f64>, span: Span) -> Outcome<f64> {
        let problem = || Diagnostic::at(span, "the numbers in this column are too large to add up");
        statistics::sum(numbers).map_or_else(|| self.fail(problem()), Ok)
    }

    pub(super) fn count_blank(&mut self, call: &Call<'_>) -> Typed {
        let columns = diagnostic::all(call.arguments.iter().map(|argument| self.whole_column(argument)))?;
        let blanks = columns.iter().flat_map(|column| &column.cells).filter(|cell| cell.is_none()).count();
        Ok(self.number(blanks as f64, call.span))
    }

    /// `countif`, or `sumif` of the column `summed`.
    pub(super) fn sum_if(&mut self, call: &Call<'_>, summed: Option<&Expr>) -> Typed {
        let tested = self.column_ids(&call.arguments[0]);
        let written = &call.arguments[1];
        let criterion = self.value(written, None);
        let summed = summed.map(|expr| self.summed(expr, tested));
        let (table, tested) = tested?;
        let sum_if = SumIf { table, tested, summed: summed.transpose()? };
        let mut format = self.rules.tables[table].columns[tested].format.in_formulas();
        while let Some(key) = self.key_format(format) {
            format = key;
        }
        if format == Format::Pair {
            return self.fail(Diagnostic::at(call.arguments[0].span, "no criterion can test an ORDEREDPAIR"));
        }
        let operands = self.criterion(criterion?, format, written.span)?;
        let fixed = if let [only] = operands[..] { self.as_constant(only).and_then(Datum::as_value) } else { None };
        let total = self.operate(Op::SumIf(sum_if), operands, Format::Number, written.span);
        match fixed.zip(Op::SumIf(sum_if).refusal(&self.rules.tables)) {
            Some((criterion, refusal)) if self.as_constant(total).is_none() => {
                let message = refusal.reason.message(&[Some(criterion)]);
                let help = "to compare with a stat, join it to the operator: `\">\" & Level`";
                self.fail(Diagnostic::at(written.span, message).help(help))
            }
            _ => Ok(total),
        }
    }

    fn summed(&mut self, expr: &Expr, tested: Outcome<(TableId, ColumnId)>) -> Outcome<ColumnId> {
        let (table, id) = self.column_ids(expr)?;
        let column = &self.rules.tables[table].columns[id];
        let (tested, _) = tested?;
        if table != tested {
            let message =
                format!("this must be a column of `{}`, like the one that is tested", self.rules.tables[tested].name);
            return self.fail(Diagnostic::at(expr.span, message));
        }
        if !column.format.is_numeric() {
            return self.not_numbers(column, expr.span);
        }
        // Then no choice of rows can overflow.
        self.total(column.cells.iter().flatten().filter_map(Datum::as_number).map(f64::abs), expr.span)?;
        Ok(id)
    }

    /// The operands of a [`SumIf`] that tests cells of `format`.
    fn criterion(&mut self, term: TermId, format: Format, span: Span) -> Outcome<Vec<TermId>> {
        let mut term = term;
        let is_row = matches!(self.format(term), Format::Row(_));
        while self.key_format(self.format(term)).is_some() {
            term = self.key_of(term, span);
        }
        let mut text = |text| self.constant(Datum::Text(Text::from_static(text)), Format::Text, span);
        let [equals, yes, no] = ["=", "true", "false"].map(&mut text);
        Ok(match (self.format(term), format) {
            (Format::Text, Format::Number) => self.comparison(term).map_or(vec![term], Vec::from),
            (Format::Text, _) if !is_row || format == Format::Text => vec![term],
            (Format::Number, Format::Number) => vec![equals, term],
            (Format::Boolean, Format::Boolean) => vec![self.branch(term, yes, no, span)],
            (Format::Dice | Format::Number, Format::Dice) => vec![self.spelled(term, span)?],
            (found, _) => return self.mismatch(found, format, span),
        })
    }

    /// The operator and the number of a criterion like `">" & Level`, which then needs no allocator.
    fn comparison(&self, criterion: TermId) -> Option<[TermId; 2]> {
        let operands = |term: TermId, wanted: Builtin| match &self.nodes[term].term {
            Term::Apply(Op::Builtin(builtin), operands) if *builtin == wanted => Some(operands),
            _ => None,
        };
        let parts = operands(criterion, Builtin::Join)?;
        let number = operands(parts[1], Builtin::NumberText)?[0];
        criterion::is_operator(self.as_constant(parts[0])?.as_text()?).then_some([parts[0], number])
    }
}
