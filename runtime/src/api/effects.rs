//! What every sheet with scopes can do with effects.

use crate::Error;
#[cfg(feature = "alloc")]
use crate::explain::{self, About, Explanation};
use crate::objects::{Contents, Effect, Grantable, Group, Removed, Scope, ScopeOf, known};
use crate::sheet::{Stateful, WithScopes};
#[cfg(feature = "alloc")]
use alloc::string::String;

/// The effects in a sheet, and what its rules say of an object. Every sheet with scopes has it.
pub trait Effects: Stateful {
    /// The game's own grants and pieces of one scope, in the order of their objects. Stacks are one effect.
    #[inline]
    fn effects<S: ScopeOf<Self>>(&self) -> impl Iterator<Item = S::Effect> {
        let objects = S::objects(self);
        let held = self.__state().values().view().all_effects().filter(move |held| objects.contains(&held.object));
        held.flat_map(|held| each::<Self, S>(self, held))
    }

    /// The effects of one scope that left this sheet in a `tick` or a `swap`.
    fn lost<S: ScopeOf<Self>>(&self, removed: &Removed<Self::Values>) -> impl Iterator<Item = S::Effect> {
        let objects = S::objects(self);
        removed
            .effects()
            .filter(move |held| objects.contains(&held.object))
            .flat_map(|held| each::<Self, S>(self, held))
    }

    /// Tries a grant, or one piece of an item, on a copy of the sheet.
    ///
    /// # Errors
    /// With the reason why it would be refused.
    fn accepts<G: Grantable<Scope: ScopeOf<Self>>>(&self, object: G) -> Result<(), Error> {
        self.__state().clone().add(known(object, self)?)
    }

    /// Grants `count` stacks or separate effects as one change.
    ///
    /// # Errors
    /// As for `grant`.
    fn grant_stacks<G: Grantable<Scope: ScopeOf<Self>>>(&mut self, object: G, count: u32) -> Result<(), Error> {
        let request = known(object, self)?;
        self.__state_mut().grant_several(request, count)
    }

    /// Takes out all of the game's grants and pieces in a `GROUP`, and tells how many stacks and pieces those were.
    ///
    /// # Errors
    /// If a limit would break, or a rule faults. The sheet is then unchanged.
    fn revoke_group<G: Group<Scope: ScopeOf<Self>>>(&mut self, group: G) -> Result<u32, Error> {
        let objects = G::Scope::objects(self);
        self.__state_mut().revoke_group(objects, group.name())
    }

    /// An object's `EXPLANATION` with its holes filled, or else nothing.
    ///
    /// An object that is given no values has those of its only effect in this sheet, or else the defaults.
    ///
    /// # Errors
    /// If a hole faults.
    #[cfg(feature = "alloc")]
    fn describe<G: Grantable<Scope: ScopeOf<Self>>>(&self, object: G) -> Result<String, Error> {
        self.__state().describe(known(object, self)?, "")
    }

    /// [`Effects::describe`] in a language, or else as it was written.
    ///
    /// # Errors
    /// If a hole faults.
    #[cfg(feature = "alloc")]
    fn describe_in<G: Grantable<Scope: ScopeOf<Self>>>(
        &self,
        object: G,
        language: impl crate::table::Language,
    ) -> Result<String, Error> {
        self.__state().describe(known(object, self)?, language.code())
    }

    /// What this sheet's rules say of an object: its duration, slots, groups and modifiers.
    ///
    /// # Errors
    /// If its `DURATION` faults.
    #[cfg(feature = "alloc")]
    fn about<G: Grantable<Scope: ScopeOf<Self>>>(&self, object: G) -> Result<About, Error> {
        self.__state().about(known(object, self)?)
    }

    /// How a local of an object came to its value, if that acts and has such a local.
    #[cfg(feature = "alloc")]
    fn explain_local<S: ScopeOf<Self>>(&self, object: S, local: &str) -> Option<Explanation> {
        explain::explain_local(self.__state().values(), object.number(self)?, local)
    }
}

impl<S: WithScopes> Effects for S {}

/// Pieces that are alike are held as one, but each is an effect.
#[inline]
fn each<Sheet: Stateful, S: ScopeOf<Sheet>>(
    sheet: &Sheet,
    held: crate::objects::Held<<Sheet::Values as Contents>::Given>,
) -> impl Iterator<Item = <S as Scope>::Effect> + use<Sheet, S> {
    let is_item = sheet.__state().values().view().catalog.traits_of(held.object).is_item();
    core::iter::repeat_n(Effect::<S>::of(held, sheet).into(), if is_item { held.count as usize } else { 1 })
}
