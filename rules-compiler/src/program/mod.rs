//! All that a back end needs to run the rules. It knows nothing of files' syntax, or of how the rules were checked.

mod body;
mod builder;
mod code;
mod layout;
mod list_bytes;
pub(crate) mod machine;
pub(crate) mod members;
#[cfg(feature = "interpreter")]
pub(crate) mod print;
mod schedule;
pub(crate) mod schema;
mod site;
mod texts;

pub(crate) use body::{Block, Body, Fault, Instruction, OfEffect, Place};
pub(crate) use builder::Builder;
pub(crate) use code::{Accumulator, Code, ObjectCode, Routine, SheetCode, Step, Storage};
pub(crate) use layout::{Layout, Room};
pub(crate) use list_bytes::ListBytes;
pub(crate) use schedule::Schedule;
pub(crate) use site::{site, wrong_format_site};
pub(crate) use texts::KnownTexts;

use crate::base::id::VariableId;
use crate::source::Sources;
use schema::Schema;
use std::sync::Arc;

#[derive(Debug)]
pub(crate) struct Program {
    /// For the places that faults and documentation name, and the files that live rules carry.
    pub(crate) sources: Arc<Sources>,
    pub(crate) schema: Arc<Schema>,
    pub(crate) code: Arc<Code>,
    /// For each sheet.
    pub(crate) layouts: Vec<Layout>,
    /// The random lists.
    pub(crate) list_bytes: ListBytes,
}

/// Each variable of a sheet with a body that has no branch, in the order of the steps.
pub(crate) type BatchCode = Vec<(VariableId, Body)>;
