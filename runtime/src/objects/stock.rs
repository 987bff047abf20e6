//! The lists inside a sheet. Each kind takes no more room than the rules call for.

use crate::path::rarely;
#[cfg(feature = "alloc")]
use alloc::{boxed::Box, vec::Vec};
use core::fmt::Debug;
use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};

/// A list that can grow.
pub trait Stock<T>: Deref<Target = [T]> + DerefMut + Clone + Debug + Default {
    /// Whether [`Stock::insert`] can be called.
    #[inline(always)]
    fn has_room(&self) -> bool {
        cfg!(feature = "alloc")
    }

    /// Folds the items, and perhaps default ones after them. A fixed number needs no branch that the CPU could mispredict.
    #[inline(always)]
    fn fold_padded<R>(&self, first: R, next: impl FnMut(R, &T) -> R) -> R {
        self.iter().fold(first, next)
    }

    /// Changes the same items. `change` must leave a default one as it is.
    #[inline(always)]
    fn for_each_padded(&mut self, change: impl FnMut(&mut T)) {
        self.iter_mut().for_each(change);
    }

    /// Puts `item` before the one at `position`.
    fn insert(&mut self, position: usize, item: T);

    /// Takes out the one at `position`.
    fn remove(&mut self, position: usize);
}

/// How many items a [`Few`] holds in place: the `usual` number if it can spill, and else the `most` that there can be.
pub const fn room(usual: usize, most: usize) -> usize {
    if cfg!(feature = "alloc") { usual } else { most }
}

/// A list that the rules never fill.
#[derive(Clone, Debug, Default)]
pub struct Unused<T>([T; 0]);

impl<T> Deref for Unused<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for Unused<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<T: Clone + Debug + Default> Stock<T> for Unused<T> {
    fn has_room(&self) -> bool {
        false
    }

    fn insert(&mut self, _: usize, _: T) {}

    fn remove(&mut self, _: usize) {}
}

/// A list that is nearly always empty, and so is only a pointer.
#[derive(Debug, Default)]
pub struct Rare<T> {
    #[cfg(feature = "alloc")]
    #[expect(clippy::box_collection, reason = "a third of the size of a `Vec`")]
    items: Option<Box<Vec<T>>>,
    of: PhantomData<T>,
}

/// An emptied list keeps its memory, but a copy of it needs none.
impl<T: Clone> Clone for Rare<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self {
            #[cfg(feature = "alloc")]
            items: (!self.is_empty()).then(|| rarely(|| Box::new(self.to_vec()))),
            of: PhantomData,
        }
    }
}

impl<T> Deref for Rare<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        #[cfg(feature = "alloc")]
        if let Some(items) = &self.items {
            return items;
        }
        &[]
    }
}

impl<T> DerefMut for Rare<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        #[cfg(feature = "alloc")]
        if let Some(items) = &mut self.items {
            return items;
        }
        &mut []
    }
}

impl<T: Clone + Debug + Default> Stock<T> for Rare<T> {
    #[inline(always)]
    fn fold_padded<R>(&self, first: R, next: impl FnMut(R, &T) -> R) -> R {
        let items = &**self;
        if items.is_empty() { first } else { rarely(move || items.iter().fold(first, next)) }
    }

    #[inline(always)]
    fn for_each_padded(&mut self, change: impl FnMut(&mut T)) {
        let items = &mut **self;
        if !items.is_empty() {
            rarely(move || items.iter_mut().for_each(change));
        }
    }

    #[cold]
    fn insert(&mut self, _position: usize, _item: T) {
        #[cfg(feature = "alloc")]
        self.items.get_or_insert_default().insert(_position, _item);
    }

    #[cold]
    fn remove(&mut self, _position: usize) {
        #[cfg(feature = "alloc")]
        self.items.get_or_insert_default().remove(_position);
    }
}

/// A list that holds up to `N` items in place, and more on the heap.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct Few<T, const N: usize> {
    length: usize,
    /// Those past the length are the default.
    in_place: [T; N],
    /// All items, while there are more than `N`.
    spilled: Rare<T>,
}

impl<T: Copy + Default, const N: usize> Default for Few<T, N> {
    #[inline(always)]
    fn default() -> Self {
        Self { length: 0, in_place: [T::default(); N], spilled: Rare::default() }
    }
}

impl<T, const N: usize> Deref for Few<T, N> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        if self.length <= N {
            return &self.in_place[..self.length];
        }
        core::hint::cold_path();
        &self.spilled
    }
}

impl<T, const N: usize> DerefMut for Few<T, N> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        if self.length <= N {
            return &mut self.in_place[..self.length];
        }
        core::hint::cold_path();
        &mut self.spilled
    }
}

impl<T: Copy + Debug + Default, const N: usize> Stock<T> for Few<T, N> {
    #[inline(always)]
    fn has_room(&self) -> bool {
        self.spilled.has_room() || self.length < N
    }

    #[inline(always)]
    fn fold_padded<R>(&self, first: R, next: impl FnMut(R, &T) -> R) -> R {
        if self.is_padded() { self.in_place.iter().fold(first, next) } else { self.iter().fold(first, next) }
    }

    #[inline(always)]
    fn for_each_padded(&mut self, change: impl FnMut(&mut T)) {
        if self.is_padded() { self.in_place.iter_mut().for_each(change) } else { self.iter_mut().for_each(change) }
    }

    #[inline(always)]
    fn insert(&mut self, position: usize, mut item: T) {
        if self.length < N {
            // For so few, a call to `memmove` would cost more.
            self.in_place[position..=self.length].iter_mut().for_each(|place| core::mem::swap(place, &mut item));
        } else {
            self.insert_spilled(position, item);
        }
        self.length += 1;
    }

    #[inline(always)]
    fn remove(&mut self, position: usize) {
        if self.length <= N {
            let mut later = T::default();
            self.in_place[position..self.length].iter_mut().rev().for_each(|place| core::mem::swap(place, &mut later));
        } else {
            self.remove_spilled(position);
        }
        self.length -= 1;
    }
}

impl<T: Copy + Debug + Default, const N: usize> Few<T, N> {
    /// Whether it is quickest to go through all the room that it has in place.
    #[inline(always)]
    fn is_padded(&self) -> bool {
        N <= 8 && self.length <= N
    }

    #[cold]
    #[inline(never)]
    fn insert_spilled(&mut self, position: usize, item: T) {
        if self.length == N {
            self.in_place.iter().enumerate().for_each(|(position, &item)| self.spilled.insert(position, item));
        }
        self.spilled.insert(position, item);
    }

    #[cold]
    #[inline(never)]
    fn remove_spilled(&mut self, position: usize) {
        self.spilled.remove(position);
        if self.spilled.len() == N {
            self.in_place.copy_from_slice(&self.spilled);
            (0..N).rev().for_each(|last| self.spilled.remove(last));
        }
    }
}

#[cfg(feature = "alloc")]
impl<T: Clone + Debug> Stock<T> for Vec<T> {
    fn insert(&mut self, position: usize, item: T) {
        Self::insert(self, position, item);
    }

    fn remove(&mut self, position: usize) {
        Self::remove(self, position);
    }
}
