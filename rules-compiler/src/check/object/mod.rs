//! What one sheet can hold: its scopes, their objects and locals, its slots and its limits.

mod aim;
mod alias;
mod formulas;
mod grant;
mod kind;
mod limit;
mod local;
mod settled;
mod traits;

pub(super) use aim::{Aim, Aimed, aim, groups, memberships};
pub(super) use alias::{aliases, former_keys};
pub(crate) use formulas::ObjectFormulas;
pub(super) use formulas::formulas;
pub(super) use grant::{Links, links};
pub(super) use kind::{kind, refuse_clashes};
pub(super) use limit::{limits, range_ends, refuse_homeless_items, slot_names, slots};
pub(super) use local::instantiate;
pub(super) use settled::Settled;
pub(super) use traits::objects;

use crate::syntax::model;

/// An object's declaration for one sheet.
pub(super) struct Declared<'m, 'a> {
    pub(super) scope: usize,
    pub(super) row: usize,
    pub(super) written: &'m model::Object<'a>,
}
