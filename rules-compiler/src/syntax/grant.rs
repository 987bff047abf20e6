//! `GRANT` and `IMMUNE`, which both name some objects of a scope.

use super::formula::Dialect;
use super::object::scope_name;
use super::token::Token;
use crate::base::Span;
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::source::Snippet;
use crate::syntax::model::Grant;
use crate::syntax::model::formula::Formula;

/// Reads `SCOPE|Name|Name…`, which for a `GRANT` may end in `|IF=condition`.
pub(super) fn grants<'a>(
    token: Token,
    parts: &[Snippet<'a>],
    span: Span,
    dialect: Dialect,
    diagnostics: &mut Diagnostics,
) -> Vec<Grant<'a>> {
    let [scope, rest @ ..] = parts else { return Vec::new() };
    let mut condition = None;
    let mut objects = Vec::new();
    for part in rest {
        match part.split_around("=").filter(|(option, _)| option.eq_ignore_ascii_case("IF")) {
            None => objects.push(part),
            Some((option, _)) if token == Token::Immune => {
                let problem = Diagnostic::at(option.span, "`IMMUNE` cannot have an `IF`");
                diagnostics.report(problem.help("give its object a `WHILE`"));
            }
            Some((option, _)) if condition.is_some() => {
                diagnostics
                    .report(Diagnostic::at(option.span, "this grant has `IF` twice").help("join them with `&&`"));
            }
            Some((_, formula)) => condition = Some(Formula::read(formula, dialect)),
        }
    }
    if objects.is_empty() {
        diagnostics.report(match token {
            Token::Immune => Diagnostic::at(span, "`IMMUNE` needs a scope and its objects")
                .help("write it like `IMMUNE:BUFF|Venom` or `IMMUNE:BUFF|GROUP=Poison`"),
            _ => Diagnostic::at(span, "a grant needs a scope and an object")
                .help("write it like `GRANT:VISION|Darkvision`"),
        });
    }
    let grant =
        |object: &Snippet<'a>| Grant { scope: scope_name(scope), object: object.clone(), condition: condition.clone() };
    objects.into_iter().map(grant).collect()
}
