//! The syntax of formulas: text → [`Expr`].

pub(crate) mod lexer;
mod parser;

pub(crate) use parser::parse;

use crate::base::Span;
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
    Call(Word, Vec<Expr>),
    /// `Table[keys]`
    Index(Word, Vec<Expr>),
    /// `value.Name`
    Member(Box<Expr>, Word),
}

#[derive(Clone, Debug)]
pub(crate) struct Word {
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

/// The local of an item that stands for the local `name` of one of its parts.
pub(crate) fn of_part(part: impl std::fmt::Display, name: &str) -> String {
    format!("Part[{part}].{name}")
}

/// A stat's name as a formula writes it.
pub(crate) fn spelt(name: &str) -> String {
    let joined: String = name.chars().filter(|character| !character.is_whitespace() && *character != '-').collect();
    let is_plain = joined.starts_with(char::is_alphabetic) && joined.chars().all(unicode_ident::is_xid_continue);
    if is_plain { joined } else { format!("`{name}`") }
}

impl Expr {
    /// Visits this expression and everything in it.
    pub(crate) fn walk<'e>(&'e self, visit: &mut impl FnMut(&'e Self)) {
        visit(self);
        match &self.kind {
            ExprKind::Number(_) | ExprKind::Text(_) | ExprKind::Dice(_) | ExprKind::Name(_) => {}
            ExprKind::Prefix(_, inner) | ExprKind::Percent(inner) | ExprKind::Member(inner, _) => inner.walk(visit),
            ExprKind::Chain(first, links) => {
                first.walk(visit);
                links.iter().for_each(|link| link.operand.walk(visit));
            }
            ExprKind::Call(_, arguments) | ExprKind::Index(_, arguments) => {
                arguments.iter().for_each(|argument| argument.walk(visit));
            }
        }
    }
}
