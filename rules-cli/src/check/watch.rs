//! `rules check --watch`

use super::Arguments;
use crate::failure::Failure;
use crate::load::Paths;
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::BTreeSet;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

/// One save can be several events. They are taken to be over after this pause,
const PAUSE: Duration = Duration::from_millis(80);
/// or after this long, if something in the folder never rests.
const LONGEST_WAIT: Duration = Duration::from_secs(1);
const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

pub(super) fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    loop {
        // Watching starts first, so that an edit during the check is not lost.
        let watch = Watch::start(&arguments.paths)?;
        if !arguments.json && io::stdout().is_terminal() {
            write!(out, "{CLEAR_SCREEN}").and_then(|()| out.flush())?;
        }
        match super::once(arguments, out) {
            Err(failure @ Failure::Output(_)) => return Err(failure),
            Err(failure) => _ = failure.report(),
            Ok(_) => {}
        }
        out.flush()?;
        if !arguments.json {
            _ = writeln!(io::stderr(), "Watching for changes. Press Ctrl-C to stop.");
        }
        watch.wait()?;
    }
}

struct Watch<'p> {
    paths: &'p Paths,
    /// As they were loaded.
    files: Vec<PathBuf>,
    /// The files and the layers, as events name them.
    subjects: BTreeSet<PathBuf>,
    events: Receiver<notify::Result<Event>>,
    _watcher: RecommendedWatcher,
}

/// The absolute path without links, of something that may not exist.
fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let known = |ancestor: &Path| Some(ancestor.canonicalize().ok()?.join(path.strip_prefix(ancestor).ok()?));
    path.ancestors().find_map(known).unwrap_or(path.clone()).components().collect()
}

impl<'p> Watch<'p> {
    fn start(paths: &'p Paths) -> Result<Self, Failure> {
        let (files, (sender, events)) = (paths.load().loaded().to_vec(), mpsc::channel());
        let layers: Vec<PathBuf> = paths.layers().into_iter().map(|layer| resolved(layer)).collect();
        let subjects: BTreeSet<PathBuf> = files.iter().map(|file| resolved(file)).chain(layers.clone()).collect();
        // Editors save by replacing a file, and a layer may come and go, so it is their folders that are watched.
        let parents: BTreeSet<&Path> =
            subjects.iter().filter_map(|subject| subject.ancestors().skip(1).find(|folder| folder.is_dir())).collect();
        let flat = parents.into_iter().map(|folder| (folder, RecursiveMode::NonRecursive));
        let deep = layers.iter().filter(|layer| layer.is_dir()).map(|layer| (&**layer, RecursiveMode::Recursive));
        // Reading the rules is an event too.
        let forward = move |event: notify::Result<Event>| {
            if !event.as_ref().is_ok_and(|event| event.kind.is_access()) {
                _ = sender.send(event);
            }
        };
        let mut watcher =
            notify::recommended_watcher(forward).map_err(|error| Failure::file("watch", &layers[0], &error))?;
        for (folder, mode) in flat.chain(deep) {
            watcher.watch(folder, mode).or_else(|error| match folder.exists() {
                true => Err(Failure::file("watch", folder, &error)),
                false => Ok(()),
            })?;
        }
        Ok(Self { paths, files, subjects, events, _watcher: watcher })
    }

    /// Returns once a file of the rules has changed, come or gone.
    fn wait(&self) -> Result<(), Failure> {
        while let Ok(first) = self.events.recv() {
            let start = Instant::now();
            let rest = std::iter::from_fn(|| {
                (start.elapsed() < LONGEST_WAIT).then(|| self.events.recv_timeout(PAUSE).ok())?
            });
            let events: Vec<_> = [first].into_iter().chain(rest).collect();
            let is_telling = |event: &Event| {
                let holds_subject = |path: &PathBuf| self.subjects.iter().any(|subject| subject.starts_with(path));
                event.need_rescan() || event.paths.iter().any(holds_subject)
            };
            if events.iter().any(|event| event.as_ref().map_or(true, is_telling))
                || self.paths.load().loaded() != self.files
            {
                return Ok(());
            }
        }
        Err(Failure::Message("the system has stopped reporting changes to files".to_owned()))
    }
}
