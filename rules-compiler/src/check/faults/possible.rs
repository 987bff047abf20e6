//! A fault is *possible* unless the values that each term can take rule it out.
//!
//! A term with few values has each of them tried. Of any other number, only the least and the greatest are kept.
//! A condition does not narrow the values in its branches.

use super::{Evaluated, evaluate};
use crate::base::Span;
use crate::base::diagnostic::{Diagnostic, Diagnostics, Outcome};
use crate::base::id::TermId;
use crate::check::term::{Formula, Node, Term};
use crate::lang::operation::{Builtin, Op, Refusal};
use crate::lang::table::Tables;
use crate::lang::{Datum, Format};

/// How many combinations of operands are tried: first few, which clears most formulas quickly, and then more.
const MOST_COMBINATIONS: [usize; 2] = [8, 1024];
/// This many tries take as long as checking one operation does.
const TRIES_PER_OPERATION: usize = 16;

/// Reports a fault that is possible in `formula`, which belongs to a list without parameters.
pub(in crate::check) fn refuse(formula: &Formula, tables: &Tables, diagnostics: &mut Diagnostics) -> Outcome<()> {
    let Some(Risk { span, refusal }) = risk(formula, tables, diagnostics)? else { return Ok(()) };
    let problem = Diagnostic::at(span, "this might fault, which a list without parameters cannot report");
    diagnostics.fail(
        problem
            .label(refusal.reason.message(&vec![None; refusal.shown]))
            .help("give it a fallback with `iferror`, and bounds with `clamp`"),
    )
}

/// [`refuse`], for each of `rows` as the only parameter of `formula`.
pub(in crate::check) fn refuse_in_rows(
    formula: &Formula,
    rows: impl Iterator<Item = usize>,
    tables: &Tables,
    diagnostics: &mut Diagnostics,
) -> Outcome<()> {
    // The range of each column often clears all rows at once.
    if risk(formula, tables, diagnostics)?.is_none() {
        return Ok(());
    }
    let mut of_row = formula.clone();
    for row in rows {
        for (node, written) in of_row.nodes.iter_mut().zip(&formula.nodes) {
            if matches!(written.term, Term::Parameter(_)) {
                node.term = Term::Constant(Datum::Row(row));
            }
        }
        diagnostics.spend(formula.nodes.len().div_ceil(TRIES_PER_OPERATION), formula.span)?;
        refuse(&of_row, tables, diagnostics)?;
    }
    Ok(())
}

fn risk(formula: &Formula, tables: &Tables, diagnostics: &mut Diagnostics) -> Outcome<Option<Risk>> {
    let mut risk = None;
    for most in MOST_COMBINATIONS {
        let mut analysis = Analysis { tables, most, tries: 0, prospects: Vec::new() };
        for node in &formula.nodes {
            let prospect = analysis.prospect(node);
            analysis.prospects.push(prospect);
            diagnostics.spend(std::mem::take(&mut analysis.tries) / TRIES_PER_OPERATION, formula.span)?;
        }
        risk = analysis.prospects.swap_remove(formula.root.index()).risk;
        if risk.is_none() {
            break;
        }
    }
    Ok(risk)
}

/// What working out a term may give.
#[derive(Clone)]
struct Prospect {
    values: Values,
    /// The first fault that is possible on the way.
    risk: Option<Risk>,
}

#[derive(Clone)]
struct Risk {
    span: Span,
    refusal: Refusal,
}

#[derive(Clone)]
enum Values {
    Few(Vec<Datum>),
    Numbers(Range),
    Any,
}

#[derive(Clone, Copy)]
struct Range {
    low: f64,
    high: f64,
    is_whole: bool,
}

impl Range {
    const FINITE: Self = Self { low: f64::MIN, high: f64::MAX, is_whole: false };

    fn around(numbers: impl Iterator<Item = f64> + Clone) -> Self {
        Self {
            low: numbers.clone().fold(f64::MAX, f64::min),
            high: numbers.clone().fold(f64::MIN, f64::max),
            is_whole: numbers.into_iter().all(|number| number.fract() == 0.0),
        }
    }

    fn contains(self, number: f64) -> bool {
        (self.low..=self.high).contains(&number)
    }

    /// The numbers at which simple operations are least and greatest: the ends, zero, and what is next to zero.
    fn turning_points(self) -> Vec<Datum> {
        let near_zero: &[f64] = if self.is_whole { &[-1.0, 0.0, 1.0] } else { &[0.0] };
        let inner = near_zero.iter().copied().filter(|&number| self.contains(number));
        [self.low, self.high].into_iter().chain(inner).map(Datum::Number).collect()
    }
}

impl Values {
    fn range(&self) -> Range {
        match self {
            Self::Few(few) if !few.is_empty() => Range::around(few.iter().filter_map(Datum::as_number)),
            Self::Numbers(range) => *range,
            _ => Range::FINITE,
        }
    }

    fn may_be(&self, holds: bool) -> bool {
        !matches!(self, Self::Few(few) if !few.contains(&Datum::Boolean(holds)))
    }

    fn of_format(format: Format) -> Self {
        match format {
            Format::Boolean => Self::Few(vec![Datum::Boolean(false), Datum::Boolean(true)]),
            Format::Number | Format::Integer => Self::Numbers(Range::FINITE),
            _ => Self::Any,
        }
    }
}

struct Analysis<'a> {
    tables: &'a Tables,
    most: usize,
    /// The combinations that have yet to be counted towards the limit of the run.
    tries: usize,
    /// Of the nodes so far. A node comes after all that it uses.
    prospects: Vec<Prospect>,
}

impl Analysis<'_> {
    fn prospect(&mut self, node: &Node) -> Prospect {
        let safe = |values| Prospect { values, risk: None };
        let own = match &node.term {
            Term::Constant(datum) => safe(Values::Few(vec![datum.clone()])),
            Term::Apply(op, operands) => self.applied(op, operands, node),
            Term::Require { condition, reason, values } => {
                let may_fail = self.prospects[*condition].values.may_be(false);
                let risk = may_fail.then(|| Risk {
                    span: node.span,
                    refusal: Refusal { reason: reason.clone(), shown: values.len() },
                });
                Prospect { values: Values::Few(vec![Datum::Boolean(true)]), risk }
            }
            &Term::If { condition, then, otherwise } => match &self.prospects[condition].values {
                holds if !holds.may_be(false) => self.prospects[then].clone(),
                holds if !holds.may_be(true) => self.prospects[otherwise].clone(),
                _ => Prospect {
                    values: self.either(then, otherwise, node.format),
                    risk: self.prospects[then].risk.clone().or(self.prospects[otherwise].risk.clone()),
                },
            },
            &Term::Recover { attempt, .. } if self.prospects[attempt].risk.is_none() => self.prospects[attempt].clone(),
            &Term::Recover { attempt, fallback } => Prospect {
                values: self.either(attempt, fallback, node.format),
                risk: self.prospects[fallback].risk.clone(),
            },
            &Term::After { then, .. } => self.prospects[then].clone(),
            _ => safe(Values::of_format(node.format)),
        };
        let earlier = node.term.operands().into_iter().find_map(|operand| self.prospects[operand].risk.clone());
        Prospect { values: self.listed(own.values), risk: earlier.or(own.risk) }
    }

    /// The same values, one by one if they are few.
    fn listed(&self, values: Values) -> Values {
        match values {
            Values::Numbers(Range { low, high, is_whole: true }) if high - low < self.most as f64 => {
                Values::Few((0..=(high - low) as usize).map(|offset| Datum::Number(low + offset as f64)).collect())
            }
            Values::Few(mut few) => {
                few.sort_by(Datum::sort_order);
                few.dedup();
                Values::Few(few)
            }
            other => other,
        }
    }

    fn either(&self, a: TermId, b: TermId, format: Format) -> Values {
        match (&self.prospects[a].values, &self.prospects[b].values) {
            (Values::Few(a), Values::Few(b)) if a.len() + b.len() <= self.most => Values::Few([&a[..], b].concat()),
            (a, b) if format.is_numeric() => {
                let a = a.range();
                let b = b.range();
                Values::Numbers(Range {
                    low: a.low.min(b.low),
                    high: a.high.max(b.high),
                    is_whole: a.is_whole && b.is_whole,
                })
            }
            _ => Values::of_format(format),
        }
    }

    fn applied(&mut self, op: &Op, operands: &[TermId], node: &Node) -> Prospect {
        let values: Vec<&Values> = operands.iter().map(|&operand| &self.prospects[operand].values).collect();
        let few = values.iter().map(|values| if let Values::Few(few) = values { Some(few.clone()) } else { None });
        let ranges: Vec<Range> = values.iter().map(|values| values.range()).collect();
        if let Some(few) = few.collect::<Option<Vec<_>>>()
            && few.iter().fold(1, |count: usize, few| count.saturating_mul(few.len())) <= self.most
        {
            return self.tried(op, &few, node);
        }
        if is_monotonic_around_zero(op, &ranges) {
            return self.at_turning_points(op, &ranges, node);
        }

        let range = match (op, &ranges[..]) {
            (Op::Builtin(Builtin::DrawFraction), _) => Some(Range { low: 0.0, high: 1.0, is_whole: false }),
            (Op::Builtin(Builtin::DrawBetween), [_, low, high]) => {
                Some(Range { low: low.low.min(high.low), high: high.high.max(low.high), is_whole: true })
            }
            (Op::Builtin(Builtin::DrawRoll | Builtin::DiceLowest | Builtin::DiceHighest | Builtin::DiceMean), _) => {
                Some(Range {
                    low: i32::MIN.into(),
                    high: i32::MAX.into(),
                    is_whole: !matches!(op, Op::Builtin(Builtin::DiceMean)),
                })
            }
            (Op::Builtin(Builtin::Sin | Builtin::Cos), _) => Some(Range { low: -1.0, high: 1.0, is_whole: false }),
            (Op::Builtin(Builtin::Atan2), _) => Some(Range { low: -4.0, high: 4.0, is_whole: false }),
            (&Op::Builtin(builtin @ (Builtin::Remainder | Builtin::Modulo)), &[a, b]) => Some(remainder(builtin, a, b)),
            (Op::Element(list), _) if node.format.is_numeric() => {
                let cells = list.values.summary();
                Some(Range { low: cells.low, high: cells.high, is_whole: cells.is_whole })
            }
            (&Op::Cell(table, column), _) if node.format.is_numeric() => {
                let cells = self.tables[table].columns[column].summary();
                Some(Range { low: cells.low, high: cells.high, is_whole: cells.is_whole })
            }
            _ => None,
        };
        let refusal = match op.division_by_zero() {
            Some(refusal) => ranges[1].contains(0.0).then_some(refusal),
            None => op.no_finite_result().or_else(|| op.refusal(self.tables)),
        };
        Prospect {
            values: range.map_or_else(|| Values::of_format(node.format), Values::Numbers),
            risk: refusal.map(|refusal| Risk { span: node.span, refusal }),
        }
    }

    /// Tries every combination of the values of `operands`.
    fn tried(&mut self, op: &Op, operands: &[Vec<Datum>], node: &Node) -> Prospect {
        let mut combinations: Vec<Vec<&Datum>> = vec![Vec::new()];
        for few in operands {
            let longer = combinations.iter().flat_map(|start| few.iter().map(|next| [start, &[next][..]].concat()));
            combinations = longer.collect();
        }
        self.tries += combinations.len();
        let mut results = Vec::new();
        let mut risk = None;
        for combination in combinations {
            match evaluate(op, &combination, self.tables) {
                Evaluated::Value(datum) => results.push(datum),
                Evaluated::Fault(refusal) => risk = risk.or(Some(Risk { span: node.span, refusal })),
                Evaluated::Unknown => return Prospect { values: Values::of_format(node.format), risk },
            }
        }
        Prospect { values: Values::Few(results), risk }
    }

    fn at_turning_points(&mut self, op: &Op, operands: &[Range], node: &Node) -> Prospect {
        let points: Vec<_> = operands.iter().map(|range| range.turning_points()).collect();
        let Prospect { values, risk } = self.tried(op, &points, node);
        if !node.format.is_numeric() {
            return Prospect { values, risk };
        }
        let is_whole = match op {
            Op::Round { .. } | Op::Builtin(Builtin::Sign) => true,
            Op::Builtin(
                Builtin::Add
                | Builtin::Subtract
                | Builtin::Multiply
                | Builtin::Negate
                | Builtin::Abs
                | Builtin::Min
                | Builtin::Max,
            ) => operands.iter().all(|range| range.is_whole),
            _ => false,
        };
        // Next to a fault a result may be of any size, but a whole divisor stays well away from zero.
        let is_bounded = risk.is_none() || matches!(op, Op::Builtin(Builtin::Divide)) && operands[1].is_whole;
        let range = if is_bounded { values.range() } else { Range::FINITE };
        Prospect { values: Values::Numbers(Range { is_whole, ..range }), risk }
    }
}

/// Whether `op` only rises or only falls with each operand, on each side of zero.
fn is_monotonic_around_zero(op: &Op, operands: &[Range]) -> bool {
    use Builtin::*;
    match (op, operands) {
        (Op::Builtin(Power), [base, exponent]) => base.low >= 0.0 || exponent.is_whole && exponent.low == exponent.high,
        (Op::Round { .. }, _) => true,
        (Op::Builtin(builtin), _) => {
            matches!(builtin, Add | Subtract | Multiply | Divide | Negate | Abs | Sign | Min | Max | Less)
                || matches!(builtin, Sqrt | Exp | Ln | Log10 | Asin | Acos | Atan | Sinh | Cosh | Tanh)
        }
        _ => false,
    }
}

/// A remainder has the sign of its dividend, and `mod` that of its divisor. Both are smaller than the divisor.
fn remainder(builtin: Builtin, dividend: Range, divisor: Range) -> Range {
    let is_whole = dividend.is_whole && divisor.is_whole;
    let size = divisor.low.abs().max(divisor.high.abs()) - f64::from(is_whole);
    let signed = if builtin == Builtin::Remainder { dividend } else { divisor };
    Range {
        low: if signed.low < 0.0 { -size } else { 0.0 },
        high: if signed.high > 0.0 { size } else { 0.0 },
        is_whole,
    }
}
