//! The members of a list column as the runtime's `List` reads them.

use crate::lang::{Datum, Format};
use rules_runtime::dice;

#[derive(Default)]
pub(crate) struct MemberBytes {
    pub(crate) bytes: Vec<u8>,
    /// Those of all members, joined.
    pub(crate) texts: String,
}

impl MemberBytes {
    pub(crate) fn of<'d>(members: impl Iterator<Item = &'d Datum>, format: Format) -> Self {
        let Self { mut bytes, mut texts } = Self::default();
        for member in members {
            match *member {
                Datum::Number(number) if format == Format::Integer => {
                    bytes.extend_from_slice(&(number as i32).to_le_bytes())
                }
                Datum::Number(number) => bytes.extend_from_slice(&number.to_le_bytes()),
                Datum::Boolean(holds) => bytes.push(holds.into()),
                Datum::Dice(roll) => bytes.extend_from_slice(&dice::pack(roll).to_le_bytes()),
                Datum::Pair(pair) => bytes.extend([pair.x, pair.y].into_iter().flat_map(f64::to_le_bytes)),
                Datum::Row(row) => bytes.extend_from_slice(&(row as u32).to_le_bytes()),
                Datum::Text(ref text) => {
                    let ends = [texts.len(), texts.len() + text.len()];
                    bytes.extend(ends.into_iter().flat_map(|end| (end as u32).to_le_bytes()));
                    texts.push_str(text);
                }
                Datum::RandomBits(_) => unreachable!("no cell holds a draw"),
            }
        }
        Self { bytes, texts }
    }
}

/// The bit of each row among `members`, modulo 64.
pub(crate) fn mask<'d>(members: impl Iterator<Item = &'d Datum>) -> u64 {
    members.filter_map(Datum::as_row).fold(0, |mask, row| mask | 1 << (row % 64))
}
