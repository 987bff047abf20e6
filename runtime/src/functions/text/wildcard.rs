//! Spreadsheets' patterns, which ignore case: `*` is any text, `?` any character, and `~` escapes.

use crate::case::fold;

/// A pattern that is not too long.
#[derive(Clone, Copy, Debug)]
pub struct Pattern<'p>(&'p str);

/// How far a match has come.
struct Progress<'p, 't> {
    /// What follows the `*` that it stopped at, unless the pattern has ended.
    pattern: Option<Pattern<'p>>,
    text: &'t str,
}

impl<'p> Pattern<'p> {
    /// `None` past the [limit](super::PATTERN_LIMIT).
    pub fn new(pattern: &'p str) -> Option<Self> {
        pattern.chars().nth(super::PATTERN_LIMIT).is_none().then_some(Self(pattern))
    }

    /// Whether it matches all of `text`.
    pub fn matches(self, text: &str) -> bool {
        self.up_to_star(text).is_some_and(|progress| progress.finishes(str::is_empty))
    }

    /// The number of characters before its first match in `text`.
    pub(crate) fn find_in(self, text: &str) -> Option<usize> {
        // A later start would only leave less text for what follows the first `*`.
        let (skipped, progress) =
            tails(text).enumerate().find_map(|(skipped, tail)| Some((skipped, self.up_to_star(tail)?)))?;
        progress.finishes(|_| true).then_some(skipped)
    }

    fn up_to_star<'t>(self, text: &'t str) -> Option<Progress<'p, 't>> {
        let mut pattern = self.0.chars();
        let mut text = text.chars();
        while let Some(mark) = pattern.next() {
            let wanted = match mark {
                '*' => return Some(Progress { pattern: Some(Self(pattern.as_str())), text: text.as_str() }),
                '?' => None,
                '~' if pattern.as_str().starts_with(['*', '?', '~']) => pattern.next(),
                _ => Some(mark),
            };
            text.next().filter(|&found| wanted.is_none_or(|wanted| fold(wanted) == fold(found)))?;
        }
        Some(Progress { pattern: None, text: text.as_str() })
    }
}

impl Progress<'_, '_> {
    /// Whether the rest of the pattern matches, leaving only text that `may_remain`.
    fn finishes(mut self, may_remain: fn(&str) -> bool) -> bool {
        while let Some(pattern) = self.pattern {
            let mut matches = tails(self.text).filter_map(|tail| pattern.up_to_star(tail));
            let Some(next) = matches.find(|next| next.pattern.is_some() || may_remain(next.text)) else { return false };
            self = next;
        }
        may_remain(self.text)
    }
}

fn tails(text: &str) -> impl Iterator<Item = &str> {
    text.char_indices().map(|(at, _)| &text[at..]).chain([""])
}

#[cfg(test)]
mod tests {
    use super::Pattern;
    use alloc::{format, string::String, vec::Vec};

    fn words(alphabet: &str, longest: usize) -> Vec<String> {
        let Some(shorter) = longest.checked_sub(1).map(|length| words(alphabet, length)) else {
            return [String::new()].into();
        };
        let longer = shorter.iter().flat_map(|word| alphabet.chars().map(move |first| format!("{first}{word}")));
        longer.chain([String::new()]).collect()
    }

    fn by_backtracking(pattern: &[u8], text: &[u8]) -> bool {
        match (pattern, text) {
            ([b'*', rest @ ..], _) => (0..=text.len()).any(|skipped| by_backtracking(rest, &text[skipped..])),
            ([mark, rest @ ..], [first, text @ ..]) => [b'?', *first].contains(mark) && by_backtracking(rest, text),
            _ => pattern.is_empty() && text.is_empty(),
        }
    }

    #[test]
    fn every_short_pattern_matches_as_backtracking_does() {
        let texts = words("ab", 5);
        for written in words("ab*?", 5) {
            let pattern = Pattern::new(&written).unwrap();
            let open = format!("{written}*");
            for text in &texts {
                assert_eq!(
                    pattern.matches(text),
                    by_backtracking(written.as_bytes(), text.as_bytes()),
                    "{written} {text}"
                );
                let first = (0..=text.len()).find(|&at| by_backtracking(open.as_bytes(), &text.as_bytes()[at..]));
                assert_eq!(pattern.find_in(text), first, "{written} {text}");
            }
        }
    }
}
