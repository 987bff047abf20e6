//! A sheet → a save.

use super::{Exact, Input, Inputs, Name, Save, Saveable, SavedModifier, SavedObject, SavedPiece, SavedValue, VERSION};
use crate::Error;
use crate::error::Cause;
use crate::objects::catalog::{COMPUTED, Parameter, Pool};
use crate::objects::{Held, to_value};
use crate::sheet::State;
use alloc::borrow::Cow;
use alloc::vec::Vec;

impl<Values: Inputs> State<Values> {
    /// The state of the sheet called `sheet`.
    ///
    /// # Errors
    /// If it holds a piece that is not a `P`, which would be lost.
    pub fn save<P: Saveable>(&self, sheet: &str) -> Result<Save<P>, Error> {
        Ok(Save {
            version: VERSION,
            sheet: Cow::Owned(sheet.into()),
            inputs: self.saved_inputs().chain(self.saved_pools()).collect(),
            objects: self.values.view().all_effects().map(|effect| self.saved_object(effect)).collect(),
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

    pub(super) fn saved_inputs(&self) -> impl Iterator<Item = (Name, SavedValue)> {
        let input = |(declared, input): (&Input, u32)| Some((declared.name.to_cow(), self.values.input(input)?.into()));
        self.values.declared().iter().zip(0..).filter_map(input)
    }

    pub(super) fn saved_pools(&self) -> impl Iterator<Item = (Name, SavedValue)> {
        let view = self.values.view();
        let pools = Pool::all(view.catalog).zip(0..);
        pools.map(move |(pool, number)| {
            (self.values.label(pool.name).to_cow(), SavedValue::Number(Exact(view.level(number))))
        })
    }

    pub(super) fn saved_values(&self, effect: Held<Values::Given>) -> impl Iterator<Item = (Name, SavedValue)> {
        let catalog = self.values.view().catalog;
        catalog.parameters_of(&catalog.traits_of(effect.object)).zip(0..).map(move |(parameter, position)| {
            let name = self.values.label(Parameter::read(catalog, parameter).name).to_cow();
            (name, to_value(&self.values, parameter, effect.values.as_ref()[position]).into())
        })
    }

    fn saved_object(&self, effect: Held<Values::Given>) -> SavedObject {
        let object = self.values.object(effect.object);
        let traits = self.values.view().catalog.traits_of(effect.object);
        let (scope, name) = object.parts();
        let period = Some(effect.place).filter(|&period| period > 0 && !traits.is_item());
        SavedObject {
            scope: scope.to_cow(),
            name: name.to_cow(),
            slot: traits.is_item().then(|| self.saved_slot(effect.place)),
            count: effect.count,
            ticks_left: Some(effect.ticks).filter(|&ticks| ticks > 0),
            has_own_time: traits.duration == COMPUTED || effect.ticks.max(period.unwrap_or(0)) > traits.duration,
            period,
            values: self.saved_values(effect).collect(),
        }
    }

    /// Those of pieces come back with their pieces.
    pub(super) fn saved_modifiers(&self) -> Vec<SavedModifier> {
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

    pub(super) fn saved_pieces<P: Saveable>(&self) -> Result<Vec<SavedPiece<P>>, Error> {
        let saved = self.held_pieces().iter().map(|held| {
            let lost = || Cause::UnsavedPiece.error(&[held.name.clone().into()]);
            let piece = (&*held.piece as &dyn core::any::Any).downcast_ref::<P>().ok_or_else(lost)?.clone();
            Ok(SavedPiece { slot: self.saved_slot(held.slot), count: held.count, piece, id: held.id })
        });
        saved.collect()
    }
}
