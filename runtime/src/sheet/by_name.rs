//! [`Sheet`] and [`Objects`] for generated sheets, which only say where things are.

use super::{Names, Objects, Sheet, State, names};
use crate::objects::catalog::Breakdowns;
use crate::objects::{Contents, Object};
use crate::{Error, Value, case};

/// The stats of a generated sheet, by their positions.
pub trait Stats: Contents<Bytes = &'static [u8]> {
    /// As they were declared.
    const NAMES: &'static [&'static str];

    /// What `explain` replays.
    const BREAKDOWNS: &'static Breakdowns<&'static [u8]> = &Breakdowns { stacks: &[], lines: &[], pairs: &[] };

    /// The position of the stat called `name`. Among few stats, each is simply tried.
    #[inline]
    fn position(name: &str) -> Option<usize> {
        crate::table::spelling::among_few(name, Self::NAMES)
    }

    /// The value of a stat.
    fn value(&self, position: usize) -> Value;

    /// Hands each amount of a stat's breakdown that comes from a formula to `note`, with the position of its line.
    fn note_amounts(&self, _position: usize, _note: &mut impl FnMut(u32, Value)) -> Option<()> {
        Some(())
    }
}

/// A generated sheet.
pub trait Generated {
    /// Its inputs, its stats and what it holds.
    type Values: Stats;

    /// Its state.
    fn state(&self) -> &State<Self::Values>;

    /// [`Sheet::set`].
    fn set_by_name(&mut self, name: &str, value: Value) -> Result<(), Error>;
}

impl<S: Generated> Sheet for S {
    #[inline]
    fn get(&self, name: &str) -> Option<Value> {
        Some(self.state().values().value(S::Values::position(name)?))
    }

    #[inline]
    fn set(&mut self, name: &str, value: Value) -> Result<(), Error> {
        self.set_by_name(name, value)
    }

    #[inline]
    fn names(&self) -> Names {
        names(S::Values::NAMES)
    }

    #[cfg(feature = "alloc")]
    #[inline]
    fn explain(&self, name: &str) -> Option<crate::explain::Explanation> {
        let values = self.state().values();
        let position = S::Values::position(name)?;
        let mut notes = crate::explain::Notes::default();
        values.note_amounts(position, &mut |line, amount| notes.add(line, amount))?;
        let stat = crate::Text::from_static(S::Values::NAMES[position]);
        Some(crate::explain::explain(values, S::Values::BREAKDOWNS, position, stat, values.value(position), &notes))
    }
}

/// A generated sheet that has scopes.
pub trait WithScopes: Generated {
    /// Its state, for changing.
    fn state_mut(&mut self) -> &mut State<Self::Values>;

    /// A local of the active object in `row` of a scope. Both are given by their positions.
    fn local_at(&self, _scope: usize, _local: usize, _row: usize) -> Option<Value> {
        None
    }
}

impl<S: WithScopes> Objects for S {
    #[inline]
    fn grant_named(&mut self, scope: &str, name: &str) -> Result<(), Error> {
        let object = self.state().find(scope, name)?;
        self.state_mut().add(object)
    }

    #[inline]
    fn revoke_named(&mut self, scope: &str, name: &str) -> Result<(), Error> {
        let object = self.state().find(scope, name)?;
        self.state_mut().remove(object)
    }

    #[inline]
    fn for_each_granted(&self, visit: &mut dyn FnMut(Object, u32)) {
        self.state().held().for_each(|(object, stacks)| visit(object, stacks));
    }

    #[inline]
    fn local_names(&self, scope: &str) -> Option<Names> {
        S::Values::SCOPES.iter().find(|known| case::same_name(known.name, scope)).map(|scope| names(scope.locals))
    }

    #[inline]
    fn local(&self, scope: &str, name: &str, local: &str) -> Option<Value> {
        let position = S::Values::SCOPES.iter().position(|known| case::same_name(known.name, scope))?;
        let scope = &S::Values::SCOPES[position];
        let row =
            (scope.row)(name).filter(|&row| self.state().values().view().has(scope.objects.start + row as u32))?;
        self.local_at(position, scope.locals.iter().position(|known| case::same_name(known, local))?, row)
    }
}
