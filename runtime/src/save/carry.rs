//! A sheet → the same sheet under reloaded rules. It is saved and loaded, with the game's pieces handed across.

use super::load::{NO_SUCH_INPUT, Purpose, compute, place};
use super::{Inputs, LoadError, NoPieces};
use crate::Error;
use crate::error::{Cause, OwnedSite};
use crate::objects::{Edit, Modifier, insert_modifier};
use crate::sheet::State;
use alloc::string::{String, ToString};
use alloc::vec;

impl<Values: Inputs> State<Values> {
    /// This state in `blank` values of other rules, unless a part of it would be lost.
    /// `defaults` are blank values of its own.
    pub fn carried_into(&self, blank: Values, defaults: Values) -> Result<Self, Error> {
        let mut bare = self.clone();
        let additions =
            bare.values.additions_mut().map(|additions| (core::mem::take(&mut additions.pieces), additions.next_piece));
        let save = bare.save::<NoPieces>("")?;
        let defaults = Self::blank(defaults).save::<NoPieces>("")?;
        let mut carried = Self::blank(blank);
        let values = &mut carried.values;
        let mut left_out = place(values, &save, Purpose::Reload);
        // An input that was never set takes nothing with it.
        let is_unset = |name: &str| save.inputs.iter().any(|input| input.0 == name && defaults.inputs.contains(input));
        left_out.retain(|part| !(part.is_fitted || part.reason == NO_SUCH_INPUT && is_unset(&part.name)));
        if !left_out.is_empty() {
            let names = vec![LoadError::LeftOut(left_out).to_string()];
            let site = OwnedSite { cause: Cause::SheetKeepsRules, subject: String::new(), place: String::new(), names };
            return Err(site.into_error(&[]));
        }

        let mut dirty = values.clean();
        self.held_pieces().iter().for_each(|held| Edit::new(values, &mut dirty).occupy(held.slot, held.positions));
        if let Some((new, (pieces, next_piece))) = values.additions_mut().zip(additions) {
            new.pieces = pieces;
            new.next_piece = next_piece;
        }
        let first_open = self.values.view().catalog.open.start;
        let applied = self.values.additions().map_or(&[][..], |additions| &additions.modifiers);
        for applied in applied.iter().filter(|applied| applied.piece.is_some()) {
            let stat = self.values.label(first_open + applied.variable);
            let mut modifier = Modifier::new(stat, applied.operation, applied.amount).with_priority(applied.priority);
            modifier.kind.clone_from(&applied.kind);
            insert_modifier(values, &mut dirty, applied.source.clone(), &modifier, applied.stacks, applied.piece)?;
        }
        super::withheld::carry(&self.values, values);
        let levels = super::withheld::refill(&self.values, values);
        compute(&mut carried)?;
        super::withheld::note_cut_pools(&mut carried.values, levels);
        Ok(carried)
    }
}
