//! Words from a fixed list, such as tokens and operations.

use crate::base::diagnostic::{Diagnostic, Diagnostics, Outcome};
use crate::source::Snippet;
use rules_runtime::case;

pub(super) fn find<T: Copy>(word: &str, known: &[(&str, T)]) -> Option<T> {
    // Comparing names in full is slow in the unoptimised macro. Most are spelt as here, and the first letter rules most out.
    let mut rest = known;
    while let [(name, meaning), after @ ..] = rest {
        if name.len() == word.len() && *name == word {
            return Some(*meaning);
        }
        rest = after;
    }
    let initial = case::significant(word).next()?;
    let is_meant =
        |name: &str| name.as_bytes()[0].to_ascii_lowercase() as char == initial && case::same_name(name, word);
    known.iter().find(|(name, _)| is_meant(name)).map(|&(_, meaning)| meaning)
}

/// The meaning of `word`, which should be one of the `known` kinds of `noun`.
pub(super) fn resolve<T: Copy>(
    word: &Snippet<'_>,
    noun: &str,
    known: &[(&str, T)],
    diagnostics: &mut Diagnostics,
) -> Outcome<T> {
    find(word, known).ok_or_else(|| {
        let problem = Diagnostic::at(word.span, format!("unknown {noun} `{word}`"));
        diagnostics.report(problem.suggest(word, known.iter().map(|&(name, _)| name)))
    })
}

/// `YES` or `NO`. Anything else is reported.
pub(super) fn flag(text: &Snippet<'_>, diagnostics: &mut Diagnostics) -> bool {
    let flag = ["NO", "YES", "FALSE", "TRUE"].iter().position(|word| text.eq_ignore_ascii_case(word));
    if flag.is_none() {
        diagnostics.report(Diagnostic::at(text.span, format!("expected `YES` or `NO`, but found `{text}`")));
    }
    flag.is_some_and(|position| position % 2 == 1)
}
