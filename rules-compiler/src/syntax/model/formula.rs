//! Formulas, and the values that may be formulas.

use super::cell::{Cell, Content, Notation, Number, Shape};
use crate::base::Span;
use crate::source::Snippet;
use crate::syntax::formula::{Expr, ExprKind};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(crate) struct Formula<'a> {
    /// How it is shown to people.
    pub(crate) text: Snippet<'a>,
    pub(crate) tree: Arc<Expr>,
}

impl Formula<'_> {
    /// A number that a reader has worked out from what stands at `span`.
    pub(crate) fn of_number(number: f64, span: Span) -> Self {
        Self { text: Cell::of_number(number, span).text, tree: Arc::new(Expr { kind: ExprKind::Number(number), span }) }
    }
}

/// A value that is written as in a cell, or as a formula.
///
/// Only its stat's format can tell whether `Sword` is a text or a name, so both readings are kept.
#[derive(Clone, Debug)]
pub(crate) struct Amount<'a> {
    pub(crate) cell: Cell<'a>,
    pub(crate) tree: Arc<Expr>,
}

impl Amount<'_> {
    /// The number that both readings agree on.
    pub(crate) fn number(&self) -> Option<Number> {
        let is_agreed = matches!(self.tree.kind, ExprKind::Number(_));
        self.cell.number().filter(|number| is_agreed && number.shape != Shape::TooLong)
    }
}

impl<'a> From<Formula<'a>> for Amount<'a> {
    fn from(Formula { text, tree }: Formula<'a>) -> Self {
        Self { cell: Cell { text, content: Content::Text(Notation::Point) }, tree }
    }
}
