//! The objects, locals, slots and limits of one sheet.

use super::{Gate, Pool, ScopeKind};
use crate::base::Span;
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::base::id::{ObjectId, TableId, VariableId};
use crate::base::names::Names;
use crate::lang::table::Tables;
use crate::lang::{Datum, Format};
use rules_runtime::case;
use rules_runtime::objects::Stacking;
use std::collections::BTreeMap;
use std::ops::{Deref, Range};
use std::sync::Arc;

/// The scopes of one sheet, in the order of their objects' numbers.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scopes(pub(crate) Vec<Scope>);

impl Deref for Scopes {
    type Target = [Scope];

    fn deref(&self) -> &[Scope] {
        &self.0
    }
}

impl Scopes {
    pub(crate) fn of_object(&self, object: ObjectId) -> &Scope {
        &self[self.position_of(object)]
    }

    /// The position of the scope of `object`.
    pub(crate) fn position_of(&self, object: ObjectId) -> usize {
        self.partition_point(|scope| scope.objects.end <= object)
    }

    pub(crate) fn object_name<'t>(&self, object: ObjectId, tables: &'t Tables) -> &'t str {
        let scope = self.of_object(object);
        let key = tables[scope.table].columns[0].cells[(object - scope.objects.start) as usize].as_ref();
        key.and_then(|key| key.as_text()).map_or("", |key| key.as_str())
    }

    pub(crate) fn get(&self, name: &str, tables: &Tables) -> Option<usize> {
        self.iter().position(|scope| case::same_name(&tables[scope.table].name, name))
    }

    /// The scope called `name`, or the problem that `sheet` has none.
    pub(crate) fn find(&self, name: &str, sheet: &str, tables: &Tables) -> Result<usize, Diagnostic> {
        self.get(name, tables).ok_or_else(|| match tables.names.get(name) {
            Some(_) => Diagnostic::general(format!("the sheet `{sheet}` has no scope called `{name}`"))
                .help(format!("put `DYNAMICSCOPE:{name}` under `SHEET:{sheet}`")),
            None => Diagnostic::general(format!("there is no scope called `{name}`"))
                .suggest(name, self.iter().map(|scope| tables[scope.table].name.as_str())),
        })
    }
}

/// A scope as one sheet has it.
#[derive(Clone, Debug)]
pub(crate) struct Scope {
    pub(crate) table: TableId,
    pub(crate) objects: Range<ObjectId>,
    pub(crate) is_exclusive: bool,
    pub(crate) local_names: Names<usize>,
    pub(crate) kind: Arc<ScopeKind>,
}

impl Scope {
    pub(crate) fn object(&self, row: usize) -> ObjectId {
        self.objects.start + row as u32
    }

    /// The row of the object called `name`, or the problem that there is none.
    pub(crate) fn find(&self, name: &str, tables: &Tables) -> Result<usize, Diagnostic> {
        self.row(name, tables).ok_or_else(|| self.no_object(name, tables, &mut Diagnostics::default()))
    }

    pub(crate) fn no_object(&self, name: &str, tables: &Tables, diagnostics: &mut Diagnostics) -> Diagnostic {
        let table = &tables[self.table];
        Diagnostic::general(format!("the scope `{}` has no object called `{name}`", table.name))
            .suggest(name, diagnostics.candidates(table.columns[0].texts()))
    }

    pub(crate) fn row(&self, name: &str, tables: &Tables) -> Option<usize> {
        tables[self.table].row_called(name)
    }
}

/// What a sheet can hold, and what limits that.
#[derive(Debug, Default)]
pub(crate) struct Holdable {
    pub(crate) objects: Vec<Object>,
    /// What the rules themselves grant.
    pub(crate) always: Vec<ObjectId>,
    /// For each scope.
    pub(crate) locals: Vec<Vec<Local>>,
    /// For each slot of the rules, the variable for its size if this sheet has it. Empty if it has none.
    pub(crate) slots: Vec<Option<VariableId>>,
    pub(crate) limits: Vec<Limit>,
    pub(crate) aliases: Vec<Alias>,
    pub(crate) pools: Vec<Pool>,
    /// In the order of their variables.
    pub(crate) gates: Vec<Gate>,
    /// Each object with each of its groups, in the order of the objects.
    pub(crate) groups: Vec<(ObjectId, String)>,
}

impl Holdable {
    /// The number of the gate that `variable` works out.
    pub(crate) fn gate_of(&self, variable: VariableId) -> Option<usize> {
        self.gates.binary_search_by_key(&variable, |gate| gate.variable).ok()
    }

    /// The number of the pool whose stat is `variable`.
    pub(crate) fn pool_of(&self, variable: VariableId) -> Option<usize> {
        self.pools.iter().position(|pool| pool.variable == variable)
    }

    pub(crate) fn has_immunity(&self) -> bool {
        self.objects.iter().any(|object| !object.blocked.is_empty())
    }

    /// The objects that the rules can grant, with repeats.
    pub(crate) fn grantable(&self) -> impl Iterator<Item = ObjectId> {
        let by_objects = self.objects.iter().flat_map(|object| &object.grants);
        by_objects.chain(&self.always).chain(self.gates.iter().flat_map(|gate| &gate.grants)).copied()
    }
}

#[derive(Debug)]
pub(crate) struct Object {
    pub(crate) span: Span,
    /// The most stacks or pieces.
    pub(crate) most: u32,
    pub(crate) stacking: Stacking,
    /// 0 if it lasts, and `COMPUTED` if a formula gives it.
    pub(crate) duration: u32,
    pub(crate) slots: Vec<u32>,
    pub(crate) size: u32,
    /// What it grants without a condition.
    pub(crate) grants: Vec<ObjectId>,
    /// What it is `IMMUNE` to.
    pub(crate) blocked: Vec<ObjectId>,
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

/// A former name, which a save may hold.
#[derive(Debug)]
pub(crate) struct Alias {
    /// The scope or the input whose row was renamed. It is empty for a stat.
    pub(crate) context: String,
    pub(crate) old: String,
    pub(crate) present: String,
}
