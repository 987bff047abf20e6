//! A sheet → a save.

use super::{Exact, Input, Inputs, Name, Save, Saveable, SavedModifier, SavedObject, SavedPiece, VERSION};
use crate::Error;
use crate::error::Cause;
use crate::sheet::State;
use alloc::borrow::Cow;
use alloc::vec::Vec;

impl<Values: Inputs> State<Values> {
    /// The state of the sheet called `sheet`.
    ///
    /// # Errors
    /// If it holds a piece that is not a `P`, which would be lost.
    pub fn save<P: Saveable>(&self, sheet: &str) -> Result<Save<P>, Error> {
        let input = |(declared, input): (&Input, u32)| Some((declared.name.to_cow(), self.values.input(input)?.into()));
        Ok(Save {
            version: VERSION,
            sheet: Cow::Owned(sheet.into()),
            inputs: self.values.declared().iter().zip(0..).filter_map(input).collect(),
            objects: self.saved_objects(),
            modifiers: self.saved_modifiers(),
            pieces: self.saved_pieces()?,
            next_piece: self.values.additions().map_or(0, |additions| additions.next_piece),
        })
    }

    /// The label at `index` among those from `first` on.
    fn saved_name(&self, first: u32, index: u32) -> Name {
        self.values.label(first + index).to_cow()
    }

    fn saved_slot(&self, slot: u32) -> Name {
        self.saved_name(self.values.view().catalog.slots.start, slot)
    }

    /// What the game itself has granted, and the items in each slot.
    fn saved_objects(&self) -> Vec<SavedObject> {
        let view = self.values.view();
        let mut objects = Vec::new();
        for number in view.active() {
            let object = self.values.object(number);
            let traits = view.catalog.traits_of(number);
            let (scope, name) = object.parts();
            let granted = (!traits.is_item()).then(|| (None, view.own(number, &traits)));
            let installed = view.catalog.places(&traits).map(|place| (Some(place.slot), view.cells[place.cell]));
            let held = granted.into_iter().chain(installed).filter(|&(_, count)| count > 0);
            objects.extend(held.map(|(slot, count)| SavedObject {
                scope: scope.to_cow(),
                name: name.to_cow(),
                slot: slot.map(|slot| self.saved_slot(slot)),
                count,
                ticks_left: view.ticks_left(number),
            }));
        }
        objects
    }

    /// Those of pieces come back with their pieces.
    fn saved_modifiers(&self) -> Vec<SavedModifier> {
        let all = self.values.additions().map_or(&[][..], |additions| &additions.modifiers);
        let saved = all.iter().filter(|modifier| modifier.piece.is_none()).map(|modifier| SavedModifier {
            source: modifier.source.to_cow(),
            stat: self.saved_name(self.values.view().catalog.open.start, modifier.variable),
            operation: modifier.operation,
            amount: Exact(modifier.amount),
            kind: modifier.kind.as_ref().map(|kind| kind.to_cow()),
            priority: modifier.priority,
        });
        saved.collect()
    }

    fn saved_pieces<P: Saveable>(&self) -> Result<Vec<SavedPiece<P>>, Error> {
        let saved = self.held_pieces().iter().map(|held| {
            let lost = || Cause::UnsavedPiece.error(&[held.name.clone().into()]);
            let piece = held.piece.downcast_ref::<P>().ok_or_else(lost)?.clone();
            Ok(SavedPiece { slot: self.saved_slot(held.slot), count: held.count, piece, id: held.id })
        });
        saved.collect()
    }
}
