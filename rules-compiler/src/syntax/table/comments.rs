//! Rows that start with `#`. Most are comments, but a key can start so too.

use super::grid::Row;
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::base::limits;
use crate::syntax::comment;

/// A header may also start with `#`, as the name of a column of notes.
pub(super) fn is_above_header(row: &Row<'_>, next: Option<&Row<'_>>) -> bool {
    let heads = |next: &Row<'_>| next.cells.len() == row.cells.len() && next.has_number() && !row.has_number();
    row.after_hash().is_some_and(|rest| row.filled() == 1 || rest.starts_with(' ') && !next.is_some_and(heads))
}

enum Meaning {
    Comment,
    Data,
    Either,
}

/// What the first cells of a table's rows have in common.
struct FirstColumn {
    /// Whether its heading starts with `#`.
    is_notes: bool,
    /// Whether each is one character, as in the legend of a map.
    holds_glyphs: bool,
    /// Whether most are like `#ff8800` or `#general`.
    holds_hashes: bool,
}

/// Leaves only the rows of data in `body`.
pub(super) fn remove(header: &Row<'_>, body: &mut Vec<Row<'_>>, diagnostics: &mut Diagnostics) {
    let is_suspect = |row: &Row<'_>| matches!(row.cells[0].text.as_bytes(), [b'#' | b'/', ..]);
    if !body.iter().any(is_suspect) {
        return;
    }
    body.retain(|row| !is_prose_row(row));
    let is_glyph = |row: &Row<'_>| row.cells[0].text.chars().count() <= 1;
    let with_hashes = body.iter().filter(|row| row.after_hash().is_some_and(|rest| !rest.is_empty())).count();
    let column = FirstColumn {
        is_notes: header.after_hash().is_some(),
        holds_glyphs: body.iter().all(is_glyph) && body.iter().any(|row| row.cells[0].text.contains(is_other_sign)),
        holds_hashes: with_hashes * 2 > body.len(),
    };
    let mut problems = Vec::new();
    body.retain(|row| {
        let first = &row.cells[0].text;
        if first.starts_with("//") && !column.is_notes {
            problems.extend(comment::foreign(first));
            return false;
        }
        match meaning(row, header, &column) {
            Meaning::Data => return true,
            Meaning::Comment => {}
            Meaning::Either => problems.push(
                Diagnostic::at(first.span, format!("this row could be a comment, or one that starts with \"{first}\""))
                    .help("to make it a comment, start it with `# ` and a word")
                    .help("to keep it, put another column first"),
            ),
        }
        false
    });
    for problem in problems.into_iter().take(limits::BAD_CELLS) {
        diagnostics.report(problem);
    }
}

/// Whether `row` starts as only a comment does: `# Axes`, or `## Axes`.
pub(super) fn is_prose_row(row: &Row<'_>) -> bool {
    row.after_hash().is_some_and(|rest| rest.starts_with([' ', '#']) && rest.contains(|next| next != '#'))
}

fn is_other_sign(glyph: char) -> bool {
    glyph != '#' && !glyph.is_alphanumeric()
}

fn meaning(row: &Row<'_>, header: &Row<'_>, column: &FirstColumn) -> Meaning {
    let Some(rest) = row.after_hash() else { return Meaning::Data };
    let is_only_hashes = rest.bytes().all(|byte| byte == b'#');
    let is_alone = row.filled() == 1 && (header.filled() > 1 || is_only_hashes);
    if column.is_notes {
        // As in `#1`, which numbers a row.
        return if rest.starts_with(|first: char| first.is_ascii_digit()) { Meaning::Data } else { Meaning::Comment };
    }
    if column.holds_glyphs && row.filled() >= header.filled().min(2) {
        Meaning::Data
    } else if is_alone || is_only_hashes && row.filled() < header.filled() && !row.has_number() {
        Meaning::Comment
    } else if column.holds_hashes && !is_only_hashes {
        Meaning::Data
    } else {
        Meaning::Either
    }
}
