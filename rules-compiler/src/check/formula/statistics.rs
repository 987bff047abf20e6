//! Statistics, of any mix of values and whole columns. A column's part is worked out here and now.

use super::library::Call;
use super::{Checker, Typed};
use crate::base::diagnostic::{self, Diagnostic, Outcome, count};
use crate::base::id::TermId;
use crate::base::{Span, limits};
use crate::lang::operation::{Builtin, Op};
use crate::lang::unit::Unit;
use crate::lang::{Datum, Format};
use crate::syntax::formula::Expr;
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
    Column(Vec<f64>, Span),
}

impl Part {
    fn len(&self) -> usize {
        if let Self::Column(numbers, _) = self { numbers.len() } else { 1 }
    }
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
        let parts = diagnostic::all(call.arguments.iter().map(|argument| self.part(argument, counts_booleans)))?;
        let result = self.summarize(statistic, &parts, call.span)?;
        let is_of_values = parts.iter().all(|part| matches!(part, Part::Value(_)));
        let units = parts.iter().zip(call.arguments).map(|(part, argument)| match *part {
            Part::Value(term) => Ok(self.nodes[term].telling_unit()),
            Part::Column(..) => Ok(Some(self.whole_column(argument)?.unit)),
        });
        let unit = Unit::common(units.collect::<Outcome<Vec<_>>>()?).unwrap_or_default();
        Ok(match statistic {
            Statistic::Count => result,
            // The operators have already worked it out, and know that 1 is the whole.
            Statistic::Min | Statistic::Max | Statistic::Product if is_of_values => result,
            _ => self.in_unit(result, unit),
        })
    }

    /// `min` or `max`, which also take one roll of dice.
    pub(super) fn extreme(&mut self, call: &Call<'_>, of_numbers: Statistic, of_dice: Builtin) -> Typed {
        let only = match call.arguments {
            [only] if !self.is_column(only) => only,
            _ => return self.statistic(call, of_numbers),
        };
        let term = self.value(only, Some(Format::Number))?;
        if self.format(term) == Format::Dice {
            Ok(self.apply(of_dice, [term], call.span))
        } else {
            self.convert(term, Format::Number, only.span)
        }
    }

    /// `counta`
    pub(super) fn count_filled(&mut self, call: &Call<'_>) -> Typed {
        let parts = diagnostic::all(call.arguments.iter().map(|argument| match self.is_column(argument) {
            true => Ok(Part::Column(
                self.whole_column(argument)?.cells.iter().flatten().map(|_| 0.0).collect(),
                argument.span,
            )),
            false => self.value(argument, None).map(Part::Value),
        }))?;
        self.summarize(Statistic::Count, &parts, call.span)
    }

    fn part(&mut self, argument: &Expr, counts_booleans: bool) -> Outcome<Part> {
        if !self.is_column(argument) {
            let term = self.value(argument, Some(Format::Number))?;
            return Ok(Part::Value(match counts_booleans {
                true => self.arithmetic(term, argument.span)?,
                false => self.convert(term, Format::Number, argument.span)?,
            }));
        }
        let column = self.whole_column(argument)?;
        let numbers = column.cells.iter().flatten().map(|cell| match *cell {
            Datum::Boolean(holds) if counts_booleans => Some(number::from_boolean(holds)),
            _ => cell.as_number(),
        });
        match numbers.collect() {
            Some(numbers) => Ok(Part::Column(numbers, argument.span)),
            None => self.not_numbers(column, argument.span),
        }
    }

    fn summarize(&mut self, statistic: Statistic, parts: &[Part], span: Span) -> Typed {
        let length: usize = parts.iter().map(Part::len).sum();
        let least = match statistic {
            Statistic::Count | Statistic::Sum => 0,
            Statistic::Variance(Of::Sample) | Statistic::Deviation(Of::Sample) => 2,
            _ => 1,
        };
        if length < least {
            let message = format!("this needs at least {}, but has {length}", count(least, "number"));
            return self.fail(Diagnostic::at(span, message));
        }
        Ok(match statistic {
            Statistic::Count => parts.iter().rev().fold(self.number(length as f64, span), |count, part| match *part {
                Part::Value(term) => self.after(term, count),
                Part::Column(..) => count,
            }),
            Statistic::Sum => {
                let terms = diagnostic::all(parts.iter().map(|part| match part {
                    Part::Value(term) => Ok(*term),
                    Part::Column(numbers, span) => {
                        self.total(numbers.iter().copied(), *span).map(|total| self.number(total, *span))
                    }
                }))?;
                self.fold_terms(Builtin::Add, &terms, span)
            }
            Statistic::Product => {
                let overflows = |part: &&Part| matches!(part, Part::Column(numbers, _) if !numbers.iter().product::<f64>().is_finite());
                if let Some(Part::Column(_, span)) = parts.iter().find(overflows) {
                    return self.fail(Diagnostic::at(*span, "the numbers in this column are too large to multiply"));
                }
                self.reduced(Builtin::Multiply, |a, b| a * b + 0.0, parts, span)
            }
            Statistic::Average => {
                let operands = [self.summarize(Statistic::Sum, parts, span)?, self.number(length as f64, span)];
                self.apply(Builtin::Divide, operands, span)
            }
            Statistic::Min => self.reduced(Builtin::Min, number::min, parts, span),
            Statistic::Max => self.reduced(Builtin::Max, number::max, parts, span),
            Statistic::Range => {
                let ends = [self.summarize(Statistic::Max, parts, span)?, self.summarize(Statistic::Min, parts, span)?];
                self.apply(Builtin::Subtract, ends, span)
            }
            Statistic::Median => self.of_list(Builtin::Median, parts, span)?,
            Statistic::Variance(Of::Sample) => self.of_list(Builtin::SampleVariance, parts, span)?,
            Statistic::Variance(Of::Population) => self.of_list(Builtin::Variance, parts, span)?,
            Statistic::Deviation(of) => {
                let variance = self.summarize(Statistic::Variance(of), parts, span)?;
                self.apply(Builtin::Sqrt, [variance], span)
            }
        })
    }

    /// `builtin` between all numbers. `combine` does the same, for those of a column.
    fn reduced(&mut self, builtin: Builtin, combine: fn(f64, f64) -> f64, parts: &[Part], span: Span) -> TermId {
        let terms = parts.iter().filter_map(|part| match part {
            Part::Value(term) => Some(*term),
            Part::Column(numbers, span) => Some(self.number(numbers.iter().copied().reduce(combine)?, *span)),
        });
        let terms: Vec<TermId> = terms.collect();
        self.fold_terms(builtin, &terms, span)
    }

    /// A statistic that needs all of its numbers at once.
    fn of_list(&mut self, builtin: Builtin, parts: &[Part], span: Span) -> Typed {
        let constants = parts.iter().map(|part| match part {
            Part::Value(term) => Some(vec![self.as_constant(*term)?.clone()]),
            Part::Column(numbers, _) => Some(numbers.iter().copied().map(Datum::Number).collect()),
        });
        let constants: Option<Vec<Vec<Datum>>> = constants.collect();
        if let Some(result) = constants.and_then(|constants| builtin.apply(constants.iter().flatten())) {
            return Ok(self.constant(result, Format::Number, span));
        }
        if parts.iter().map(Part::len).sum::<usize>() > limits::LISTED_NUMBERS {
            let message = format!("this would go through more than {} numbers at run time", limits::LISTED_NUMBERS);
            return self.fail(Diagnostic::at(span, message).help("with only columns and constants, there is no limit"));
        }
        let terms = parts.iter().flat_map(|part| match part {
            Part::Value(term) => vec![*term],
            Part::Column(numbers, span) => numbers.iter().map(|&number| self.number(number, *span)).collect(),
        });
        let terms = terms.collect();
        Ok(self.operate(Op::Builtin(builtin), terms, Format::Number, span))
    }
}
