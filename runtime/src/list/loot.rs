//! One drop, and its properties.

use super::ListData;
use super::record::{Given, Setting, Target};
use crate::{Dice, Text, Value, case};
use core::fmt::{self, Formatter};

/// The line that dropped, and `N` words for the amounts that were rolled for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Loot<const N: usize> {
    pub(super) line: u32,
    pub(super) amounts: [i32; N],
}

/// The value of a property of one drop.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "one variant for each format")]
pub enum Property<'b> {
    Integer(i32),
    Number(f64),
    Boolean(bool),
    Text(&'b str),
    Dice(Dice),
}

impl<'b> Property<'b> {
    /// The same for any format. `keep` makes its text outlive the list data.
    pub fn value(self, keep: fn(&'b str) -> Text) -> Value {
        match self {
            Self::Integer(value) => value.into(),
            Self::Number(value) => value.into(),
            Self::Boolean(value) => value.into(),
            Self::Text(text) => keep(text).into(),
            Self::Dice(dice) => dice.into(),
        }
    }
}

impl<const N: usize> Loot<N> {
    /// What dropped.
    #[inline]
    pub fn archetype(self, data: &ListData<'_>) -> u32 {
        match data.lines.at(self.line).target {
            Target::Archetype(archetype) => archetype,
            _ => unreachable!("only archetypes drop"),
        }
    }

    #[inline]
    fn settings<'b>(self, data: &ListData<'b>) -> impl ExactSizeIterator<Item = Setting> + Clone + use<'b, N> {
        data.settings.part(data.lines.at(self.line).settings).iter()
    }

    #[inline]
    fn resolve<'b>(self, data: &ListData<'b>, given: Given) -> Property<'b> {
        given.resolve(data, |position, encoding| encoding.load(&self.amounts, position))
    }

    /// The value of the list data's property at `index`, if this drop has it.
    #[inline]
    pub fn property<'b>(self, data: &ListData<'b>, index: u32) -> Option<Property<'b>> {
        Some(self.resolve(data, self.settings(data).find(|setting| setting.property == index)?.value))
    }

    /// The name and value of each property, in the order they were written.
    pub fn properties<'b>(self, data: ListData<'b>) -> impl ExactSizeIterator<Item = (&'b str, Value)> + Clone {
        self.settings(&data).map(move |setting| {
            let value = self.resolve(&data, setting.value).value(data.keep);
            (data.text(data.properties.at(setting.property)), value)
        })
    }

    /// The value of the property called `name`.
    pub fn get(self, data: ListData<'_>, name: &str) -> Option<Value> {
        self.properties(data).find(|(known, _)| case::same_name(known, name)).map(|(_, value)| value)
    }

    /// Writes it as [`show`] does.
    pub fn show(self, data: ListData<'_>, f: &mut Formatter<'_>) -> fmt::Result {
        show(data.archetype_name(self.archetype(&data)), self.properties(data), f)
    }

    /// Its line, and the amounts that were rolled.
    pub fn parts(self) -> (u32, [i32; N]) {
        (self.line, self.amounts)
    }
}

/// Writes `archetype`, and then `name=value` for each property.
pub fn show<'p>(
    archetype: &str,
    mut properties: impl Iterator<Item = (&'p str, Value)>,
    f: &mut Formatter<'_>,
) -> fmt::Result {
    f.write_str(archetype)?;
    properties.try_for_each(|(name, value)| match value.as_text() {
        Some(text) if text.is_empty() || text.contains(char::is_whitespace) => write!(f, " {name}={text:?}"),
        _ => write!(f, " {name}={value}"),
    })
}
