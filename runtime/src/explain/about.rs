//! What a sheet's rules say of one object.

use super::{Role, replay};
use crate::objects::catalog::{self, Instance, Line, NONE};
use crate::objects::{Group, Object, Request, SlotHandle, Stacking, groups_of};
use crate::sheet::{Inspect, State};
use crate::{Error, Operation, Text, Value, case};
use alloc::vec::Vec;

/// An object as one sheet has it, for tooltips and inventories.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct About {
    /// How many ticks a grant would last now, unless it would not end.
    pub duration: Option<u32>,
    /// What a further grant does.
    pub stacking: Stacking,
    /// The most stacks or separate effects, if it has a limit of its own.
    pub most_stacks: Option<u32>,
    /// How many positions a piece takes in a slot.
    pub size: u32,
    /// The names of its groups.
    pub groups: Vec<Text>,
    /// Its modifiers, by the stats that they aim at.
    pub modifiers: Vec<DeclaredModifier>,
    slots: Vec<u32>,
}

/// One modifier of an object.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DeclaredModifier {
    /// The stat or the local that it changes.
    pub stat: Text,
    /// The object whose local that is.
    pub owner: Option<Object>,
    /// What it does.
    pub operation: Operation,
    /// By how much for each stack, unless that is a formula.
    pub amount: Option<Value>,
    /// Its `PRIORITY`, or 0.
    pub priority: i32,
    /// Its `TYPE`.
    pub kind: Option<Text>,
    /// Its `IF`, as that was written.
    pub condition: Option<Text>,
}

impl About {
    /// The slots that it fits. An object that is granted has none.
    pub fn slots<Slot: SlotHandle>(&self) -> impl Iterator<Item = Slot> {
        self.slots.iter().map(|&slot| Slot::from_number(slot))
    }

    /// Whether it is in `group`.
    pub fn is_in(&self, group: impl Group) -> bool {
        self.groups.iter().any(|own| case::equal(own, group.name()))
    }
}

impl<Values: Inspect> State<Values> {
    /// What the rules say of an object.
    pub fn about(&self, request: Request<Values::Given>) -> Result<About, Error> {
        let object = request.object;
        let catalog = self.values.view().catalog;
        let traits = catalog.traits_of(object);
        let duration = self.ticks_for(&request, &traits, &self.values_to_show(&request)?)?;
        Ok(About {
            duration: (duration > 0).then_some(duration),
            stacking: traits.stacking(),
            most_stacks: (traits.most < crate::objects::MOST_PIECES).then_some(traits.most),
            size: traits.size,
            groups: groups_of(&self.values, object).collect(),
            modifiers: modifiers_of(&self.values, object),
            slots: catalog.places(&traits).map(|place| place.slot).collect(),
        })
    }
}

fn modifiers_of(values: &impl Inspect, object: u32) -> Vec<DeclaredModifier> {
    let breakdowns = values.breakdowns();
    let label = |label: u32| (label != NONE).then(|| values.label(label));
    let mut modifiers = Vec::new();
    for position in 0..(breakdowns.stacks.len() / size_of::<u32>()).saturating_sub(1) {
        let [first, end] = catalog::words(&breakdowns.stacks, position);
        let instance = position.checked_sub(values.stat_count()).map(|local| Instance::read(breakdowns, local as u32));
        let lines = (first..end).map(|line| Line::read(breakdowns, line));
        let own = lines.filter(|line| line.object == object && line.role == Role::Modifier as u32);
        modifiers.extend(own.map(|line| DeclaredModifier {
            stat: instance.map_or_else(|| values.stat_name(position), |instance| values.label(instance.local)),
            owner: instance.map(|instance| values.object(instance.object)),
            operation: catalog::operation(line.operation),
            amount: replay::constant(&line, values, breakdowns),
            priority: line.priority as i32,
            kind: label(line.kind),
            condition: label(line.condition),
        }));
    }
    modifiers
}
