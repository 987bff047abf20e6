//! The records of pools, gates, parameters and groups.

use super::{Writer, write};
use crate::lang::Format;
use crate::program::schema::ScopeKind;
use rules_runtime::objects::catalog::{Encoding, Gate, Membership, NONE, Parameter, Pool, halves};
use std::ops::Range;

impl Writer<'_> {
    pub(super) fn pools(&mut self) {
        for pool in &self.sheet.holdable.pools {
            let name = self.label(&self.sheet.variables[pool.variable].name);
            let [low, high] = halves(pool.start.to_bits());
            write(&mut self.layout.catalog.pools, &Pool { name, low, high }.words());
        }
    }

    pub(super) fn groups(&mut self) {
        for (object, name) in &self.sheet.holdable.groups {
            let group = self.label(name);
            write(&mut self.layout.catalog.groups, &Membership { object: *object, group }.words());
        }
    }

    /// Writes the gates, and gives the cell of the `WHILE` of each object.
    pub(super) fn gates(&mut self) -> Vec<u32> {
        let mut while_cells = vec![NONE; self.sheet.holdable.objects.len()];
        for gate in &self.sheet.holdable.gates {
            let cell = self.cells(1);
            let grants = self.links(&gate.grants);
            gate.object.into_iter().for_each(|object| while_cells[object as usize] = cell);
            let record =
                Gate { cell, object: gate.object.unwrap_or(NONE), grants: grants.start, grants_end: grants.end };
            write(&mut self.layout.catalog.gates, &record.words());
        }
        while_cells
    }

    /// Writes the parameters of a scope, and gives their numbers.
    pub(super) fn parameters(&mut self, kind: &ScopeKind) -> Range<u32> {
        let first = (self.layout.catalog.parameters.len() / size_of::<Parameter>()) as u32;
        for parameter in &kind.parameters {
            let encoding = match parameter.format {
                Format::Integer => Encoding::Integer,
                Format::Boolean => Encoding::Boolean,
                Format::Dice => Encoding::Dice,
                Format::Row(_) => Encoding::Row,
                _ => Encoding::Number,
            };
            let [low, high] = halves(parameter.default.word(parameter.format));
            let [[least_low, least_high], [greatest_low, greatest_high]] =
                parameter.range.map(|end| halves(end.to_bits()));
            let name = self.label(&parameter.name);
            let record = Parameter {
                name,
                encoding: encoding as u32,
                low,
                high,
                least_low,
                least_high,
                greatest_low,
                greatest_high,
            };
            write(&mut self.layout.catalog.parameters, &record.words());
        }
        if kind.parameters.is_empty() { 0..0 } else { first..first + kind.parameters.len() as u32 }
    }
}
