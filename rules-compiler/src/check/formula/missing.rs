//! Asking why a term has no value: `ifna` and `isblank`.

use super::library::Call;
use super::{Checker, Typed};
use crate::base::Span;
use crate::base::id::TermId;
use crate::check::term::Term;
use crate::lang::Format;
use crate::lang::operation::{Builtin, Op};
use rules_runtime::error::Cause;
use std::collections::{BTreeMap, BTreeSet};

impl Checker<'_> {
    /// Whether working out `term` faults.
    pub(super) fn faults(&mut self, term: TermId, span: Span) -> TermId {
        let no = self.boolean(false, span);
        if self.as_constant(term).is_some() {
            return no;
        }
        let attempt = self.after(term, no);
        let fallback = self.boolean(true, span);
        self.push(Term::Recover { attempt, fallback }, Format::Boolean, span)
    }

    /// Given that `root` faults, whether that is what a spreadsheet shows as `#N/A`.
    pub(super) fn lacks_row(&mut self, root: TermId, span: Span) -> TermId {
        let mut reached = BTreeSet::from([root]);
        let mut pending = vec![root];
        while let Some(term) = pending.pop() {
            let term = &self.nodes[term].term;
            pending.extend(
                term.operands()
                    .into_iter()
                    .chain(term.branches().into_iter().flatten())
                    .filter(|&part| reached.insert(part)),
            );
        }
        // A term comes after all that it uses. One that cannot lack a row has no entry.
        let mut answers: BTreeMap<TermId, TermId> = BTreeMap::new();
        let no = self.boolean(false, span);
        for id in reached {
            let term = self.nodes[id].term.clone();
            let of = |part: TermId| answers.get(&part).copied();
            let mut answer = match term {
                Term::Apply(Op::Search(..), _) => Some(self.boolean(true, span)),
                Term::Require { ref reason, .. }
                    if matches!(
                        reason.cause,
                        Cause::NotInColumn | Cause::NotAvailable | Cause::NoCondition | Cause::NoCase
                    ) =>
                {
                    Some(self.boolean(true, span))
                }
                Term::If { condition, then, otherwise } => of(then)
                    .or(of(otherwise))
                    .map(|_| self.branch(condition, of(then).unwrap_or(no), of(otherwise).unwrap_or(no), span)),
                Term::Recover { fallback, .. } => of(fallback),
                _ => None,
            };
            // The first operand that faults is the cause.
            for operand in term.operands().into_iter().rev() {
                if answer.or(of(operand)).is_some() {
                    let faults = self.faults(operand, span);
                    answer = Some(self.branch(faults, of(operand).unwrap_or(no), answer.unwrap_or(no), span));
                }
            }
            answers.extend(answer.map(|answer| (id, answer)));
        }
        answers.get(&root).copied().unwrap_or(no)
    }

    /// `na()`, a fault that `ifna` recovers from.
    pub(super) fn not_available(&mut self, call: &Call<'_>) -> Typed {
        let format = call.wanted.filter(|format| !matches!(format, Format::Row(_))).unwrap_or(Format::Number);
        let never = self.boolean(false, call.span);
        let fault = self.require(never, Cause::NotAvailable.into(), &[], call.span);
        let placeholder = self.constant(format.zero(), format, call.span);
        Ok(self.after(fault, placeholder))
    }

    /// Whether a cell is empty, or a list has no members. Anything else is never blank.
    pub(super) fn is_blank(&mut self, call: &Call<'_>) -> Typed {
        let span = call.span;
        let term = self.anything(&call.arguments[0], None)?;
        if let Term::Series(series) = self.nodes[term].term {
            let length = self.length(&self.series[series].clone(), span);
            let zero = self.number(0.0, span);
            return Ok(self.apply(Builtin::Equal, [length, zero], span));
        }
        let term = self.only_value(term, call.arguments[0].span)?;
        Ok(self.reads_blank(term, span))
    }

    fn reads_blank(&mut self, term: TermId, span: Span) -> TermId {
        match self.nodes[term].term.clone() {
            Term::Apply(Op::Cell(..), row) => {
                let is_blank = self.faults(term, span);
                self.after(row[0], is_blank)
            }
            Term::After { first, .. }
                if let Term::Require { condition, ref reason, .. } = self.nodes[first].term
                    && reason.cause == Cause::EmptyMember =>
            {
                self.apply(Builtin::Not, [condition], span)
            }
            Term::After { first, then } => {
                let is_blank = self.reads_blank(then, span);
                if first == then { is_blank } else { self.after(first, is_blank) }
            }
            Term::If { condition, then, otherwise } => {
                let then = self.reads_blank(then, span);
                let otherwise = self.reads_blank(otherwise, span);
                self.branch(condition, then, otherwise, span)
            }
            _ => {
                let no = self.boolean(false, span);
                self.after(term, no)
            }
        }
    }
}
