//! The traits of generated handles.

use super::{Effect, Given, Request};
use crate::{Error, Value};
use core::ops::Range;

/// A kind of object, such as `Race` or `Buff`.
///
/// Generated code implements it, and games must not: it may gain methods.
pub trait Scope: Copy + 'static {
    /// The scope's name as it was declared.
    const NAME: &'static str;

    /// One of its objects with values and a time, such as `BuffEffect`.
    type Effect: super::Grantable<Scope = Self> + From<Effect<Self>>;

    #[doc(hidden)]
    type Given: Given;

    #[doc(hidden)]
    const __DEFAULTS: Self::Given = Given::ZEROS;

    /// The names of its parameters, as they were declared.
    const PARAMETERS: &'static [&'static str] = &[];

    /// Each former name of a parameter, with the present one.
    #[doc(hidden)]
    const __FORMER_PARAMETERS: &'static [(&'static str, &'static str)] = &[];

    /// A parameter's value as it is shown and saved.
    #[doc(hidden)]
    fn __value(_parameter: usize, _word: u64) -> Value {
        Value::Boolean(false)
    }

    /// The inverse, unless `value` has another format.
    #[doc(hidden)]
    fn __word(_parameter: usize, _value: &Value) -> Option<u64> {
        None
    }

    /// The object with this key, ignoring case.
    fn get(key: &str) -> Option<Self>;

    #[doc(hidden)]
    fn __row(self) -> u32;

    #[doc(hidden)]
    fn __from_row(row: u32) -> Self;
}

/// A scope whose objects the sheet `S` can hold.
///
/// Generated code implements it, and games must not: it may gain methods.
#[diagnostic::on_unimplemented(
    message = "the sheet `{S}` cannot hold a `{Self}`",
    note = "a sheet holds the objects of the scopes that `DYNAMICSCOPE` declares under its `SHEET` line"
)]
pub trait ScopeOf<S>: Scope {
    /// The local variables of one granted object.
    type Locals<'a>
    where
        S: 'a;

    /// The numbers that the scope's objects have in the sheet.
    #[doc(hidden)]
    fn objects(sheet: &S) -> Range<u32>;

    /// `None` if the sheet's live rules lack this object.
    #[doc(hidden)]
    #[inline(always)]
    fn number(self, sheet: &S) -> Option<u32> {
        Some(Self::objects(sheet).start + self.__row())
    }

    #[doc(hidden)]
    #[inline(always)]
    fn from_number(number: u32, sheet: &S) -> Self {
        Self::__from_row(number - Self::objects(sheet).start)
    }

    /// Turns values from the form that the game was compiled with into that of the sheet's live rules.
    #[doc(hidden)]
    #[inline(always)]
    fn incoming<Values: Given>(_request: &mut Request<Values>, _sheet: &S) -> Result<(), Error> {
        Ok(())
    }

    /// The opposite.
    #[doc(hidden)]
    #[inline(always)]
    fn outgoing(_values: &mut [u64], _sheet: &S) {}

    #[doc(hidden)]
    fn locals(self, sheet: &S) -> Self::Locals<'_>;
}

/// The generated `Slot` type.
pub trait SlotHandle: Copy + 'static {
    #[doc(hidden)]
    fn number(self) -> u32;

    #[doc(hidden)]
    fn from_number(number: u32) -> Self;
}

/// The groups of one scope, such as `BuffGroup`.
///
/// Generated code implements it, and games must not: it may gain methods.
pub trait Group: Copy {
    /// The scope whose objects are its members.
    type Scope: Scope;

    /// Its name as it was written.
    fn name(self) -> &'static str;
}
