//! The values on a line: working them out, and keeping them in a drop.

use super::record::{Amount, Encoding, Given, Quantity, Run};
use super::{Formulas, ListData, Property, UNIT};
use crate::random::{self, Generator};
use crate::{Error, dice};

impl Quantity {
    #[inline(always)]
    pub(super) fn get<'b, F: Formulas<'b>>(
        self,
        formulas: &F,
        rng: &mut (impl Generator + ?Sized),
    ) -> Result<i64, Error> {
        match self {
            Self::Fixed(value) => Ok(value),
            Self::Formula(formula) => formulas.evaluate(formula, rng),
            Self::OfRow(formula, row) if const { F::IS_EXTENDED } => formulas.evaluate_row(formula, row, rng),
            Self::OfRow(..) => Ok(0),
        }
    }
}

impl Amount {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn roll<'b, F: Formulas<'b>>(
        self,
        formulas: &F,
        rng: &mut (impl Generator + ?Sized),
    ) -> Result<i64, Error> {
        Ok(match self {
            Self::Exactly(value) => value.get(formulas, rng)?,
            Self::Between(low, high) => {
                let low = low.get(formulas, rng)?;
                let high = high.get(formulas, rng)?;
                random::between(rng, low, high)
            }
            Self::Dice(dice) => dice.roll(rng).into(),
            _ if const { !F::IS_EXTENDED } => 0,
            Self::ComputedDice(packed) => dice::unpack(packed.get(formulas, rng)?).roll(rng).into(),
            Self::Offset(value, by) => value.get(formulas, rng)? + i64::from(by),
        })
    }
}

impl Encoding {
    /// How many of a drop's words a value takes.
    #[inline(always)]
    pub fn width(self) -> usize {
        if matches!(self, Self::Units | Self::Number | Self::Dice) { 2 } else { 1 }
    }

    #[inline(always)]
    pub(super) fn store(self, value: i64, words: &mut [i32], position: u8) {
        words[usize::from(position)] = value as i32;
        if self.width() == 2 {
            words[usize::from(position) + 1] = (value >> 32) as i32;
        }
    }

    /// The value that a drop keeps at `position`.
    #[inline(always)]
    pub fn load(self, words: &[i32], position: u8) -> i64 {
        let low = words[usize::from(position)];
        if self.width() == 2 {
            i64::from(words[usize::from(position) + 1]) << 32 | i64::from(low as u32)
        } else {
            low.into()
        }
    }

    /// What `value` stands for. Only text needs `data`.
    #[inline(always)]
    pub fn decode<'b>(self, value: i64, data: &ListData<'b>) -> Property<'b> {
        match self {
            Self::Integer => Property::Integer(value as i32),
            Self::Units => Property::Number(value as f64 / UNIT as f64),
            Self::Number => Property::Number(f64::from_bits(value as u64)),
            Self::Boolean => Property::Boolean(value != 0),
            Self::Dice => Property::Dice(dice::unpack(value)),
            Self::Text => Property::Text(data.text(data.texts.at(value as u32))),
        }
    }
}

impl Given {
    /// Its value. `rolled` gives that of an amount.
    #[inline(always)]
    pub(super) fn resolve<'b>(self, data: &ListData<'b>, rolled: impl FnOnce(u8, Encoding) -> i64) -> Property<'b> {
        match self {
            Self::Integer(value) => Property::Integer(value),
            Self::Number(value) => Property::Number(value),
            Self::Boolean(value) => Property::Boolean(value),
            Self::Text(text) => Property::Text(data.text(text)),
            Self::Dice(dice) => Property::Dice(dice),
            Self::Rolled(position, encoding, _) => encoding.decode(rolled(position, encoding), data),
        }
    }
}

/// The formulas with the `arguments` of a line, if it has any. `note` is told each slot and its value.
///
/// Every argument reads the parameters as they were, so a line can swap two.
pub(super) fn pass<'b, F: Formulas<'b>>(
    formulas: &F,
    arguments: Run,
    rng: &mut (impl Generator + ?Sized),
    mut note: impl FnMut(u32, Property<'b>),
) -> Result<Option<F>, Error> {
    let data = formulas.data();
    let mut passed: Option<F> = None;
    for argument in data.settings.part(arguments).iter() {
        let rolled = if let Given::Rolled(.., amount) = argument.value { amount.roll(formulas, rng)? } else { 0 };
        let value = argument.value.resolve(data, |_, _| rolled);
        note(argument.property, value);
        passed = Some(passed.as_ref().unwrap_or(formulas).with(argument.property, value));
    }
    Ok(passed)
}
