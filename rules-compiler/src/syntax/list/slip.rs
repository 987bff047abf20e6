//! Any name can be a property and any text its value, so a slip would pass as one. Quotes say that it is meant.

use super::amount::{decimal, range_ends};
use crate::base::diagnostic::{Diagnostic, is_one_edit};
use crate::source::Snippet;
use crate::syntax::model::list::{Group, Line, Mode, Setting, Target};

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

/// The problem with a line of a group in `text` that gives no odds, but has a property that is called like them.
pub(super) fn weights(group: &Group<'_>, text: &str) -> Option<Diagnostic> {
    const ODDS: [&str; 5] = ["odds", "prob", "probability", "percentage", "likelihood"];
    let is_many = |line: &Line<'_>| matches!(line.target, Target::Rows(_));
    let field = match group.mode {
        Mode::One if group.lines.len() > 1 || group.lines.iter().any(is_many) => "chance",
        Mode::One => return None,
        Mode::Each => "percent",
    };
    let is_called = |setting: &Setting<'_>, words: &[&str]| {
        let (name, _) = text[setting.span.range()].split_once('=').unwrap_or_default();
        words.iter().any(|word| name.eq_ignore_ascii_case(word))
    };
    // Things have a weight too. A line that also gives its odds shows that this is meant.
    let has_weight = |line: &&Line<'_>| line.settings.iter().any(|setting| is_called(setting, &["weight"]));
    let weighed = group.lines.iter().filter(has_weight);
    let with_odds = group.lines.iter().filter(|line| line.chance.is_some()).count();
    let weights_are_odds = group.mode == Mode::One
        && weighed.clone().all(|line| line.chance.is_none())
        && (weighed.count() + with_odds) * 2 > group.lines.len();
    let settings = group.lines.iter().filter(|line| line.chance.is_none()).flat_map(|line| &line.settings);
    let mut slips =
        settings.filter(|setting| is_called(setting, &ODDS) || weights_are_odds && is_called(setting, &["weight"]));
    let problem = |setting: &Setting<'_>| {
        Diagnostic::at(setting.span, format!("`{}` would be a property, and change no odds", setting.name))
            .help(format!("did you mean `{field}`? If not, put its name in quotes"))
    };
    slips.next().map(problem)
}
