//! What may follow a path in a campaign: a filter of its objects, and conditions on the other campaigns.

use super::Content;
use crate::base::Span;
use crate::base::diagnostic::Diagnostic;
use crate::source::Snippet;
use rules_runtime::case;

/// How a campaign lists one file.
#[derive(Clone, Debug)]
pub(crate) struct Listing {
    pub(crate) content: Content,
    /// The place of its tag.
    pub(crate) span: Span,
    pub(crate) filter: Option<Filter>,
}

/// `(INCLUDE:…)` or `(EXCLUDE:…)`
#[derive(Clone, Debug)]
pub(crate) struct Filter {
    pub(crate) includes: bool,
    pub(crate) keys: Vec<FilterKey>,
}

#[derive(Clone, Debug)]
pub(crate) struct FilterKey {
    pub(crate) category: Option<String>,
    pub(crate) key: String,
    pub(crate) span: Span,
}

impl Filter {
    fn parse(text: &Snippet<'_>) -> Option<Self> {
        let (word, list) = text.slice(1..text.strip_prefix('(')?.strip_suffix(')')?.len() + 1).split_around(":")?;
        let includes = word.eq_ignore_ascii_case("INCLUDE");
        let mut keys = Vec::new();
        for item in list.parts(b'|') {
            let (category, names) = match item.split_around("=") {
                Some((word, rest)) if word.eq_ignore_ascii_case("CATEGORY") => {
                    let mut names = rest.parts(b',');
                    (Some(names.remove(0).to_string()), names)
                }
                _ => (None, vec![item]),
            };
            let key =
                |key: &Snippet<'_>| FilterKey { category: category.clone(), key: key.to_string(), span: key.span };
            keys.extend(names.iter().map(key));
        }
        (includes || word.eq_ignore_ascii_case("EXCLUDE")).then_some(Self { includes, keys })
    }
}

/// What conditions can ask of a campaign.
#[derive(Default)]
pub(super) struct Identity {
    /// Its name and its key.
    pub(super) names: Vec<String>,
    pub(super) book_types: Vec<String>,
}

/// `PRECAMPAIGN:count,name,…` or `PRERULE:count,name,…`
pub(super) struct Condition {
    /// Whether it asks for optional rules, which are settings of PCGen's user. They are all taken as off.
    is_of_rules: bool,
    is_negated: bool,
    least: usize,
    wanted: Vec<String>,
}

impl Condition {
    fn parse(text: &str) -> Option<Self> {
        let (word, items) = text.trim_start_matches('!').split_once(':')?;
        let is_of_rules = match word {
            "PRECAMPAIGN" => false,
            "PRERULE" => true,
            _ => return None,
        };
        let mut items = items.split(',').map(str::trim);
        let least = items.next()?.parse().ok()?;
        Some(Self { is_of_rules, is_negated: text.starts_with('!'), least, wanted: items.map(str::to_owned).collect() })
    }

    /// The optional rules that it asks for.
    pub(super) fn optional_rules(&self) -> &[String] {
        if self.is_of_rules && !self.is_negated { &self.wanted } else { &[] }
    }

    pub(super) fn holds(&self, loaded: &[&Identity]) -> bool {
        if self.is_of_rules {
            return (self.least == 0) != self.is_negated;
        }
        let is_meant = |item: &str, campaign: &Identity| {
            let (known, name) = match item.split_once('=') {
                Some(("BOOKTYPE" | "INCLUDESBOOKTYPE", kind)) => (&campaign.book_types, kind),
                Some(("INCLUDES", name)) => (&campaign.names, name),
                _ => (&campaign.names, item),
            };
            known.iter().any(|known| case::equal(known, name))
        };
        // A name in brackets is one that must not be loaded.
        let (barred, wanted): (Vec<_>, Vec<_>) = self.wanted.iter().partition(|item| item.starts_with('['));
        let matches = |item: &str| loaded.iter().filter(|campaign| is_meant(item, campaign)).count();
        let is_barred = barred.iter().any(|item| matches(item.trim_matches(['[', ']'])) > 0);
        (!is_barred && wanted.iter().map(|item| matches(item)).sum::<usize>() >= self.least) != self.is_negated
    }
}

/// Reads the parts after the path of a file that holds `content`.
pub(super) fn options(parts: &[Snippet<'_>], content: Content) -> Result<(Option<Filter>, Vec<Condition>), Diagnostic> {
    let mut filter = None;
    let mut conditions = Vec::new();
    for part in parts {
        let problem = match (Condition::parse(part), Filter::parse(part)) {
            (Some(condition), _) => {
                conditions.push(condition);
                continue;
            }
            (None, None) => Diagnostic::at(part.span, format!("expected a filter or a condition, but found `{part}`"))
                .help("write it like `(INCLUDE:Elf|Dwarf)`, `(EXCLUDE:Orc)` or `PRECAMPAIGN:1,Core Rules`"),
            _ if !matches!(content, Content::Objects(_) | Content::Feats | Content::Dynamic | Content::Other) => {
                Diagnostic::at(part.span, "this kind of file has no objects to include or exclude")
            }
            (None, parsed) if filter.is_none() => {
                filter = parsed;
                continue;
            }
            _ => Diagnostic::at(part.span, "a file can have only one filter"),
        };
        return Err(problem);
    }
    Ok((filter, conditions))
}
