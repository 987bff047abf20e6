//! Each object's traits, and the cells that a sheet keeps for it.

use super::{Writer, write};
use crate::base::id::ObjectId;
use rules_runtime::objects::catalog::{Effect, NONE, Traits};
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

impl Writer<'_> {
    pub(super) fn objects(&mut self, effects: &[Vec<Effect>]) {
        let holdable = &self.sheet.holdable;
        let grantable: BTreeSet<ObjectId> =
            holdable.objects.iter().flat_map(|object| &object.grants).chain(&holdable.always).copied().collect();

        let plain = Traits {
            most: 1,
            own_cell: NONE,
            grantors_cell: NONE,
            duration: 0,
            timer_cell: NONE,
            choice_cell: NONE,
            rivals: 0,
            rivals_end: 0,
            grants: 0,
            grants_end: 0,
            slots: 0,
            slots_end: 0,
            size: 1,
        };
        let mut numbers = HashMap::from([(plain, 0)]);
        let mut effect_count = 0;
        write(&mut self.layout.catalog.traits, &plain.words());
        let timed = (0..).zip(&holdable.objects).filter(|(_, object)| object.duration > 0).map(|(id, _)| id);
        let timed = self.links(&timed.collect::<Vec<_>>());
        let first_timer = self.layout.cell_count as u32;
        self.cells(timed.len());
        self.layout.catalog.timers = first_timer..self.layout.cell_count as u32;
        self.layout.catalog.timed = timed;
        let mut timers = self.layout.catalog.timers.clone();
        for scope in self.sheet.stats.scopes.iter() {
            let mut rivals: Vec<ObjectId> =
                grantable.range(scope.objects.clone()).copied().filter(|_| scope.is_exclusive).collect();
            rivals.sort_by_key(|&rival| holdable.objects[rival as usize].span);
            let rivals = self.links(&rivals);
            let choice_cell = self.cells(if scope.is_exclusive { 2 } else { 0 });
            for id in scope.objects.clone() {
                let object = &holdable.objects[id as usize];
                let is_grantable = grantable.contains(&id);
                let grants = self.links(&object.grants);
                let slots = self.links(&object.slots);
                let traits = Traits {
                    most: object.most,
                    own_cell: self.cells(usize::from(object.most > 1 || is_grantable) + object.slots.len()),
                    grantors_cell: self.cells(is_grantable.into()),
                    duration: object.duration,
                    timer_cell: (object.duration > 0).then(|| timers.next()).flatten().unwrap_or(NONE),
                    choice_cell,
                    rivals: rivals.start,
                    rivals_end: rivals.end,
                    grants: grants.start,
                    grants_end: grants.end,
                    slots: slots.start,
                    slots_end: slots.end,
                    size: object.size,
                };
                let catalog = &mut self.layout.catalog;
                let next = numbers.len() as u32;
                let number = if traits == plain { 0 } else { *numbers.entry(traits).or_insert(next) };
                if number == next {
                    write(&mut catalog.traits, &traits.words());
                }
                write(&mut catalog.objects, &[effect_count, number]);
                effects[id as usize].iter().for_each(|effect| write(&mut catalog.effects, &effect.words()));
                effect_count += effects[id as usize].len() as u32;
            }
        }
        write(&mut self.layout.catalog.objects, &[effect_count]);
        self.layout.catalog.always = self.links(&holdable.always);
        self.layout.catalog.object_count = holdable.objects.len() as u32;
    }

    fn links(&mut self, links: &[u32]) -> Range<u32> {
        let first = if links.is_empty() { 0 } else { self.layout.catalog.links.len() as u32 / 4 };
        write(&mut self.layout.catalog.links, links);
        first..first + links.len() as u32
    }

    fn cells(&mut self, count: usize) -> u32 {
        self.layout.cell_count += count;
        if count == 0 { NONE } else { (self.layout.cell_count - count) as u32 }
    }
}
