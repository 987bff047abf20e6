//! Random values of each format, with many at the edges where arithmetic changes its ways.

use super::tables::{COLUMN_NAMES, ITEMS, TABLE_NAMES};
use fastrand::Rng;
use rules_runtime::{Dice, Pair, Value};

pub(super) const WORDS: &[&str] =
    &["Axe", "axe", "Bow", "Épée", "éPÉE", "Sword+1", "a long name of an item", "zz", "7"];
pub(super) const DICE: &[&str] = &["1d4", "1d6", "2d6", "2d6+1", "3d8-2", "1d20"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Integer,
    Number,
    Boolean,
    Text,
    Dice,
    Pair,
    /// A row of `Items`.
    Row,
    /// Text that usually names a table with one numeric key.
    Table,
    /// Text that usually names a numeric column.
    Column,
}

impl Kind {
    pub(super) fn format(self) -> &'static str {
        match self {
            Self::Integer => "INTEGER",
            Self::Number => "NUMBER",
            Self::Boolean => "BOOLEAN",
            Self::Text | Self::Table | Self::Column => "STRING",
            Self::Dice => "DICE",
            Self::Pair => "ORDEREDPAIR",
            Self::Row => "Items",
        }
    }

    pub(super) fn is_numeric(self) -> bool {
        matches!(self, Self::Integer | Self::Number)
    }

    /// The `DEFAULT` of a variable that cannot start as nothing.
    pub(super) fn default_option(self) -> String {
        match self {
            Self::Row => format!("\tDEFAULT:{}", ITEMS[0]),
            Self::Table => format!("\tDEFAULT:{}", TABLE_NAMES[0]),
            Self::Column => format!("\tDEFAULT:{}", COLUMN_NAMES[0]),
            _ => String::new(),
        }
    }
}

/// What an input or a parameter can be given.
#[derive(Clone, Copy, Debug)]
pub(super) struct Domain {
    pub(super) kind: Kind,
    low: f64,
    high: f64,
}

const OPEN: f64 = f64::INFINITY;
const WHOLE_RANGES: &[(f64, f64)] = &[
    (1.0, 20.0),
    (0.0, 100.0),
    (-50.0, 50.0),
    (-9.0, -1.0),
    (0.0, 65_535.0),
    (0.0, 1e6),
    (-2e9, 2e9),
    (0.0, OPEN),
    (1.0, OPEN),
    (-OPEN, 100.0),
    (2e7, OPEN),
];
const OTHER_RANGES: &[(f64, f64)] = &[(0.0, 1.0), (0.1, 2.3), (-0.3, 0.3), (0.0, 1e15), (-1e300, 1e300)];

impl Domain {
    pub(super) fn whole_format(kind: Kind) -> Self {
        Self { kind, low: -OPEN, high: OPEN }
    }

    /// About half of all numeric inputs have a range.
    pub(super) fn new(kind: Kind, rng: &mut Rng) -> Self {
        if !kind.is_numeric() || rng.bool() {
            return Self::whole_format(kind);
        }
        let ranges = if kind == Kind::Integer || rng.bool() { WHOLE_RANGES } else { OTHER_RANGES };
        let (low, high) = pick(rng, ranges);
        Self { kind, low, high }
    }

    /// The tokens after its declaration.
    pub(super) fn options(self) -> String {
        let [low, high] =
            [self.low, self.high].map(|end| if end.is_finite() { end.to_string() } else { String::new() });
        if low.is_empty() && high.is_empty() {
            return self.kind.default_option();
        }
        format!("\tDEFAULT:{}\tRANGE:{low}..{high}", 1_f64.clamp(self.low, self.high))
    }

    /// A value that the Rust type can hold. A wild one may be huge, outside the range, or no number at all.
    pub(super) fn value(self, rng: &mut Rng, is_wild: bool) -> Value {
        let stray = |names: &[&str], rng: &mut Rng| pick(rng, if is_wild { WORDS } else { names }).into();
        match self.kind {
            Kind::Integer => (self.number(rng, is_wild) as i32).into(),
            Kind::Number => self.number(rng, is_wild).into(),
            Kind::Boolean => rng.bool().into(),
            Kind::Text if is_wild => pick(rng, &["", " ", "\"\t\n", "İ", "AXE "]).into(),
            Kind::Text => pick(rng, WORDS).into(),
            Kind::Dice if is_wild => {
                pick(rng, &["0", "-3", "10000d10000", "2147483647"]).parse::<Dice>().unwrap().into()
            }
            Kind::Dice => pick(rng, DICE).parse::<Dice>().unwrap().into(),
            Kind::Pair => Pair { x: self.number(rng, is_wild), y: self.number(rng, false) }.into(),
            Kind::Row => pick(rng, ITEMS).into(),
            Kind::Table => stray(TABLE_NAMES, rng),
            Kind::Column => stray(COLUMN_NAMES, rng),
        }
    }

    fn number(self, rng: &mut Rng, is_wild: bool) -> f64 {
        let x = if is_wild { extreme(rng) } else { ordinary(rng) };
        if (self.low..=self.high).contains(&x) || is_wild && rng.usize(..4) == 0 {
            return x;
        }
        let low = self.low.max(-1e9);
        let high = self.high.min(1e9);
        match rng.usize(..4) {
            0 if is_wild => pick(rng, &[low - 1.0, high + 1.0, low.next_down(), high.next_up()]),
            0 | 1 => pick(rng, &[low, high]),
            _ => (low + x.abs() % (high - low + 1.0)).min(high),
        }
    }
}

pub(super) fn pick<T: Copy>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())]
}

fn ordinary(rng: &mut Rng) -> f64 {
    match rng.usize(..12) {
        0..=4 => rng.i32(-3..13).into(),
        5 => rng.i32(-200..200).into(),
        6 => f64::from(rng.i32(-40..200)) * pick(rng, &[5.0, 10.0, 20.0, 100.0, 1000.0]),
        7..=9 => f64::from(rng.i32(-100..1300)) / pick(rng, &[2.0, 3.0, 10.0, 100.0, 1000.0]),
        _ => {
            let near = f64::from(rng.i32(-6..40)) / pick(rng, &[1.0, 1.0, 2.0, 10.0]);
            noisy(rng, near)
        }
    }
}

/// `x`, moved by a few steps to either side of what is forgiven.
fn noisy(rng: &mut Rng, x: f64) -> f64 {
    let steps = pick(rng, &[1, 2, 8, 15, 16, 17, 24, 31, 32, 33, 64]);
    let step = if rng.bool() { f64::next_up } else { f64::next_down };
    (0..steps).fold(x, |x, _| step(x))
}

fn extreme(rng: &mut Rng) -> f64 {
    let power =
        f64::from(pick(rng, &[8, 15, 16, 23, 24, 24, 24, 30, 31, 31, 32, 44, 45, 46, 47, 48, 49, 50, 51, 52, 53, 63]));
    let size = match rng.usize(..8) {
        0 => pick(rng, &[f64::NAN, OPEN, f64::MAX, f64::MIN_POSITIVE, 5e-324, 0.0, 0.0, 1e154, 1e-160, 1e300]),
        1 => noisy(rng, power.exp2()),
        2 | 3 => (rng.f64() * power.exp2()).floor(),
        _ => power.exp2() + pick(rng, &[-2.0, -1.0, -1.0, -0.5, 0.0, 0.0, 0.25, 0.5, 1.0]),
    };
    if rng.bool() { size } else { -size }
}
