//! Comments that are written as in another language, or where there can be none.

use crate::base::diagnostic::Diagnostic;
use crate::source::Snippet;

const FOREIGN_MARKS: [&str; 4] = ["//", "/*", "--", ";"];

/// The problem with `text` if it starts as the comments of other languages do.
pub(super) fn foreign(text: &Snippet<'_>) -> Option<Diagnostic> {
    let mark = FOREIGN_MARKS.iter().find(|mark| text.starts_with(**mark))?;
    let problem = Diagnostic::at(text.slice(0..mark.len()).span, format!("`{mark}` does not start a comment"));
    Some(problem.help("start it with `# `"))
}

/// Whether `rest`, which follows this many `spaces` in a token's value, is meant as a comment. `Key #2` is a name.
pub(super) fn trails(rest: &str, spaces: usize) -> bool {
    let is_prose = |after: &str| after.strip_prefix(' ').is_some_and(|text| text.starts_with(char::is_alphabetic));
    let after = rest.strip_prefix('#').or_else(|| rest.strip_prefix("//"));
    after.is_some_and(|after| spaces > 1 || is_prose(after))
}
