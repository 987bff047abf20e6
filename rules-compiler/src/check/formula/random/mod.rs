//! `rand`, `randbetween` and `roll`, and the formulas of random lists.

mod quantity;
mod rows;

pub(in crate::check) use quantity::{Proviso, Role};

use super::library::Call;
use super::{Checker, Typed};
use crate::base::Span;
use crate::base::diagnostic::Diagnostic;
use crate::base::id::TermId;
use crate::check::term::Term;
use crate::lang::Format;
use crate::lang::operation::{Builtin, Rounding};
use rules_runtime::error::Cause;

/// A call that takes a word from the generator.
pub(super) struct Draw {
    term: TermId,
    /// Where each call that leads to it ends, and then where it does.
    ends: Vec<u32>,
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
}
