//! The random lists, and what they can drop.

use super::{Parameter, Signature};
use crate::base::Span;
use crate::base::id::TableId;
use crate::lang::Format;

#[derive(Debug)]
pub(crate) struct Lists {
    /// In the order of the significant characters of their names.
    pub(crate) all: Vec<List>,
    /// In the order of their names.
    pub(crate) archetypes: Vec<Archetype>,
    pub(crate) properties: Vec<Property>,
    /// The name and format of each parameter. Lists that agree on both share it.
    pub(crate) slots: Vec<(String, Format)>,
    /// Each is a function of the parameters of the list at this index.
    pub(crate) formulas: Vec<(usize, Signature)>,
    /// The most properties of one line that are rolled for each drop.
    pub(crate) most_rolled: usize,
}

#[derive(Debug)]
pub(crate) struct List {
    pub(crate) name: String,
    pub(crate) span: Span,
    pub(crate) parameters: Vec<Parameter>,
    /// For each parameter.
    pub(crate) slots: Vec<usize>,
    pub(crate) drops_at_most_one: bool,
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
