//! The bodies of the rules, and what each is for.

use super::{Body, KnownTexts};
use crate::base::id::{ObjectId, VariableId};
use crate::lang::operation::Constants;
use crate::lang::{Datum, Type};
use rules_runtime::Operation;
use rules_runtime::objects::catalog::Fold;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Every body of the rules.
#[derive(Debug)]
pub(crate) struct Code {
    pub(crate) sheets: Vec<SheetCode>,
    pub(crate) exports: Vec<Routine>,
    pub(crate) list_formulas: Vec<Routine>,
    /// The texts that [`Type::Name`] indexes.
    pub(crate) names: KnownTexts,
}

#[derive(Debug)]
pub(crate) struct SheetCode {
    /// In dependency order.
    pub(crate) steps: Vec<Step>,
    /// For each variable.
    pub(crate) storage: Vec<Storage>,
    pub(crate) accumulators: Arc<[Accumulator]>,
    /// For each local of each scope, its value in each object unless a step computes that.
    pub(crate) locals: Vec<Vec<Arc<Constants>>>,
    /// Each fails unless its object may be granted.
    pub(crate) requirements: ObjectCode,
    /// Each gives the ticks that a grant lasts.
    pub(crate) durations: ObjectCode,
    /// Each notes the values of the holes in its object's explanation.
    pub(crate) holes: ObjectCode,
    /// Each notes the amounts that a variable's breakdown needs from formulas.
    pub(crate) breakdowns: BTreeMap<VariableId, Body>,
    /// For each variable, the gates that bear on the objects that it reads. It is empty if the sheet has none.
    pub(crate) awaits: Arc<[Vec<VariableId>]>,
}

/// A body for some objects, which runs for one effect.
pub(crate) type ObjectCode = BTreeMap<ObjectId, Body>;

impl SheetCode {
    pub(crate) fn bodies(&self) -> impl Iterator<Item = &Body> {
        let of_objects = [&self.requirements, &self.durations, &self.holes].into_iter().flat_map(BTreeMap::values);
        self.steps.iter().flat_map(|step| step.routine.bodies()).chain(of_objects).chain(self.breakdowns.values())
    }
}

/// Constant modifiers that the runtime gathers into one number as their objects come and go.
#[derive(Debug)]
pub(crate) struct Accumulator {
    pub(crate) fold: Fold,
    pub(crate) operation: Operation,
    pub(crate) amounts: Vec<(ObjectId, f64)>,
    /// The least and the greatest that it can be, if that is known.
    pub(crate) range: Option<[f64; 2]>,
    pub(crate) is_whole: bool,
}

/// Computes one variable.
#[derive(Debug)]
pub(crate) struct Step {
    pub(crate) variable: VariableId,
    pub(crate) routine: Routine,
}

#[derive(Debug)]
pub(crate) struct Routine {
    pub(crate) general: Body,
    /// Gives the same result or none at all: it also fails if a value is not small.
    pub(crate) fast: Option<Body>,
}

impl Routine {
    pub(crate) fn fastest(&self) -> &Body {
        self.fast.as_ref().unwrap_or(&self.general)
    }

    pub(crate) fn bodies(&self) -> impl Iterator<Item = &Body> {
        [&self.general].into_iter().chain(&self.fast)
    }
}

/// Where a sheet keeps a variable's value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Storage {
    /// The input is the value.
    Input,
    Constant(Datum),
    /// A whole number that fits 32 bits.
    Narrow,
    Field(Type),
}
