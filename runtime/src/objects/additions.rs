//! Modifiers that the game adds at run time, to variables marked `OPEN`.

#[cfg(feature = "alloc")]
mod edit;

#[cfg(feature = "alloc")]
pub use edit::Modifier;
#[cfg(feature = "alloc")]
pub(crate) use edit::{insert, remove};

use crate::modifier::{Operation, Running};
use crate::{Text, number};
#[cfg(feature = "alloc")]
use {super::pieces::Held, alloc::vec::Vec};

/// A run-time modifier in its stack.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Applied {
    pub(crate) variable: u32,
    pub(crate) priority: i32,
    pub(crate) operation: Operation,
    pub(crate) source: Text,
    pub(crate) amount: f64,
    pub(crate) stacks: u32,
    /// The piece that it comes with.
    pub(crate) piece: Option<u64>,
    /// Its `TYPE`.
    pub(crate) kind: Option<Text>,
    pub(crate) standing: Standing,
}

/// How a run-time modifier fares among the others of its `TYPE`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(feature = "alloc"), expect(dead_code))]
pub(crate) enum Standing {
    Counts,
    Outranked,
    /// The rules have modifiers of its type too. Their code settles the rivalry with this number.
    Joins(u32),
}

impl Applied {
    pub(crate) fn stacked(&self) -> f64 {
        // Under a type, the pieces of one kind are rivals too.
        let stacks = if self.kind.is_some() { 1 } else { self.stacks };
        crate::modifier::stacked(self.operation, self.amount, stacks)
    }
}

/// The game's own pieces and modifiers. Without an allocator there are none.
#[derive(Clone, Debug, Default)]
pub struct Additions {
    /// In the order they apply, whatever the order they came in.
    #[cfg(feature = "alloc")]
    pub(crate) modifiers: Vec<Applied>,
    #[cfg(feature = "alloc")]
    pub(crate) pieces: Vec<Held>,
    #[cfg(feature = "alloc")]
    pub(crate) next_piece: u64,
}

impl PartialEq for Additions {
    fn eq(&self, other: &Self) -> bool {
        // The ids of pieces depend on history.
        let same = |a: &Applied, b: &Applied| {
            a.piece.is_some() == b.piece.is_some() && *a == Applied { piece: a.piece, ..b.clone() }
        };
        #[cfg(feature = "alloc")]
        if !self.pieces.iter().map(Held::summary).eq(other.pieces.iter().map(Held::summary)) {
            return false;
        }
        self.all().len() == other.all().len() && self.all().iter().zip(other.all()).all(|(a, b)| same(a, b))
    }
}

/// A place in a stack, as one number that orders as its priority and operation do.
pub const fn stage(priority: i32, operation: Operation) -> i64 {
    priority as i64 * 8 + operation as i64
}

impl Additions {
    #[inline(always)]
    fn all(&self) -> &[Applied] {
        #[cfg(feature = "alloc")]
        return &self.modifiers;
        #[cfg(not(feature = "alloc"))]
        &[]
    }

    /// Whether any run-time modifier applies.
    #[inline(always)]
    pub fn has_modifiers(&self) -> bool {
        !self.all().is_empty()
    }

    pub(crate) fn on(&self, variable: u32) -> impl Iterator<Item = &Applied> {
        let all = self.all();
        all[all.partition_point(|earlier| earlier.variable < variable)..]
            .iter()
            .take_while(move |next| next.variable == variable)
    }

    fn counting_on(&self, variable: u32) -> impl Iterator<Item = &Applied> {
        self.on(variable).filter(|applied| applied.standing == Standing::Counts)
    }

    /// The best bonus, or else the worst penalty, of a rivalry whose declared modifiers come to `declared`.
    #[inline]
    pub fn strongest(&self, variable: u32, rivalry: u32, is_bonus: bool, declared: f64) -> f64 {
        let rivals = self.on(variable).filter(|applied| applied.standing == Standing::Joins(rivalry));
        rivals.map(Applied::stacked).fold(declared, if is_bonus { number::max } else { number::min })
    }

    /// Applies to `value` the modifiers of a variable from the stage `first` to the stage `last`.
    #[inline(always)]
    pub fn apply(&self, variable: u32, first: i64, last: i64, value: f64) -> f64 {
        #[cold]
        #[inline(never)]
        fn apply(additions: &Additions, variable: u32, stages: [i64; 2], value: f64) -> f64 {
            let mut running = Running::new(value);
            let modifiers = additions
                .counting_on(variable)
                .filter(|next| (stages[0]..=stages[1]).contains(&stage(next.priority, next.operation)));
            modifiers.for_each(|next| running.apply(next.priority, next.operation, next.stacked()));
            running.value()
        }
        if self.has_modifiers() { apply(self, variable, [first, last], value) } else { value }
    }

    /// Adds to `total` the percentages of one priority, which join the declared ones.
    #[inline]
    pub fn add_percent(&self, variable: u32, priority: i32, total: f64) -> f64 {
        let percentages =
            self.counting_on(variable).filter(|next| (next.priority, next.operation) == (priority, Operation::Percent));
        percentages.fold(total, |total, next| number::add(total, next.stacked()))
    }
}
