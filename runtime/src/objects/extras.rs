//! Modifiers that the game adds at run time, to variables marked `OPEN`.

use crate::modifier::{Operation, Running};
#[cfg(feature = "alloc")]
use {
    super::{Contents, Edit, pieces::Held},
    crate::error::{fault, name_value},
    crate::sheet::State,
    crate::{Error, ErrorKind, Text, case},
    alloc::vec::Vec,
};

/// A modifier that the game makes at run time.
#[cfg(feature = "alloc")]
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Modifier {
    /// The stat that it changes, which must be marked `OPEN:YES`.
    pub stat: Text,
    /// What it does.
    pub operation: Operation,
    /// By how much.
    pub amount: f64,
    /// Lower priorities apply first.
    pub priority: i32,
}

#[cfg(feature = "alloc")]
impl Modifier {
    /// A modifier of priority 0.
    pub fn new(stat: impl Into<Text>, operation: Operation, amount: f64) -> Self {
        Self { stat: stat.into(), operation, amount, priority: 0 }
    }

    /// The same modifier with another priority.
    #[must_use]
    pub fn with_priority(self, priority: i32) -> Self {
        Self { priority, ..self }
    }
}

/// A run-time modifier in its stack.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Applied {
    pub(crate) variable: u32,
    pub(crate) priority: i32,
    pub(crate) operation: Operation,
    pub(crate) source: crate::Text,
    pub(crate) amount: f64,
    pub(crate) stacks: u32,
    /// The piece that it comes with.
    pub(crate) piece: Option<u64>,
}

impl Applied {
    pub(crate) fn stacked(&self) -> f64 {
        crate::modifier::stacked(self.operation, self.amount, self.stacks)
    }
}

/// The game's own pieces and modifiers. Without an allocator there are none.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    /// In the order they apply, whatever the order they came in.
    #[cfg(feature = "alloc")]
    pub(crate) modifiers: Vec<Applied>,
    #[cfg(feature = "alloc")]
    pub(crate) pieces: Vec<Held>,
    #[cfg(feature = "alloc")]
    pub(crate) next_piece: u64,
}

impl PartialEq for Extras {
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

impl Extras {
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

    /// Applies to `value` the modifiers of a variable from the stage `first` to the stage `last`.
    #[inline(always)]
    pub fn apply(&self, variable: u32, first: i64, last: i64, value: f64) -> f64 {
        #[cold]
        #[inline(never)]
        fn apply(extras: &Extras, variable: u32, stages: [i64; 2], value: f64) -> f64 {
            let mut running = Running::new(value);
            let modifiers = extras
                .on(variable)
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
            self.on(variable).filter(|next| (next.priority, next.operation) == (priority, Operation::Percent));
        percentages.fold(total, |total, next| total + next.stacked())
    }
}

#[cfg(feature = "alloc")]
impl<Values: Contents> State<Values> {
    /// Adds a run-time modifier under the name `source`.
    pub fn add_modifier(&mut self, source: Text, modifier: &Modifier) -> Result<(), Error> {
        self.transact(|values, dirty| insert(values, dirty, source, modifier, 1, None)).map(drop)
    }

    /// Removes all run-time modifiers of `source` but those of pieces, and tells how many there were.
    pub fn remove_modifiers(&mut self, source: &str) -> Result<u32, Error> {
        self.transact(|values, dirty| Ok(remove(values, dirty, |held| held.piece.is_none() && held.source == source)))
            .map(|(count, _)| count)
    }
}

#[cfg(feature = "alloc")]
pub(crate) fn insert<Values: Contents>(
    values: &mut Values,
    dirty: &mut Values::Dirty,
    source: Text,
    modifier: &Modifier,
    stacks: u32,
    piece: Option<u64>,
) -> Result<(), Error> {
    let closed = || fault(ErrorKind::NotOpen, "\n\n\t is not a stat marked `OPEN:YES`", &[name_value(&modifier.stat)]);
    let variable = values
        .view()
        .catalog
        .open
        .clone()
        .position(|label| case::same_name(&values.label(label), &modifier.stat))
        .ok_or_else(closed)?;
    let (variable, &Modifier { operation, amount, priority, .. }) = (variable as u32, modifier);
    let applied = Applied { variable, priority, operation, source, amount: amount + 0.0, stacks, piece };
    if operation == Operation::Divide && amount == 0.0 {
        let values = [applied.source.into(), name_value(&modifier.stat)];
        return Err(fault(ErrorKind::DivisionByZero, "\n\nthe modifier of \t divides \t by zero", &values));
    }
    if !applied.stacked().is_finite() {
        let values = [applied.source.clone().into(), name_value(&modifier.stat), applied.stacked().into()];
        return Err(fault(ErrorKind::NotFinite, "\n\nthe modifier of \t on \t must be finite, but is \t", &values));
    }
    let order = |a: &Applied, b: &Applied| {
        let place = (a.variable, a.priority, a.operation, a.source.as_str()).cmp(&(
            b.variable,
            b.priority,
            b.operation,
            b.source.as_str(),
        ));
        place
            .then(a.stacked().total_cmp(&b.stacked()))
            .then((a.stacks, a.piece.is_some()).cmp(&(b.stacks, b.piece.is_some())))
    };
    let modifiers = &mut values.extras_mut().ok_or_else(closed)?.modifiers;
    modifiers.insert(modifiers.partition_point(|earlier| order(earlier, &applied).is_le()), applied);
    Edit::new(values, dirty).touch_open(variable);
    Ok(())
}

#[cfg(feature = "alloc")]
pub(super) fn remove<Values: Contents>(
    values: &mut Values,
    dirty: &mut Values::Dirty,
    is_removed: impl Fn(&Applied) -> bool,
) -> u32 {
    let Some(extras) = values.extras_mut() else { return 0 };
    let variables: Vec<u32> =
        extras.modifiers.extract_if(.., |held| is_removed(held)).map(|held| held.variable).collect();
    variables.iter().for_each(|&variable| Edit::new(values, dirty).touch_open(variable));
    variables.len() as u32
}
