//! The functions that test the cells of a series, like `countif` and `maxifs`.

use super::library::Call;
use super::series::Series;
use super::{Checker, Typed};
use crate::base::Span;
use crate::base::diagnostic::{self, Diagnostic, Outcome};
use crate::base::id::TermId;
use crate::check::term::Term;
use crate::lang::operation::{Builtin, Filter, Op, Test};
use crate::lang::{Datum, Format};
use crate::syntax::formula::Expr;
use rules_runtime::Text;
use rules_runtime::functions::criterion::{self, Total};
use std::sync::Arc;

/// What is made of the rows that pass.
#[derive(Clone, Copy)]
pub(super) enum Summary {
    Total(Total),
    Average,
}

/// One series and its criterion.
struct Tested {
    series: Series,
    test: Test,
    operands: Vec<TermId>,
    /// Where the series is written, and where the criterion is.
    spans: [Span; 2],
}

impl Checker<'_> {
    /// `sumif` and `averageif`, which have their amounts last, or else test the amounts themselves.
    pub(super) fn of_one_criterion(&mut self, call: &Call<'_>, summary: Summary) -> Typed {
        self.filter(&call.arguments[..2], call.arguments.get(2).or(call.arguments.first()), summary, call.span)
    }

    /// `sumifs` and its like, which have their amounts first.
    pub(super) fn of_criteria(&mut self, call: &Call<'_>, summary: Summary) -> Typed {
        self.filter(&call.arguments[1..], call.arguments.first(), summary, call.span)
    }

    pub(super) fn count_if(&mut self, call: &Call<'_>) -> Typed {
        self.filter(call.arguments, None, Summary::Total(Total::Sum), call.span)
    }

    fn filter(&mut self, tests: &[Expr], amounts: Option<&Expr>, summary: Summary, span: Span) -> Typed {
        let (pairs, unpaired) = tests.as_chunks::<2>();
        if let [unpaired] = unpaired {
            return self.fail(
                Diagnostic::at(unpaired.span, "a criterion must follow this")
                    .help("each column is followed by its criterion"),
            );
        }
        let tests = diagnostic::all(pairs.iter().map(|[series, criterion]| self.tested(series, criterion)));
        let amounts = amounts.map(|expr| Ok((self.only_series(expr)?, expr.span))).transpose();
        let tests = tests?;
        let amounts = amounts?;
        let first = &tests[0].series;
        diagnostic::all(tests[1..].iter().map(|other| self.require_alike(first, &other.series, other.spans[0])))?;
        if let Some((amounts, span)) = &amounts {
            self.require_alike(first, amounts, *span)?;
            self.require_numbers(amounts, *span)?;
            // Then no choice of rows can overflow.
            let cells = &amounts.cells.column(&self.rules.tables).cells;
            self.total(cells.iter().flatten().filter_map(Datum::as_number).map(f64::abs), *span)?;
        }
        let checks = diagnostic::all(tests.iter().map(|test| self.check_criterion(test, tests.len() > 1)))?;
        let bounds = self.bounds(first, span);
        let operands: Vec<TermId> = tests.iter().flat_map(|test| test.operands.clone()).chain(bounds).collect();
        let mut total = |total: Total| {
            let amounts = amounts.as_ref().map(|(series, _)| series.cells.clone());
            let filter = Filter {
                table: first.table,
                tests: tests.iter().map(|test| test.test.clone()).collect(),
                amounts,
                total,
            };
            self.operate(Op::Filter(Arc::new(filter)), operands.clone(), Format::Number, tests[0].spans[1])
        };
        let result = match summary {
            Summary::Total(kind) => total(kind),
            Summary::Average => {
                let parts = [total(Total::Sum), total(Total::Count)];
                self.apply(Builtin::Divide, parts, span)
            }
        };
        Ok(checks.into_iter().flatten().rev().fold(result, |result, check| self.after(check, result)))
    }

    fn tested(&mut self, series: &Expr, criterion: &Expr) -> Outcome<Tested> {
        let spans = [series.span, criterion.span];
        let series = self.only_series(series);
        let criterion = self.value(criterion, None);
        let series = series?;
        let mut format = series.cells.column(&self.rules.tables).format.in_formulas();
        while let Some(key) = self.key_format(format) {
            format = key;
        }
        if matches!(format, Format::Pair | Format::Row(_)) {
            return self.fail(Diagnostic::at(
                spans[0],
                format!("no criterion can test {}", self.rules.tables.described(format)),
            ));
        }
        let operands = self.criterion(criterion?, format, spans[1])?;
        Ok(Tested {
            test: Test { cells: series.cells.clone(), is_comparison: operands.len() == 2 },
            series,
            operands,
            spans,
        })
    }

    /// Refuses a fixed criterion that makes no sense. For another that `has_company`, gives a term whose fault would name it.
    fn check_criterion(&mut self, tested: &Tested, has_company: bool) -> Outcome<Option<TermId>> {
        let [criterion] = tested.operands[..] else { return Ok(None) };
        let Tested { series, test, spans: [_, span], .. } = tested;
        let fixed = self.as_constant(criterion).and_then(Datum::as_value);
        if fixed.is_none() && !has_company {
            return Ok(None);
        }
        let op = Op::Filter(Arc::new(Filter {
            table: series.table,
            tests: vec![test.clone()],
            amounts: None,
            total: Total::Sum,
        }));
        // The first cell that is filled is enough to tell.
        let cells = &series.cells.column(&self.rules.tables).cells;
        let end = cells.iter().position(Option::is_some).map_or(cells.len(), |first| first + 1);
        let bounds = [end.saturating_sub(1), end].map(|bound| self.number(bound as f64, *span));
        let check = self.operate(op.clone(), vec![criterion, bounds[0], bounds[1]], Format::Number, *span);
        match fixed.zip(op.refusal(&self.rules.tables)) {
            Some((criterion, refusal)) if self.as_constant(check).is_none() => {
                let help = "to compare with a stat, join it to the operator: `\">\" & Level`";
                self.fail(Diagnostic::at(*span, refusal.reason.message(&[Some(criterion)])).help(help))
            }
            _ => Ok(Some(check)),
        }
    }

    /// The operands of a [`Test`] of cells of `format`.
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
