//! Typed formulas. Every function of the language is spelt out here in a few kinds of term.

use crate::base::Span;
use crate::base::id::{ColumnId, SheetId, TableId, TermId, VariableId};
use crate::lang::operation::{Op, Reason};
use crate::lang::unit::Unit;
use crate::lang::{Datum, Format};
use rules_runtime::Text;

#[derive(Clone, Debug)]
pub(crate) struct Formula {
    /// A node may be used by several others, and is then still worked out only once.
    pub(crate) nodes: Vec<Node>,
    pub(crate) root: TermId,
    /// Where its result is written. The root itself may be in a function that it calls.
    pub(crate) span: Span,
    /// Where all of it is written.
    pub(crate) written: Span,
    /// Its result, if it is always worked out and reads nothing that changes.
    pub(crate) value: Option<Datum>,
}

impl Formula {
    pub(crate) fn constant(datum: Datum, format: Format, span: Span) -> Self {
        let texts =
            if let Some(text) = datum.as_text() { vec![Origin::Literal(text.clone(), span, None)] } else { Vec::new() };
        let node = Node { texts, ..Node::plain(Term::Constant(datum.clone()), format, span) };
        Self { nodes: vec![node], root: 0.into(), span, written: span, value: Some(datum) }
    }

    /// A formula of these `terms`, whose result is the last.
    pub(super) fn of_numbers(terms: impl IntoIterator<Item = Term>, span: Span) -> Self {
        let nodes: Vec<Node> = terms.into_iter().map(|term| Node::plain(term, Format::Number, span)).collect();
        Self { root: (nodes.len() - 1).into(), nodes, span, written: span, value: None }
    }

    pub(super) fn in_unit(mut self, unit: Unit) -> Self {
        self.nodes[self.root].unit = unit;
        self
    }

    /// How many words it takes from the generator.
    pub(crate) fn draws(&self) -> usize {
        let after = |node: &Node| if let Term::Draw(position) = node.term { position + 1 } else { 0 };
        self.nodes.iter().map(after).max().unwrap_or(0)
    }

    pub(crate) fn result(&self) -> &Node {
        &self.nodes[self.root]
    }

    pub(crate) fn as_constant(&self) -> Option<&Datum> {
        if let Term::Constant(datum) = &self.result().term { Some(datum) } else { None }
    }
}

/// An `IF` or a `REQUIRES`.
#[derive(Debug)]
pub(crate) struct Condition {
    pub(crate) written: String,
    pub(crate) formula: Formula,
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub(crate) term: Term,
    pub(crate) format: Format,
    pub(crate) unit: Unit,
    pub(crate) span: Span,
    /// If it is text, all that it can be.
    pub(crate) texts: Vec<Origin>,
    pub(crate) branch_depth: usize,
    /// Whether it is a case of an `if`, `ifs` or `switch` that is written in this very formula.
    pub(crate) is_written_case: bool,
}

impl Node {
    pub(crate) fn plain(term: Term, format: Format, span: Span) -> Self {
        Self { term, format, unit: Unit::Plain, span, texts: Vec::new(), branch_depth: 0, is_written_case: false }
    }

    /// Its unit, unless it is a plain 0, which is as much a percentage.
    pub(super) fn telling_unit(&self) -> Option<Unit> {
        let is_plain_zero = matches!(self.term, Term::Constant(Datum::Number(0.0))) && self.unit != Unit::Percentage;
        (!is_plain_zero).then_some(self.unit)
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Term {
    Constant(Datum),
    Variable(VariableId),
    /// An input as it was set.
    Input(VariableId),
    /// `value()`
    Running,
    /// The object that a modifier is being applied to.
    Owner,
    /// A local of a scope of the sheet.
    Local {
        scope: usize,
        local: usize,
        object: TermId,
    },
    /// A parameter of the effect whose formula this is.
    Given(usize, Format),
    Parameter(usize),
    /// One of the words that are drawn before the formula runs.
    Draw(usize),
    /// A parameter that is a whole sheet. It is never a value itself.
    Sheet(usize, SheetId),
    /// A list or a whole column, by its number in the checker. It is never a value either.
    Series(usize),
    /// A stat of a parameter that is a sheet.
    StatOf(usize, SheetId, VariableId),
    /// Works out all operands, from the left.
    Apply(Op, Vec<TermId>),
    /// Faults with these offending values, unless the condition holds.
    Require {
        condition: TermId,
        reason: Reason,
        values: Vec<TermId>,
    },
    If {
        condition: TermId,
        then: TermId,
        otherwise: TermId,
    },
    Recover {
        attempt: TermId,
        fallback: TermId,
    },
    /// Works out `first` for its faults, and so that the branches of `then` can share it.
    After {
        first: TermId,
        then: TermId,
    },
}

impl Term {
    /// The terms that are always worked out before this one.
    pub(crate) fn operands(&self) -> Vec<TermId> {
        match self {
            Self::Apply(_, operands) => operands.clone(),
            Self::Require { condition, values, .. } => [*condition].iter().chain(values).copied().collect(),
            Self::If { condition: first, .. } | Self::Local { object: first, .. } => vec![*first],
            Self::After { first, then } => vec![*first, *then],
            _ => Vec::new(),
        }
    }

    /// Whether both make the same of their operands and branches.
    pub(super) fn does_the_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Constant(a), Self::Constant(b)) => a == b,
            (Self::Variable(a), Self::Variable(b)) | (Self::Input(a), Self::Input(b)) => a == b,
            (Self::Parameter(a), Self::Parameter(b)) | (Self::Given(a, _), Self::Given(b, _)) => a == b,
            (Self::StatOf(a, _, first), Self::StatOf(b, _, second)) => a == b && first == second,
            (Self::Local { scope: a, local: first, .. }, Self::Local { scope: b, local: second, .. }) => {
                a == b && first == second
            }
            (Self::Apply(a, _), Self::Apply(b, _)) => a == b,
            (Self::Draw(_) | Self::Series(_) | Self::Sheet(..), _) => false,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    /// The terms that are only worked out when needed.
    pub(crate) fn branches(&self) -> Option<[TermId; 2]> {
        match *self {
            Self::If { then, otherwise, .. } => Some([then, otherwise]),
            Self::Recover { attempt, fallback } => Some([attempt, fallback]),
            _ => None,
        }
    }
}

/// What is known of a value, apart from its format.
#[derive(Clone, Debug, Default)]
pub(crate) struct Traits {
    /// `None` for a plain 0.
    pub(crate) unit: Option<Unit>,
    /// If it is text, all that it can be.
    pub(crate) texts: Vec<Origin>,
    /// What it always is, if it never changes.
    pub(crate) value: Option<Datum>,
}

impl Traits {
    /// Of a value that the game gives.
    pub(super) fn open(unit: Unit) -> Self {
        Self { unit: Some(unit), texts: vec![Origin::Open], value: None }
    }

    pub(super) fn of(formula: &Formula) -> Self {
        let result = formula.result();
        Self { unit: result.telling_unit(), texts: result.texts.clone(), value: formula.value.clone() }
    }
}

/// Where a text can come from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Origin {
    /// A text that is known, its place, and the column that it was read from, if any.
    Literal(Text, Span, Option<(TableId, ColumnId)>),
    Column(TableId, ColumnId),
    /// It is made at run time, and could be anything.
    Open,
}

/// Adds those of `more` that `texts` lacks.
pub(super) fn merge(texts: &mut Vec<Origin>, more: &[Origin]) {
    let known = texts.len();
    for origin in more {
        if !texts[..known].contains(origin) {
            texts.push(origin.clone());
        }
    }
}
