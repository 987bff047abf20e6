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

use super::term::Formula;
use crate::datum::{Datum, Format};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::id::{TableId, VariableId};
use crate::model;
use crate::names::Names;
use crate::source::Span;
use crate::table::Tables;
use std::collections::BTreeMap;
use std::ops::Range;

/// An object's number in one sheet. The objects of a scope are numbered in the order of its rows.
pub(crate) type ObjectId = u32;

/// A scope as one sheet has it.
#[derive(Debug)]
pub(crate) struct Scope {
    pub(crate) table: TableId,
    pub(crate) objects: Range<ObjectId>,
    pub(crate) is_exclusive: bool,
    pub(crate) local_names: Names<usize>,
    /// `None` after a reported problem.
    pub(super) local_formats: Vec<Option<Format>>,
    pub(super) local_units: Vec<crate::unit::Unit>,
}

impl Scope {
    pub(crate) fn object(&self, row: usize) -> ObjectId {
        self.objects.start + row as u32
    }

    /// The row of the object called `name`, or the problem that there is none.
    pub(crate) fn find(&self, name: &str, tables: &Tables) -> Result<usize, Diagnostic> {
        self.row(name, tables).ok_or_else(|| self.no_object(name, tables, &mut Diagnostics::default()))
    }

    fn no_object(&self, name: &str, tables: &Tables, diagnostics: &mut Diagnostics) -> Diagnostic {
        let table = &tables[self.table];
        Diagnostic::general(format!("the scope `{}` has no object called `{name}`", table.name))
            .suggest(name, diagnostics.candidates(table.columns[0].texts()))
    }

    pub(super) fn row(&self, name: &str, tables: &Tables) -> Option<usize> {
        tables[self.table].row_called(name)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Holdings {
    pub(crate) objects: Vec<Object>,
    /// What the rules themselves grant.
    pub(crate) always: Vec<ObjectId>,
    /// For each scope.
    pub(crate) locals: Vec<Vec<Local>>,
    /// For each slot of the rules, the variable for its size if this sheet has it. Empty if it has none.
    pub(crate) slots: Vec<Option<VariableId>>,
    pub(crate) limits: Vec<Limit>,
    /// The scope or input that each is in, the old name and the present one.
    pub(crate) aliases: Vec<[String; 3]>,
}

#[derive(Debug)]
pub(crate) struct Object {
    pub(crate) span: Span,
    /// The most stacks or pieces.
    pub(crate) most: u32,
    /// 0 if it lasts.
    pub(crate) duration: u32,
    pub(crate) slots: Vec<u32>,
    pub(crate) size: u32,
    pub(crate) grants: Vec<ObjectId>,
    /// Each as it was written.
    pub(crate) requirements: Vec<(String, Formula)>,
}

#[derive(Debug)]
pub(crate) struct Local {
    pub(crate) name: String,
    pub(crate) span: Span,
    pub(crate) description: Option<String>,
    pub(crate) format: Format,
    pub(crate) default: Datum,
    /// The variable of each row that any modifier aims at.
    pub(crate) instances: BTreeMap<usize, VariableId>,
}

#[derive(Debug)]
pub(crate) struct Limit {
    pub(crate) kind: LimitKind,
    pub(crate) span: Span,
    /// The variable that says how far it is exceeded.
    pub(crate) excess: VariableId,
}

#[derive(Debug)]
pub(crate) enum LimitKind {
    /// A `LIMIT`.
    Written {
        text: String,
        /// Whether its excess is an amount worth showing, and not just a yes or no.
        is_measured: bool,
    },
    /// An end of an input's range that is a formula.
    RangeEnd {
        input: VariableId,
        /// The variable that holds where it is.
        end: VariableId,
        is_least: bool,
    },
}

/// An object's declaration for one sheet.
pub(super) struct Declared<'m, 'a> {
    pub(super) scope: usize,
    pub(super) row: usize,
    pub(super) written: &'m model::Object<'a>,
}
