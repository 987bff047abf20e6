//! What the API promises to be `'static` is kept for good, but only once, and only if the game asks for it.

use std::borrow::Borrow;
use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

pub(super) struct Interner<T: ?Sized + 'static>(Mutex<BTreeSet<&'static T>>);

impl<T: ?Sized + Ord + ToOwned<Owned: Borrow<T>>> Interner<T> {
    pub(super) const fn new() -> Self {
        Self(Mutex::new(BTreeSet::new()))
    }

    pub(super) fn keep(&self, value: &T) -> &'static T {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        kept.get(value).copied().unwrap_or_else(|| {
            let owned: &'static T::Owned = Box::leak(Box::new(value.to_owned()));
            kept.insert(owned.borrow());
            owned.borrow()
        })
    }
}

pub(super) fn text(text: &str) -> &'static str {
    static TEXTS: Interner<str> = Interner::new();
    TEXTS.keep(text)
}

pub(super) fn bytes(bytes: &[u8]) -> &'static [u8] {
    static BYTES: Interner<[u8]> = Interner::new();
    BYTES.keep(bytes)
}

pub(super) fn names<'n>(names: impl Iterator<Item = &'n str>) -> rules_runtime::Names {
    static NAMES: Interner<[&'static str]> = Interner::new();
    rules_runtime::sheet::names(NAMES.keep(&names.map(text).collect::<Vec<_>>()))
}
