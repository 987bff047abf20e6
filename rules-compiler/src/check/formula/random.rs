//! `rand`, `randbetween` and `roll`, and the formulas of random lists.

use super::library::Call;
use super::{Checker, Typed};
use crate::base::Span;
use crate::base::diagnostic::{Diagnostic, Outcome};
use crate::base::id::TermId;
use crate::check::term::{Formula, Term};
use crate::lang::Format;
use crate::lang::operation::{Builtin, Rounding};
use crate::syntax::formula::Expr;
use rules_runtime::error::Cause;
use rules_runtime::list::UNIT;
use std::sync::Arc;

/// A call that takes a word from the generator.
pub(super) struct Draw {
    term: TermId,
    /// Where each call that leads to it ends, and then where it does.
    ends: Vec<u32>,
}

/// What a number in a list is for.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::check) enum Role {
    Rolls,
    /// It can be at most this.
    Weight(u32),
    Percent,
    Property,
}

impl Role {
    /// What the number is multiplied by to make it whole.
    pub(in crate::check) fn scale(self) -> f64 {
        if matches!(self, Self::Percent | Self::Weight(_)) { UNIT as f64 } else { 1.0 }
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
    fn word(&mut self, span: Span) -> Typed {
        let term = self.push(Term::Draw(0), Format::Number, span);
        let ends = self.calls.iter().chain([&span]).map(|call| call.end).collect();
        let Some(draws) = &mut self.draws else {
            let problem =
                Diagnostic::at(span, "a random number cannot be used here: a stat must follow from its inputs");
            return self
                .fail(problem.help("draw it in the game or in a function with parameters, and pass it as an input"));
        };
        draws.push(Draw { term, ends });
        Ok(term)
    }

    /// Gives the calls their words in the order of their closing brackets, whatever order they are worked out in.
    pub(super) fn number_draws(&mut self) {
        let mut draws = self.draws.take().unwrap_or_default();
        draws.sort_by(|a, b| a.ends.cmp(&b.ends));
        for (position, same) in draws.chunk_by(|a, b| a.ends == b.ends).enumerate() {
            same.iter().for_each(|draw| self.nodes[draw.term].term = Term::Draw(position));
        }
    }

    pub(super) fn rand(&mut self, call: &Call<'_>) -> Typed {
        let word = self.word(call.span)?;
        Ok(self.apply(Builtin::DrawFraction, [word], call.span))
    }

    pub(super) fn rand_between(&mut self, call: &Call<'_>) -> Typed {
        let span = call.span;
        let ends = self.expect_all(call.arguments, Format::Number);
        let word = self.word(span)?;
        let ends = ends?;
        let [low, high] = [(Rounding::Ceil, ends[0]), (Rounding::Floor, ends[1])].map(|(rounding, end)| {
            let end = self.round(rounding, end, span);
            self.integer(end, span)
        });
        let is_filled = self.at_most(low, high, Cause::NothingBetween, &ends, span);
        let drawn = self.apply(Builtin::DrawBetween, [word, low, high], span);
        let drawn = self.held_within(drawn, low, high, span);
        Ok(self.after(is_filled, drawn))
    }

    pub(super) fn roll(&mut self, call: &Call<'_>) -> Typed {
        let span = call.span;
        let dice = self.expect(&call.arguments[0], Format::Dice);
        let word = self.word(span)?;
        let dice = dice?;
        let [low, high] = [Builtin::DiceLowest, Builtin::DiceHighest].map(|end| self.apply(end, [dice], span));
        let rolled = self.apply(Builtin::DrawRoll, [word, dice], span);
        Ok(self.held_within(rolled, low, high, span))
    }

    /// Clamps `x`. Around a draw this changes nothing, but makes its range plain to later stages.
    fn held_within(&mut self, x: TermId, low: TermId, high: TermId, span: Span) -> TermId {
        let raised = self.apply(Builtin::Max, [x, low], span);
        self.apply(Builtin::Min, [raised, high], span)
    }

    /// A term that faults if `low` is above `high`, which are both whole.
    fn at_most(&mut self, low: TermId, high: TermId, cause: Cause, shown: &[TermId], span: Span) -> TermId {
        let is_above = self.apply(Builtin::Less, [high, low], span);
        let holds = self.apply(Builtin::Not, [is_above], span);
        self.require(holds, cause.into(), shown, span)
    }

    /// The whole number `x`, once it is known to fit an `INTEGER`.
    fn integer(&mut self, x: TermId, span: Span) -> TermId {
        let [least, greatest] = [i32::MIN, i32::MAX].map(|end| self.number(end.into(), span));
        [(least, x), (x, greatest)].into_iter().fold(x, |result, (low, high)| {
            let fits = self.at_most(low, high, Cause::NotAnInteger, &[x], span);
            self.after(fits, result)
        })
    }

    /// Types a number in a list, and makes it whole and in range for its `role`.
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
                let is_filled = self.at_most(low, high, Cause::EmptyRange, &[low, high], span);
                self.after(is_filled, high)
            }
        })
    }

    /// `x`, or 0 if it is less. It faults above `most`.
    fn up_to(&mut self, most: u32, x: TermId, span: Span) -> TermId {
        let [zero, most] = [0.0, most.into()].map(|end| self.number(end, span));
        let x = self.apply(Builtin::Max, [x, zero], span);
        let fits = self.at_most(x, most, Cause::AboveMaximum, &[x, most], span);
        self.after(fits, x)
    }

    /// A weight or a percentage, as lines hold it.
    fn in_units(&mut self, x: TermId, span: Span) -> TermId {
        let unit = self.number(UNIT as f64, span);
        let scaled = self.apply(Builtin::Multiply, [x, unit], span);
        self.round(Rounding::HalfAway, scaled, span)
    }

    fn in_role(&mut self, expr: &Expr, role: Role) -> Typed {
        let x = self.expect(expr, Format::Number)?;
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
            Role::Property => {
                let whole = self.round(Rounding::Floor, x, span);
                self.integer(whole, span)
            }
        })
    }
}
