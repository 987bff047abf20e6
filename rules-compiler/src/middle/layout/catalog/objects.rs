//! Each object's traits, and the cells that a sheet keeps for it.

use super::{Writer, room, write};
use crate::base::id::ObjectId;
use rules_runtime::objects::Stacking;
use rules_runtime::objects::catalog::{Contribution, Extras, LISTED, NONE, Traits};
use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;
use std::ops::Range;

/// The traits of an object that is simply held or not.
const PLAIN: Traits = Traits {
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
    stacking: Stacking::Refresh as u32,
    is_swayed: 0,
    extras: NONE,
};

/// The number of `record` among those that are `known`. It is added to `bytes` the first time.
fn numbered<Record: Hash + Eq>(
    record: Record,
    words: &[u32],
    known: &mut HashMap<Record, u32>,
    bytes: &mut Vec<u8>,
) -> u32 {
    let next = known.len() as u32;
    *known.entry(record).or_insert_with(|| {
        write(bytes, words);
        next
    })
}

impl Writer<'_> {
    pub(super) fn objects(&mut self, contributions: &[Vec<Contribution>]) {
        let holdable = &self.sheet.holdable;
        let grantable: BTreeSet<ObjectId> = holdable.grantable().collect();
        let while_cells = self.gates();
        let blockers = self.blockers();
        let listed = room::listed(self.sheet, |id| while_cells[id] != NONE || !blockers[id].is_empty());
        self.layout.room = room::room(self.sheet, &listed);
        let mut timers = self.timers(&listed);

        let mut known_traits = HashMap::new();
        let mut known_extras = HashMap::new();
        let mut known_slots = HashMap::new();
        let mut count = 0;
        numbered(PLAIN, &PLAIN.words(), &mut known_traits, &mut self.layout.catalog.traits);
        for scope in self.sheet.stats.scopes.iter() {
            let mut rivals: Vec<ObjectId> =
                grantable.range(scope.objects.clone()).copied().filter(|_| scope.is_exclusive).collect();
            rivals.sort_by_key(|&rival| holdable.objects[rival as usize].span);
            let rivals = self.links(&rivals);
            let choice_cell = self.cells(if scope.is_exclusive { 2 } else { 0 });
            let parameters = self.parameters(&scope.kind);
            for id in scope.objects.clone() {
                let at = id as usize;
                let object = &holdable.objects[at];
                let extras = Extras {
                    parameters: parameters.start,
                    parameters_end: parameters.end,
                    while_cell: while_cells[at],
                    ..self.immunity(id, &blockers[at])
                };
                let is_grantable = grantable.contains(&id);
                let own_cells = usize::from(object.most > 1 || is_grantable) + object.slots.len();
                let grants = self.links(&object.grants);
                let slots = known_slots.entry(&object.slots).or_insert_with(|| self.links(&object.slots)).clone();
                let traits = Traits {
                    most: object.most,
                    own_cell: if listed[at] { LISTED } else { self.cells(own_cells) },
                    grantors_cell: self.cells(is_grantable.into()),
                    duration: object.duration,
                    timer_cell: (object.duration > 0 && !listed[at]).then(|| timers.next()).flatten().unwrap_or(NONE),
                    choice_cell,
                    rivals: rivals.start,
                    rivals_end: rivals.end,
                    grants: grants.start,
                    grants_end: grants.end,
                    slots: slots.start,
                    slots_end: slots.end,
                    size: object.size,
                    stacking: object.stacking as u32,
                    is_swayed: (Extras { parameters: 0, parameters_end: 0, ..extras } != Extras::NONE).into(),
                    extras: match extras {
                        Extras::NONE => NONE,
                        _ => numbered(extras, &extras.words(), &mut known_extras, &mut self.layout.catalog.extras),
                    },
                };
                let catalog = &mut self.layout.catalog;
                let number = if traits == PLAIN {
                    0
                } else {
                    numbered(traits, &traits.words(), &mut known_traits, &mut catalog.traits)
                };
                write(&mut catalog.objects, &[count, number]);
                contributions[at].iter().for_each(|given| write(&mut catalog.contributions, &given.words()));
                count += contributions[at].len() as u32;
            }
        }
        write(&mut self.layout.catalog.objects, &[count]);
        self.layout.catalog.always = self.links(&holdable.always);
        self.layout.catalog.object_count = holdable.objects.len() as u32;
        self.layout.catalog.is_sparse = room::is_sparse(self.sheet);
        self.layout.catalog.has_immunity = holdable.has_immunity();
    }

    /// Gives a cell to each timer that is not in the list.
    fn timers(&mut self, listed: &[bool]) -> Range<u32> {
        let objects = (0..).zip(&self.sheet.holdable.objects).zip(listed);
        let timed: Vec<_> = objects
            .filter(|&((_, object), &is_listed)| object.duration > 0 && !is_listed)
            .map(|((id, _), _)| id)
            .collect();
        let first = self.layout.cell_count as u32;
        self.cells(timed.len());
        self.layout.catalog.timed = self.links(&timed);
        self.layout.catalog.timers = first..self.layout.cell_count as u32;
        self.layout.catalog.timers.clone()
    }

    /// For each object, the others that are `IMMUNE` to it.
    fn blockers(&self) -> Vec<Vec<ObjectId>> {
        let objects = &self.sheet.holdable.objects;
        let mut blockers = vec![Vec::new(); objects.len()];
        for (id, object) in (0..).zip(objects) {
            object.blocked.iter().filter(|&&other| other != id).for_each(|&other| blockers[other as usize].push(id));
        }
        blockers
    }

    fn immunity(&mut self, id: ObjectId, blockers: &[ObjectId]) -> Extras {
        let all = &self.sheet.holdable.objects[id as usize].blocked;
        let others: Vec<ObjectId> = all.iter().copied().filter(|&other| other != id).collect();
        let blockers = self.links(blockers);
        let blocked = self.links(&others);
        Extras {
            blockers: blockers.start,
            blockers_end: blockers.end,
            blocked: blocked.start,
            blocked_end: blocked.end,
            blocks_itself: all.contains(&id).into(),
            ..Extras::NONE
        }
    }

    pub(super) fn links(&mut self, links: &[u32]) -> Range<u32> {
        let first = if links.is_empty() { 0 } else { self.layout.catalog.links.len() as u32 / 4 };
        write(&mut self.layout.catalog.links, links);
        first..first + links.len() as u32
    }

    pub(super) fn cells(&mut self, count: usize) -> u32 {
        self.layout.cell_count += count;
        if count == 0 { NONE } else { (self.layout.cell_count - count) as u32 }
    }
}
