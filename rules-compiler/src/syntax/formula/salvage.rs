//! The names that can still be checked in a formula that does not parse.

use super::lexer::{Kind, Token};
use super::{Expr, ExprKind, Name};

/// Each name before the token at `stop` that stands between symbols. One beside a word may be half of a name.
pub(super) fn names(text: &str, tokens: &[Token], stop: usize) -> Vec<Expr> {
    let name_at = |position: usize| {
        let token = tokens.get(position).filter(|token| matches!(token.kind, Kind::Name))?;
        let before = position.checked_sub(1).map(|before| &tokens[before].kind);
        if before.is_some_and(|before| !matches!(before, Kind::Symbol(symbol) if *symbol != ".")) {
            return None;
        }
        let name = Name { text: token.name(text), span: token.span };
        let kind = match tokens[position + 1].kind {
            Kind::Symbol("(") => ExprKind::Call(name, Vec::new()),
            Kind::Symbol("[") => ExprKind::Index(name, Vec::new()),
            // It may be the first half of a function like `FLOOR.MATH`.
            Kind::Symbol(".") => return None,
            Kind::Symbol(_) | Kind::End => ExprKind::Name(name.text),
            _ => return None,
        };
        Some(Expr { kind, span: token.span })
    };
    (0..stop).filter_map(name_at).collect()
}
