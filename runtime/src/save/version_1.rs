//! What saves of format version 1 have in another shape, and how that becomes the present one.

use super::{Exact, Name, Save, SavedModifier, SavedObject, SavedPiece, VERSION};
use crate::Operation;
use serde::Deserialize;

#[derive(Deserialize)]
pub(super) struct Object {
    scope: Name,
    name: Name,
    slot: Option<Name>,
    count: u32,
    ticks_left: Option<u32>,
}

impl From<Object> for SavedObject {
    fn from(Object { scope, name, slot, count, ticks_left }: Object) -> Self {
        Self { scope, name, slot, count, ticks_left, has_own_time: false, period: None, values: alloc::vec::Vec::new() }
    }
}

#[derive(Deserialize)]
pub(super) struct Modifier {
    source: Name,
    stat: Name,
    operation: Operation,
    amount: Exact,
    priority: i32,
}

impl From<Modifier> for SavedModifier {
    fn from(Modifier { source, stat, operation, amount, priority }: Modifier) -> Self {
        Self { source, stat, operation, amount, priority, kind: None }
    }
}

#[derive(Deserialize)]
pub(super) struct Piece<P> {
    slot: Name,
    count: u32,
    piece: P,
}

impl<P> From<Piece<P>> for SavedPiece<P> {
    fn from(Piece { slot, count, piece }: Piece<P>) -> Self {
        Self { slot, count, piece, id: 0 }
    }
}

/// Fills in what version 1 did not keep.
pub(super) fn upgrade<P>(save: &mut Save<P>) {
    save.version = VERSION;
    for (piece, id) in save.pieces.iter_mut().zip(0..) {
        piece.id = id;
    }
    save.next_piece = save.pieces.len() as u64;
}
