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

/// The problem with a `field` of a statement that is meant as a comment.
pub(super) fn misplaced(field: &Snippet<'_>) -> Option<Diagnostic> {
    let problem = match field.as_bytes() {
        [b'A'..=b'Z', ..] => return None,
        [b'#', ..] => Diagnostic::at(field.span, "a comment cannot follow a token"),
        _ => foreign(field)?,
    };
    Some(problem.help("a comment needs a line of its own"))
}
