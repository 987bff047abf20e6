//! The data that the runtime needs about a sheet. Every back end uses these same bytes.

use super::Schedule;
use rules_runtime::Text;
use rules_runtime::error::OwnedSite;
use rules_runtime::objects::catalog::{Breakdowns, Catalog};
use rules_runtime::save::{Alias, Input};

#[derive(Debug)]
pub(crate) struct Layout {
    pub(crate) schedule: Schedule,
    pub(crate) catalog: Catalog<Vec<u8>>,
    pub(crate) breakdowns: Breakdowns<Vec<u8>>,
    pub(crate) cell_count: usize,
    /// For the effects that have no cells, unless the rules foresee none.
    pub(crate) room: Option<Room>,
    pub(crate) labels: Vec<Text>,
    pub(crate) inputs: Vec<Input>,
    pub(crate) aliases: Vec<Alias>,
    /// For each limit, and then each slot.
    pub(crate) limit_sites: Vec<OwnedSite>,
}

/// How many items a list in a sheet holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Room {
    /// In place, where it can take more from the heap.
    pub(crate) usual: usize,
    /// At all, if the rules set a bound.
    pub(crate) most: Option<usize>,
}
