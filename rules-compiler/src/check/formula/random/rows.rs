//! The formulas of `rows:` lines, and of `unique`.

use crate::base::Span;
use crate::base::diagnostic::{Diagnostic, Outcome};
use crate::base::id::TableId;
use crate::check::formula::Checker;
use crate::check::formula::binding::Binding;
use crate::check::list::{Members, Selection};
use crate::check::term::{Formula, Term};
use crate::lang::{Datum, Format};
use crate::program::schema::Parameter;
use crate::syntax::formula::Expr;

impl<'c> Checker<'c> {
    /// Lets bare names read a row of `table`, which is the first of `parameters` and has no name itself.
    pub(in crate::check) fn with_row_and(self, table: TableId, parameters: &'c [Parameter]) -> Self {
        let mut checker = self.with_parameters(parameters);
        let (_, row) = checker.context.parameters.remove(0);
        checker.context.row = Some((table, row));
        checker
    }

    /// Gives `name` a value, as `let` does.
    pub(in crate::check) fn with_constant(mut self, name: &str, span: Span, value: Datum, format: Format) -> Self {
        let term = Ok(self.constant(value, format, span));
        self.context.bindings.push(Binding { name: name.to_owned(), span, term });
        self
    }

    /// The rows that `rows:(expr)` stands for, whatever the parameters are.
    pub(in crate::check) fn members(mut self, expr: &Expr) -> Outcome<Members> {
        let term = self.anything(expr, None)?;
        let tables = &*self.rules.tables;
        let help = "write `rows:Table` for a whole table, or `rows:(monster.Loot)` for a list of rows";
        let Term::Series(series) = self.nodes[term].term else {
            let message = format!("`rows:` takes a list of rows, but this is {}", tables.described(self.format(term)));
            return self.fail(Diagnostic::at(expr.span, message).help(help));
        };
        let series = self.series[series].clone();
        let column = series.cells.column(tables);
        let Format::Row(table) = column.format else {
            let each = tables.described(column.format);
            let message = format!("`rows:` takes a list of rows, but each of `{}` is {each}", column.name);
            return self.fail(Diagnostic::at(expr.span, message).help(help));
        };
        if let Some(draw) = self.draws.iter().flatten().next() {
            let problem = Diagnostic::at(self.nodes[draw.term].span, "the rows of a line cannot be random");
            return self.fail(problem.help("give this list a parameter, and draw it on a line of another list"));
        }
        let run = self.fixed_run(&series);
        let cells = &column.cells[run.clone().unwrap_or(0..column.cells.len())];
        let lengths = (0..tables[series.table].len()).map(|row| series.range(row, tables).len());
        Ok(Members {
            table,
            rows: cells.iter().map(|cell| cell.as_ref()?.as_row()).collect(),
            selection: if run.is_some() { Selection::All } else { Selection::UpTo(lengths.max().unwrap_or(0)) },
        })
    }

    /// Where the present members start among all that [`Checker::members`] gives, or else where they end.
    pub(in crate::check) fn members_bound(mut self, expr: &Expr, is_end: bool) -> Outcome<Formula> {
        let root = self.only_series(expr).map(|series| self.bounds(&series, expr.span)[usize::from(is_end)]);
        self.into_formula(root, expr.span)
    }
}
