//! Numbers for handles, which keep their meaning however rows come, go and move.

use rules_runtime::Rows;
use std::collections::HashMap;
use std::sync::Arc;

/// The first generation's positions are its ids. A key that comes later gets the next one, for good.
#[derive(Clone, Debug, Default)]
pub(super) struct Ids {
    by_key: HashMap<Arc<str>, u32>,
    keys: Vec<Arc<str>>,
    /// Where each id is in this generation.
    positions: Vec<Option<u32>>,
    /// The id at each position.
    order: Arc<[u32]>,
}

impl Ids {
    /// The ids of a generation that has these keys.
    pub(super) fn next(previous: Option<&Self>, keys: impl Iterator<Item = String>) -> Self {
        let mut ids = previous.cloned().unwrap_or_default();
        ids.positions.fill(None);
        let place = |(mut key, position): (String, u32)| {
            // Keys that differ beyond the digits that are shown.
            while ids.by_key.get(key.as_str()).is_some_and(|&id| ids.positions[id as usize].is_some()) {
                key.push('\0');
            }
            let id = ids.by_key.get(key.as_str()).copied().unwrap_or_else(|| {
                let key = Arc::<str>::from(key);
                let id = ids.keys.len() as u32;
                ids.by_key.insert(Arc::clone(&key), id);
                ids.keys.push(key);
                ids.positions.push(None);
                id
            });
            ids.positions[id as usize] = Some(position);
            id
        };
        ids.order = keys.zip(0..).map(place).collect();
        ids
    }

    pub(super) fn id(&self, position: usize) -> u32 {
        self.order[position]
    }

    /// `None` if it is gone, or came with a later generation.
    pub(super) fn position(&self, id: u32) -> Option<usize> {
        Some((*self.positions.get(id as usize)?)? as usize)
    }

    pub(super) fn find(&self, key: &str) -> Option<u32> {
        self.by_key.get(key).copied()
    }

    pub(super) fn key(&self, id: u32) -> &str {
        &self.keys[id as usize]
    }

    pub(super) fn gone(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.positions).filter(|(_, position)| position.is_none()).map(|(id, _)| id)
    }

    pub(super) fn handles<Handle>(&self, handle: fn(u32) -> Handle) -> Rows<Handle> {
        rules_runtime::table::rows_in_order(Arc::clone(&self.order), handle)
    }
}
