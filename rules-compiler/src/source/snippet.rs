use super::Span;
use std::borrow::Cow;
use std::ops::{Deref, Range};

/// A piece of source text that knows where it came from.
#[derive(Clone, Debug)]
pub(crate) struct Snippet<'a> {
    text: Cow<'a, str>,
    pub(crate) span: Span,
    /// Whether each quote in `text` is two in the source, as in a quoted cell.
    quotes_doubled: bool,
}

impl Deref for Snippet<'_> {
    type Target = str;

    #[inline(always)]
    fn deref(&self) -> &str {
        match &self.text {
            Cow::Borrowed(text) => text,
            Cow::Owned(text) => text,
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
        Self { text: Cow::Borrowed(text), span, quotes_doubled: false }
    }

    /// Text that the compiler wrote in place of what stands at `span`.
    pub(crate) fn standing_for(text: String, span: Span) -> Self {
        Self { text: Cow::Owned(text), span, quotes_doubled: false }
    }

    /// Maps ranges of this text to their spans.
    pub(crate) fn locator(&self) -> impl Fn(Range<usize>) -> Span + use<> {
        let doubled: Vec<usize> =
            if self.quotes_doubled { self.match_indices('"').map(|(at, _)| at).collect() } else { Vec::new() };
        let span = self.span;
        let verbatim = span.range().len() == self.len() + doubled.len();
        move |range| {
            let offset = |at: usize| span.start as usize + at + doubled.partition_point(|&quote| quote < at);
            if verbatim { Span::new(span.file, offset(range.start)..offset(range.end)) } else { span }
        }
    }

    pub(crate) fn slice(&self, range: Range<usize>) -> Self {
        let text = match &self.text {
            Cow::Borrowed(text) => Cow::Borrowed(&text[range.clone()]),
            Cow::Owned(text) => Cow::Owned(text[range.clone()].to_owned()),
        };
        Self { text, span: self.locator()(range), quotes_doubled: self.quotes_doubled }
    }

    /// Everything from `start` on, trimmed.
    pub(crate) fn after(&self, start: usize) -> Self {
        self.slice(start..self.len()).trimmed()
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
        let at = self.find(separator)?;
        Some((self.slice(0..at).trimmed(), self.after(at + separator.len())))
    }

    /// The trimmed parts between `separator`s that are outside quotes and brackets.
    pub(crate) fn parts(&self, separator: u8) -> Vec<Self> {
        let bytes = self.as_bytes();
        let (mut parts, mut start, mut depth, mut quoted) = (Vec::new(), 0, 0_usize, false);
        for (at, &byte) in bytes.iter().enumerate() {
            // A doubled `|` is an operator.
            let doubled = || byte == b'|' && (bytes.get(at + 1) == Some(&byte) || at > 0 && bytes[at - 1] == byte);
            match byte {
                b'"' => quoted = !quoted,
                b'(' | b'[' if !quoted => depth += 1,
                b')' | b']' if !quoted => depth = depth.saturating_sub(1),
                _ if byte == separator && !quoted && depth == 0 && !doubled() => {
                    parts.push(self.slice(start..at).trimmed());
                    start = at + 1;
                }
                _ => {}
            }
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
        all_doubled.then(|| Self { text: inside.replace("\"\"", "\"").into(), span: plain.span, quotes_doubled: true })
    }
}

/// White space, and the invisible characters that come along with pasted text.
fn is_padding(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200b}' | '\u{feff}' | '\u{1a}')
}
