//! Notices that rules were saved, whether an editor writes a file in place or renames a copy over it.
//!
//! The system reports changes inside a folder, but not that a path has come to mean another folder, as when a
//! parent is replaced or a link is retargeted. So the paths are also looked up again, now and then.

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use same_file::Handle;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

const BETWEEN_LOOKUPS: Duration = Duration::from_millis(50);
/// A change counts after this long, even if something in the folder never rests.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

/// A watch over some files and folders, which need not exist yet.
pub struct Watch {
    /// A save is several events. It counts as done once they have paused for this long.
    pause: Duration,
    paths: Vec<PathBuf>,
    places: Places,
    looked_up: Instant,
    burst: Arc<Mutex<Option<Burst>>>,
    watcher: Option<RecommendedWatcher>,
}

/// The events that have not been reported yet.
struct Burst {
    first: Instant,
    last: Instant,
}

/// What some paths lead to at one moment.
#[derive(Default, PartialEq)]
struct Places {
    /// The files and folders that exist, without links.
    subjects: Vec<PathBuf>,
    /// The folders to watch for them. An open handle tells a folder from a later one of its name.
    folders: BTreeMap<PathBuf, Option<Handle>>,
}

impl Places {
    fn of(paths: &[PathBuf]) -> Self {
        let subjects: Vec<PathBuf> = paths.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let mut folders = BTreeMap::new();
        // A rename replaces a file, so it is the file's folder that is watched.
        for folder in subjects.iter().filter_map(|subject| subject.ancestors().find(|path| path.is_dir())) {
            folders.entry(folder.to_owned()).or_insert_with(|| Handle::from_path(folder).ok());
        }
        Self { subjects, folders }
    }
}

impl Watch {
    /// A watch over nothing yet.
    pub fn new(pause: Duration) -> Self {
        Self {
            pause,
            paths: Vec::new(),
            places: Places::default(),
            looked_up: Instant::now(),
            burst: Arc::default(),
            watcher: None,
        }
    }

    /// Watches exactly these paths from now on. Call it before each reading of them, so that no save is missed.
    ///
    /// # Errors
    /// If the system cannot watch one that exists.
    pub fn follow(&mut self, paths: Vec<PathBuf>) -> notify::Result<()> {
        self.paths = outermost(paths);
        let places = Places::of(&self.paths);
        if places == self.places && self.watcher.is_some() {
            return Ok(());
        }
        self.places = places;
        // Dropping a watcher is the one way to end all its watches that works on every system.
        self.watcher = None;
        self.watcher = Some(self.start()?);
        Ok(())
    }

    fn start(&self) -> notify::Result<RecommendedWatcher> {
        let subjects = self.places.subjects.clone();
        let burst = Arc::clone(&self.burst);
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let is_ours = |path: &PathBuf| subjects.iter().any(|subject| path.starts_with(subject));
            // Reading is an event too. After an error, events may have been lost.
            let is_change =
                |event: Event| event.need_rescan() || !event.kind.is_access() && event.paths.iter().any(is_ours);
            if event.map_or(true, is_change) {
                note_event(&burst);
            }
        })?;
        for folder in self.places.folders.keys() {
            let is_subject = self.places.subjects.contains(folder);
            let mode = if is_subject { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
            // If the folder has just gone, the next lookup finds that out.
            watcher.watch(folder, mode).or_else(|error| if folder.exists() { Err(error) } else { Ok(()) })?;
        }
        Ok(watcher)
    }

    /// Whether a change has finished since this last said so. It does not wait.
    pub fn take_change(&mut self) -> bool {
        if self.looked_up.elapsed() >= BETWEEN_LOOKUPS {
            self.looked_up = Instant::now();
            if lock(&self.burst).is_none() && Places::of(&self.paths) != self.places {
                note_event(&self.burst);
            }
        }
        let is_over = |burst: &mut Burst| burst.last.elapsed() >= self.pause || burst.first.elapsed() >= LONGEST_WAIT;
        lock(&self.burst).take_if(is_over).is_some()
    }
}

fn lock(burst: &Mutex<Option<Burst>>) -> MutexGuard<'_, Option<Burst>> {
    burst.lock().unwrap_or_else(PoisonError::into_inner)
}

fn note_event(burst: &Mutex<Option<Burst>>) {
    let now = Instant::now();
    lock(burst).get_or_insert(Burst { first: now, last: now }).last = now;
}

/// `paths`, but for those that lie in the folder of another, both as they are written and where they lead.
fn outermost(mut paths: Vec<PathBuf>) -> Vec<PathBuf> {
    let is_inside = |path: &Path, folder: &Path| {
        let real = || Some(path.canonicalize().ok()?.starts_with(folder.canonicalize().ok()?));
        path.starts_with(folder) && real().unwrap_or(true)
    };
    paths.sort();
    let mut kept: Vec<PathBuf> = Vec::new();
    for path in paths {
        if !kept.iter().any(|folder| is_inside(&path, folder)) {
            kept.push(path);
        }
    }
    kept
}
