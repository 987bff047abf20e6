//! Splits a line of a list into words, and takes the quotes off them.

use crate::base::diagnostic::Diagnostic;
use crate::source::Snippet;
use crate::syntax::model::list::Phrase;

/// The words before any comment. White space in quotes or in a formula's brackets does not end one.
pub(super) fn words<'a>(line: &Snippet<'a>) -> Result<Vec<Snippet<'a>>, Diagnostic> {
    let bytes = line.as_bytes();
    let mut words = Vec::new();
    let mut at = 0;
    loop {
        at = line.len() - line[at..].trim_start().len();
        if at == line.len() || line[at..].starts_with('#') {
            return Ok(words);
        }
        let start = at;
        loop {
            // Most characters change nothing, and the macro runs unoptimised.
            while at < bytes.len() && matches!(bytes[at], b')'..=b'~') {
                at += 1;
            }
            let Some(next) = line[at..].chars().next().filter(|next| !next.is_whitespace()) else { break };
            let before = &line[start..at];
            let unclosed = |what| Diagnostic::at(line.slice(at..at + 1).span, format!("this {what} is never closed"));
            at += match next {
                '"' if at == start || before.ends_with(['=', '/', ':']) => {
                    quoted_length(&line[at..]).ok_or_else(|| unclosed("quote"))?
                }
                '(' if before.ends_with('=') || before.ends_with("..") || before.eq_ignore_ascii_case("rows:") => {
                    formula_length(&line[at..]).ok_or_else(|| unclosed("bracket"))?
                }
                _ => next.len_utf8(),
            };
        }
        words.push(line.slice(start..at));
    }
}

/// The length of the quoted text at the start of `text`, in which `\` escapes.
fn quoted_length(text: &str) -> Option<usize> {
    let mut is_escaped = false;
    let end = text.bytes().skip(1).position(|byte| {
        let is_end = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_end
    });
    end.map(|end| end + 2)
}

/// The length of the formula in brackets at the start of `text`.
pub(super) fn formula_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    let mut is_quoted = false;
    let end = text.bytes().position(|byte| {
        match byte {
            b'"' => is_quoted = !is_quoted,
            b'(' if !is_quoted => depth += 1,
            b')' if !is_quoted => depth -= 1,
            _ => {}
        }
        depth == 0
    });
    end.map(|end| end + 1).filter(|_| text.starts_with('('))
}

/// What is before and after the first `separator` that is not in a leading quote.
pub(super) fn split<'a>(word: &Snippet<'a>, separator: char) -> Option<(Snippet<'a>, Snippet<'a>)> {
    let skipped = if word.starts_with('"') { quoted_length(word)? } else { 0 };
    let at = skipped + word[skipped..].find(separator)?;
    Some((word.slice(0..at), word.slice(at + 1..word.len())))
}

pub(super) fn unquoted(word: &Snippet<'_>) -> Result<Phrase, Diagnostic> {
    if !word.starts_with('"') {
        return Ok(Phrase { text: word.to_string(), is_quoted: false });
    }
    if quoted_length(word) != Some(word.len()) {
        let problem = Diagnostic::at(word.span, "this goes on after its closing quote");
        return Err(problem.help("inside quotes, write a quote as `\\\"`"));
    }
    let mut text = String::new();
    let mut rest = word[1..word.len() - 1].chars();
    while let Some(next) = rest.next() {
        text.push(match next {
            '\\' => rest.next().filter(|escaped| matches!(escaped, '"' | '\\')).ok_or_else(|| {
                Diagnostic::at(word.span, "inside quotes, `\\` must come before `\"` or `\\`")
                    .help("write a backslash as `\\\\`")
            })?,
            _ => next,
        });
    }
    Ok(Phrase { text, is_quoted: true })
}
