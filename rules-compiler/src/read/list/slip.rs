//! Any name can be a property and any text its value, so a slip would pass as one. Quotes say that it is meant.

use super::amount::{decimal, range_ends};
use crate::diagnostic::{Diagnostic, is_one_edit};
use crate::model::list::{Group, Mode};
use crate::source::Snippet;

/// The problem with a property's name that is meant as a field, or to start with `random-`.
pub(super) fn in_name(name: &Snippet<'_>, value: &str, has_chance: bool) -> Option<Diagnostic> {
    let is_amount = value.starts_with(|first: char| first.is_ascii_digit() || matches!(first, '(' | '-'));
    if !is_amount || name.starts_with('"') {
        return None;
    }
    let is = |word: &str, known: &str| word.eq_ignore_ascii_case(known);
    let meant = match name.split_once(['-', '_']) {
        Some((prefix, _)) if is(prefix, "random") && name[prefix.len()..].starts_with('-') => return None,
        Some((prefix, rest)) if is(prefix, "random") || is(prefix, "rand") || is_one_edit(prefix, "random") => {
            format!("random-{rest}")
        }
        _ if has_chance => return None,
        _ => ["chance", "percent"].into_iter().find(|field| is_one_edit(name, field))?.to_owned(),
    };
    let problem = Diagnostic::at(name.span, format!("`{name}` looks like a slip"));
    let quoted = format!("if it is a property, put its name in quotes: `\"{name}\"={value}`");
    Some(problem.help(format!("did you mean `{meant}`?")).help(quoted))
}

/// The problem with the value of a property that is not random, if it would be text against its writer's will.
pub(super) fn in_value(name: &str, value: &Snippet<'_>) -> Option<Diagnostic> {
    let is_number = |text: &str| decimal(text).is_some();
    let dashed = || {
        let ends = |dash| value.split_once(dash).filter(|&(low, high)| is_number(low) && is_number(high));
        ["-", "–", "—", "~", "…", "to"].into_iter().find_map(ends).map(|(low, high)| format!("{low}..{high}"))
    };
    if let Some(range) = range_ends(value).map(|_| value.to_string()).or_else(dashed) {
        let problem = Diagnostic::general(format!("`{name}` is given a range, but is not random"));
        return Some(problem.help(format!("write `random-{name}={range}`, or put text in quotes")));
    }
    let help = match value.chars().next()? {
        '"' | '(' => return None,
        '“' | '”' | '„' | '‘' | '\'' => "text goes between straight double quotes",
        '=' => "write one `=`",
        _ if value.ends_with([',', ';']) => "only spaces go between fields",
        _ if value.split_once('#').is_some_and(|(before, _)| is_number(before)) => "put a space before a comment",
        _ => return None,
    };
    let problem = Diagnostic::general(format!("`{name}` would be the text `{value}`"));
    Some(problem.help(help).help("if that is meant, put it in quotes"))
}

/// The doubt about a group in `text` that gives no odds, but mostly has a property that is called like them.
pub(super) fn weights(group: &Group<'_>, text: &str) -> Option<Diagnostic> {
    const WORDS: [&str; 5] = ["weight", "odds", "prob", "probability", "percentage"];
    if group.lines.iter().any(|line| line.chance.is_some()) {
        return None;
    }
    let (field, words) = match group.mode {
        Mode::One if group.lines.len() > 1 => ("chance", &WORDS[..]),
        Mode::One => return None,
        Mode::Each => ("percent", &WORDS[1..]),
    };
    let mut settings = group.lines.iter().flat_map(|line| &line.settings).filter(|setting| {
        let (name, _) = text[setting.span.range()].split_once('=').unwrap_or_default();
        words.iter().any(|word| name.eq_ignore_ascii_case(word))
    });
    let setting = settings.next().filter(|_| (settings.count() + 1) * 2 > group.lines.len())?;
    let problem = Diagnostic::at(setting.span, format!("`{}` is a property, so it changes no odds", setting.name));
    Some(problem.help(format!("did you mean `{field}`? If not, put its name in quotes")))
}
