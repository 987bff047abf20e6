//! What one sheet can hold: its scopes, their objects and locals, its slots and its limits.

mod aim;
mod alias;
mod limit;
mod local;
mod traits;

pub(super) use aim::{Aim, Aimed, aim, groups};
pub(super) use alias::aliases;
pub(super) use limit::{limits, range_ends, refuse_homeless_items, slot_names, slots};
pub(super) use local::instantiate;
pub(super) use traits::{granted, objects};

use crate::syntax::model;

/// An object's declaration for one sheet.
pub(super) struct Declared<'m, 'a> {
    pub(super) scope: usize,
    pub(super) row: usize,
    pub(super) written: &'m model::Object<'a>,
}
