//! What the game asks to grant, install or take out: an object, with any values and time of its choosing.

use super::catalog::{COMPUTED, Encoding, Parameter, Traits, joined};
use super::{Contents, Given, Held};
use crate::error::{Cause, name_value};
use crate::sheet::State;
use crate::{Error, Value, case, dice, number};

/// The most parameters of one scope.
pub const MOST_PARAMETERS: usize = 16;

/// An object as the game asks for it.
#[derive(Clone, Copy, Debug)]
pub struct Request<Values> {
    /// Its number in the sheet.
    pub object: u32,
    /// Only those that are `chosen` mean anything.
    pub values: Values,
    /// A bit for each parameter that the game has given a value.
    pub chosen: u32,
    /// How long it lasts, or 0 to leave that to the rules.
    pub ticks: u32,
}

impl<Values: Given> Request<Values> {
    /// With nothing chosen.
    #[inline(always)]
    pub fn plain(object: u32) -> Self {
        Self { object, values: Values::ZEROS, chosen: 0, ticks: 0 }
    }

    /// Whether `effect` has each value that is chosen.
    #[inline(always)]
    pub(super) fn matches(&self, effect: &Held<Values>) -> bool {
        let mut pairs = self.values.as_ref().iter().zip(effect.values.as_ref()).enumerate();
        pairs.all(|(position, (wanted, own))| self.chosen >> position & 1 == 0 || wanted == own)
    }
}

/// The values and the time that the game gives an object by name.
#[derive(Clone, Copy, Debug, Default)]
pub struct Terms<'t> {
    /// Each parameter's name, with its value. A row is given by its key.
    pub values: &'t [(&'t str, Value)],
    /// How long it lasts, in place of its `DURATION`.
    pub ticks: Option<u32>,
}

/// A number as the word of a parameter. Its zero has no sign, so that equal values have equal words.
#[inline(always)]
pub fn number_word(number: f64) -> u64 {
    number::unsigned_zero(number).to_bits()
}

/// The word for `value`, unless that has another format than the parameter with this number.
pub(crate) fn to_word<Values: Contents>(values: &Values, parameter: u32, value: &Value) -> Option<u64> {
    Some(match Parameter::read(values.view().catalog, parameter).encoding() {
        Encoding::Number => number_word(value.as_number()?),
        Encoding::Integer => i64::from(value.as_integer()?) as u64,
        Encoding::Boolean => value.as_boolean()?.into(),
        Encoding::Dice => dice::pack(value.as_dice()?) as u64,
        Encoding::Row => values.row_with_key(parameter, value)? as u64,
    })
}

/// The inverse of [`to_word`].
pub(crate) fn to_value<Values: Contents>(values: &Values, parameter: u32, word: u64) -> Value {
    match Parameter::read(values.view().catalog, parameter).encoding() {
        Encoding::Number => Value::Number(f64::from_bits(word)),
        Encoding::Integer => Value::Number(word as i64 as f64),
        Encoding::Boolean => Value::Boolean(word != 0),
        Encoding::Dice => Value::Dice(dice::unpack(word as i64)),
        Encoding::Row => values.key_of_row(parameter, word as usize),
    }
}

/// The number of the parameter called `name`, among those of an object.
pub(crate) fn find_parameter<Values: Contents>(values: &Values, traits: &Traits, name: &str) -> Option<u32> {
    let catalog = values.view().catalog;
    catalog
        .parameters_of(traits)
        .find(|&number| case::same_name(&values.label(Parameter::read(catalog, number).name), name))
}

impl Parameter {
    /// The least and the greatest number.
    #[inline(always)]
    pub(crate) fn range(&self) -> [f64; 2] {
        [joined(self.least_low, self.least_high), joined(self.greatest_low, self.greatest_high)].map(f64::from_bits)
    }

    /// The number in `word`, if that is one which this parameter cannot be.
    #[inline(always)]
    pub(crate) fn misfit(&self, word: u64) -> Option<f64> {
        let number = match self.encoding() {
            Encoding::Number => f64::from_bits(word),
            Encoding::Integer => word as i64 as f64,
            _ => return None,
        };
        let [least, greatest] = self.range();
        let fits = (least..=greatest).contains(&number)
            || number.is_finite() && number::within(number, least, greatest).is_some();
        (!fits).then_some(number)
    }
}

impl<Values: Contents> State<Values> {
    /// The request that the game makes by name.
    pub fn request(&self, scope: &str, name: &str, terms: Terms<'_>) -> Result<Request<Values::Given>, Error> {
        let object = self.find(scope, name)?;
        let traits = self.values.view().catalog.traits_of(object);
        let first = self.values.view().catalog.parameters_of(&traits).start;
        let mut request: Request<Values::Given> =
            Request { ticks: terms.ticks.map_or(0, |ticks| ticks.max(1)), ..Request::plain(object) };
        for (name, value) in terms.values {
            let unknown = || Cause::UnknownParameter.error(&[self.name_of(object), name_value(name)]);
            let parameter = find_parameter(&self.values, &traits, name).ok_or_else(unknown)?;
            let misfit = || Cause::ParameterMisfit.error(&[name_value(name), value.clone()]);
            request.values.as_mut()[(parameter - first) as usize] =
                to_word(&self.values, parameter, value).ok_or_else(misfit)?;
            request.chosen |= 1 << (parameter - first);
        }
        Ok(request)
    }

    /// The values of the effect that `request` makes: those that it has chosen, and else the defaults.
    #[inline(always)]
    pub(crate) fn values_for(&self, request: &Request<Values::Given>, traits: &Traits) -> Result<Values::Given, Error> {
        let view = self.values.view();
        let mut values = view.defaults(traits);
        let words = values.as_mut().iter_mut().zip(request.values.as_ref());
        for (position, ((value, &word), parameter)) in words.zip(view.catalog.parameters_of(traits)).enumerate() {
            if request.chosen >> position & 1 != 0 {
                let parameter = Parameter::read(view.catalog, parameter);
                if let Some(number) = parameter.misfit(word) {
                    return Err(self.refuse_value(parameter.name, number));
                }
                *value = word;
            }
        }
        Ok(values)
    }

    /// How long the effect that `request` makes would last now, or 0 if it would not end.
    #[inline(always)]
    pub(crate) fn ticks_for(
        &self,
        request: &Request<Values::Given>,
        traits: &Traits,
        values: &Values::Given,
    ) -> Result<u32, Error> {
        match (request.ticks, traits.duration) {
            (0, COMPUTED) => self.values.duration(request.object, values),
            (0, declared) => Ok(declared),
            (chosen, _) => Ok(chosen),
        }
    }

    #[cold]
    fn refuse_value(&self, name: u32, number: f64) -> Error {
        let name = Value::Text(self.values.label(name));
        if number.is_finite() {
            Cause::ValueOutOfRange.error(&[number.into(), name])
        } else {
            Cause::ValueNotFinite.error(&[name, number.into()])
        }
    }

    /// Checks all that can refuse an object before it is added, and gives its values.
    #[inline(always)]
    pub(super) fn admit(&self, request: &Request<Values::Given>, traits: &Traits) -> Result<Values::Given, Error> {
        let values = self.values_for(request, traits)?;
        if traits.is_swayed != 0 {
            self.refuse_blocked(request.object)?;
        }
        self.values.requirement(request.object, &values).map(|()| values)
    }

    #[inline(never)]
    fn refuse_blocked(&self, object: u32) -> Result<(), Error> {
        let view = self.values.view();
        let traits = view.catalog.traits_of(object);
        let itself = (view.catalog.extras_of(&traits).blocks_itself != 0 && view.has(object)).then_some(object);
        let refuse = |blocker| Err(Cause::Immune.error(&[self.name_of(object), self.name_of(blocker)]));
        view.blocker(&traits).or(itself).map_or(Ok(()), refuse)
    }
}
