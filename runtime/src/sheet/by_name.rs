//! [`Sheet`] and [`Objects`] for generated sheets, which only say where things are.

use super::{Inspect, Names, Objects, Sheet, State, Stateful, names};
use crate::objects::catalog::Breakdowns;
use crate::objects::{Contents, Object, Terms};
use crate::{Error, Text, Value, case};

/// The stats of a generated sheet, by their positions.
pub trait Stats: Contents<Bytes = &'static [u8]> {
    /// As they were declared.
    const NAMES: &'static [&'static str];

    /// What `explain` replays.
    const BREAKDOWNS: &'static Breakdowns<&'static [u8]> = &Breakdowns::EMPTY;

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

    /// A local of the active object in `row` of a scope. Both are given by their positions.
    fn local_at(&self, _scope: usize, _local: usize, _row: usize) -> Option<Value> {
        None
    }

    /// [`Inspect::explanation`].
    fn explanation(_object: u32, _language: &str) -> Option<&'static str> {
        None
    }

    /// [`Inspect::note_holes`].
    fn note_holes(&self, _object: u32, _given: &Self::Given, _note: &mut impl FnMut(u32, Value)) -> Result<(), Error> {
        Ok(())
    }
}

impl<Values: Stats> Inspect for Values {
    #[inline]
    fn breakdowns(&self) -> &Breakdowns<Self::Bytes> {
        Self::BREAKDOWNS
    }

    #[inline]
    fn stat_count(&self) -> usize {
        Self::NAMES.len()
    }

    #[inline]
    fn stat_position(&self, name: &str) -> Option<usize> {
        Self::position(name)
    }

    #[inline]
    fn stat_name(&self, position: usize) -> Text {
        Text::from_static(Self::NAMES[position])
    }

    #[inline]
    fn stat_value(&self, position: usize) -> Value {
        self.value(position)
    }

    #[inline]
    fn local_value(&self, object: u32, local: &str) -> Option<Value> {
        let position = Self::SCOPES.iter().position(|scope| object < scope.objects.end)?;
        let scope = &Self::SCOPES[position];
        let local = scope.locals.iter().position(|known| case::same_name(known, local))?;
        self.view().has(object).then(|| self.local_at(position, local, (object - scope.objects.start) as usize))?
    }

    #[inline]
    fn note_amounts(&self, position: usize, note: &mut impl FnMut(u32, Value)) -> Option<()> {
        Stats::note_amounts(self, position, note)
    }

    fn explanation(&self, object: u32, language: &str) -> Option<Text> {
        <Self as Stats>::explanation(object, language).map(Text::from_static)
    }

    fn note_holes(&self, object: u32, given: &Self::Given, note: &mut impl FnMut(u32, Value)) -> Result<(), Error> {
        Stats::note_holes(self, object, given, note)
    }
}

/// A generated sheet.
pub trait Generated: Clone {
    /// Its inputs, its stats and what it holds.
    type Values: Stats;

    /// Its state.
    fn state(&self) -> &State<Self::Values>;

    /// Its state, for changing.
    fn state_mut(&mut self) -> &mut State<Self::Values>;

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
        crate::explain::explain(self.state().values(), name)
    }
}

impl<S: Generated> Stateful for S {
    type Values = S::Values;

    #[inline(always)]
    fn __state(&self) -> &State<S::Values> {
        self.state()
    }

    #[inline(always)]
    fn __state_mut(&mut self) -> &mut State<S::Values> {
        self.state_mut()
    }
}

/// A generated sheet that has scopes.
pub trait WithScopes: Stateful {
    /// [`Objects::local_names`].
    #[inline]
    fn local_names(&self, scope: &str) -> Option<Names> {
        Self::Values::SCOPES.iter().find(|known| case::same_name(known.name, scope)).map(|scope| names(scope.locals))
    }
}

impl<S: WithScopes> Objects for S {
    #[inline]
    fn grant_named_with(&mut self, scope: &str, name: &str, terms: Terms<'_>) -> Result<(), Error> {
        let request = self.__state().request(scope, name, terms)?;
        self.__state_mut().add(request)
    }

    #[inline]
    fn revoke_named_with(&mut self, scope: &str, name: &str, terms: Terms<'_>) -> Result<(), Error> {
        let request = self.__state().request(scope, name, terms)?;
        self.__state_mut().remove(request)
    }

    #[inline]
    fn for_each_granted(&self, visit: &mut dyn FnMut(Object, u32)) {
        self.__state().held().for_each(|(object, stacks)| visit(object, stacks));
    }

    #[inline]
    fn local_names(&self, scope: &str) -> Option<Names> {
        WithScopes::local_names(self, scope)
    }

    #[inline]
    fn local(&self, scope: &str, name: &str, local: &str) -> Option<Value> {
        let values = self.__state().values();
        values.local_value(values.find(scope, name)?, local)
    }
}
