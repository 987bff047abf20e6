//! The texts that a body can hold as indices.

use rules_runtime::Text;
use std::collections::HashMap;

/// The texts that are known at build time, each with its index.
#[derive(Debug, Default)]
pub(crate) struct KnownTexts {
    texts: Vec<Text>,
    indices: HashMap<Text, usize>,
}

impl KnownTexts {
    pub(crate) fn intern(&mut self, text: &Text) -> usize {
        *self.indices.entry(text.clone()).or_insert_with(|| {
            self.texts.push(text.clone());
            self.texts.len() - 1
        })
    }

    pub(crate) fn index_of(&self, text: &Text) -> Option<usize> {
        self.indices.get(text).copied()
    }
}

impl std::ops::Deref for KnownTexts {
    type Target = [Text];

    fn deref(&self) -> &[Text] {
        &self.texts
    }
}
