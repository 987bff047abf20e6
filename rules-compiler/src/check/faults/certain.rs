//! A fault is *certain* if constants alone cause it, and no condition can avoid it.
//!
//! A stat counts as a constant if it is no input, has no range, is not `OPEN`, and is only ever `SET` to constants.

use super::{Evaluated, judge};
use crate::base::Span;
use crate::base::diagnostic::Diagnostic;
use crate::base::id::TermId;
use crate::check::term::{Node, Term};
use crate::lang::Datum;
use crate::lang::operation::{Op, Reason, Refusal};
use crate::lang::table::Tables;
use std::rc::Rc;

/// What working out a term will give.
#[derive(Clone)]
pub(in crate::check) enum Outlook {
    Unknown,
    Known(Datum),
    Faults(Rc<Fault>),
}

pub(in crate::check) struct Fault {
    pub(in crate::check) span: Span,
    pub(in crate::check) message: String,
}

impl Fault {
    /// The problem for the stat, function or list that needs the term.
    pub(in crate::check) fn problem(&self, subject: &str) -> Diagnostic {
        Diagnostic::at(self.span, format!("`{subject}` can never be worked out: {}", self.message))
    }
}

impl Outlook {
    /// Why it is not known, in a formula that reads nothing but constants.
    pub(in crate::check) fn fault_message(&self) -> String {
        if let Self::Faults(fault) = self { fault.message.clone() } else { "it has no value".to_owned() }
    }
}

/// Gives what [`Op::apply`] does, for the operation of a term.
type Apply<'a> = &'a mut dyn FnMut(TermId, &Op, &[&Datum]) -> Option<Datum>;

/// The outlook of each of `nodes`. `read` gives the value of a term that reads a stat, if that is a constant.
pub(in crate::check) fn foresee(
    nodes: &[Node],
    tables: &Tables,
    read: impl Fn(&Term) -> Option<Datum>,
) -> Vec<Outlook> {
    let mut foresight = Foresight::new(nodes, tables);
    foresight.run(read, &mut |_, op, operands| op.apply(operands.iter().copied(), tables, &[]));
    foresight.outlooks
}

pub(in crate::check) struct Foresight<'f> {
    nodes: &'f [Node],
    tables: &'f Tables,
    /// For each node, the terms that are always worked out before it.
    operands: Vec<Vec<TermId>>,
    /// Of the nodes so far. A node comes after all that it uses.
    outlooks: Vec<Outlook>,
}

impl<'f> Foresight<'f> {
    pub(in crate::check) fn new(nodes: &'f [Node], tables: &'f Tables) -> Self {
        let operands = nodes.iter().map(|node| node.term.operands()).collect();
        Self { nodes, tables, operands, outlooks: Vec::with_capacity(nodes.len()) }
    }

    /// [`foresee`], which can be done again for other values.
    pub(in crate::check) fn run(&mut self, read: impl Fn(&Term) -> Option<Datum>, apply: Apply<'_>) -> &[Outlook] {
        self.outlooks.clear();
        for node in self.nodes {
            let outlook = match read(&node.term) {
                Some(datum) => Outlook::Known(datum),
                None => self.outlook(node, apply),
            };
            self.outlooks.push(outlook);
        }
        &self.outlooks
    }

    fn outlook(&self, node: &Node, apply: Apply<'_>) -> Outlook {
        let outlook = |term: TermId| self.outlooks[term].clone();
        for &operand in &self.operands[self.outlooks.len()] {
            if let Outlook::Faults(_) = self.outlooks[operand] {
                return outlook(operand);
            }
        }
        match &node.term {
            Term::Constant(datum) => Outlook::Known(datum.clone()),
            Term::Apply(op, operands) => self.applied(op, operands, node.span, apply),
            Term::Require { condition, reason, values } => match self.known(*condition) {
                Some(Datum::Boolean(false)) => self.fault(reason, values, node.span),
                _ => outlook(*condition),
            },
            &Term::If { condition, then, otherwise } => match self.known(condition) {
                Some(&Datum::Boolean(holds)) => outlook(if holds { then } else { otherwise }),
                _ => Outlook::Unknown,
            },
            &Term::Recover { attempt, fallback } => match outlook(attempt) {
                Outlook::Faults(_) => outlook(fallback),
                other => other,
            },
            &Term::After { first, then } => match outlook(then) {
                // An `iferror` around this cannot count on the value while `first` may fault.
                Outlook::Known(_) if self.known(first).is_none() => Outlook::Unknown,
                other => other,
            },
            _ => Outlook::Unknown,
        }
    }

    fn known(&self, term: TermId) -> Option<&Datum> {
        if let Outlook::Known(datum) = &self.outlooks[term] { Some(datum) } else { None }
    }

    fn applied(&self, op: &Op, operands: &[TermId], span: Span, apply: Apply<'_>) -> Outlook {
        let known: Option<Vec<&Datum>> = operands.iter().map(|&operand| self.known(operand)).collect();
        let evaluated = match known {
            Some(known) => judge(op, &known, apply(self.outlooks.len().into(), op, &known), self.tables),
            None if operands.get(1).and_then(|&divisor| self.known(divisor)?.as_number()) == Some(0.0) => {
                op.division_by_zero().map_or(Evaluated::Unknown, Evaluated::Fault)
            }
            None => Evaluated::Unknown,
        };
        match evaluated {
            Evaluated::Value(datum) => Outlook::Known(datum),
            Evaluated::Fault(Refusal { reason, shown }) => self.fault(&reason, &operands[..shown], span),
            Evaluated::Unknown => Outlook::Unknown,
        }
    }

    fn fault(&self, reason: &Reason, offending: &[TermId], span: Span) -> Outlook {
        let shown = |&term: &TermId| self.tables.value(self.known(term)?, self.nodes[term].format);
        let values: Vec<_> = offending.iter().map(shown).collect();
        Outlook::Faults(Rc::new(Fault { span, message: reason.message(&values) }))
    }
}
