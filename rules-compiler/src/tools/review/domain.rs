//! The values that an input or a parameter can take.

use crate::lang::table::Tables;
use crate::lang::{Datum, Format};
use crate::program::schema::Variable;
use crate::program::schema::{Parameter, ParameterKind};
use rules_runtime::Value;

/// The values that an input or a parameter can take.
#[derive(Clone, Debug, PartialEq)]
pub enum Domain {
    /// A `NUMBER` or an `INTEGER`.
    Numbers {
        /// The least, if that is a constant.
        low: Option<f64>,
        /// The greatest, if that is a constant.
        high: Option<f64>,
        /// Whether it is an `INTEGER`.
        is_whole: bool,
    },
    /// A `BOOLEAN`, or the keys of a table.
    Choices(Vec<Value>),
    /// Text, dice or a pair, of which this is the simplest.
    Other(Value),
}

/// An input or a parameter.
#[derive(Clone, Copy)]
pub(super) struct Free<'r> {
    pub(super) name: &'r str,
    pub(super) format: Format,
    bounds: [Option<f64>; 2],
}

impl<'r> Free<'r> {
    pub(super) fn input(variable: &'r Variable) -> Option<Self> {
        variable.is_input().then(|| Self { name: &variable.name, format: variable.format, bounds: variable.bounds })
    }

    pub(super) fn parameter(parameter: &'r Parameter) -> Option<Self> {
        let ParameterKind::Value(format) = parameter.kind else { return None };
        Some(Self { name: &parameter.name, format, bounds: [None; 2] })
    }

    /// All its values, unless there are more than `most`.
    pub(super) fn values(self, most: usize, tables: &Tables) -> Option<Vec<Datum>> {
        match (self.format, self.bounds) {
            (Format::Boolean, _) if most >= 2 => Some([false, true].map(Datum::Boolean).into()),
            (Format::Row(table), _) if tables[table].len() <= most => {
                Some((0..tables[table].len()).map(Datum::Row).collect())
            }
            (Format::Integer, [Some(low), Some(high)]) => wholes(low, high, most),
            _ => None,
        }
    }

    pub(super) fn domain(self, tables: &Tables) -> Domain {
        let value = |datum: &Datum| tables.value(datum, self.format);
        if self.format.is_numeric() {
            let [low, high] = self.bounds;
            Domain::Numbers { low, high, is_whole: self.format == Format::Integer }
        } else if let Some(values) = self.values(usize::MAX, tables) {
            Domain::Choices(values.iter().filter_map(value).collect())
        } else {
            value(&self.format.zero()).map_or(Domain::Choices(Vec::new()), Domain::Other)
        }
    }
}

/// The whole numbers from `low` to `high`, unless there are more than `most`. An end may be off by noise.
pub(super) fn wholes(low: f64, high: f64, most: usize) -> Option<Vec<Datum>> {
    let nearby = (high - low < most as f64).then(|| low.floor() as i64..=high.ceil() as i64)?;
    let within = nearby.filter_map(|whole| rules_runtime::number::within(whole as f64, low, high));
    Some(within.map(Datum::Number).collect())
}
