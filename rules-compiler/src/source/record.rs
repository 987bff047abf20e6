//! Everything that loading found, so that live rules can start from the files that the game was compiled against.

use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Record {
    /// The number and path of each layer, and its files: each as it is opened, and within the layer.
    pub(crate) layers: Vec<(usize, String, Vec<[String; 2]>)>,
    pub(crate) files: Vec<(String, Arc<[u8]>)>,
}
