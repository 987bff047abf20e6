//! Which effects a sheet keeps in its list and not in cells of their own, and how long that list can get.

use crate::check::Sheet;
use crate::program::Room;
use crate::program::schema::Object;
use rules_runtime::objects::{MOST_PIECES, Stacking};

/// With more cells than this for its objects, a sheet's size would follow the rules and not what it holds.
const MOST_CELLS: usize = 256;
/// The same for their bits.
const MOST_BITS: usize = 8192;
/// A list of effects that cannot get larger than this is all in place.
const BYTES_IN_PLACE: usize = 1024;
/// Of a longer one, this many effects are, besides the pieces that the slots can hold.
const USUAL_EFFECTS: usize = 6;

fn is_item(object: &Object) -> bool {
    !object.slots.is_empty()
}

/// Whether the objects that act are better kept in a list than as bits.
pub(super) fn is_sparse(sheet: &Sheet) -> bool {
    let count = sheet.holdable.objects.len();
    count > MOST_BITS && sheet.holdable.always.len() * (u32::BITS as usize) < count
}

/// For each object, whether its effects are in the list. Those that can be held without acting are.
pub(super) fn listed(sheet: &Sheet, is_held_back: impl Fn(usize) -> bool) -> Vec<bool> {
    let objects = &sheet.holdable.objects;
    let cells = |object: &Object| usize::from(object.most > 1) + usize::from(object.duration > 0) + object.slots.len();
    let are_too_many = objects.iter().map(cells).sum::<usize>() > MOST_CELLS;
    let is_listed = |(id, object): (usize, &Object)| {
        !sheet.stats.scopes.of_object(id as u32).kind.parameters.is_empty()
            || object.stacking == Stacking::Decay
            || object.stacking == Stacking::Separate && !is_item(object)
            || is_held_back(id)
            || are_too_many && cells(object) > 0
    };
    objects.iter().enumerate().map(is_listed).collect()
}

/// The room for the effects of the `listed` objects, if there are any.
pub(super) fn room(sheet: &Sheet, listed: &[bool]) -> Option<Room> {
    let mut granted = Some(0_usize);
    let mut pieces = vec![Some(0_usize); sheet.holdable.slots.len()];
    for scope in sheet.stats.scopes.iter() {
        let objects =
            scope.objects.clone().filter(|&id| listed[id as usize]).map(|id| &sheet.holdable.objects[id as usize]);
        for object in objects.take(if scope.is_exclusive { 1 } else { usize::MAX }) {
            // Pieces that are alike are one effect.
            let kinds = scope.kind.parameters.is_empty().then_some(1);
            object.slots.iter().for_each(|&slot| pieces[slot as usize] = sum(pieces[slot as usize], kinds));
            let separate = (object.most < MOST_PIECES).then_some(object.most as usize);
            let effects = if object.stacking == Stacking::Separate { separate } else { Some(1) };
            granted = if is_item(object) { granted } else { sum(granted, effects) };
        }
    }
    let in_slots = pieces.into_iter().zip(&sheet.holdable.slots).map(|(pieces, size)| {
        let size = size.map_or(Some(0.0), |size| sheet.variables[size].constant_start()).map(|size| size as usize);
        pieces.into_iter().chain(size).min()
    });
    let installed = in_slots.fold(Some(0), sum);
    let most = sum(granted, installed);
    let values = sheet.stats.scopes.iter().map(|scope| scope.kind.parameters.len()).max().unwrap_or(0);
    let in_place = BYTES_IN_PLACE / ((2 + values) * size_of::<u64>());
    let few = |count: Option<usize>| count.unwrap_or(USUAL_EFFECTS);
    let usual = most
        .filter(|&most| most <= in_place)
        .unwrap_or(few(granted).min(USUAL_EFFECTS) + few(installed).min(in_place / 2));
    listed.contains(&true).then_some(Room { usual, most })
}

/// `None` stands for any number.
fn sum(a: Option<usize>, b: Option<usize>) -> Option<usize> {
    a?.checked_add(b?)
}
