//! What the game sees of the rules: names, formats, signatures, descriptions and places. It holds no formula.

mod lists;
mod objects;
mod sheet;
mod state;

pub(crate) use lists::{Archetype, List, Lists, Property, Purpose};
pub(crate) use objects::{Alias, Holdable, Limit, LimitKind, Local, Object, Scope, Scopes};
pub(crate) use sheet::{Recipe, Sheet, Variable};
pub(crate) use state::{Gate, Pool, Quantity, ScopeKind, ScopeParameter};

use crate::base::Span;
use crate::base::id::SheetId;
use crate::base::names::Names;
use crate::lang::Format;
use crate::lang::table::Tables;
use std::sync::Arc;

#[derive(Debug)]
pub(crate) struct Schema {
    pub(crate) tables: Arc<Tables>,
    pub(crate) scopes: Vec<Arc<ScopeKind>>,
    /// For each table, the former keys of its rows, each with the present one.
    pub(crate) former_keys: Vec<Vec<[String; 2]>>,
    pub(crate) sheet_names: Names<SheetId>,
    pub(crate) sheets: Vec<Sheet>,
    /// The slots of all sheets.
    pub(crate) slot_names: Names<usize>,
    /// The functions that the game can call.
    pub(crate) exports: Vec<Signature>,
    pub(crate) lists: Lists,
}

/// What is known of a function from the outside.
#[derive(Clone, Debug)]
pub(crate) struct Signature {
    pub(crate) name: String,
    pub(crate) span: Span,
    pub(crate) description: Option<String>,
    pub(crate) parameters: Vec<Parameter>,
    /// Where its formula is written.
    pub(crate) formula: Span,
    pub(crate) result: Format,
    /// How many words it takes from the generator.
    pub(crate) draws: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    pub(crate) name: String,
    pub(crate) span: Span,
    pub(crate) kind: ParameterKind,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum ParameterKind {
    Value(Format),
    Sheet(SheetId),
}
