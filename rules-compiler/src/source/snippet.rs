//! Pieces of source text.

use super::Span;
use std::rc::Rc;

use std::ops::{Deref, Range};

/// A piece of source text that knows where it came from.
#[derive(Clone, Debug)]
pub(crate) struct Snippet<'a> {
    text: Storage<'a>,
    pub(crate) span: Span,
    spelling: Spelling,
}

/// Unlike a `Cow` this takes two words, and a large table has a million snippets.
#[derive(Clone, Debug)]
enum Storage<'a> {
    Borrowed(&'a str),
    Owned(Rc<String>),
}

/// How a snippet's text relates to the source at its span.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Spelling {
    Verbatim,
    /// Each quote is two in the source, as in a quoted cell.
    QuotesDoubled,
    /// The source only implies it, so any part of it has the whole span.
    Implied,
}

impl Deref for Snippet<'_> {
    type Target = str;

    #[inline(always)]
    fn deref(&self) -> &str {
        match &self.text {
            Storage::Borrowed(text) => text,
            Storage::Owned(text) => text,
        }
    }
}

impl std::fmt::Display for Snippet<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self)
    }
}

impl<'a> Snippet<'a> {
    /// `text`, which stands at `span` or is implied by what stands there.
    #[inline(always)]
    pub(crate) fn new(text: &'a str, span: Span) -> Self {
        let is_verbatim = text.len() == (span.end - span.start) as usize;
        Self {
            text: Storage::Borrowed(text),
            span,
            spelling: if is_verbatim { Spelling::Verbatim } else { Spelling::Implied },
        }
    }

    /// `text`, which was made from what stands at `span`.
    pub(crate) fn standing_for(text: String, span: Span) -> Self {
        Self { text: Storage::Owned(text.into()), span, spelling: Spelling::Implied }
    }

    /// Maps ranges of this text to their spans.
    pub(crate) fn locator(&self) -> impl Fn(Range<usize>) -> Span + use<> {
        let span = self.span;
        let spelling = self.spelling;
        let doubled: Vec<usize> = match spelling {
            Spelling::QuotesDoubled => self.match_indices('"').map(|(at, _)| at).collect(),
            _ => Vec::new(),
        };
        move |range| {
            let offset = |at: usize| span.start as usize + at + doubled.partition_point(|&quote| quote < at);
            if spelling == Spelling::Implied {
                span
            } else {
                Span::new(span.file, offset(range.start)..offset(range.end))
            }
        }
    }

    pub(crate) fn slice(&self, range: Range<usize>) -> Self {
        let text = match &self.text {
            Storage::Borrowed(text) => Storage::Borrowed(&text[range.clone()]),
            Storage::Owned(text) => Storage::Owned(text[range.clone()].to_owned().into()),
        };
        Self { text, span: self.locator()(range), spelling: self.spelling }
    }

    /// A slice, trimmed.
    #[inline(always)]
    pub(crate) fn trimmed_slice(&self, range: Range<usize>) -> Self {
        match self.bare_slice(range.start, range.end) {
            Some((text, span)) => Self::verbatim(text, span),
            None => self.slice(range).trimmed(),
        }
    }

    /// A slice of the source that needs no trimming, as most are. This runs for every cell, and unoptimised in the macro.
    #[inline(always)]
    fn bare_slice(&self, start: usize, end: usize) -> Option<(&'a str, Span)> {
        let (&Storage::Borrowed(text), Spelling::Verbatim) = (&self.text, self.spelling) else { return None };
        let bytes = text.as_bytes();
        let offset = self.span.start;
        if start < end && !matches!((bytes[start], bytes[end - 1]), (b'!'..=b'~', b'!'..=b'~')) {
            return None;
        }
        Some((&text[start..end], Span { file: self.span.file, start: offset + start as u32, end: offset + end as u32 }))
    }

    #[inline(always)]
    fn verbatim(text: &'a str, span: Span) -> Self {
        Self { text: Storage::Borrowed(text), span, spelling: Spelling::Verbatim }
    }

    /// Everything from `start` on, trimmed.
    pub(crate) fn after(&self, start: usize) -> Self {
        self.trimmed_slice(start..self.len())
    }

    pub(crate) fn trimmed(self) -> Self {
        let visible = |byte: &u8| (b'!'..=b'~').contains(byte);
        if matches!(self.as_bytes(), [first, .., last] | [first @ last] if visible(first) && visible(last)) {
            return self;
        }
        let end = self.trim_end_matches(is_padding).len();
        let start = end - self[..end].trim_start_matches(is_padding).len();
        self.slice(start..end)
    }

    /// The trimmed parts before and after the first `separator`.
    pub(crate) fn split_around(&self, separator: &str) -> Option<(Self, Self)> {
        let at = match *separator.as_bytes() {
            // Setting up a search takes longer than this, where the macro runs unoptimised.
            [wanted] => {
                let bytes = self.as_bytes();
                let mut at = 0;
                while at < bytes.len() && bytes[at] != wanted {
                    at += 1;
                }
                if at < bytes.len() { at } else { return None }
            }
            _ => self.find(separator)?,
        };
        Some((self.trimmed_slice(0..at), self.after(at + separator.len())))
    }

    /// The trimmed parts between `separator`s, without the blank ones. PCGen pads its columns with long runs of tabs.
    pub(crate) fn filled_parts(&self, separator: u8) -> Vec<Self> {
        let text = &**self;
        let bytes = self.as_bytes();
        let mut parts = Vec::new();
        let mut start = 0;
        while start < bytes.len() {
            if bytes[start] != separator {
                let end = text[start..].find(char::from(separator)).map_or(bytes.len(), |length| start + length);
                let part = self.trimmed_slice(start..end);
                if !part.is_empty() {
                    parts.push(part);
                }
                start = end;
            }
            start += 1;
        }
        parts
    }

    /// The trimmed parts between `separator`s that are outside quotes and brackets.
    pub(crate) fn parts(&self, separator: u8) -> Vec<Self> {
        let bytes = self.as_bytes();
        let mut parts = Vec::with_capacity(4);
        let mut start = 0;
        let mut depth = 0_usize;
        let mut quoted = false;
        let length = bytes.len();
        let mut at = 0;
        while at < length {
            match bytes[at] {
                b'"' => quoted = !quoted,
                _ if quoted => {}
                b'(' | b'[' => depth += 1,
                b')' | b']' => depth = depth.saturating_sub(1),
                // A doubled `|` is an operator.
                b'|' if at + 1 < length && bytes[at + 1] == b'|' || at > 0 && bytes[at - 1] == b'|' => {}
                byte if byte == separator && depth == 0 => {
                    parts.push(self.trimmed_slice(start..at));
                    start = at + 1;
                }
                _ => {}
            }
            at += 1;
        }
        parts.push(self.after(start));
        parts
    }

    /// What is between the quotes, if this is one quoted text with `""` for each quote inside.
    pub(crate) fn unquoted(&self) -> Option<Self> {
        let inside = self.strip_prefix('"')?.strip_suffix('"')?;
        let plain = self.slice(1..self.len() - 1);
        if !inside.contains('"') {
            return Some(plain);
        }
        let all_doubled = inside.split("\"\"").all(|piece| !piece.contains('"'));
        let spelling = if self.spelling == Spelling::Verbatim { Spelling::QuotesDoubled } else { Spelling::Implied };
        all_doubled.then(|| Self {
            text: Storage::Owned(inside.replace("\"\"", "\"").into()),
            span: plain.span,
            spelling,
        })
    }
}

/// White space, and the invisible characters that come along with pasted text.
fn is_padding(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200b}' | '\u{feff}' | '\u{1a}')
}
