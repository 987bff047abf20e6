//! Finding members of a series, by their place or by their value.

use super::library::Call;
use super::series::{Series, like};
use super::{Checker, Typed};
use crate::base::Span;
use crate::base::diagnostic::{self, Diagnostic, Outcome};
use crate::base::id::TermId;
use crate::check::term::Term;
use crate::lang::operation::{Builtin, Cells, Filter, Op, Reason, Rounding, Test};
use crate::lang::table::{Field, Search};
use crate::lang::{Datum, Format};
use crate::syntax::formula::Expr;
use rules_runtime::error::Cause;
use rules_runtime::functions::criterion::Total;
use std::sync::Arc;

/// Which member stands for a value that is not there.
#[derive(Clone, Copy, PartialEq)]
enum Nearest {
    None,
    Below,
    Above,
}

impl Checker<'_> {
    /// `index(list, n)`
    pub(super) fn nth(&mut self, call: &Call<'_>) -> Typed {
        let series = self.only_series(&call.arguments[0]);
        let position = self.expect(&call.arguments[1], Format::Number);
        let series = series?;
        let length = self.length(&series, call.span);
        self.checked_member(&series, position?, length, call.span)
    }

    fn checked_member(&mut self, series: &Series, position: TermId, length: TermId, span: Span) -> Typed {
        let column = series.cells.column(&self.rules.tables);
        let position = self.round(Rounding::Floor, position, span);
        let zero = self.number(0.0, span);
        let is_beyond = self.apply(Builtin::Less, [length, position], span);
        let sides = [self.apply(Builtin::Less, [zero, position], span), self.apply(Builtin::Not, [is_beyond], span)];
        let is_within = self.apply(Builtin::And, sides, span);
        let is_within =
            self.require(is_within, Reason::naming(Cause::NoMember, [&*column.name]), &[position, length], span);
        let member = self.member_at(series, position, span);
        Ok(self.after(is_within, member))
    }

    /// `large` and `small`
    pub(super) fn ranked(&mut self, call: &Call<'_>, is_from_greatest: bool) -> Typed {
        let series = self.only_series(&call.arguments[0]);
        let rank = self.expect(&call.arguments[1], Format::Number);
        let series = series?;
        self.require_numbers(&series, call.arguments[0].span)?;
        let tables = &*self.rules.tables;
        let column = series.cells.column(tables);
        let sorted = || {
            let mut cells = column.cells.clone();
            let order = |cell: &Option<Datum>| {
                cell.as_ref()
                    .and_then(Datum::as_number)
                    .map_or(f64::INFINITY, |x| if is_from_greatest { -x } else { x })
            };
            for row in 0..if series.is_list() { tables[series.table].len() } else { 1 } {
                cells[series.range(row, tables)].sort_by(|a, b| order(a).total_cmp(&order(b)));
            }
            like(column, cells.into_iter().map(|cell| cell.or(Some(Datum::Number(0.0)))).collect())
        };
        let made = format!("sorted {is_from_greatest} {}", series.is_list());
        let length = self.filled_count(&series, call.span);
        let sorted = series.with_cells(self.rules.derived.get(series.key(&made), sorted), &made);
        // Spreadsheets round a rank toward the smaller member.
        let rank = self.round(if is_from_greatest { Rounding::Ceil } else { Rounding::Floor }, rank?, call.span);
        self.checked_member(&sorted, rank, length, call.span)
    }

    pub(super) fn filled_count(&mut self, series: &Series, span: Span) -> TermId {
        let cells = &series.cells.column(&self.rules.tables).cells;
        self.number_of_run(series, "count", span, |run| cells[run].iter().flatten().count() as f64)
    }

    /// `contains(list, a, …)`
    pub(super) fn contains(&mut self, call: &Call<'_>) -> Typed {
        let series = self.only_series(&call.arguments[0]);
        let series =
            series.inspect_err(|_| call.arguments[1..].iter().for_each(|wanted| _ = self.value(wanted, None)))?;
        let tests = diagnostic::all(call.arguments[1..].iter().map(|wanted| {
            let position = self.position(&series, wanted, call.span)?;
            let zero = self.number(0.0, call.span);
            Ok(self.apply(Builtin::Less, [zero, position], call.span))
        }))?;
        Ok(self.fold_terms(Builtin::And, &tests, call.span))
    }

    /// Where `wanted` first is in `series`, from 1, or else 0.
    fn position(&mut self, series: &Series, wanted: &Expr, span: Span) -> Typed {
        let format = series.cells.column(&self.rules.tables).format.in_formulas();
        let term = self.value(wanted, Some(format))?;
        self.position_of(series, term, wanted.span, span)
    }

    fn position_of(&mut self, series: &Series, term: TermId, written: Span, span: Span) -> Typed {
        let tables = &*self.rules.tables;
        let format = series.cells.column(tables).format.in_formulas();
        let is_open_key =
            self.format(term) != format && self.as_constant(term).is_none() && matches!(format, Format::Row(_));
        let term = if self.converts(self.format(term), format) { term } else { self.key_of(term, written) };
        let wanted = self.convert(term, format, written)?;
        if let Some(wanted) = self.as_constant(wanted).cloned() {
            let find = |run: std::ops::Range<usize>| series.cells.position(&wanted, run.clone(), run.start, tables);
            return Ok(self.number_of_run(series, &format!("position {wanted:?}"), span, find));
        }
        let [start, end] = self.bounds(series, span);
        let position = self.operate(Op::Find(series.cells.clone()), vec![wanted, start, end], Format::Number, span);
        if !is_open_key {
            return Ok(position);
        }
        // A key that names no row is in no list.
        let fallback = self.number(0.0, span);
        let position = self.push(Term::Recover { attempt: position, fallback }, Format::Number, span);
        let position = self.after(end, position);
        Ok(self.after(term, position))
    }

    /// The position of the member that is `wanted` or nearest to it, or else 0.
    fn nearest_position(
        &mut self,
        series: &Series,
        wanted: TermId,
        written: Span,
        nearest: Nearest,
        span: Span,
    ) -> Typed {
        if nearest == Nearest::None {
            return self.position_of(series, wanted, written, span);
        }
        self.require_numbers(series, span)?;
        let wanted = self.convert(wanted, Format::Number, written)?;
        let count = self.total_on_side(series, wanted, nearest, Total::Count, span);
        let extreme = if nearest == Nearest::Below { Total::Max } else { Total::Min };
        let found = self.total_on_side(series, wanted, nearest, extreme, span);
        let zero = self.number(0.0, span);
        let is_found = self.apply(Builtin::Less, [zero, count], span);
        let position = self.position_of(series, found, written, span)?;
        Ok(self.branch(is_found, position, zero, span))
    }

    /// The `total` of the members that are `wanted`, or on that `side` of it.
    fn total_on_side(&mut self, series: &Series, wanted: TermId, side: Nearest, total: Total, span: Span) -> TermId {
        let operator = if side == Nearest::Below { "<=" } else { ">=" };
        let operator = self.constant(Datum::Text(operator.into()), Format::Text, span);
        let [start, end] = self.bounds(series, span);
        let tests = vec![Test { cells: series.cells.clone(), is_comparison: true }];
        let filter = Filter { table: series.table, tests, amounts: Some(series.cells.clone()), total };
        self.operate(Op::Filter(Arc::new(filter)), vec![operator, wanted, start, end], Format::Number, span)
    }

    /// The mode of `xlookup` or of `match`, in which `below` stands for [`Nearest::Below`].
    fn nearest(&mut self, mode: &Expr, below: f64) -> Outcome<Nearest> {
        let term = self.expect(mode, Format::Number)?;
        match self.as_constant(term).and_then(Datum::as_number) {
            Some(0.0) => Ok(Nearest::None),
            Some(mode) if mode.abs() == 1.0 => Ok(if mode == below { Nearest::Below } else { Nearest::Above }),
            _ => self.fail(Diagnostic::at(mode.span, "this mode must be 0, 1 or -1").help(format!(
                "0 finds only the value itself, {below} else the next below it, and {} the next above",
                -below
            ))),
        }
    }

    fn require_found(&mut self, series: &Series, position: TermId, wanted: TermId, span: Span) -> TermId {
        let zero = self.number(0.0, span);
        let is_found = self.apply(Builtin::Less, [zero, position], span);
        let name = &series.cells.column(&self.rules.tables).name;
        self.require(is_found, Reason::naming(Cause::NotInColumn, [name.as_str()]), &[wanted], span)
    }

    /// `match(x, column, mode)`
    pub(super) fn matching(&mut self, call: &Call<'_>) -> Typed {
        let wanted = self.value(&call.arguments[0], None);
        let series = self.only_series(&call.arguments[1]);
        let nearest = call.arguments.get(2).map_or(Ok(Nearest::Below), |mode| self.nearest(mode, 1.0))?;
        let wanted = wanted?;
        let series = series?;
        if nearest != Nearest::None {
            self.require_sorted(&series, nearest, call.arguments[1].span)?;
        }
        let position = if nearest == Nearest::None || self.has_blanks(&series) {
            self.nearest_position(&series, wanted, call.arguments[0].span, nearest, call.span)?
        } else {
            let wanted = self.convert(wanted, Format::Number, call.arguments[0].span)?;
            self.total_on_side(&series, wanted, nearest, Total::Count, call.span)
        };
        let is_found = self.require_found(&series, position, wanted, call.span);
        Ok(self.after(is_found, position))
    }

    fn has_blanks(&self, series: &Series) -> bool {
        series.cells.column(&self.rules.tables).summary().has_blanks
    }

    /// A spreadsheet's `MATCH` gives nonsense for any other order. Of equal numbers it finds the last, as counting does.
    fn require_sorted(&mut self, series: &Series, nearest: Nearest, span: Span) -> Outcome<()> {
        let tables = &*self.rules.tables;
        let column = series.cells.column(tables);
        let may_repeat = !self.has_blanks(series);
        let is_sorted = |row: usize| {
            let numbers = column.cells[series.range(row, tables)].iter().flatten().filter_map(Datum::as_number);
            numbers.is_sorted_by(|a, b| may_repeat && a == b || if nearest == Nearest::Below { a < b } else { a > b })
        };
        if column.format.is_numeric()
            && (0..if series.is_list() { tables[series.table].len() } else { 1 }).all(is_sorted)
        {
            return Ok(());
        }
        let direction = if nearest == Nearest::Below { "rise" } else { "fall" };
        let problem = Diagnostic::at(
            span,
            format!("to find the nearest member, `{}` must hold numbers that always {direction}", column.name),
        );
        self.fail(problem.help("to find only the value itself, give `match` the mode 0"))
    }

    /// `xlookup(x, column, results, fallback, mode)`. The fallback `na()` stands for none.
    pub(super) fn cross_lookup(&mut self, call: &Call<'_>) -> Typed {
        let span = call.span;
        let written = call.arguments[0].span;
        let wanted = self.value(&call.arguments[0], None);
        let keys = self.only_series(&call.arguments[1]);
        let results = self.only_series(&call.arguments[2]);
        let fallback = call.arguments.get(3).filter(|fallback| !fallback.is_call_of("na"));
        let fallback = fallback.map(|fallback| Ok((self.value(fallback, call.wanted)?, fallback.span))).transpose();
        let nearest = call.arguments.get(4).map_or(Ok(Nearest::None), |mode| self.nearest(mode, -1.0))?;
        let wanted = wanted?;
        let keys = keys?;
        let results = results?;
        let fallback = fallback?;
        self.require_alike(&keys, &results, call.arguments[2].span)?;
        let expected_faults = self.expects_faults;
        self.expects_faults |= fallback.is_some();
        let found = self.found_result(&keys, &results, (wanted, written), nearest, span);
        self.expects_faults = expected_faults;
        let [check, result] = found?;
        let Some(fallback) = fallback else { return Ok(self.after(check, result)) };
        let values = self.unify(&[(result, span), fallback], call.wanted)?;
        let is_missing = self.faults(check, span);
        let value = self.branch(is_missing, values[1], values[0], span);
        let value = keys.row.into_iter().fold(value, |value, row| self.after(row, value));
        Ok(self.after(wanted, value))
    }

    /// A term that faults if nothing is found, and the result. A table's key is found by its index.
    fn found_result(
        &mut self,
        keys: &Series,
        results: &Series,
        wanted: super::operator::Operand,
        nearest: Nearest,
        span: Span,
    ) -> Outcome<[TermId; 2]> {
        let table = &self.rules.tables[keys.table];
        let is_key =
            matches!((keys.field, &keys.cells), (Field::Column(column), Cells::Column(..)) if table.key == [column]);
        if let (true, &Cells::Column(_, column), Nearest::None | Nearest::Below) = (is_key, &results.cells, nearest) {
            let row = self.row(
                keys.table,
                &[wanted],
                if nearest == Nearest::None { Search::Exact } else { Search::AtMost },
                span,
            )?;
            return Ok([row, self.cell(keys.table, column, row, span)]);
        }
        let position = self.nearest_position(keys, wanted.0, wanted.1, nearest, span)?;
        Ok([self.require_found(keys, position, wanted.0, span), self.member_at(results, position, span)])
    }
}
