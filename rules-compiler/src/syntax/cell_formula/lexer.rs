//! The text of a cell formula → tokens for the common parser. A reference to cells is a name.

use super::{FUNCTION_PREFIXES, reference, resolve};
use crate::base::diagnostic::Diagnostic;
use crate::source::Snippet;
use crate::syntax::formula::lexer::{self, Kind, Token};

/// `tabs` are the names of the workbook's tabs. An argument that is left out becomes a name without letters.
pub(super) fn tokens(formula: &Snippet<'_>, tabs: &[&str]) -> Result<Vec<Token>, Diagnostic> {
    let locate = formula.locator();
    let placed = |kind, range: std::ops::Range<usize>| Token { kind, span: locate(range.clone()), range };
    let mut tokens: Vec<Token> = Vec::new();
    let mut rest = formula.trim_start();
    while !rest.is_empty() {
        let start = formula.len() - rest.len();
        let (length, kind) = token(rest, tabs).ok_or_else(|| unreadable(&formula.after(start)))?;
        let follows_comma = tokens.last().is_some_and(|last| matches!(last.kind, Kind::Symbol(",")));
        if follows_comma && matches!(kind, Kind::Symbol("," | ")")) {
            tokens.push(placed(Kind::Name, start..start));
        }
        tokens.push(placed(kind, start..start + length));
        rest = rest[length..].trim_start();
    }
    tokens.push(placed(Kind::End, formula.len()..formula.len()));
    Ok(tokens)
}

fn token(rest: &str, tabs: &[&str]) -> Option<(usize, Kind)> {
    if let Some((_, after)) = reference::parse(rest, tabs) {
        return Some((rest.len() - after.len(), Kind::Name));
    }
    match rest.chars().next()? {
        ';' => Some((1, Kind::Symbol(","))),
        '0'..='9' | '.' | '"' | '(' | ')' | ',' | '+' | '-' | '*' | '/' | '^' | '&' | '%' | '=' | '<' | '>' => {
            Some(lexer::token(rest))
        }
        first if is_wordy(first) => {
            let (word, after) = leading(rest, is_wordy);
            if let Some(length) = bracketed(after) {
                return Some((word.len() + length, Kind::Name));
            }
            (!after.starts_with(['!', '[', ':'])).then_some((word.len(), Kind::Name))
        }
        _ => None,
    }
}

/// The length of the `[Damage]` after the name of an Excel Table. A `'` escapes the sign after it.
fn bracketed(text: &str) -> Option<usize> {
    let mut depth = 0;
    let mut signs = text.strip_prefix('[').map(|_| text.char_indices())?;
    while let Some((at, sign)) = signs.next() {
        match sign {
            '\'' => _ = signs.next(),
            '[' => depth += 1,
            ']' if depth == 1 => return Some(at + 1),
            ']' => depth -= 1,
            _ => {}
        }
    }
    None
}

fn unreadable(rest: &Snippet<'_>) -> Diagnostic {
    if rest.contains("#REF!") {
        return Diagnostic::at(rest.span, "this formula refers to a cell that was deleted");
    }
    Diagnostic::at(rest.span, "this part of a cell formula cannot be compiled").help(resolve::ALLOWED)
}

/// A function's name, without what files put before the newer ones.
pub(super) fn without_prefix(name: &str) -> Option<&str> {
    FUNCTION_PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix))
}

pub(super) fn is_wordy(character: char) -> bool {
    unicode_ident::is_xid_continue(character) || character == '.'
}

/// Splits `text` after the characters at its start that `fit`.
pub(super) fn leading(text: &str, fit: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|next| !fit(next)).unwrap_or(text.len()))
}
