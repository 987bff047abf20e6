//! Statistics of numbers that each count only while an object acts.

use super::Checker;
use super::holdings::WhileActing;
use crate::base::Span;
use crate::base::id::TermId;
use crate::lang::Format;
use crate::lang::operation::{Builtin, Op};

impl Checker<'_> {
    /// `builtin` between the numbers that count. It leaves any number as it is, given `neutral`.
    pub(super) fn fold_acting(
        &mut self,
        builtin: Builtin,
        neutral: f64,
        numbers: &[WhileActing],
        span: Span,
    ) -> TermId {
        let neutral = self.number(neutral, span);
        let terms: Vec<TermId> =
            numbers.iter().map(|number| self.branch(number.acts, number.value, neutral, span)).collect();
        if terms.is_empty() { neutral } else { self.fold_terms(builtin, &terms, span) }
    }

    pub(super) fn count_acting(&mut self, numbers: &[WhileActing], span: Span) -> TermId {
        let value = self.number(1.0, span);
        let ones: Vec<_> = numbers.iter().map(|&number| WhileActing { value, ..number }).collect();
        self.fold_acting(Builtin::Add, 0.0, &ones, span)
    }

    /// Each number that counts is there twice, and each other one as the two extremes. That leaves the middle alone.
    pub(super) fn median_of_acting(&mut self, numbers: &[WhileActing], span: Span) -> TermId {
        let extremes = [f64::MIN, f64::MAX].map(|extreme| self.number(extreme, span));
        let doubled = numbers
            .iter()
            .flat_map(|number| extremes.map(|extreme| self.branch(number.acts, number.value, extreme, span)));
        let doubled = doubled.collect();
        self.operate(Op::Builtin(Builtin::Median), doubled, Format::Number, span)
    }

    pub(super) fn variance_of_acting(&mut self, numbers: &[WhileActing], is_of_sample: bool, span: Span) -> TermId {
        let count = self.count_acting(numbers, span);
        let sum = self.fold_acting(Builtin::Add, 0.0, numbers, span);
        let mean = self.apply(Builtin::Divide, [sum, count], span);
        let square = |&number: &WhileActing| {
            let distance = self.apply(Builtin::Subtract, [number.value, mean], span);
            WhileActing { value: self.apply(Builtin::Multiply, [distance, distance], span), ..number }
        };
        let squares: Vec<_> = numbers.iter().map(square).collect();
        let squares = self.fold_acting(Builtin::Add, 0.0, &squares, span);
        let squares = self.after(mean, squares);
        let lost = self.number(u8::from(is_of_sample).into(), span);
        let freedom = self.apply(Builtin::Subtract, [count, lost], span);
        self.apply(Builtin::Divide, [squares, freedom], span)
    }
}
