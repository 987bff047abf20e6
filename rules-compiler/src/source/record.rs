//! Everything that loading found, so that live rules can start from the files that the game was compiled against.

use std::collections::HashSet;
use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Record {
    /// The number and path of each layer, and its files: each as it is opened, and within the layer.
    pub(crate) layers: Vec<(usize, String, Vec<[String; 2]>)>,
    pub(super) files: Vec<(String, Contents)>,
    /// The files that a campaign names, which must exist even if it then passes over them.
    pub(super) found: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Contents {
    /// Shared with its source file. It reads the same as the bytes that it came from.
    Text(Arc<String>),
    /// Of a workbook, or of text in another encoding.
    Bytes(Arc<Vec<u8>>),
}

impl Record {
    /// Each path with its bytes, of which a file that was not read has none.
    pub(crate) fn contents(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let read = self.files.iter().map(|(path, contents)| match contents {
            Contents::Text(text) => (path.as_str(), text.as_bytes()),
            Contents::Bytes(bytes) => (path.as_str(), bytes.as_slice()),
        });
        let paths: HashSet<&str> = read.clone().map(|(path, _)| path).collect();
        let unread = self.found.iter().filter(move |path| !paths.contains(path.as_str()));
        read.chain(unread.map(|path| (path.as_str(), &[][..])))
    }
}
