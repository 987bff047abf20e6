//! Granting and revoking.

use super::edit::{Claim, Edit};
use super::{Change, Contents};
use crate::Error;
use crate::error::Cause;
use crate::sheet::State;

impl<Values: Contents> State<Values> {
    /// Adds to blank values what the rules themselves grant.
    #[inline]
    pub fn with_granted(mut values: Values) -> Values {
        let mut dirty = values.clean();
        Edit::new(&mut values, &mut dirty).grant_always();
        values
    }

    /// Grants an object, adds a stack of it, or restarts its duration.
    #[inline(always)]
    pub fn grant(&mut self, object: u32) -> Result<(), Error> {
        self.values.requirement(object)?;
        if self.values.view().catalog.object(object).1 == 0 {
            self.toggle(object, true)?;
        } else {
            self.grant_with_traits(object)?;
        }
        self.values.follow(Change::Granted(object));
        Ok(())
    }

    /// Takes back one of the game's grants of an object, if there is any.
    #[inline(always)]
    pub fn revoke(&mut self, object: u32) -> Result<(), Error> {
        if self.values.view().catalog.object(object).1 == 0 {
            self.toggle(object, false)?;
        } else {
            self.revoke_with_traits(object)?;
        }
        self.values.follow(Change::Revoked(object));
        Ok(())
    }

    /// Makes a plain object act or stop acting.
    #[inline]
    fn toggle(&mut self, object: u32, is_held: bool) -> Result<(), Error> {
        if self.values.view().has(object) == is_held {
            return Ok(());
        }
        let mut dirty = self.values.clean();
        let before = u32::from(!is_held);
        let after = u32::from(is_held);
        Edit::new(&mut self.values, &mut dirty).act(object, before, after);
        self.commit(dirty.as_ref(), move |values| {
            let mut dirty = values.clean();
            Edit::new(values, &mut dirty).act(object, after, before);
        })
    }

    #[inline]
    fn grant_with_traits(&mut self, object: u32) -> Result<(), Error> {
        let view = self.values.view();
        let traits = self.values.view().catalog.traits_of(object);
        self.refuse_item(object)?;
        let count = view.own(object, &traits).saturating_add(1).min(traits.most);
        let claim = Claim { object, count, ticks: traits.duration };
        match view.object_in(traits.choice_cell).filter(|&chosen| chosen != object) {
            Some(chosen) => self.replace_claim(Claim::none(chosen), claim),
            None => self.change_claim(claim),
        }
    }

    #[inline]
    fn revoke_with_traits(&mut self, object: u32) -> Result<(), Error> {
        let view = self.values.view();
        let traits = self.values.view().catalog.traits_of(object);
        self.refuse_item(object)?;
        let count = view.own(object, &traits).saturating_sub(1);
        self.change_claim(Claim { object, count, ticks: if count > 0 { view.cell(traits.timer_cell) } else { 0 } })
    }

    #[inline(always)]
    fn refuse_item(&self, object: u32) -> Result<(), Error> {
        if !self.values.view().catalog.traits_of(object).is_item() {
            return Ok(());
        }
        Err(Cause::IsAnItem.error(&[self.name_of(object)]))
    }

    #[inline(always)]
    fn change_claim(&mut self, claim: Claim) -> Result<(), Error> {
        let mut dirty = self.values.clean();
        let old = Edit::new(&mut self.values, &mut dirty).claim(claim);
        self.commit(dirty.as_ref(), move |values| _ = set_claims(values, [old]))
    }

    /// Grants a member of an `EXCLUSIVE` scope in place of another.
    #[inline(never)]
    fn replace_claim(&mut self, leaving: Claim, joining: Claim) -> Result<(), Error> {
        let (dirty, [left, joined]) = set_claims(&mut self.values, [leaving, joining]);
        self.commit(dirty.as_ref(), move |values| _ = set_claims(values, [joined, left]))
    }
}

/// Gives the steps that must run, and the claims that were replaced.
fn set_claims<Values: Contents, const N: usize>(
    values: &mut Values,
    claims: [Claim; N],
) -> (Values::Dirty, [Claim; N]) {
    let mut dirty = values.clean();
    let old = claims.map(|claim| Edit::new(values, &mut dirty).claim(claim));
    (dirty, old)
}
