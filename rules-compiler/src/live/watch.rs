//! Notices that files were saved, whether an editor writes them in place or renames a copy over them.

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// A save is several events. It counts as done once they have paused for this long.
const QUIET: Duration = Duration::from_millis(5);

pub(super) struct Watch {
    watcher: RecommendedWatcher,
    seen: Arc<Mutex<Seen>>,
}

#[derive(Default)]
struct Seen {
    /// The files and folders that matter.
    roots: Vec<PathBuf>,
    last_change: Option<Instant>,
}

fn lock(seen: &Mutex<Seen>) -> MutexGuard<'_, Seen> {
    seen.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watch {
    pub(super) fn new() -> notify::Result<Self> {
        let seen = Arc::new(Mutex::new(Seen::default()));
        let shared = Arc::clone(&seen);
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let mut seen = lock(&shared);
            let is_ours = |path: &PathBuf| seen.roots.iter().any(|root| path.starts_with(root));
            // Reading is an event too. After an error, events may have been lost.
            let is_change =
                |event: Event| event.need_rescan() || !event.kind.is_access() && event.paths.iter().any(is_ours);
            if event.map_or(true, is_change) {
                seen.last_change = Some(Instant::now());
            }
        })?;
        Ok(Self { watcher, seen })
    }

    /// Watches each of `paths`, and its folder too, because a rename replaces the thing that was watched.
    pub(super) fn follow(&mut self, paths: Vec<PathBuf>) -> notify::Result<()> {
        let mut roots: Vec<PathBuf> = paths.into_iter().map(|path| path.canonicalize().unwrap_or(path)).collect();
        roots.sort();
        roots.dedup_by(|later, earlier| later.starts_with(earlier));
        lock(&self.seen).roots.clone_from(&roots);
        let parents = roots.iter().filter_map(|root| Some((root.parent()?, RecursiveMode::NonRecursive)));
        let folders = roots.iter().filter(|root| root.is_dir()).map(|root| (root.as_path(), RecursiveMode::Recursive));
        parents.chain(folders).map(|(path, mode)| self.watcher.watch(path, mode)).fold(Ok(()), Result::and)
    }

    /// Whether a save has finished since this last said so.
    pub(super) fn take_change(&self) -> bool {
        lock(&self.seen).last_change.take_if(|change| change.elapsed() >= QUIET).is_some()
    }
}
