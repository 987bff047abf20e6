//! Finds the files that PCGen campaigns list.

mod entry;
mod tag;

pub(crate) use entry::{Filter, Listing};
pub(crate) use tag::{Content, TAGS};

use super::access::Access;
use super::{FileKind, Snippet, Sources, Span};
use crate::base::diagnostic::{Diagnostic, list};
use crate::base::id::FileId;
use crate::base::limits;
use entry::{Condition, Identity};
use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const DEFAULT_RANK: i64 = 9;

/// One `.pcc` file.
#[derive(Default)]
struct Campaign {
    path: PathBuf,
    layer: usize,
    identity: Identity,
    rank: Option<i64>,
    entries: Vec<Entry>,
    /// The paths after `PCC`.
    included: Vec<(String, Span)>,
    /// The paths after `LSTEXCLUDE`.
    excluded: Vec<String>,
}

struct Entry {
    /// The position of its tag among [`TAGS`].
    order: usize,
    path: (String, Span),
    listing: Listing,
    conditions: Vec<Condition>,
}

impl Entry {
    /// Its path and the optional rules that it needs, if it needs any.
    fn as_optional(&self) -> Option<String> {
        let rules: Vec<&String> = self.conditions.iter().flat_map(Condition::optional_rules).collect();
        (!rules.is_empty())
            .then(|| format!("{}, since the optional rule {} is taken as off", self.path.0, list(rules, "or")))
    }
}

/// The campaigns of all layers. A file's condition may ask for any of them.
pub(super) struct Campaigns<'a> {
    access: Access<'a>,
    all: Vec<Campaign>,
    opened: HashSet<PathBuf>,
    /// Each file that was read whole, with the position of its tag.
    listed: HashSet<(PathBuf, usize)>,
}

impl<'a> Campaigns<'a> {
    pub(super) fn new(access: Access<'a>) -> Self {
        Self { access, all: Vec::new(), opened: HashSet::new(), listed: HashSet::new() }
    }

    /// Opens the campaigns at `paths` for the present layer, and those that they include.
    pub(super) fn select(&mut self, paths: &[PathBuf], sources: &mut Sources) {
        let mut selected: Vec<Campaign> = paths.iter().filter_map(|path| self.open(path, sources)).collect();
        selected.sort_by_key(|campaign| Reverse(campaign.rank.unwrap_or(DEFAULT_RANK)));
        let mut waiting: Vec<Campaign> = selected.into_iter().rev().collect();
        while let Some(campaign) = waiting.pop() {
            let first = waiting.len();
            for path in &campaign.included {
                waiting.extend(self.locate(&campaign, path, sources).and_then(|path| self.open(&path, sources)));
            }
            waiting[first..].reverse();
            self.all.push(campaign);
        }
    }

    /// Loads the files that the campaigns of the present layer list.
    pub(super) fn load_listed(&mut self, sources: &mut Sources) {
        let identities: Vec<&Identity> = self.all.iter().map(|campaign| &campaign.identity).collect();
        let excluded: HashSet<PathBuf> = (self.all.iter())
            .flat_map(|campaign| campaign.excluded.iter().map(|path| self.access.locate(&campaign.path, path)))
            .filter_map(|path| self.access.identity(&path.ok()?))
            .collect();
        let (mut entries, unmet): (Vec<(&Campaign, &Entry)>, Vec<_>) = (self.all.iter())
            .filter(|campaign| campaign.layer == sources.layer)
            .flat_map(|campaign| campaign.entries.iter().map(move |entry| (campaign, entry)))
            .partition(|(_, entry)| entry.conditions.iter().all(|condition| condition.holds(&identities)));
        sources.ignored.extend(unmet.iter().filter_map(|(_, entry)| entry.as_optional()));
        entries.sort_by_key(|(_, entry)| entry.order);
        for (campaign, Entry { order, path, listing, .. }) in entries {
            let Some(path) = self.locate(campaign, path, sources) else { continue };
            let file = (self.access.identity(&path).unwrap_or_default(), *order);
            if excluded.contains(&file.0) || self.listed.contains(&file) {
                continue;
            }
            self.listed.extend(listing.filter.is_none().then_some(file));
            if let Some(file) = sources.load_named(self.access, &path, FileKind::CampaignFile) {
                Arc::make_mut(&mut sources.files[file]).listing = Some(listing.clone());
            }
        }
    }

    fn locate(&self, campaign: &Campaign, (path, span): &(String, Span), sources: &mut Sources) -> Option<PathBuf> {
        let found = self.access.locate(&campaign.path, path).map_err(|problem| sources.refuse(problem.placed(*span)));
        found.inspect(|path| sources.record.found.push(super::load::shown(path))).ok()
    }

    /// Reads a campaign, unless it was read before.
    fn open(&mut self, path: &Path, sources: &mut Sources) -> Option<Campaign> {
        if !self.opened.insert(self.access.identity(path).unwrap_or_else(|| path.to_owned())) {
            return None;
        }
        let file: FileId = sources.load_named(self.access, path, FileKind::Campaign)?;
        let mut campaign = Campaign { path: path.to_owned(), layer: sources.layer, ..Campaign::default() };
        let text = sources.whole(file);
        let lines = text.filled_parts(b'\n').into_iter().filter(|line| !line.starts_with('#'));
        let problems: Vec<_> = lines.filter_map(|line| campaign.read(&line).err()).take(limits::DIAGNOSTICS).collect();
        problems.into_iter().for_each(|problem| sources.refuse(problem));
        Some(campaign)
    }
}

impl Campaign {
    fn read(&mut self, line: &Snippet<'_>) -> Result<(), Diagnostic> {
        let (tag, value) = line.split_around(":").ok_or_else(|| {
            Diagnostic::at(line.span, format!("expected `TAG:value`, but found `{line}`"))
                .help("write it like `RACE:races.lst`; a comment starts with `#`")
        })?;
        let word = tag.to_ascii_uppercase();
        let parts = value.parts(b'|');
        let path = (parts[0].to_string(), parts[0].span);
        if let Some(order) = TAGS.iter().position(|&(known, _)| known == word) {
            let content = TAGS[order].1;
            let (filter, conditions) = entry::options(&parts[1..], content)?;
            self.entries.push(Entry { order, path, listing: Listing { content, span: tag.span, filter }, conditions });
            return Ok(());
        }
        let texts = parts.iter().map(Snippet::to_string);
        match word.as_str() {
            "PCC" => self.included.push(path),
            "LSTEXCLUDE" => self.excluded.extend(texts),
            "CAMPAIGN" | "KEY" => self.identity.names.push(value.to_string()),
            "BOOKTYPE" => self.identity.book_types.extend(texts),
            "RANK" => {
                let problem = |_| Diagnostic::at(value.span, format!("the rank `{value}` is not a whole number"));
                self.rank = Some(value.parse().map_err(problem)?);
            }
            // Any other tag only describes the campaign, unless it is a slip for one that lists a file.
            "INFOTEXT" | "DESC" | "COPYRIGHT" | "LICENSE" => {}
            _ if [".lst", ".pcc"].iter().any(|extension| path.0.ends_with(extension)) => {
                let known = TAGS.iter().map(|&(known, _)| known).chain(["PCC", "LSTEXCLUDE"]);
                return Err(Diagnostic::at(tag.span, format!("`{tag}` is not a kind of file")).suggest(&tag, known));
            }
            _ => {}
        }
        Ok(())
    }
}
