//! The random lists, and what they can drop.

use super::{Parameter, Signature};
use crate::base::Span;
use crate::base::id::TableId;
use crate::lang::{Datum, Format};
use rules_runtime::dice;

#[derive(Debug)]
pub(crate) struct Lists {
    /// In the order of the significant characters of their names.
    pub(crate) all: Vec<List>,
    /// In the order of their names.
    pub(crate) archetypes: Vec<Archetype>,
    pub(crate) properties: Vec<Property>,
    /// The name and format of each parameter. Lists that agree on both share it.
    pub(crate) slots: Vec<(String, Format)>,
    pub(crate) formulas: Vec<(Purpose, Signature)>,
    /// The most words that the rolled properties of one line take.
    pub(crate) most_rolled: usize,
}

/// What a formula of a list reads and gives.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Purpose {
    /// The list whose parameters it takes.
    pub(crate) list: usize,
    /// Whether it takes a row before those.
    pub(crate) takes_row: bool,
    /// Whether its result is a number that may not be whole.
    pub(crate) keeps_fraction: bool,
}

impl Lists {
    /// The slot of the parameter at `position` in a formula, unless that is its row.
    pub(crate) fn slot(&self, purpose: Purpose, position: usize) -> Option<usize> {
        Some(self.all[purpose.list].slots[position.checked_sub(purpose.takes_row.into())?])
    }
}

impl Purpose {
    /// The result of the formula as the runtime takes it.
    pub(crate) fn encode(self, result: &Datum) -> i64 {
        match *result {
            Datum::Number(number) if self.keeps_fraction => number.to_bits() as i64,
            Datum::Number(whole) => whole as i64,
            Datum::Boolean(boolean) => boolean.into(),
            Datum::Dice(roll) => dice::pack(roll),
            Datum::Row(row) => row as i64,
            _ => unreachable!("the result of a list's formula fits a word"),
        }
    }
}

#[derive(Debug)]
pub(crate) struct List {
    pub(crate) name: String,
    pub(crate) span: Span,
    pub(crate) parameters: Vec<Parameter>,
    /// For each parameter.
    pub(crate) slots: Vec<usize>,
    pub(crate) drops_at_most_one: bool,
    /// Whether it, or a list in it, has parameters. Any other is proved not to fault.
    pub(crate) may_fault: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Archetype {
    /// As it was first written, without quotes.
    pub(crate) name: String,
    pub(crate) row: Option<(TableId, usize)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Property {
    pub(crate) name: String,
    pub(crate) span: Span,
    pub(crate) format: Format,
}
