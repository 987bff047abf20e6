//! A drop again, from its archetype and its properties.

use super::record::{Encoding, Given, Target};
use super::{ListData, Loot, UNIT};
use crate::cpu::Portable;
use crate::number::round;
use crate::{Text, Value, case, dice};

impl<const N: usize> Loot<N> {
    /// The drop of a line that has this archetype and these properties, with the amounts that were rolled.
    ///
    /// A line whose constants are the same is preferred. Without one, they have been rebalanced, and are as they are now.
    pub fn restored(data: ListData<'_>, archetype: &str, properties: &[(Text, Value)]) -> Option<Self> {
        let archetype = data.find_archetype(archetype)?;
        let drops_it = |&line: &u32| matches!(data.lines.at(line).target, Target::Archetype(own) if own == archetype);
        let fitting =
            (0..data.lines.count()).filter(drops_it).filter_map(|line| Self::on_line(&data, line, properties));
        fitting.min_by_key(|loot| {
            let is_kept = |(name, value): &&(Text, Value)| loot.get(data, name).as_ref() == Some(value);
            properties.len() + loot.properties(data).len()
                - 2 * properties.iter().filter(is_kept).count().min(loot.properties(data).len())
        })
    }

    /// `None` unless each amount of the line is among `properties`, and each of those is on the line.
    fn on_line(data: &ListData<'_>, line: u32, properties: &[(Text, Value)]) -> Option<Self> {
        let mut loot = Self { line, amounts: [0; N] };
        for setting in data.settings.part(data.lines.at(line).settings).iter() {
            let Given::Rolled(position, encoding, _) = setting.value else { continue };
            let name = data.text(data.properties.at(setting.property));
            let (_, value) = properties.iter().find(|(saved, _)| case::same_name(saved, name))?;
            encoding.store(encoded(encoding, value, data)?, &mut loot.amounts, position);
        }
        properties.iter().all(|(name, _)| loot.get(*data, name).is_some()).then_some(loot)
    }
}

/// The inverse of [`Encoding::decode`].
fn encoded(encoding: Encoding, value: &Value, data: &ListData<'_>) -> Option<i64> {
    let number = value.as_number().filter(|number| number.is_finite());
    Some(match encoding {
        Encoding::Integer => value.as_integer()?.into(),
        Encoding::Units => round::half_away(Portable, number? * UNIT as f64) as i64,
        Encoding::Number => number?.to_bits() as i64,
        Encoding::Boolean => value.as_boolean()?.into(),
        Encoding::Dice => dice::pack(value.as_dice()?),
        Encoding::Text => {
            let text = value.as_text()?;
            (0..data.texts.count()).find(|&known| data.text(data.texts.at(known)) == text.as_str())?.into()
        }
    })
}
