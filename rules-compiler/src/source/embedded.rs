//! The sources of live rules: those that the game carries, and those on disk with mods over them.

use super::Sources;
use super::access::{Access, by_path};
use std::path::{Path, PathBuf};

/// A `Record` as generated code holds it.
#[allow(missing_docs, reason = "the fields are those of the record")]
pub struct Embedded<'e> {
    /// The folder that paths start from.
    pub base: &'e str,
    pub layers: &'e [(usize, &'e str, &'e [[&'e str; 2]])],
    pub files: &'e [(&'e str, &'e [u8])],
}

impl Embedded<'_> {
    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.layers.iter().map(|&(_, path, _)| Path::new(path))
    }

    pub(crate) fn sources(&self) -> Sources {
        let mut sources = Sources::default();
        let contents = by_path(self.files);
        // Files that were added from memory continue a layer.
        for run in self.layers.chunk_by(|earlier, later| earlier.0 < later.0) {
            let files =
                |files: &[[&str; 2]]| files.iter().map(|&[path, inside]| (path.into(), inside.into())).collect();
            let layers: Vec<_> = run.iter().map(|&(_, path, listed)| (Path::new(path), files(listed))).collect();
            sources.load_layers(Access::Memory(&contents), &layers);
        }
        sources
    }

    /// The same paths as they are now. Each of `mods` may read only itself and the game's data.
    pub(crate) fn reloaded(&self, base: &Path, mods: &[PathBuf]) -> Sources {
        let real = |path: &Path| base.join(path).canonicalize().ok();
        let game: Vec<PathBuf> =
            self.paths().chain(self.files.iter().map(|(path, _)| Path::new(path))).filter_map(real).collect();
        let fence = |own: &PathBuf| {
            // A campaign's files are beside it.
            let own = real(own).map(|own| if own.is_file() { own.with_file_name("") } else { own });
            Some(own.into_iter().chain(game.iter().cloned()).collect())
        };
        let sources = Sources {
            fences: self.paths().map(|_| None).chain(mods.iter().map(fence)).collect(),
            ..Sources::default()
        };
        sources.load_from(base, &self.paths().chain(mods.iter().map(PathBuf::as_path)).collect::<Vec<_>>())
    }
}
