//! Everything that loading found, so that live rules can start from the files that the game was compiled against.

use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Record {
    /// The number and path of each layer, and its files: each as it is opened, and within the layer.
    pub(crate) layers: Vec<(usize, String, Vec<[String; 2]>)>,
    pub(super) files: Vec<(String, Arc<[u8]>)>,
    /// The files that a campaign names, which must exist even if it then passes over them.
    pub(super) found: Vec<String>,
}

impl Record {
    /// Each path with its bytes, of which a file that was not read has none.
    pub(crate) fn contents(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let unread = self.found.iter().filter(|&path| self.files.iter().all(|(read, _)| read != path));
        self.files.iter().map(|(path, bytes)| (&**path, &**bytes)).chain(unread.map(|path| (&**path, &[][..])))
    }
}
