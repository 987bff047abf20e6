//! A name in a token file can hold nearly anything, so it would swallow a mistyped token after it.

use super::token::{TOKENS, Token};
use crate::base::diagnostic::{Diagnostic, Diagnostics, is_one_edit};
use crate::source::Snippet;

/// `name` up to what was not meant to be part of it, which is reported.
pub(super) fn own<'a>(name: &Snippet<'a>, diagnostics: &mut Diagnostics) -> Snippet<'a> {
    let mut rest = name.as_bytes();
    while let [b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z', after @ ..] = rest {
        rest = after;
    }
    let Some((at, help)) = (!rest.is_empty()).then(|| run_on(name)).flatten() else { return name.clone() };
    let own = name.slice(0..name[..at].trim_end_matches(is_gap).len());
    let problem = Diagnostic::at(name.after(at).span, format!("this would be read as part of the name `{own}`"));
    diagnostics.report(problem.help(help));
    own
}

/// The [`own`] name of a `noun`, which cannot hold any of `signs`. `usage` shows what is meant by one.
pub(super) fn without<'a>(
    signs: &[char],
    name: &Snippet<'a>,
    noun: &str,
    usage: &str,
    diagnostics: &mut Diagnostics,
) -> Snippet<'a> {
    let name = own(name, diagnostics);
    let Some(stray) = name.find(signs) else { return name };
    diagnostics.report(Diagnostic::at(name.after(stray).span, format!("a {noun}'s name cannot hold this")).help(usage));
    name.slice(0..stray).trimmed()
}

/// The doubt about a token that one space does not set apart from the `prose` before it.
pub(super) fn token_in_prose(prose: &Snippet<'_>) -> Option<Diagnostic> {
    let (word, _) = prose
        .split(' ')
        .skip(1)
        .filter_map(|word| word.split_once(':'))
        .find(|(word, value)| !value.is_empty() && TOKENS.iter().any(|(token, _)| token == word))?;
    let at = prose.find(&format!(" {word}:"))? + 1;
    let problem =
        Diagnostic::at(prose.slice(at..at + word.len()).span, format!("this `{word}` is part of the explanation"));
    Some(problem.help("to make it a token, put a tab or two spaces before it; if not, a space after its colon"))
}

fn is_gap(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';' | '|')
}

/// Where `name` runs into something else, and how that is written.
fn run_on(name: &str) -> Option<(usize, String)> {
    let starts = name.match_indices(is_gap).map(|(at, gap)| at + gap.len());
    let has_lower_case = name.find(char::is_lowercase);
    starts.filter(|&at| !name[at..].starts_with(is_gap)).find_map(|at| {
        let gap = &name[name[..at].trim_end_matches(is_gap).len()..at];
        let is_wide = gap.matches(char::is_whitespace).count() > 1;
        let help = match token_at(&name[at..], is_wide, has_lower_case.is_some_and(|first| first < at)) {
            Some(token) => format!("write `{token}:`, with a tab or two spaces before it"),
            None if gap.contains('\n') => "an indented line starts with `TOKEN:`, and a comment with `#`".to_owned(),
            None => return None,
        };
        Some((at, help))
    })
}

/// The token that `text` is meant to start with. Many are also plain words, as in `LONG RANGE BOW` or `Spell Slot: 1st`.
fn token_at(text: &str, after_wide_gap: bool, after_lower_case: bool) -> Option<&'static str> {
    let (word, rest) = text.split_at(text.find(|next: char| !next.is_ascii_alphabetic()).unwrap_or(text.len()));
    let is_capitals = !word.contains(char::is_lowercase);
    let has_value = rest.strip_prefix([':', '=', ';', '：']).is_some_and(|value| !value.starts_with(' '));
    if !(has_value || is_capitals && (after_wide_gap || after_lower_case && !rest.is_empty())) {
        return None;
    }
    let token = Token::find(word);
    let is_meant = |&&(name, known): &&(&str, Token)| match token {
        Some(token) => token == known,
        None => is_capitals && has_value && is_one_edit(word, name),
    };
    TOKENS.iter().find(is_meant).map(|&(name, _)| name)
}
