//! Rules that are interpreted behind the generated API, so that a running game can reload them.
//!
//! The game's code knows tables, stats and lists by their positions in the rules that it was compiled
//! against. Each reload makes a *generation*: new rules, with links from those positions to their own.

mod function;
mod generation;
mod ids;
mod interface;
mod intern;
mod list;
mod sheet;
mod table;
mod typed;

pub use crate::backend::interpret::Values;
pub use crate::source::Embedded;
pub use function::Argument;
pub use list::{Arguments, Loot};
pub use sheet::Sheet;
pub use typed::{Typed, typed};

use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::pipeline::{Purpose, Rules, Written};
use crate::program::schema::Schema;
use crate::source::{Report, Sources, Watch};
use generation::Generation;
use std::fmt::{self, Debug, Formatter};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, RwLock};
use std::time::Duration;

/// How long the files must rest before they are read.
const PAUSE: Duration = Duration::from_millis(5);

/// The controls of one set of live rules. The generated function `live()` gives them.
///
/// Every method is safe while other threads use the rules. One that fails has changed nothing.
pub struct Live {
    embedded: &'static Embedded<'static>,
    running: OnceLock<Running>,
}

struct Running {
    /// What the game was compiled against.
    compiled: Arc<Schema>,
    current: RwLock<Arc<Generation>>,
    /// Locked for the whole of a reload, while `current` is only locked for the swap.
    paths: Mutex<Paths>,
}

struct Paths {
    base: PathBuf,
    mods: Vec<PathBuf>,
    /// The files that were last read, even if they had mistakes.
    files: Vec<PathBuf>,
    watch: Option<Watch>,
}

impl Debug for Live {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("Live").field("generation", &self.generation()).finish_non_exhaustive()
    }
}

impl Live {
    #[doc(hidden)]
    pub const fn new(embedded: &'static Embedded<'static>) -> Self {
        Self { embedded, running: OnceLock::new() }
    }

    fn running(&self) -> &Running {
        self.running.get_or_init(|| {
            let compiled = Rules::compile(self.embedded.sources()).expect("these files passed at build time");
            let first = Generation::new(&compiled, compiled.schema(), None).expect("rules fit themselves");
            let files = compiled.sources().loaded().to_vec();
            let paths = Paths { base: self.embedded.base.into(), mods: Vec::new(), files, watch: None };
            Running {
                current: RwLock::new(first.into()),
                compiled: Arc::clone(compiled.schema()),
                paths: Mutex::new(paths),
            }
        })
    }

    fn current(&self) -> Arc<Generation> {
        self.running().current.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn paths(&self) -> MutexGuard<'_, Paths> {
        self.running().paths.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How many times the rules have changed. Sheets need a `refresh()` when it does.
    pub fn generation(&self) -> u64 {
        self.current().number
    }

    /// What is allowed in the present rules, but probably not meant.
    pub fn warnings(&self) -> Report {
        self.current().warnings.clone()
    }

    /// Looks for the rules' paths in this folder from now on, and not beside the crate's `Cargo.toml`.
    pub fn set_base(&self, folder: impl AsRef<Path>) {
        let paths = &mut *self.paths();
        folder.as_ref().clone_into(&mut paths.base);
        self.follow(paths, &paths.mods.clone());
    }

    /// Reads all files again, and tells whether any had changed.
    ///
    /// # Errors
    /// With the mistakes in them, or with what the game would have to be rebuilt for.
    pub fn reload(&self) -> Result<bool, Report> {
        self.reload_with(|_| {})
    }

    /// Reloads with a mod, a folder or a file, over all layers so far.
    ///
    /// # Errors
    /// As for [`Live::reload`], or if the mod reaches outside its own folder and the game's data.
    pub fn add_layer(&self, path: impl AsRef<Path>) -> Result<bool, Report> {
        let path = path.as_ref().to_owned();
        self.reload_with(|mods| mods.extend((!mods.contains(&path)).then_some(path)))
    }

    /// Reloads with exactly these mods, in this order.
    ///
    /// # Errors
    /// As for [`Live::add_layer`].
    pub fn set_layers(&self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<bool, Report> {
        let paths = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        self.reload_with(|mods| *mods = paths)
    }

    /// Starts to watch the files of all layers. Nothing changes until [`Live::apply`].
    ///
    /// # Errors
    /// If the system cannot watch them.
    pub fn watch(&self) -> Result<(), Report> {
        let mut paths = self.paths();
        let mut watch = Watch::new(PAUSE);
        let problem = |cause| Diagnostic::general(format!("cannot watch the rules: {cause}"));
        let started = watch.follow(self.watched(&paths, &paths.mods));
        started.map_err(|cause| Diagnostics::only(problem(cause), &Sources::default()))?;
        paths.watch = Some(watch);
        Ok(())
    }

    /// Reloads if a watched file was saved since the last call, and tells whether the rules changed.
    ///
    /// Otherwise it returns at once, so a game can call it between all its frames.
    ///
    /// # Errors
    /// As for [`Live::reload`], once for each bad edit.
    pub fn apply(&self) -> Result<bool, Report> {
        let is_due = self.paths().watch.as_mut().is_some_and(Watch::take_change);
        if is_due { self.reload() } else { Ok(false) }
    }

    fn watched(&self, paths: &Paths, mods: &[PathBuf]) -> Vec<PathBuf> {
        let files = mods.iter().chain(&paths.files).map(PathBuf::as_path);
        self.embedded.paths().chain(files).map(|path| paths.base.join(path)).collect()
    }

    /// Moves the watch, if there is one, to where the rules and these `mods` now are.
    fn follow(&self, paths: &mut Paths, mods: &[PathBuf]) {
        let watched = self.watched(paths, mods);
        if let Some(watch) = &mut paths.watch {
            // A path that cannot be watched cannot be read either, which is the better message.
            _ = watch.follow(watched);
        }
    }

    fn reload_with(&self, change: impl FnOnce(&mut Vec<PathBuf>)) -> Result<bool, Report> {
        let running = self.running();
        let mut paths = self.paths();
        let previous = self.current();
        let mut mods = paths.mods.clone();
        change(&mut mods);
        self.follow(&mut paths, &mods);
        let sources = self.embedded.reloaded(&paths.base, &mods);
        if paths.files != sources.loaded() {
            paths.files = sources.loaded().to_vec();
            self.follow(&mut paths, &mods);
        }
        let has_changed = !sources.is_same(&previous.interpreter.program.sources);
        if has_changed {
            let sources = Arc::new(sources);
            let mut written = Written::read(&sources);
            written.model.slot_order = running.compiled.slot_names.iter().map(str::to_owned).collect();
            let rules = Rules::of(&mut written, &sources, Purpose::Any)?;
            let next = Generation::new(&rules, &running.compiled, Some(&previous))?;
            *running.current.write().unwrap_or_else(PoisonError::into_inner) = next.into();
        }
        paths.mods = mods;
        Ok(has_changed)
    }
}
