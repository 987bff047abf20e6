//! Lines of a token file that seem to belong to one thing, but would be read as another's.

use crate::base::Span;
use crate::base::diagnostic::Diagnostic;
use crate::source::Snippet;
use crate::syntax::token::{Field, Token};

/// What `text`, which may be only a part of its file, holds from the file's byte `start` up to `end`.
pub(super) fn part<'t>(text: &'t Snippet<'_>, start: u32, end: u32) -> &'t str {
    &text[(start - text.span.start) as usize..(end - text.span.start) as usize]
}

/// How far the line in which `span` starts is indented.
fn depth(text: &Snippet<'_>, span: Span) -> usize {
    let before = part(text, text.span.start, span.start);
    indentation(&text[before.rfind('\n').map_or(0, |end| end + 1)..])
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// The problem with `field`, which declares something for the whole sheet, if it is written as a part of `object`.
pub(super) fn within_object(text: &Snippet<'_>, object: &Field<'_>, field: &Field<'_>) -> Option<Diagnostic> {
    let head = object.word.span;
    let word = &field.word;
    if part(text, head.end, word.span.start).contains('\n') && depth(text, word.span) <= depth(text, head) {
        return None;
    }
    let problem = Diagnostic::at(word.span, format!("`{word}` is for the whole sheet, so it cannot go with an object"));
    let problem = match field.token {
        Token::Slot => problem.help("did you mean `SLOTS`, which says where an item goes?"),
        Token::Limit => problem.help("did you mean `REQUIRES`, which is a condition for adding the object?"),
        _ => problem,
    };
    Some(problem.help("for the sheet, give it a line of its own, and do not indent that"))
}

/// The problem with an indented field at `span` whose own line above, after `from`, has been made a comment.
pub(super) fn orphaned(
    text: &Snippet<'_>,
    from: u32,
    span: Span,
    declares: impl Fn(&str) -> bool,
) -> Option<Diagnostic> {
    let (mut above, _) = part(text, from, span.start).rsplit_once('\n')?;
    let own_depth = depth(text, span);
    loop {
        let start = above.rfind('\n').map_or(0, |end| end + 1);
        let line = &above[start..];
        if let Some(comment) = line.trim_start().strip_prefix('#') {
            let comment = comment.strip_prefix(' ').unwrap_or(comment);
            let is_head = comment.split_once(':').is_some_and(|(word, _)| declares(word.trim()));
            if is_head && indentation(line) + indentation(comment) < own_depth {
                let head = Span { start: from + start as u32, end: from + above.len() as u32, ..span };
                let problem = Diagnostic::at(span, "this continues a line that is a comment");
                let help = "start this line with `#` too, or move it above the comment";
                return Some(problem.related(head, "the comment").help(help));
            }
        } else if !line.trim().is_empty() {
            return None;
        }
        above = &above[..start.checked_sub(1)?];
    }
}

/// The doubt about a `modifier` that is always active, if it is right below an `object` that has nothing but a name.
pub(super) fn unindented(text: &Snippet<'_>, object: &Field<'_>, modifier: &Field<'_>) -> Option<Diagnostic> {
    let is_next = part(text, object.value.span.end, modifier.word.span.start).matches('\n').count() == 1;
    (is_next && !modifier.value.contains(&*object.value)).then(|| {
        Diagnostic::at(
            modifier.word.span,
            format!("this modifier is always active, with or without `{}`", object.value),
        )
        .help("indent it to make it the object's; if it is not, put a blank line above it")
    })
}
