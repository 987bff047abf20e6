//! What has left a sheet.

use super::{Contents, Held, Holdings, Object, Scope};
#[cfg(feature = "alloc")]
use super::{Piece, pieces};
#[cfg(feature = "alloc")]
use alloc::{boxed::Box, vec::Vec};
use core::fmt::{self, Debug, Formatter};
use core::mem::ManuallyDrop;

/// The objects that left a sheet: those that expired, or that a swap displaced.
///
/// It iterates over each with its number of stacks or pieces. Its parameter is private,
/// so a function that passes it on returns `impl Iterator<Item = (Object, u32)>`.
pub struct Removed<Values: Contents> {
    /// `None` if nothing left.
    change: ManuallyDrop<Option<Change<Values>>>,
}

/// The usual drop is too long to inline, and a call would make every tick copy its whole result.
impl<Values: Contents> Drop for Removed<Values> {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(change) = self.change.take() {
            crate::path::rarely(move || drop(change));
        }
    }
}

struct Change<Values: Contents> {
    before: Values,
    after: Holdings<Values>,
    /// The game's own pieces that left, as their hooks gave them up.
    #[cfg(feature = "alloc")]
    pieces: Option<Box<[pieces::Held]>>,
    /// How many objects have been iterated over.
    given: usize,
}

impl<Values: Contents> Removed<Values> {
    /// As a constant, all of its unused room would be copied.
    #[inline(always)]
    pub(crate) fn nothing() -> Self {
        Self { change: ManuallyDrop::new(None) }
    }

    #[inline(always)]
    pub(crate) fn between(before: Values, after: &mut Values) -> Self {
        let after = after.parts().1.clone();
        Self {
            change: ManuallyDrop::new(Some(Change {
                before,
                after,
                #[cfg(feature = "alloc")]
                pieces: None,
                given: 0,
            })),
        }
    }

    #[cfg(feature = "alloc")]
    pub(super) fn with_pieces(mut self, pieces: Vec<pieces::Held>) -> Self {
        if let Some(change) = &mut *self.change {
            change.pieces = Some(pieces.into());
        }
        self
    }

    /// Whether nothing is left to iterate over.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.change.is_none() || self.remaining().next().is_none()
    }

    /// Whether `object` is among those that are left to iterate over.
    pub fn contains<S: Scope + PartialEq>(&self, object: S) -> bool {
        self.remaining().any(|(removed, _)| removed.to() == Some(object))
    }

    /// Those of the game's own pieces that are a `P`, with their counts.
    #[cfg(feature = "alloc")]
    pub fn pieces<P: Piece>(&self) -> impl Iterator<Item = (&P, u32)> {
        let all = self.change.iter().flat_map(|change| change.pieces.iter().flatten());
        all.filter_map(|held| Some((held.downcast()?, held.count)))
    }

    /// The effects that left, each with the count that it lost. Of those with the same values, the soonest ended.
    pub(crate) fn effects(&self) -> impl Iterator<Item = Held<Values::Given>> {
        self.change.iter().flat_map(|change| {
            let before = change.before.view();
            let after = change.after.view(before.catalog);
            let mut run: Option<(Held<Values::Given>, u32)> = None;
            before.all_effects().filter_map(move |effect| {
                let is_alike =
                    |other: &Held<Values::Given>| Held { count: effect.count, ticks: effect.ticks, ..*other } == effect;
                let count = |view: super::View<'_, Values>| -> u32 {
                    view.effects_of(effect.object).filter(is_alike).map(|other| other.count).sum()
                };
                let lost = run
                    .filter(|(first, _)| is_alike(first))
                    .map_or_else(|| count(before).saturating_sub(count(after)), |(_, lost)| lost);
                run = Some((effect, lost.saturating_sub(effect.count)));
                effect.with_count(lost.min(effect.count))
            })
        })
    }

    fn remaining(&self) -> impl Iterator<Item = (Object, u32)> {
        self.change.iter().flat_map(|change| {
            let before = change.before.view();
            let objects = before.present().filter_map(move |object| {
                let traits = before.catalog.traits_of(object);
                let kept = change.after.view(before.catalog).own(object, &traits);
                Some((object, before.own(object, &traits).checked_sub(kept).filter(|&count| count > 0)?))
            });
            let all = objects.map(|(object, count)| (change.before.object(object), count));
            #[cfg(feature = "alloc")]
            let all = all.chain(change.pieces.iter().flatten().map(pieces::Held::named));
            all.skip(change.given)
        })
    }
}

impl<Values: Contents> Iterator for Removed<Values> {
    type Item = (Object, u32);

    #[inline]
    fn next(&mut self) -> Option<(Object, u32)> {
        self.change.as_ref()?;
        let next = self.remaining().next()?;
        self.change.as_mut()?.given += 1;
        Some(next)
    }
}

impl<Values: Contents> Debug for Removed<Values> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.remaining().map(|(object, count)| (object.into_name(), count))).finish()
    }
}
