//! Pools, gates, and the parameters of effects.

use crate::base::Span;
use crate::base::id::{ObjectId, TableId, VariableId};
use crate::lang::unit::Unit;
use crate::lang::{Datum, Format};
use rules_runtime::case;

/// A number that play spends and refills.
#[derive(Debug)]
pub(crate) struct Pool {
    pub(crate) variable: VariableId,
    /// Its first level, before that is brought into its range.
    pub(crate) start: f64,
    /// The least and the greatest level, and what it gains in a tick.
    pub(crate) flow: [Quantity; 3],
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Quantity {
    Constant(f64),
    Variable(VariableId),
}

/// A condition that lets objects act: a `WHILE`, or the `IF` of a `GRANT`.
#[derive(Debug)]
pub(crate) struct Gate {
    /// The hidden variable that says whether it holds.
    pub(crate) variable: VariableId,
    /// The object whose `WHILE` it is.
    pub(crate) object: Option<ObjectId>,
    pub(crate) grants: Vec<ObjectId>,
}

/// What a scope is in every sheet that has it.
#[derive(Debug)]
pub(crate) struct ScopeKind {
    pub(crate) table: TableId,
    pub(crate) parameters: Vec<ScopeParameter>,
    /// As each was first written.
    pub(crate) groups: Vec<String>,
}

impl ScopeKind {
    pub(crate) fn parameter(&self, name: &str) -> Option<usize> {
        self.parameters.iter().position(|parameter| case::same_name(&parameter.name, name))
    }

    pub(crate) fn parameter_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.parameters.iter().map(|parameter| parameter.name.as_str())
    }
}

/// A value that each effect of a scope has.
#[derive(Debug)]
pub(crate) struct ScopeParameter {
    pub(crate) name: String,
    pub(crate) span: Span,
    pub(crate) description: Option<String>,
    pub(crate) format: Format,
    pub(crate) unit: Unit,
    pub(crate) default: Datum,
    /// The least and the greatest number that it can be.
    pub(crate) range: [f64; 2],
    /// Its former names, which saves may hold.
    pub(crate) aliases: Vec<String>,
}
