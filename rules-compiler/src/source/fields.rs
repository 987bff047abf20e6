//! Splits a token file into statements of `TOKEN:value` fields, and `STARTTABLE` blocks.

use super::Snippet;
use std::ops::Range;

pub(crate) const START: &str = "STARTTABLE";

pub(crate) enum Piece<'a> {
    /// The fields of one line and of the indented lines below it.
    Statement(Vec<Snippet<'a>>),
    Tables(Snippet<'a>),
}

/// `is_token` tells the words that are known to start a field.
pub(crate) fn pieces<'a>(text: &Snippet<'a>, is_token: impl Fn(&str) -> bool) -> Vec<Piece<'a>> {
    let mut splitter = Splitter { text, pieces: Vec::new(), fields: Vec::new() };
    let mut margin = None;
    let mut block_start = None;
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let range = start..start + line.len();
        start = range.end;
        let content = text.trimmed_slice(range.start..range.end - usize::from(line.ends_with('\n')));
        let bare = if content.starts_with('"') { content.after(1) } else { content.clone() };
        if let Some(first) = block_start {
            if bare.get(..8).is_some_and(|word| word.eq_ignore_ascii_case("ENDTABLE")) {
                splitter.pieces.push(Piece::Tables(text.slice(first..range.end)));
                block_start = None;
            }
        } else if marked(&bare, START).is_some() {
            splitter.end_statement();
            block_start = Some(range.start);
        } else if !bare.starts_with('#')
            && !content.chars().all(|blank| matches!(blank, ',' | ';') || blank.is_whitespace())
        {
            // A file pasted from a page may be indented throughout.
            let indent = line.len() - line.trim_start().len();
            if indent <= *margin.get_or_insert(indent) {
                splitter.end_statement();
                margin = Some(indent);
            }
            splitter.add_line(range.start + indent..range.end, &is_token);
        }
    }
    splitter.end_statement();
    splitter.pieces.extend(block_start.map(|first| Piece::Tables(text.slice(first..text.len()))));
    splitter.pieces
}

struct Splitter<'a, 's> {
    text: &'s Snippet<'a>,
    pieces: Vec<Piece<'a>>,
    fields: Vec<Range<usize>>,
}

impl Splitter<'_, '_> {
    fn end_statement(&mut self) {
        let mut fields = Vec::with_capacity(self.fields.len());
        for range in self.fields.drain(..) {
            let field = self.text.trimmed_slice(range);
            // A spreadsheet puts quotes around the fields that hold one.
            let field = if let [b'"', ..] = field.as_bytes() { field.unquoted().unwrap_or(field) } else { field };
            if !field.is_empty() {
                fields.push(field);
            }
        }
        if !fields.is_empty() {
            self.pieces.push(Piece::Statement(fields));
        }
    }

    fn add_line(&mut self, range: Range<usize>, is_token: &impl Fn(&str) -> bool) {
        let mut ranges = field_ranges(&self.text[range.clone()], is_token).into_iter();
        let shift = |field: Range<usize>| field.start + range.start..field.end + range.start;
        // A long formula goes on in the next line.
        if let Some(last) = self.fields.last_mut()
            && self.text[last.end..range.start].trim().is_empty()
            && (is_prose(&self.text[last.clone()]) || !self.text[range.clone()].starts_with("//"))
            && (leading_word(self.text[range.clone()].trim_start_matches('"')).is_none()
                || in_parameters(&self.text[last.clone()]))
        {
            last.end = ranges.next().map_or(last.end, |first| shift(first).end);
        }
        self.fields.extend(ranges.map(shift));
    }
}

fn is_prose(field: &str) -> bool {
    leading_word(field.trim_start()).is_some_and(|token| token.eq_ignore_ascii_case("EXPLANATION"))
}

fn in_parameters(field: &str) -> bool {
    leading_word(field).is_some_and(|word| word.eq_ignore_ascii_case("FUNCTION"))
        && field.contains('(')
        && !field.contains(')')
}

/// The word before the colon that `text` starts with, without a language like `@pt-BR`.
pub(crate) fn leading_word(text: &str) -> Option<&str> {
    let end = text.find(|character: char| !character.is_alphanumeric() && character != '_')?;
    let is_in_language = |character: char| character.is_ascii_alphanumeric() || matches!(character, '-' | '_');
    let rest = text[end..].strip_prefix('@').map_or(&text[end..], |rest| rest.trim_start_matches(is_in_language));
    (end > 0 && rest.starts_with(':')).then(|| &text[..end])
}

fn field_ranges(line: &str, is_token: &impl Fn(&str) -> bool) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let mut start = 0;
    let mut spaces = 0;
    let mut depth = 0_usize;
    let mut quoted = false;
    let bytes = line.as_bytes();
    let mut next = 0;
    loop {
        // Most characters change nothing, and the macro runs unoptimised.
        while spaces == 0 && next < bytes.len() && matches!(bytes[next], b'*'..=b'~') {
            next += 1;
        }
        let Some(character) = line[next..].chars().next() else { break };
        let at = next;
        next += character.len_utf8();
        if character != '\t' && character.is_whitespace() {
            spaces += 1;
            continue;
        }
        if spaces > 0 && !quoted && is_trailing_comment(&line[at..], spaces) && !is_prose(&line[start..]) {
            ranges.push(start..at);
            start = at;
            break;
        }
        let starts_field = spaces > 0
            && leading_word(&line[at..]).is_some_and(|word| {
                let unmistakable = is_token(word) && !word.contains(char::is_lowercase);
                match (is_prose(&line[start..]), spaces) {
                    (true, 1) => false,
                    (true, _) => is_token(word),
                    (false, 1) => unmistakable && !quoted && depth == 0,
                    (false, _) => unmistakable || !quoted && depth == 0,
                }
            });
        if character == '\t' || starts_field {
            ranges.push(start..at);
            start = if starts_field { at } else { next };
            depth = 0;
            quoted = false;
        }
        match character {
            '"' => quoted = !quoted,
            '(' if !quoted => depth += 1,
            ')' if !quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        spaces = 0;
    }
    ranges.push(start..line.len() - usize::from(line.ends_with('\n')));
    ranges
}

/// Whether `rest`, which follows this many `spaces` in a token's value, is meant as a comment. `Key #2` is a name.
fn is_trailing_comment(rest: &str, spaces: usize) -> bool {
    let is_prose = |after: &str| after.strip_prefix(' ').is_some_and(|text| text.starts_with(char::is_alphabetic));
    let after = rest.strip_prefix('#').or_else(|| rest.strip_prefix("//"));
    after.is_some_and(|after| spaces > 1 || is_prose(after))
}

/// The name after `STARTTABLE:` or `ENDTABLE:`, if `text` starts with that `word`.
pub(crate) fn marked<'a>(text: &Snippet<'a>, word: &str) -> Option<Snippet<'a>> {
    let (start, rest) = text.as_bytes().split_at_checked(word.len())?;
    let is_marker = matches!(rest, [] | [b':', ..]) && start.eq_ignore_ascii_case(word.as_bytes());
    is_marker.then(|| text.after(word.len() + rest.len().min(1)))
}
