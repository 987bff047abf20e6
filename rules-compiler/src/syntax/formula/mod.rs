//! The syntax of formulas: text → [`Expr`].

pub(super) mod lexer;
mod parser;
mod print;
mod salvage;
mod tree;

pub(super) use parser::parse_tokens;
pub(crate) use parser::{Dialect, parse};
pub(crate) use print::spelt;
pub(crate) use tree::{Expr, ExprKind, Infix, Link, Name, Prefix};
