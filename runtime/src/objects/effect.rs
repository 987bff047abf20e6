//! An object with values and a time of the game's choosing, as the game's code holds it.

use super::{Given, Held, Request, Scope, ScopeOf};
use crate::error::Cause;
use crate::{Error, Value};
use core::fmt::{self, Debug, Formatter};

/// One grant or installed piece of an object of the scope `S`.
///
/// A scope with parameters has a type of its own around this, with a getter and a `with_…` for each.
#[derive(Clone, Copy)]
pub struct Effect<S: Scope> {
    object: S,
    /// A bit for each parameter whose value is not just its default. To revoke, the others can be anything.
    chosen: u16,
    /// 0 leaves it to the rules.
    ticks: u32,
    values: S::Given,
}

impl<S: Scope> Effect<S> {
    /// Its object.
    #[inline(always)]
    pub fn object(self) -> S {
        self.object
    }

    /// How many ticks it had left in its sheet, or was told to last.
    #[inline(always)]
    pub fn ticks_left(self) -> Option<u32> {
        (self.ticks > 0).then_some(self.ticks)
    }

    /// The same, lasting so many ticks in place of its `DURATION`, and at least 1.
    #[inline(always)]
    #[must_use]
    pub fn lasting(self, ticks: u32) -> Self {
        Self { ticks: ticks.max(1), ..self }
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn word(self, parameter: usize) -> u64 {
        self.values.as_ref()[parameter]
    }

    /// The name and the value of each parameter that was given one.
    #[cfg(feature = "serde")]
    pub(crate) fn chosen(self) -> impl Iterator<Item = (&'static str, Value)> {
        self.values().enumerate().filter(move |(position, _)| self.chosen >> position & 1 != 0).map(|(_, named)| named)
    }

    fn values(self) -> impl Iterator<Item = (&'static str, Value)> {
        S::PARAMETERS.iter().enumerate().map(move |(position, &name)| (name, S::__value(position, self.word(position))))
    }

    /// `object` with the value that `find` has for the name of each parameter, unless one has another format.
    #[doc(hidden)]
    #[inline]
    pub fn filled(object: S, find: impl Fn(&str) -> Option<Value>) -> Option<Self> {
        let mut found = S::PARAMETERS.iter().enumerate().filter_map(|(position, name)| Some((position, find(name)?)));
        found.try_fold(Self::from(object), |effect, (position, value)| {
            Some(effect.with_word(position, S::__word(position, &value)?))
        })
    }

    /// The same with a value for the parameter called `name`, unless there is none or it has another format.
    pub fn with_named(self, name: &str, value: &Value) -> Option<Self> {
        let position = S::PARAMETERS.iter().position(|known| crate::case::same_name(known, name))?;
        Some(self.with_word(position, S::__word(position, value)?))
    }

    #[doc(hidden)]
    #[inline(always)]
    #[must_use]
    pub fn with_word(mut self, parameter: usize, word: u64) -> Self {
        self.values.as_mut()[parameter] = word;
        self.chosen |= 1 << parameter;
        self
    }

    /// What `sheet` holds as `held`.
    #[inline]
    pub(crate) fn of<Sheet, Values: Given>(mut held: Held<Values>, sheet: &Sheet) -> Self
    where
        S: ScopeOf<Sheet>,
    {
        S::outgoing(held.values.as_mut(), sheet);
        let mut values = S::Given::ZEROS;
        values.as_mut().iter_mut().zip(held.values.as_ref()).for_each(|(own, &word)| *own = word);
        let chosen = ((1_u32 << values.as_ref().len()) - 1) as u16;
        Self { object: S::from_number(held.object, sheet), chosen, ticks: held.ticks, values }
    }
}

/// With the default of each parameter.
impl<S: Scope> From<S> for Effect<S> {
    #[inline(always)]
    fn from(object: S) -> Self {
        Self { object, chosen: 0, ticks: 0, values: S::__DEFAULTS }
    }
}

impl<S: Scope> PartialEq for Effect<S> {
    fn eq(&self, other: &Self) -> bool {
        self.object.__row() == other.object.__row() && self.ticks == other.ticks && self.values == other.values
    }
}

impl<S: Scope + Debug> Debug for Effect<S> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Effect");
        fields.field("object", &self.object);
        for (name, value) in self.values() {
            fields.field(name, &format_args!("{value}"));
        }
        fields.field("ticks_left", &self.ticks_left()).finish()
    }
}

/// What a sheet can be granted or given to install: an object, or an effect of one.
///
/// Generated code implements it, and games must not: it may gain methods.
#[diagnostic::on_unimplemented(message = "a `{Self}` is no object of a scope, nor an effect of one")]
pub trait Grantable: Copy {
    /// The scope of its object.
    type Scope: Scope;

    #[doc(hidden)]
    fn __effect(self) -> Effect<Self::Scope>;
}

impl<S: Scope> Grantable for S {
    type Scope = S;

    #[inline(always)]
    fn __effect(self) -> Effect<S> {
        self.into()
    }
}

impl<S: Scope> Grantable for Effect<S> {
    type Scope = S;

    #[inline(always)]
    fn __effect(self) -> Self {
        self
    }
}

/// Gives an object a time of the game's choosing.
pub trait Lasting: Scope {
    /// This object, lasting so many ticks in place of its `DURATION`, and at least 1.
    #[inline(always)]
    fn lasting(self, ticks: u32) -> Self::Effect {
        Effect::from(self).lasting(ticks).into()
    }
}

impl<S: Scope> Lasting for S {}

/// What the game's code asks of `sheet`.
#[inline(always)]
pub fn known<Sheet, Values: Given, G: Grantable<Scope: ScopeOf<Sheet>>>(
    asked: G,
    sheet: &Sheet,
) -> Result<Request<Values>, Error> {
    let Effect { object, chosen, ticks, values } = asked.__effect();
    let object = object.number(sheet).ok_or_else(|| Cause::ObjectReloaded.error(&[]))?;
    let mut request = Request { object, values: Values::ZEROS, chosen: chosen.into(), ticks };
    request.values.as_mut().iter_mut().zip(values.as_ref()).for_each(|(word, &own)| *word = own);
    G::Scope::incoming(&mut request, sheet).map(|()| request)
}
