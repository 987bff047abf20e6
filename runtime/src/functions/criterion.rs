//! The criteria of `countif` and `sumif`, like `">5"` or `"Iron*"`.

use super::statistics::Sum;
use super::text::{self, wildcard::Pattern};
use crate::{Dice, Value, case, number};
use core::cmp::Ordering::{self, Equal, Greater, Less};

/// Each operator, with the orders of a cell and the operand that satisfy it.
const RELATIONS: [(&str, &[Ordering]); 6] = [
    ("<>", &[Less, Greater]),
    ("<=", &[Less, Equal]),
    (">=", &[Equal, Greater]),
    ("<", &[Less]),
    (">", &[Greater]),
    ("=", &[Equal]),
];

/// A test of one cell.
#[derive(Clone, Copy, Debug)]
pub struct Criterion<'a> {
    accepted: &'static [Ordering],
    operand: &'a str,
    number: Option<f64>,
}

/// What is made of the amounts of the rows that pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "their names say it")]
pub enum Total {
    Sum,
    Count,
    Min,
    Max,
}

impl Total {
    /// It is 0 if no row that `passes` has an `amount`, and fails if a test does.
    #[inline(always)]
    pub fn of(
        self,
        rows: impl Iterator<Item = usize>,
        passes: impl Fn(usize) -> Option<bool>,
        amount: impl Fn(usize) -> Option<f64>,
    ) -> Option<f64> {
        let mut tally = Tally::new(self);
        for row in rows {
            let counts = passes(row)?;
            if let Some(amount) = amount(row) {
                tally.add(amount, counts);
            }
        }
        tally.total()
    }
}

/// A [`Total`] of the amounts so far.
#[derive(Clone, Copy, Debug)]
pub struct Tally {
    kind: Total,
    sum: Sum,
    extreme: Option<f64>,
}

impl Tally {
    /// Of no amounts.
    #[inline(always)]
    pub fn new(kind: Total) -> Self {
        Self { kind, sum: Sum::default(), extreme: None }
    }

    /// Takes in `amount` if it `counts`. A sum does so without a branch.
    #[inline(always)]
    pub fn add(&mut self, amount: f64, counts: bool) {
        match self.kind {
            Total::Sum => self.sum = self.sum.plus(number::select(counts, amount, 0.0)),
            Total::Count => self.sum = self.sum.plus(number::from_boolean(counts)),
            Total::Min if counts => self.extreme = Some(number::min(self.extreme.unwrap_or(amount), amount)),
            Total::Max if counts => self.extreme = Some(number::max(self.extreme.unwrap_or(amount), amount)),
            Total::Min | Total::Max => {}
        }
    }

    /// The total, if it is finite.
    #[inline(always)]
    pub fn total(self) -> Option<f64> {
        self.extreme.or(self.sum.total())
    }
}

/// Whether `text` is a criterion's operator and no more.
pub fn is_operator(text: &str) -> bool {
    RELATIONS.iter().any(|&(operator, _)| operator == text)
}

impl<'a> Criterion<'a> {
    /// An operator, which is `=` if it is left out, and then its operand.
    #[inline(always)]
    pub fn read(criterion: &'a str) -> Self {
        let (accepted, operand) = relation(criterion);
        Self { accepted, operand, number: text::to_number(operand) }
    }

    /// An operator and a number, which is spared the way through text.
    #[inline(always)]
    pub fn compare(operator: &'a str, number: f64) -> Self {
        Self { accepted: relation(operator).0, operand: "", number: Some(number) }
    }

    /// The orders of a cell and its operand that satisfy it.
    pub fn accepted(self) -> &'static [Ordering] {
        self.accepted
    }

    /// What follows its operator, and that as a number.
    pub fn operand(self) -> (&'a str, Option<f64>) {
        (self.operand, self.number)
    }

    /// Whether `cell` meets it. It fails if it makes no sense for the cell.
    #[inline(always)]
    pub fn passes(self, cell: Option<&Value>) -> Option<bool> {
        let is_equality = matches!(self.accepted, [Equal] | [Less, Greater]);
        let if_same = |is_same: bool| is_equality.then_some(is_same == matches!(self.accepted, [Equal]));
        match cell {
            _ if self.operand.is_empty() && self.number.is_none() => if_same(cell.is_none()),
            None => Some(if_same(false).unwrap_or(false)),
            Some(&Value::Number(x)) => Some(self.accepted.contains(&number::compare(x, self.number?))),
            Some(Value::Text(text)) if is_equality => if_same(Pattern::new(self.operand)?.matches(text)),
            Some(Value::Text(text)) => Some(self.accepted.contains(&case::compare(text, self.operand))),
            Some(&Value::Boolean(holds)) => {
                let word = ["false", "true"].iter().position(|word| word.eq_ignore_ascii_case(self.operand.trim()))?;
                if_same(word == usize::from(holds))
            }
            Some(&Value::Dice(dice)) => if_same(self.operand.trim().parse::<Dice>().ok()? == dice),
            Some(Value::Pair(_)) => None,
        }
    }
}

#[inline(always)]
fn relation(criterion: &str) -> (&'static [Ordering], &str) {
    let written =
        RELATIONS.iter().find_map(|&(operator, accepted)| Some((accepted, criterion.strip_prefix(operator)?)));
    written.unwrap_or((&[Equal], criterion))
}
