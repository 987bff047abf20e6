//! Statistics, of any mix of values, lists and whole columns. A column's part is worked out here and now.

use super::holdings::WhileActing;
use super::library::Call;
use super::series::Series;
use super::{Checker, Typed};
use crate::base::diagnostic::{self, Diagnostic, Outcome, count};
use crate::base::id::TermId;
use crate::base::{Span, limits};
use crate::lang::operation::{Builtin, Op, Reason};
use crate::lang::unit::Unit;
use crate::lang::{Datum, Format};
use rules_runtime::error::Cause;
use rules_runtime::functions::statistics;
use rules_runtime::number;

#[derive(Clone, Copy)]
pub(super) enum Statistic {
    Count,
    Sum,
    Product,
    Average,
    Min,
    Max,
    Range,
    Median,
    Variance(Of),
    Deviation(Of),
}

#[derive(Clone, Copy)]
pub(super) enum Of {
    Sample,
    Population,
}

/// The numbers of one argument.
enum Part {
    Value(TermId),
    /// Without its empty cells.
    Column(Vec<f64>, Unit, Span),
    /// How many numbers it has depends on its row, and it may well have none.
    List(Series, Span),
    /// A local of each object.
    Local(Vec<WhileActing>),
}

impl Part {
    /// How many numbers it is sure to have.
    fn len(&self) -> usize {
        match self {
            Self::Value(_) => 1,
            Self::Column(numbers, ..) => numbers.len(),
            Self::List(..) | Self::Local(_) => 0,
        }
    }
}

/// The numbers among `cells`, where a BOOLEAN is 0 or 1.
fn numbers(cells: &[Option<Datum>]) -> impl Iterator<Item = f64> {
    cells.iter().flatten().map(|cell| {
        if let Datum::Boolean(holds) = *cell { number::from_boolean(holds) } else { cell.as_number().unwrap_or(0.0) }
    })
}

impl Checker<'_> {
    pub(super) fn statistic(&mut self, call: &Call<'_>, statistic: Statistic) -> Typed {
        self.of_arguments(call, statistic, false)
    }

    /// The form whose name ends in `a`, for which a BOOLEAN is 0 or 1.
    pub(super) fn statistic_with_booleans(&mut self, call: &Call<'_>, statistic: Statistic) -> Typed {
        self.of_arguments(call, statistic, true)
    }

    fn of_arguments(&mut self, call: &Call<'_>, statistic: Statistic, counts_booleans: bool) -> Typed {
        let parts = diagnostic::all(call.arguments.iter().map(|argument| {
            if let Some(locals) = self.all_of_local(argument) {
                return self.local_part(locals?, argument.span, statistic, counts_booleans);
            }
            let given = self.series_or_value(argument, Some(Format::Number))?;
            self.part(given, argument.span, statistic, counts_booleans)
        }))?;
        self.of_parts(&parts, statistic, call.span)
    }

    fn of_parts(&mut self, parts: &[Part], statistic: Statistic, span: Span) -> Typed {
        let is_enough = self.require_enough(statistic, parts, span)?;
        let result = self.summarize(statistic, parts, span)?;
        let result = is_enough.map_or(result, |is_enough| self.after(is_enough, result));
        let is_of_values = parts.iter().all(|part| matches!(part, Part::Value(_)));
        // A check that fails shows this by the place of its call.
        let total = self.as_constant(result).and_then(Datum::as_number).filter(|_| !is_of_values);
        let result = total.map_or(result, |total| self.number(total, span));
        let units = parts.iter().map(|part| match part {
            Part::Value(term) => self.nodes[*term].telling_unit(),
            Part::Column(_, unit, _) => Some(*unit),
            Part::List(series, _) => Some(series.cells.column(&self.rules.tables).unit),
            Part::Local(locals) => locals.first().map(|local| self.unit(local.value)),
        });
        let unit = Unit::common(units).unwrap_or_default();
        Ok(match statistic {
            Statistic::Count => result,
            // The operators have already worked it out, and know that 1 is the whole.
            Statistic::Min | Statistic::Max | Statistic::Product if is_of_values => result,
            _ => self.in_unit(result, unit),
        })
    }

    /// `min` or `max`, which also take one roll of dice.
    pub(super) fn extreme(&mut self, call: &Call<'_>, of_numbers: Statistic, of_dice: Builtin) -> Typed {
        let [only] = call.arguments else { return self.statistic(call, of_numbers) };
        if let Some(locals) = self.all_of_local(only) {
            let part = self.local_part(locals?, only.span, of_numbers, false)?;
            return self.of_parts(&[part], of_numbers, call.span);
        }
        match self.series_or_value(only, Some(Format::Number))? {
            Err(term) if self.format(term) == Format::Dice => Ok(self.apply(of_dice, [term], call.span)),
            given => {
                let part = self.part(given, only.span, of_numbers, false)?;
                self.of_parts(&[part], of_numbers, call.span)
            }
        }
    }

    /// `counta`
    pub(super) fn count_filled(&mut self, call: &Call<'_>) -> Typed {
        let parts = diagnostic::all(call.arguments.iter().map(|argument| {
            Ok(self
                .series_or_value(argument, None)?
                .map_or_else(Part::Value, |series| Part::List(series, argument.span)))
        }))?;
        self.summarize(Statistic::Count, &parts, call.span)
    }

    pub(super) fn count_blank(&mut self, call: &Call<'_>) -> Typed {
        let counts = diagnostic::all(call.arguments.iter().map(|argument| {
            let series = self.only_series(argument)?;
            let cells = &series.cells.column(&self.rules.tables).cells;
            Ok(self.number_of_run(&series, "blanks", call.span, |run| {
                cells[run].iter().filter(|cell| cell.is_none()).count() as f64
            }))
        }))?;
        Ok(self.fold_terms(Builtin::Add, &counts, call.span))
    }

    /// `sumproduct`, for which an empty cell is 0.
    pub(super) fn sum_of_products(&mut self, call: &Call<'_>) -> Typed {
        let all = diagnostic::all(call.arguments.iter().map(|argument| {
            let series = self.only_series(argument)?;
            self.require_numbers(&series, argument.span).map(|()| series)
        }))?;
        let first = &all[0];
        diagnostic::all(
            all.iter().zip(call.arguments).map(|(other, argument)| self.require_alike(first, other, argument.span)),
        )?;
        let columns: Vec<_> = all.iter().map(|series| series.cells.column(&self.rules.tables)).collect();
        let product = |row: usize| {
            columns.iter().map(|column| numbers(&column.cells[row..=row]).next().unwrap_or(0.0)).product::<f64>()
        };
        self.total((0..columns[0].cells.len()).map(|row| product(row).abs()), call.span)?;
        let made = all.iter().map(|series| series.key("times")).collect::<String>();
        let sum = self.number_of_run(first, &made, call.span, |run| statistics::sum(run.map(product)).unwrap_or(0.0));
        Ok(self.in_unit(sum, columns.iter().fold(Unit::Plain, |unit, column| unit.times(column.unit))))
    }

    /// The sum of a column's numbers.
    pub(super) fn total(&mut self, numbers: impl IntoIterator<Item = f64>, span: Span) -> Outcome<f64> {
        let problem = || Diagnostic::at(span, "the numbers in this column are too large to add up");
        statistics::sum(numbers).map_or_else(|| self.fail(problem()), Ok)
    }

    fn part(
        &mut self,
        given: Result<Series, TermId>,
        span: Span,
        statistic: Statistic,
        counts_booleans: bool,
    ) -> Outcome<Part> {
        let series = match given {
            Ok(series) => series,
            Err(term) if counts_booleans => return self.arithmetic(term, span).map(Part::Value),
            Err(term) => return self.convert(term, Format::Number, span).map(Part::Value),
        };
        let column = series.cells.column(&self.rules.tables);
        let takes_any =
            series.is_list() && matches!(statistic, Statistic::Count) || column.cells.iter().all(Option::is_none);
        if !(takes_any || counts_booleans && column.format == Format::Boolean) {
            self.require_numbers(&series, span)?;
        }
        let cells = self.fixed_run(&series).map(|run| numbers(&column.cells[run]).collect::<Vec<f64>>());
        Ok(match cells {
            Some(numbers) if !series.is_list() || numbers.len() > 1 => Part::Column(numbers, column.unit, span),
            _ => Part::List(series, span),
        })
    }

    fn local_part(
        &mut self,
        mut locals: Vec<WhileActing>,
        span: Span,
        statistic: Statistic,
        counts_booleans: bool,
    ) -> Outcome<Part> {
        for local in locals.iter_mut().filter(|_| !matches!(statistic, Statistic::Count)) {
            if let Part::Value(number) = self.part(Err(local.value), span, statistic, counts_booleans)? {
                local.value = number;
            }
        }
        Ok(Part::Local(locals))
    }

    /// Refuses too few numbers. Where lists decide that, gives the term that faults then.
    fn require_enough(&mut self, statistic: Statistic, parts: &[Part], span: Span) -> Outcome<Option<TermId>> {
        let length: usize = parts.iter().map(Part::len).sum();
        let least = match statistic {
            Statistic::Count | Statistic::Sum => 0,
            Statistic::Variance(Of::Sample) | Statistic::Deviation(Of::Sample) => 2,
            _ => 1,
        };
        if length >= least {
            return Ok(None);
        }
        let needed = count(least, "number");
        if !parts.iter().any(|part| matches!(part, Part::List(..) | Part::Local(_))) {
            return self.fail(Diagnostic::at(span, format!("this needs at least {needed}, but has {length}")));
        }
        let length = self.summarize(Statistic::Count, parts, span)?;
        let too_few = self.number(least as f64 - 1.0, span);
        let is_enough = self.apply(Builtin::Less, [too_few, length], span);
        Ok(Some(self.require(is_enough, Reason::naming(Cause::TooFewNumbers, [&*needed]), &[length], span)))
    }

    /// What `make` gives for the numbers of each row's list. It must be finite for all.
    fn of_each_list(
        &mut self,
        series: &Series,
        made: &str,
        span: Span,
        make: impl Fn(Vec<f64>) -> Option<f64>,
    ) -> Typed {
        let cells = &series.cells.column(&self.rules.tables).cells;
        let is_finite = std::cell::Cell::new(true);
        let term = self.number_of_run(series, made, span, |run| {
            make(numbers(&cells[run]).collect()).filter(|result| result.is_finite()).unwrap_or_else(|| {
                is_finite.set(false);
                0.0
            })
        });
        if is_finite.get() {
            Ok(term)
        } else {
            self.fail(Diagnostic::at(span, "the numbers in one of these lists are too large for this"))
        }
    }

    fn summarize(&mut self, statistic: Statistic, parts: &[Part], span: Span) -> Typed {
        Ok(match statistic {
            Statistic::Count => {
                let fixed = self.number(parts.iter().map(Part::len).sum::<usize>() as f64, span);
                parts.iter().rev().fold(fixed, |count, part| match part {
                    Part::Value(term) => self.after(*term, count),
                    Part::Column(..) => count,
                    Part::Local(locals) => {
                        let acting = self.count_acting(locals, span);
                        self.apply(Builtin::Add, [acting, count], span)
                    }
                    Part::List(series, _) => {
                        let members = self.filled_count(series, span);
                        if parts.len() == 1 { members } else { self.apply(Builtin::Add, [members, count], span) }
                    }
                })
            }
            Statistic::Sum => {
                let terms = diagnostic::all(parts.iter().map(|part| match part {
                    Part::Value(term) => Ok(*term),
                    Part::Column(numbers, _, span) => {
                        self.total(numbers.iter().copied(), *span).map(|total| self.number(total, *span))
                    }
                    Part::List(series, span) => self.of_each_list(series, "sum", *span, statistics::sum),
                    Part::Local(locals) => Ok(self.fold_acting(Builtin::Add, 0.0, locals, span)),
                }))?;
                self.fold_terms(Builtin::Add, &terms, span)
            }
            Statistic::Product => {
                let overflows = |part: &&Part| matches!(part, Part::Column(numbers, ..) if !numbers.iter().product::<f64>().is_finite());
                if let Some(Part::Column(.., span)) = parts.iter().find(overflows) {
                    return self.fail(Diagnostic::at(*span, "the numbers in this column are too large to multiply"));
                }
                self.reduced(Builtin::Multiply, |a, b| a * b + 0.0, 1.0, parts, span)?
            }
            Statistic::Average => {
                let operands =
                    [self.summarize(Statistic::Sum, parts, span)?, self.summarize(Statistic::Count, parts, span)?];
                self.apply(Builtin::Divide, operands, span)
            }
            Statistic::Min => self.reduced(Builtin::Min, number::min, f64::MAX, parts, span)?,
            Statistic::Max => self.reduced(Builtin::Max, number::max, f64::MIN, parts, span)?,
            Statistic::Range => {
                let ends = [self.summarize(Statistic::Max, parts, span)?, self.summarize(Statistic::Min, parts, span)?];
                self.apply(Builtin::Subtract, ends, span)
            }
            Statistic::Median => self.of_all_at_once(Builtin::Median, parts, span)?,
            Statistic::Variance(Of::Sample) => self.of_all_at_once(Builtin::SampleVariance, parts, span)?,
            Statistic::Variance(Of::Population) => self.of_all_at_once(Builtin::Variance, parts, span)?,
            Statistic::Deviation(of) => {
                let variance = self.summarize(Statistic::Variance(of), parts, span)?;
                self.apply(Builtin::Sqrt, [variance], span)
            }
        })
    }

    /// `builtin` between all numbers. `combine` does the same, for those of a series. Neither is changed by `neutral`.
    fn reduced(
        &mut self,
        builtin: Builtin,
        combine: fn(f64, f64) -> f64,
        neutral: f64,
        parts: &[Part],
        span: Span,
    ) -> Typed {
        // An empty list by itself has faulted already, and a small number keeps the results compact.
        let neutral = if let [Part::List(..)] = parts { 0.0 } else { neutral };
        let terms = diagnostic::all(parts.iter().filter_map(|part| match part {
            Part::Value(term) => Some(Ok(*term)),
            Part::Local(locals) => Some(Ok(self.fold_acting(builtin, neutral, locals, span))),
            Part::Column(numbers, _, span) => Some(Ok(self.number(numbers.iter().copied().reduce(combine)?, *span))),
            Part::List(series, span) => {
                Some(self.of_each_list(series, &format!("{builtin:?} {neutral}"), *span, |numbers| {
                    Some(numbers.into_iter().reduce(combine).unwrap_or(neutral))
                }))
            }
        }))?;
        Ok(self.fold_terms(builtin, &terms, span))
    }

    /// A statistic that needs all of its numbers at once.
    fn of_all_at_once(&mut self, builtin: Builtin, parts: &[Part], span: Span) -> Typed {
        let apply =
            |numbers: Vec<f64>| builtin.apply(numbers.into_iter().map(Datum::Number).collect::<Vec<_>>().iter());
        if let [Part::List(series, span)] = parts {
            let least = if builtin == Builtin::SampleVariance { 2 } else { 1 };
            let make = |numbers: Vec<f64>| if numbers.len() < least { Some(0.0) } else { apply(numbers)?.as_number() };
            return self.of_each_list(series, &format!("{builtin:?}"), *span, make);
        }
        let mut constants = Vec::new();
        let mut terms = Vec::new();
        let mut optional = Vec::new();
        for part in parts {
            match part {
                Part::Local(locals) => optional.extend(locals),
                Part::Value(term) => terms.push(*term),
                Part::Column(numbers, ..) => constants.extend(numbers),
                Part::List(series, span) => {
                    let problem = || {
                        Diagnostic::at(*span, "this statistic takes a list only by itself, or one whose row is known")
                    };
                    let run = self.fixed_run(series).map_or_else(|| self.fail(problem()), Ok)?;
                    constants.extend(numbers(&series.cells.column(&self.rules.tables).cells[run]));
                }
            }
        }
        let known: Option<Vec<f64>> = terms.iter().map(|&term| self.as_constant(term)?.as_number()).collect();
        if let Some(result) =
            known.filter(|_| optional.is_empty()).and_then(|known| apply([known, constants.clone()].concat()))
        {
            return Ok(self.constant(result, Format::Number, span));
        }
        if constants.len() + terms.len() + optional.len() > limits::LISTED_NUMBERS {
            let message = format!("this would go through more than {} numbers at run time", limits::LISTED_NUMBERS);
            return self.fail(Diagnostic::at(span, message).help("with only columns and constants, there is no limit"));
        }
        if constants.is_empty() && terms.is_empty() && optional.is_empty() {
            return Ok(self.number(0.0, span));
        }
        terms.extend(constants.into_iter().map(|number| self.number(number, span)));
        if optional.is_empty() {
            return Ok(self.operate(Op::Builtin(builtin), terms, Format::Number, span));
        }
        let acts = self.boolean(true, span);
        optional.extend(terms.into_iter().map(|value| WhileActing { acts, value }));
        Ok(match builtin {
            Builtin::Median => self.median_of_acting(&optional, span),
            _ => self.variance_of_acting(&optional, builtin == Builtin::SampleVariance, span),
        })
    }
}
