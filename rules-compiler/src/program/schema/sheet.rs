//! One sheet, and its variables.

use super::{Holdable, Scopes};
use crate::base::Span;
use crate::base::id::{VariableId, with_ids};
use crate::base::names::Names;
use crate::lang::{Datum, Format};
use rules_runtime::Operation;
use std::sync::Arc;

#[derive(Debug)]
pub(crate) struct Sheet {
    pub(crate) name: String,
    pub(crate) span: Span,
    pub(crate) stat_names: Names<VariableId>,
    /// The stats as they were declared. After them come the hidden variables: locals, sizes of slots, and limits.
    pub(crate) variables: Vec<Variable>,
    pub(crate) scopes: Scopes,
    pub(crate) holdable: Arc<Holdable>,
}

#[derive(Debug)]
pub(crate) struct Variable {
    pub(crate) name: String,
    pub(crate) span: Span,
    pub(crate) format: Format,
    pub(crate) description: Option<String>,
    /// Only an input has one.
    pub(crate) input_default: Option<Datum>,
    /// The least and the greatest value, where they are constants.
    #[cfg_attr(not(feature = "review"), expect(dead_code))]
    pub(crate) bounds: [Option<f64>; 2],
    /// The number that it starts from, if that is a constant. For the size of a slot, that is its value.
    pub(crate) constant_start: Option<f64>,
    /// Whether the game can add modifiers to it.
    pub(crate) is_open: bool,
    pub(crate) recipe: Recipe,
}

/// Where the rules for a variable are written, so that generated code can quote them.
#[derive(Debug)]
pub(crate) struct Recipe {
    /// Its formula or its default, if either is written.
    pub(crate) start: Option<Span>,
    /// The first few modifiers that are code, each with its amount.
    pub(crate) modifiers: Vec<(Operation, Span)>,
    pub(crate) other_modifiers: usize,
}

impl Variable {
    pub(crate) fn is_input(&self) -> bool {
        self.input_default.is_some()
    }
}

impl Sheet {
    /// The variables that the game sees by name.
    pub(crate) fn stats(&self) -> &[Variable] {
        &self.variables[..self.stat_names.len()]
    }

    pub(crate) fn inputs(&self) -> impl Iterator<Item = (VariableId, &Variable)> + Clone {
        with_ids(self.stats()).filter(|(_, stat)| stat.is_input())
    }

    /// The `OPEN` stats, in the order that the runtime numbers them.
    pub(crate) fn open(&self) -> impl Iterator<Item = VariableId> {
        with_ids(self.stats()).filter(|(_, stat)| stat.is_open).map(|(id, _)| id)
    }

    pub(crate) fn has_limits(&self) -> bool {
        self.has_slots() || !self.holdable.limits.is_empty()
    }

    pub(crate) fn has_slots(&self) -> bool {
        self.holdable.slots.iter().any(Option::is_some)
    }

    /// Whether it has any state besides its inputs.
    pub(crate) fn holds_anything(&self) -> bool {
        self.feels_time() || self.takes_additions()
    }

    /// Whether a tick can change it.
    pub(crate) fn feels_time(&self) -> bool {
        !self.scopes.is_empty() || !self.holdable.pools.is_empty()
    }

    /// Whether the game can add pieces or modifiers of its own.
    pub(crate) fn takes_additions(&self) -> bool {
        self.has_slots() || self.open().next().is_some()
    }
}
