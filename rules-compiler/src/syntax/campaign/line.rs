//! The lines and fields of a campaign's files, and the count of those that belong to PCGen's older systems.

use crate::base::Span;
use crate::base::diagnostic::{Diagnostic, Diagnostics, count};
use crate::source::Snippet;
use std::cmp::Reverse;
use std::collections::HashMap;

/// The tokens whose loss would change a value.
const ACTING: [&str; 3] = ["MODIFY", "MODIFYOTHER", "GRANT"];
/// How many of the skipped tokens the warning names.
const NAMED: usize = 5;

pub(super) struct Line<'a> {
    pub(super) text: Snippet<'a>,
    /// At least one.
    pub(super) fields: Vec<Snippet<'a>>,
}

/// The lines that are not comments. One that starts with a tab and a token continues the line above, if `continues`.
pub(super) fn lines<'a>(text: &Snippet<'a>, continues: bool) -> Vec<Line<'a>> {
    let mut lines: Vec<Line<'a>> = Vec::new();
    for line in text.filled_parts(b'\n').into_iter().filter(|line| !line.starts_with('#')) {
        let fields = line.filled_parts(b'\t');
        let is_indented = text[..(line.span.start - text.span.start) as usize].ends_with('\t');
        match lines.last_mut() {
            Some(above) if continues && is_indented && token(&fields[0]).is_some() => above.fields.extend(fields),
            _ => lines.push(Line { text: line, fields }),
        }
    }
    lines
}

/// The word in capitals that `field` starts with, before a colon.
pub(super) fn token(field: &str) -> Option<&str> {
    let (word, _) = field.split_once(':')?;
    word.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'!').then_some(word)
}

/// The value of `field`, if it is the token `word`.
pub(super) fn value_of<'a>(field: &Snippet<'a>, word: &str) -> Option<Snippet<'a>> {
    let bytes = field.as_bytes();
    let is_it = bytes.len() > word.len() && bytes[word.len()] == b':';
    (is_it && bytes[..word.len()].eq_ignore_ascii_case(word.as_bytes())).then(|| field.after(word.len() + 1))
}

/// Refuses a token that spaces have made part of the field before it.
pub(super) fn refuse_spaced(field: &Snippet<'_>, diagnostics: &mut Diagnostics) {
    for (colon, _) in field.match_indices(':') {
        let before = &field[..colon];
        if let Some(word) =
            ACTING.iter().find(|word| before.strip_suffix(**word).is_some_and(|rest| rest.ends_with(' ')))
            // Prose may hold such a word, but not with a name and a `|` after it.
            && field[colon..].split(' ').next().is_some_and(|value| value.contains('|'))
        {
            let problem =
                Diagnostic::at(field.slice(colon - word.len()..colon).span, format!("`{word}` needs a tab before it"));
            diagnostics.report(problem.help("in a campaign, only tabs separate fields"));
        }
    }
}

/// The tokens that were passed over: how often each was, and where first.
#[derive(Default)]
pub(super) struct Skipped(HashMap<String, (usize, Span)>);

impl Skipped {
    pub(super) fn add(&mut self, field: &Snippet<'_>, diagnostics: &mut Diagnostics) {
        refuse_spaced(field, diagnostics);
        let word = field.split_once(':').map_or(&**field, |(word, _)| word);
        if let Some((times, _)) = self.0.get_mut(word) {
            *times += 1;
            return;
        }
        let span = field.slice(0..word.len()).span;
        let capitals = word.to_ascii_uppercase();
        match ACTING.iter().find(|acting| strsim::osa_distance(acting, &capitals) <= 1) {
            Some(&acting) if acting == capitals && word.len() < field.len() => {
                let problem = Diagnostic::at(span, format!("`{word}` cannot be used on this kind of line"));
                diagnostics.report(problem.help("put it on the line of an object, such as an ability or a template"));
            }
            Some(acting) => {
                let problem = Diagnostic::at(span, format!("unknown token `{word}`"));
                diagnostics.report(problem.help(format!("did you mean `{acting}:`?")));
            }
            None => _ = self.0.insert(word.to_owned(), (1, span)),
        }
    }

    pub(super) fn add_all(&mut self, fields: &[Snippet<'_>], diagnostics: &mut Diagnostics) {
        fields.iter().for_each(|field| self.add(field, diagnostics));
    }

    pub(super) fn warn(&self, diagnostics: &mut Diagnostics) {
        let mut words: Vec<_> = self.0.iter().map(|(word, &(times, span))| (times, span, word)).collect();
        words.sort_by_key(|&(times, span, _)| (Reverse(times), span));
        if words.is_empty() {
            return;
        }
        let total = count(words.iter().map(|(times, ..)| times).sum(), "token");
        let mut named: Vec<_> = words.iter().take(NAMED).map(|(times, _, word)| format!("{times} `{word}`")).collect();
        named.extend((words.len() > NAMED).then(|| format!("and {}", count(words.len() - NAMED, "other kind"))));
        let problem = Diagnostic::general(format!("skipped {total} of PCGen's older systems: {}", named.join(", ")));
        diagnostics.warn(problem.help("only `MODIFY`, `MODIFYOTHER`, `GRANT` and `FACE` change a value here"));
    }
}
