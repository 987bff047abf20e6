//! The formulas of random lists, each made to suit its place.

use crate::base::Span;
use crate::base::diagnostic::{Diagnostic, Outcome};
use crate::base::id::TermId;
use crate::check::formula::{Checker, Typed};
use crate::check::term::Formula;
use crate::lang::Format;
use crate::lang::operation::{Builtin, Rounding};
use crate::syntax::formula::Expr;
use rules_runtime::error::Cause;
use rules_runtime::list::UNIT;
use std::sync::Arc;

/// What a formula of a list is for.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::check) enum Role {
    Rolls,
    /// It can be at most this.
    Weight(u32),
    Percent,
    /// An `INTEGER`, or an end of a range of those.
    Integer,
    /// An end of a range with fractions.
    Fraction,
    /// Dice that say how often to roll.
    RollDice,
    /// Anything else, which stays as it is.
    Value(Format),
}

impl Role {
    /// What the number is multiplied by to make it whole.
    pub(in crate::check) fn scale(self) -> f64 {
        if matches!(self, Self::Percent | Self::Weight(_) | Self::Fraction) { UNIT as f64 } else { 1.0 }
    }
}

/// What else decides a number in a list.
pub(in crate::check) enum Proviso {
    /// It is 0 unless this holds.
    Condition(Arc<Expr>),
    /// It is the top of a range that starts here.
    AtLeast(Arc<Expr>),
}

impl Checker<'_> {
    /// Types a formula of a list. A number is made whole and in range for its `role`.
    pub(in crate::check) fn quantity(mut self, expr: &Expr, role: Role, proviso: Option<&Proviso>) -> Outcome<Formula> {
        let root = self.with_proviso(expr, role, proviso);
        self.into_formula(root, expr.span)
    }

    fn with_proviso(&mut self, expr: &Expr, role: Role, proviso: Option<&Proviso>) -> Typed {
        let span = expr.span;
        let is_conditional = matches!(proviso, Some(Proviso::Condition(_)));
        self.conditions_around += usize::from(is_conditional);
        let value = self.in_role(expr, role);
        self.conditions_around -= usize::from(is_conditional);
        Ok(match proviso {
            None => value?,
            Some(Proviso::Condition(condition)) => {
                let condition = self.expect(condition, Format::Boolean)?;
                let zero = self.number(0.0, span);
                self.branch(condition, value?, zero, span)
            }
            Some(Proviso::AtLeast(low)) => {
                let low = self.in_role(low, role)?;
                let high = value?;
                if let Some(draw) = self.draws.iter().flatten().next() {
                    let problem = Diagnostic::at(self.nodes[draw.term].span, "the end of a range cannot be random");
                    return self.fail(problem.help("write one formula, like `amount=(randbetween(1, roll(2d6)))`"));
                }
                let shown = [low, high].map(|end| self.as_written(end, role, span));
                let is_filled = self.at_most(low, high, Cause::EmptyRange, &shown, span);
                self.after(is_filled, high)
            }
        })
    }

    /// The end of a range, before it was made whole.
    fn as_written(&mut self, end: TermId, role: Role, span: Span) -> TermId {
        if role != Role::Fraction {
            return end;
        }
        let scale = self.number(role.scale(), span);
        self.apply(Builtin::Divide, [end, scale], span)
    }

    /// `x`, or 0 if it is less. It faults above `most`.
    fn up_to(&mut self, most: u32, x: TermId, span: Span) -> TermId {
        let [zero, most] = [0.0, most.into()].map(|end| self.number(end, span));
        let x = self.apply(Builtin::Max, [x, zero], span);
        let fits = self.at_most(x, most, Cause::AboveMaximum, &[x, most], span);
        self.after(fits, x)
    }

    /// A number with seven decimals, as lines hold it.
    fn in_units(&mut self, x: TermId, span: Span) -> TermId {
        let unit = self.number(UNIT as f64, span);
        let scaled = self.apply(Builtin::Multiply, [x, unit], span);
        self.round(Rounding::HalfAway, scaled, span)
    }

    fn in_role(&mut self, expr: &Expr, role: Role) -> Typed {
        let format = match role {
            Role::Value(format) => format,
            Role::RollDice => Format::Dice,
            _ => Format::Number,
        };
        let x = self.expect(expr, format)?;
        let span = expr.span;
        Ok(match role {
            Role::Rolls => {
                let count = self.round(Rounding::Floor, x, span);
                self.up_to(u32::MAX, count, span)
            }
            Role::Weight(most) => {
                let weight = self.up_to(most, x, span);
                self.in_units(weight, span)
            }
            Role::Percent => {
                let percent = self.hundredths(x, span)?;
                let [zero, hundred] = [0.0, 100.0].map(|end| self.number(end, span));
                let percent = self.held_within(percent, zero, hundred, span);
                self.in_units(percent, span)
            }
            Role::Integer => {
                let whole = self.round(Rounding::Floor, x, span);
                self.integer(whole, span)
            }
            Role::Fraction => {
                let [least, greatest] = [i32::MIN, i32::MAX].map(|end| self.number(end.into(), span));
                let units = self.in_units(x, span);
                [(least, x), (x, greatest)].into_iter().fold(units, |result, (low, high)| {
                    let fits = self.at_most(low, high, Cause::OutsideRange, &[x, least, greatest], span);
                    self.after(fits, result)
                })
            }
            Role::RollDice => {
                let zero = self.number(0.0, span);
                let lowest = self.apply(Builtin::DiceLowest, [x], span);
                let fits = self.at_most(zero, lowest, Cause::NegativeRolls, &[x], span);
                self.after(fits, x)
            }
            Role::Value(_) => x,
        })
    }
}
