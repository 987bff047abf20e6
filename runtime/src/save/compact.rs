//! A sheet by numbers, for the network. Those only mean the same under the very same rules.

use super::load::{Loader, Purpose, check, compute};
use super::{Exact, Inputs, NoPieces, SavedModifier, SavedValue};
use crate::objects::Held;
use crate::sheet::State;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

/// A sheet in its compact form: serialise a `Compact(&hero)`, and deserialise a `Compact<Hero>`.
///
/// It has no names, but a fingerprint of the rules, and is refused under any others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Compact<Sheet>(pub Sheet);

/// A sheet that can be saved.
pub trait Saved: Sized {
    /// Its inputs, its stats and what it holds.
    type Values: Inputs;

    /// Its state.
    fn saved_state(&self) -> &State<Self::Values>;

    /// The sheet that `fill` makes of a blank state.
    fn filled<T, E>(fill: impl FnOnce(&mut State<Self::Values>) -> Result<T, E>) -> Result<(Self, T), E>;
}

/// A binary format writes a small whole number in a byte or two.
#[derive(Serialize, Deserialize)]
enum Short {
    Whole(i32),
    Other(SavedValue),
}

impl From<SavedValue> for Short {
    fn from(value: SavedValue) -> Self {
        match value {
            SavedValue::Number(Exact(number)) if f64::from(number as i32) == number => Self::Whole(number as i32),
            other => Self::Other(other),
        }
    }
}

impl From<Short> for SavedValue {
    fn from(value: Short) -> Self {
        match value {
            Short::Whole(whole) => Self::Number(Exact(whole.into())),
            Short::Other(other) => other,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Form {
    rules: [u8; 8],
    inputs: Vec<Short>,
    pools: Vec<Short>,
    effects: Vec<Numbered>,
    modifiers: Vec<SavedModifier>,
}

#[derive(Serialize, Deserialize)]
struct Numbered {
    object: u32,
    place: u32,
    count: u32,
    ticks: u32,
    values: Vec<Short>,
}

impl<S: Saved> Serialize for Compact<&S> {
    fn serialize<To: Serializer>(&self, serializer: To) -> Result<To::Ok, To::Error> {
        let state = self.0.saved_state();
        state.saved_pieces::<NoPieces>().map_err(ser::Error::custom)?;
        let numbered = |effect @ Held { object, place, count, ticks, .. }| {
            let values = state.saved_values(effect).map(|(_, value)| value.into()).collect();
            Numbered { object, place, count, ticks, values }
        };
        let form = Form {
            rules: state.values.fingerprint().to_le_bytes(),
            inputs: state.saved_inputs().map(|(_, value)| value.into()).collect(),
            pools: state.saved_pools().map(|(_, value)| value.into()).collect(),
            effects: crate::objects::Contents::view(&state.values).all_effects().map(numbered).collect(),
            modifiers: state.saved_modifiers(),
        };
        form.serialize(serializer)
    }
}

impl<'de, S: Saved> Deserialize<'de> for Compact<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let form = Form::deserialize(deserializer)?;
        S::filled(|state| fill(state, form)).map(|(sheet, ())| Self(sheet)).map_err(de::Error::custom)
    }
}

const DAMAGED: &str = "this sheet is damaged";

/// What comes over a network may be anything, so it passes the checks of a save.
fn fill<Values: Inputs>(state: &mut State<Values>, form: Form) -> Result<(), String> {
    check(form.rules == state.values.fingerprint().to_le_bytes(), "this sheet was made under other rules")?;
    check(form.inputs.len() == state.values.declared().len(), DAMAGED)?;
    check(form.pools.len() == state.values.view().catalog.pool_count() as usize, DAMAGED)?;
    let mut loader = Loader::new(&mut state.values, Purpose::Load);
    for (value, input) in form.inputs.into_iter().zip(0..) {
        loader.values.put_input(input, &SavedValue::from(value).to_value()?).ok_or(DAMAGED)?;
    }
    for (level, pool) in form.pools.into_iter().zip(0..) {
        loader.pool(pool, &SavedValue::from(level).to_value()?)?;
    }
    for Numbered { object, place, count, ticks, values } in form.effects {
        let catalog = loader.values.view().catalog;
        check(object < catalog.object_count, DAMAGED)?;
        let traits = catalog.traits_of(object);
        let parameters = catalog.parameters_of(&traits);
        check(values.len() == parameters.len(), DAMAGED)?;
        let mut effect = Held::<Values::Given> { object, place, count, ticks, ..Held::default() };
        for ((word, value), parameter) in effect.values.as_mut().iter_mut().zip(values).zip(parameters) {
            *word = loader.word(parameter, &value.into(), &mut Vec::new())?;
        }
        if traits.is_item() { loader.pieces(effect) } else { loader.grant(effect, true) }?;
    }
    form.modifiers.iter().try_for_each(|modifier| loader.modifier(modifier).map(drop))?;
    compute(state).map_err(|fault| fault.to_string())
}
