//! Where bytes come from. Every file is opened here, and only here is it decided where a campaign's paths may lead.

use super::load::{is_cache, is_hidden, shown};
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use std::collections::BTreeSet;
use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};
use walkdir::WalkDir;

const FENCED: &str = "a mod reads only its own folder and the game's data";

#[derive(Clone, Copy)]
pub(super) enum Access<'a> {
    /// Paths are relative to this folder.
    Disk(&'a Path),
    /// Paths and their contents. Nothing else exists.
    Memory(&'a HashMap<&'a Path, &'a [u8]>),
}

/// What [`Access::Memory`] needs. Of two files with one path, the first counts.
pub(super) fn by_path<'a>(files: &[(&'a str, &'a [u8])]) -> HashMap<&'a Path, &'a [u8]> {
    files.iter().rev().map(|&(path, bytes)| (Path::new(path), bytes)).collect()
}

impl<'a> Access<'a> {
    /// Fails unless `path` really is within a `fence`, whatever links it goes through.
    pub(super) fn check(self, path: &Path, fence: Option<&[PathBuf]>) -> io::Result<()> {
        let is_inside =
            |fence: &[PathBuf]| self.identity(path).is_some_and(|real| fence.iter().any(|root| real.starts_with(root)));
        if fence.is_none_or(is_inside) { Ok(()) } else { Err(io::Error::other(FENCED)) }
    }

    /// Reads a file, if `admit` takes its size.
    pub(super) fn read(self, path: &Path, admit: impl FnOnce(usize) -> io::Result<()>) -> io::Result<Vec<u8>> {
        match self {
            Self::Disk(base) => {
                admit(fs::metadata(base.join(path))?.len().try_into().unwrap_or(usize::MAX))?;
                fs::read(base.join(path))
            }
            Self::Memory(files) => {
                let bytes = files.get(path).ok_or(io::ErrorKind::NotFound)?;
                admit(bytes.len()).map(|()| bytes.to_vec())
            }
        }
    }

    /// The paths of the files within `folder`, from there.
    pub(super) fn list(self, folder: &Path, fence: Option<&[PathBuf]>) -> io::Result<BTreeSet<String>> {
        let base = match self {
            Self::Disk(base) => base,
            Self::Memory(files) => {
                return Ok(files.keys().filter_map(|path| path.strip_prefix(folder).ok()).map(shown).collect());
            }
        };
        let root = base.join(folder).join(".").canonicalize()?;
        if fence.is_some_and(|fence| !fence.iter().any(|allowed| root.starts_with(allowed))) {
            return Err(io::Error::other(FENCED));
        }
        let mut files = BTreeSet::new();
        let walk = WalkDir::new(&root).min_depth(1).follow_links(fence.is_none()).into_iter();
        for (seen, entry) in walk.filter_entry(|entry| !is_hidden(entry.path()) && !is_cache(entry)).enumerate() {
            if seen == limits::FOLDER_FILES {
                return Err(io::Error::other(format!("it holds more than {} files", limits::FOLDER_FILES)));
            }
            let entry = entry?;
            files.extend(entry.path().strip_prefix(&root).ok().filter(|_| !entry.file_type().is_dir()).map(shown));
        }
        Ok(files)
    }

    /// What is equal for all paths to one file, or `None` if there is no such file.
    pub(super) fn identity(self, path: &Path) -> Option<PathBuf> {
        match self {
            Self::Disk(base) => base.join(path).canonicalize().ok().filter(|path| path.is_file()),
            Self::Memory(files) => files.contains_key(path).then(|| path.to_owned()),
        }
    }

    /// The file that the campaign at `campaign` means by `written`.
    ///
    /// Nothing says where PCGen's data, vendor and homebrew roots are, so each is the nearest folder that has the file.
    pub(super) fn locate(self, campaign: &Path, written: &str) -> Result<PathBuf, Diagnostic> {
        if written.contains(':') {
            let problem = Diagnostic::general(format!("`{written}` is a URL or names a drive, so it is not read"));
            return Err(problem.help("put the file beside the campaign, and give its relative path"));
        }
        let folder = campaign.parent().unwrap_or(campaign);
        let (inside, levels, help) = match written.strip_prefix(['@', '*', '&', '$']) {
            Some(inside) => {
                (inside, self.depth(folder), "it was looked for from the campaign's folder and each one above")
            }
            None => (written, 0, "a path starts from the campaign's folder"),
        };
        let mut candidates = (0..=levels).map(|level| follow(folder, &("../".repeat(level) + inside)));
        let found = candidates.find(|path| self.identity(path).is_some());
        found.ok_or_else(|| Diagnostic::general(format!("there is no file `{written}`")).help(help))
    }

    /// How many folders there are above `folder`.
    fn depth(self, folder: &Path) -> usize {
        match self {
            Self::Disk(base) => base.join(folder).join(".").canonicalize().map_or(0, |path| path.iter().count() - 1),
            Self::Memory(files) => {
                let above = |path: &&Path| path.iter().take_while(|&step| step == "..").count();
                folder.iter().count() + files.keys().map(above).max().unwrap_or(0)
            }
        }
    }
}

/// Where `route`, with either slash, leads from `folder`.
pub(super) fn follow(folder: &Path, route: &str) -> PathBuf {
    let mut path = folder.to_owned();
    for step in route.split(['/', '\\']).filter(|step| !matches!(*step, "" | ".")) {
        match (step, path.components().next_back()) {
            ("..", Some(Component::Normal(_))) => _ = path.pop(),
            _ => path.push(step),
        }
    }
    path
}
