//! Whether a number is a percentage. That follows it from a literal or a cell through formulas.
//!
//! It never changes a value: `25%` is 0.25. It only tells `PERCENT` and `percent=` that this is their 25.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Unit {
    #[default]
    Plain,
    Percentage,
    /// Like `1+25%`, which scales a number and leaves its unit alone.
    Factor,
    /// Like `10+25%`.
    Mixed,
    /// From a kind of workbook that does not tell.
    Hidden,
}

/// Past this size, a number is not taken to be shown as a percentage, where its workbook does not tell.
pub(crate) const GREATEST_LIKELY_SHARE: f64 = 10.0;

impl Unit {
    /// The unit of a value that is one of several, or their sum. `None` stands for a plain 0, which suits any.
    pub(crate) fn common(units: impl IntoIterator<Item = Option<Self>>) -> Option<Self> {
        units.into_iter().flatten().reduce(|a, b| if a == b { a } else { Self::Mixed })
    }

    pub(crate) fn times(self, other: Self) -> Self {
        match (self, other) {
            (Self::Percentage, _) | (_, Self::Percentage) => Self::Percentage,
            (Self::Factor, unit) | (unit, Self::Factor) => unit,
            (Self::Plain, unit) | (unit, Self::Plain) => unit,
            _ => Self::Mixed,
        }
    }

    pub(crate) fn divided_by(self, divisor: Self) -> Self {
        match (self, divisor) {
            (Self::Percentage | Self::Plain, Self::Percentage) => Self::Plain,
            (unit, Self::Plain | Self::Factor) => unit,
            _ => Self::Mixed,
        }
    }
}
