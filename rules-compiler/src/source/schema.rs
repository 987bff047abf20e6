//! Finds the lines of a token file that describe tables. They are needed early, since they can name further files.

use super::Snippet;
use super::fields::{self, Piece, leading_word};

/// The tokens that start such a line.
pub(crate) const HEADS: [&str; 5] = ["TABLE", "COLUMN", "CHECK", "ENUM", "RECORD"];

/// The tokens that may follow `TABLE`.
pub(crate) const OF_TABLE: [&str; 11] =
    ["FILE", "TAB", "CELLS", "HEADER", "FORMATS", "DATA", "KEY", "IGNORE", "ENCODING", "CONTINUED", "EXPLANATION"];

/// Those that may follow `COLUMN`.
pub(crate) const OF_COLUMN: [&str; 8] =
    ["VALUE", "FROM", "RANGE", "UNIQUE", "FOLDER", "EMPTY", "DEFAULT", "EXPLANATION"];

/// The format of text that must name a file.
pub(crate) const FILE: &str = "FILE";

/// The one of [`HEADS`] that `field` starts with.
pub(crate) fn head(field: &str) -> Option<&'static str> {
    let word = leading_word(field)?;
    HEADS.into_iter().find(|head| head.eq_ignore_ascii_case(word))
}

/// The fields of each such statement in `text`, and its head.
pub(crate) fn statements<'a>(text: &Snippet<'a>) -> Vec<(&'static str, Vec<Snippet<'a>>)> {
    // Most files have none, and need not be split twice.
    if !text.split('\n').any(|line| head(line.trim_start_matches([' ', '\t', '"', '\u{a0}'])).is_some()) {
        return Vec::new();
    }
    let is_token = |word: &str| OF_TABLE.iter().chain(&OF_COLUMN).any(|token| token.eq_ignore_ascii_case(word));
    let described = |piece| match piece {
        Piece::Statement(fields) => Some((head(&fields[0])?, fields)),
        Piece::Tables(_) => None,
    };
    fields::pieces(text, is_token).into_iter().filter_map(described).collect()
}

/// The value of the field with `token`.
pub(super) fn value<'a>(fields: &[Snippet<'a>], token: &str) -> Option<Snippet<'a>> {
    let parts = fields.iter().filter_map(|field| field.split_around(":"));
    parts.into_iter().find(|(word, _)| word.eq_ignore_ascii_case(token)).map(|(_, value)| unquoted(value))
}

/// A name or a path, which may be in quotes.
pub(crate) fn unquoted(value: Snippet<'_>) -> Snippet<'_> {
    value.unquoted().unwrap_or(value)
}

/// The `INTEGER` of `INTEGER[]`.
pub(crate) fn member_format(format: &str) -> Option<&str> {
    Some(format.strip_suffix(']')?.trim_end().strip_suffix('[')?.trim_end())
}
