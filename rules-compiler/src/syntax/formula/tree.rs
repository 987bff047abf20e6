//! The tree of a formula.

use crate::base::Span;
use crate::base::diagnostic::Diagnostic;
use rules_runtime::Dice;

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub(crate) kind: ExprKind,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
    Number(f64),
    Text(String),
    Dice(Dice),
    Name(String),
    Prefix(Prefix, Box<Expr>),
    Percent(Box<Expr>),
    /// Operators of one level, applied from the left. A list keeps long sums from nesting deeply.
    Chain(Box<Expr>, Vec<Link>),
    Call(Name, Vec<Expr>),
    /// `Table[keys]`
    Index(Name, Vec<Expr>),
    /// `value.Name`
    Member(Box<Expr>, Name),
    /// `sheet.has(…)` or `sheet.Scope[key]`: a call or an index that is about another sheet.
    Of(Box<Expr>, Box<Expr>),
    /// What could not be read, with the names in it that can still be checked.
    ///
    /// The checker reports the problem, since only it knows whether the text was meant as a formula.
    Error(Box<Diagnostic>, Vec<Expr>),
}

/// The name of a function, a table or a member.
#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub(crate) text: String,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Link {
    pub(crate) operator: Infix,
    pub(crate) span: Span,
    pub(crate) operand: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Prefix {
    Minus,
    Plus,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Infix {
    And,
    Or,
    /// `==`, which minds the case of text.
    Identical,
    NotIdentical,
    /// `=`, which ignores it.
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Join,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Quotient,
    Power,
}

impl Expr {
    pub(crate) fn error(problem: Diagnostic, span: Span) -> Self {
        Self { kind: ExprKind::Error(Box::new(problem), Vec::new()), span }
    }

    pub(crate) fn is_error(&self) -> bool {
        matches!(self.kind, ExprKind::Error(..))
    }

    /// Whether it is `name()`.
    pub(crate) fn is_call_of(&self, name: &str) -> bool {
        matches!(&self.kind, ExprKind::Call(callee, arguments) if arguments.is_empty() && callee.text.eq_ignore_ascii_case(name))
    }

    /// Visits this expression and everything in it.
    pub(crate) fn walk<'e>(&'e self, visit: &mut impl FnMut(&'e Self)) {
        visit(self);
        match &self.kind {
            ExprKind::Number(_) | ExprKind::Text(_) | ExprKind::Dice(_) | ExprKind::Name(_) => {}
            ExprKind::Prefix(_, inner) | ExprKind::Percent(inner) | ExprKind::Member(inner, _) => inner.walk(visit),
            ExprKind::Of(sheet, question) => [sheet, question].into_iter().for_each(|part| part.walk(visit)),
            ExprKind::Chain(first, links) => {
                first.walk(visit);
                links.iter().for_each(|link| link.operand.walk(visit));
            }
            ExprKind::Call(_, parts) | ExprKind::Index(_, parts) | ExprKind::Error(_, parts) => {
                parts.iter().for_each(|part| part.walk(visit));
            }
        }
    }

    /// The expressions directly in this one.
    pub(crate) fn parts_mut(&mut self) -> Vec<&mut Self> {
        match &mut self.kind {
            ExprKind::Number(_) | ExprKind::Text(_) | ExprKind::Dice(_) | ExprKind::Name(_) => Vec::new(),
            ExprKind::Prefix(_, inner) | ExprKind::Percent(inner) | ExprKind::Member(inner, _) => vec![inner],
            ExprKind::Of(sheet, question) => vec![sheet, question],
            ExprKind::Chain(first, links) => {
                [&mut **first].into_iter().chain(links.iter_mut().map(|link| &mut link.operand)).collect()
            }
            ExprKind::Call(_, parts) | ExprKind::Index(_, parts) | ExprKind::Error(_, parts) => {
                parts.iter_mut().collect()
            }
        }
    }
}
