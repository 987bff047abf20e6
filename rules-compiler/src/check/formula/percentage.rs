//! The [`Unit`] of each term, and the amounts that count in hundredths.

use super::{Checker, Typed};
use crate::base::Span;
use crate::base::diagnostic::Diagnostic;
use crate::base::id::TermId;
use crate::check::term::Term;
use crate::lang::Datum;
use crate::lang::operation::{Builtin, Op};
use crate::lang::unit::Unit;
use crate::syntax::formula::{Expr, ExprKind, Infix, Link};
use rules_runtime::functions::criterion::Total;

impl Checker<'_> {
    pub(super) fn unit(&self, term: TermId) -> Unit {
        self.nodes[term].unit
    }

    /// `term`, in another unit.
    pub(super) fn in_unit(&mut self, term: TermId, unit: Unit) -> TermId {
        if self.unit(term) == unit {
            return term;
        }
        // Others may share the term, so it keeps its own unit.
        let same = match self.as_constant(term) {
            Some(datum) => Term::Constant(datum.clone()),
            None => Term::After { first: term, then: term },
        };
        let copy = self.push(same, self.format(term), self.nodes[term].span);
        self.nodes[copy].unit = unit;
        copy
    }

    /// The unit of a value that is one of `terms`.
    pub(super) fn common_unit(&self, terms: &[TermId]) -> Unit {
        Unit::common(terms.iter().map(|&term| self.nodes[term].telling_unit())).unwrap_or_default()
    }

    /// The unit of the result of `op`.
    pub(super) fn unit_after(&self, op: &Op, operands: &[TermId]) -> Unit {
        let builtin = match *op {
            Op::Cell(table, column) => return self.rules.tables[table].columns[column].unit,
            Op::Element(ref constants) => return constants.values.unit,
            Op::Filter(ref filter) => {
                let amounts = filter.amounts.as_ref().filter(|_| filter.total != Total::Count);
                return amounts.map_or(Unit::Plain, |amounts| amounts.column(&self.rules.tables).unit);
            }
            Op::Builtin(builtin) if operands.iter().any(|&operand| self.unit(operand) != Unit::Plain) => builtin,
            _ => return Unit::Plain,
        };
        // Beside a percentage, 1 is the whole.
        let is_one =
            |term: TermId| self.as_constant(term) == Some(&Datum::Number(1.0)) && self.unit(term) == Unit::Plain;
        let is_factor = |term: TermId| is_one(term) || self.unit(term) == Unit::Factor;
        let is_percentage = |term: TermId| self.unit(term) == Unit::Percentage;
        match (builtin, operands) {
            (Builtin::Add | Builtin::Subtract, &[a, b] | &[b, a]) if is_factor(a) && is_percentage(b) => Unit::Factor,
            (Builtin::Min | Builtin::Max, &[a, b] | &[b, a]) if is_one(a) => self.unit(b),
            (Builtin::Add | Builtin::Subtract | Builtin::Min | Builtin::Max | Builtin::Median, _) => {
                self.common_unit(operands)
            }
            (Builtin::Multiply, &[a, b]) => self.unit(a).times(self.unit(b)),
            (Builtin::Divide, &[a, b]) => self.unit(a).divided_by(self.unit(b)),
            (Builtin::Negate | Builtin::Abs | Builtin::Remainder | Builtin::Modulo | Builtin::Power, &[a, ..]) => {
                self.unit(a)
            }
            (Builtin::Sign | Builtin::FromBoolean, _) => Unit::Plain,
            _ => Unit::Mixed,
        }
    }

    /// `product`, which is no longer a percentage if one of its factors is written `100`: that is how to count its hundredths.
    pub(super) fn without_converted_percentage(&mut self, product: TermId, first: &Expr, links: &[Link]) -> TermId {
        let is_hundred = |expr: &Expr| matches!(expr.kind, ExprKind::Number(100.0));
        let mut factors =
            links.iter().filter(|link| link.operator == Infix::Multiply).map(|link| &link.operand).peekable();
        let is_converted = factors.peek().is_some() && factors.chain([first]).any(is_hundred);
        if is_converted && self.unit(product) == Unit::Percentage {
            self.in_unit(product, Unit::Plain)
        } else {
            product
        }
    }

    /// The number of hundredths that `amount` stands for: 25 for both `25` and `25%`.
    pub(super) fn hundredths(&mut self, amount: TermId, span: Span) -> Typed {
        let problem = Diagnostic::at(span, "it cannot be told whether this is a percentage, or a number of hundredths");
        match self.unit(amount) {
            Unit::Plain => Ok(amount),
            Unit::Percentage => Ok(match self.as_constant(amount).and_then(Datum::as_number) {
                // Multiplying would make 7.000000000000001 of 7%.
                Some(share)
                    if let Ok(exact) = format!("{:.14e}", share * 100.0).parse::<f64>()
                        && exact.is_finite() =>
                {
                    self.number(exact, span)
                }
                _ => {
                    let hundred = self.number(100.0, span);
                    self.apply(Builtin::Multiply, [amount, hundred], span)
                }
            }),
            Unit::Hidden => self.fail(
                problem
                    .label("`.xls` and `.xlsb` files do not tell how a number is shown")
                    .help("save the workbook as .xlsx or .ods"),
            ),
            Unit::Factor | Unit::Mixed => self.fail(
                problem
                    .label("this mixes percentages with plain numbers")
                    .help("write all of its parts with `%`, or none")
                    .help("or say what it is: `(…)*1%` if 25 is a quarter, and `(…)*100%` if 0.25 is"),
            ),
        }
    }
}
