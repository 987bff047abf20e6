//! Rows, slots, effects and inputs in the game's own saves. Each is saved by name, as in a sheet.

use super::load::{Loader, Purpose};
use super::{Inputs, Name, SavedValue};
use crate::objects::{Effect, Scope};
use crate::sheet::State;
use crate::{Text, Value, case};
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::vec::Vec;
use core::any::type_name;
use core::fmt::Debug;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Serialises the `key` of a `handle`.
pub fn write_key<Handle, Key: Serialize, S: Serializer>(
    handle: Handle,
    key: impl FnOnce(Handle) -> Key,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    key(handle).serialize(serializer)
}

/// What is saved of a row whose key has no form of its own there.
pub fn spelt(row: impl Debug) -> alloc::string::String {
    format!("{row:?}")
}

/// Deserialises a key, and gives the handle that `find` has for it.
pub fn read_key<'de, Handle, Key: Deserialize<'de> + Debug, D: Deserializer<'de>>(
    find: impl FnOnce(&Key) -> Option<Handle>,
    deserializer: D,
) -> Result<Handle, D::Error> {
    let key = Key::deserialize(deserializer)?;
    let kind = type_name::<Handle>().rsplit("::").next().unwrap_or_default();
    find(&key).ok_or_else(|| Error::custom(format!("the rules have no {kind} called {key:?}")))
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Effect", deny_unknown_fields)]
struct SavedEffect<S> {
    object: S,
    #[serde(default)]
    values: Vec<(Name, SavedValue)>,
    ticks_left: Option<u32>,
}

impl<S: Scope + Serialize> Serialize for Effect<S> {
    fn serialize<To: Serializer>(&self, serializer: To) -> Result<To::Ok, To::Error> {
        let values = self.chosen().map(|(name, value)| (name.into(), value.into())).collect();
        SavedEffect { object: self.object(), values, ticks_left: self.ticks_left() }.serialize(serializer)
    }
}

impl<'de, S: Scope + Deserialize<'de>> Deserialize<'de> for Effect<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedEffect::<S> { object, values, ticks_left } = SavedEffect::deserialize(deserializer)?;
        let plain = Self::from(object);
        values.iter().try_fold(ticks_left.map_or(plain, |ticks| plain.lasting(ticks)), |effect, (name, value)| {
            let value = value.to_value().map_err(Error::custom)?;
            let unknown = || Error::custom(format!("{} has no parameter {name} that can be {value}", S::NAME));
            effect.with_named(crate::table::present(name, S::__FORMER_PARAMETERS), &value).ok_or_else(unknown)
        })
    }
}

/// Serialises the inputs of `state`, as a map from their names.
pub fn write_inputs<Values: Inputs, S: Serializer>(state: &State<Values>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(state.saved_inputs().collect::<Vec<_>>())
}

/// The inverse. An input that is left out keeps the value that it has in `state`.
pub fn read_inputs<'de, Values: Inputs, D: Deserializer<'de>>(
    state: &mut State<Values>,
    deserializer: D,
) -> Result<(), D::Error> {
    let mut loader = Loader::new(&mut state.values, Purpose::Load);
    BTreeMap::<Name, SavedValue>::deserialize(deserializer)?.iter().try_for_each(|(name, value)| {
        loader.input(name, value, 0).map(drop).map_err(|reason| Error::custom(format!("{name}: {reason}")))
    })
}

/// A drop in the game's own saves.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename = "Loot", deny_unknown_fields)]
pub struct SavedLoot {
    archetype: Name,
    #[serde(default)]
    properties: Vec<(Name, SavedValue)>,
}

impl SavedLoot {
    /// That of a drop with this archetype and these properties.
    pub fn of(archetype: &'static str, properties: impl Iterator<Item = (&'static str, Value)>) -> Self {
        Self {
            archetype: archetype.into(),
            properties: properties.map(|(name, value)| (name.into(), value.into())).collect(),
        }
    }

    /// What its archetype is called now. `former` has the former key of each row that can drop, with its archetype.
    pub fn archetype<'s>(&'s self, former: &[(&str, &'s str)]) -> &'s str {
        let Some((table, key)) = self.archetype.rsplit_once('/') else { return &self.archetype };
        let is_renamed = |&&(old, present): &&(&str, &str)| {
            case::same_name(old, key) && present.rsplit_once('/').is_some_and(|(own, _)| case::same_name(own, table))
        };
        former.iter().find(is_renamed).map_or(&self.archetype, |&(_, present)| present)
    }

    /// Its properties, unless one is damaged.
    pub fn properties(&self) -> Option<Vec<(Text, Value)>> {
        self.properties.iter().map(|(name, value)| Some((Text::from(&**name), value.to_value().ok()?))).collect()
    }
}
