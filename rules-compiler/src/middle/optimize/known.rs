//! A value while it is being rewritten. It is held in every form that it has, and the forms that
//! nobody uses are pruned afterwards.

use super::facts::Facts;
use super::ratio::Ratio;
use crate::base::id::Reg;
use crate::lang::{Datum, Format, Type};
use crate::program::schema::Sheet;
use crate::program::{Accumulator, OfEffect, Place, SheetCode, Storage};
use rules_runtime::objects::MOST_PIECES;
use rules_runtime::objects::catalog::Fold;

#[derive(Clone, Copy, Debug)]
pub(super) enum Known {
    Number(Number),
    /// `name` is there if the text is one of those known at build time.
    Text {
        text: Reg,
        name: Option<Reg>,
    },
    Other(Reg),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Number {
    pub(super) float: Reg,
    pub(super) facts: Facts,
    pub(super) ratio: Option<Ratio>,
}

impl Known {
    /// The form that the unoptimised IR has.
    pub(super) fn plain(self) -> Reg {
        match self {
            Self::Number(Number { float: reg, .. }) | Self::Text { text: reg, .. } | Self::Other(reg) => reg,
        }
    }

    pub(super) fn as_number(self) -> Option<Number> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    pub(super) fn as_name(self) -> Option<Reg> {
        if let Self::Text { name, .. } = self { name } else { None }
    }
}

/// What later steps know of a value.
#[derive(Clone, Debug)]
pub(super) struct Summary {
    /// The form in which to read it.
    pub(super) ty: Type,
    pub(super) facts: Facts,
    pub(super) constant: Option<Datum>,
}

impl Summary {
    pub(super) fn of_format(format: Format) -> Self {
        match format {
            Format::Integer => {
                Self { ty: Type::Whole, facts: Facts::whole(i32::MIN.into(), i32::MAX.into()), constant: None }
            }
            _ => Self { ty: Type::of(format), facts: Facts::FINITE, constant: None },
        }
    }

    /// What a step of a sheet reads, given what is known of the stats so far.
    pub(super) fn of_place(place: Place, stats: &[Self], program: &SheetCode, sheet: &Sheet) -> Self {
        match place {
            Place::Stat(stat) => stats[stat].clone(),
            Place::Accumulator(position) => Self::of_accumulator(&program.accumulators[position]),
            Place::Input(input) => Self::from_game(sheet.variables[input].format),
            Place::Effect(OfEffect::Given(_, format) | OfEffect::Carried(format)) => Self::of_format(format),
            Place::Effect(OfEffect::Stacks) => {
                Self { ty: Type::Whole, facts: Facts::whole(1.0, MOST_PIECES.into()), constant: None }
            }
            Place::Parameter(_) | Place::Draw(_) | Place::StatOf(..) => unreachable!("a stat has no parameters"),
        }
    }

    fn of_accumulator(accumulator: &Accumulator) -> Self {
        let facts = accumulator.range.map_or(Facts::ANYTHING, |[low, high]| Facts::range(low, high));
        let facts = Facts { grain: accumulator.is_whole.then_some(0), ..facts };
        Self { ty: if accumulator.fold == Fold::Tally { Type::Whole } else { Type::Number }, facts, constant: None }
    }

    /// A value that has not been checked yet.
    pub(super) fn from_game(format: Format) -> Self {
        let summary = Self::of_format(format);
        if format == Format::Number { Self { facts: Facts::ANYTHING, ..summary } } else { summary }
    }

    pub(super) fn storage(&self) -> Storage {
        match (&self.constant, self.ty) {
            (Some(constant), _) => Storage::Constant(constant.clone()),
            (None, Type::Whole) if self.facts.low >= i32::MIN.into() && self.facts.high <= i32::MAX.into() => {
                Storage::Narrow
            }
            (None, ty) => Storage::Field(ty),
        }
    }
}
