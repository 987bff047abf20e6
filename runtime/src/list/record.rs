//! The records of lists, and their form as bytes, which rustc compiles far faster than struct literals.

use crate::{Dice, dice};
use core::marker::PhantomData;
use core::ops::Range;

/// A value with a fixed number of bytes.
pub trait Record: Copy {
    /// How many.
    const SIZE: usize;

    /// Reads the value at the start of `bytes`.
    fn read(bytes: &[u8]) -> Self;

    /// Writes the value at the start of `bytes`.
    fn write(self, bytes: &mut [u8]);
}

/// An array of records.
#[derive(Clone, Copy, Debug)]
pub struct Records<'b, T>(&'b [u8], PhantomData<T>);

impl<'b, T: Record> Records<'b, T> {
    /// The records that were written to `bytes`.
    pub const fn new(bytes: &'b [u8]) -> Self {
        Self(bytes, PhantomData)
    }

    /// How many there are.
    #[inline(always)]
    pub fn count(self) -> u32 {
        (self.0.len() / T::SIZE) as u32
    }

    /// The one at `index`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn at(self, index: u32) -> T {
        T::read(&self.0[index as usize * T::SIZE..][..T::SIZE])
    }

    /// Those in `run`.
    #[inline(always)]
    pub fn part(self, run: Run) -> Self {
        Self::new(&self.0[run.start as usize * T::SIZE..][..run.count as usize * T::SIZE])
    }

    /// Each in turn.
    #[inline(always)]
    pub fn iter(self) -> impl ExactSizeIterator<Item = T> + Clone + use<'b, T> {
        self.0.chunks_exact(T::SIZE).map(T::read)
    }
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Record for $number {
            const SIZE: usize = size_of::<Self>();

            #[inline(always)]
            fn read(bytes: &[u8]) -> Self {
                Self::from_le_bytes(bytes.as_chunks().0[0])
            }

            #[inline(always)]
            fn write(self, bytes: &mut [u8]) {
                bytes[..Self::SIZE].copy_from_slice(&self.to_le_bytes());
            }
        }
    )*};
}

numbers!(u8, u16, u32, i32, i64, f64);

impl Record for bool {
    const SIZE: usize = 1;

    #[inline(always)]
    fn read(bytes: &[u8]) -> Self {
        bytes[0] != 0
    }

    fn write(self, bytes: &mut [u8]) {
        bytes[0] = self.into();
    }
}

impl Record for Dice {
    const SIZE: usize = i64::SIZE;

    #[inline(always)]
    fn read(bytes: &[u8]) -> Self {
        dice::unpack(i64::read(bytes))
    }

    fn write(self, bytes: &mut [u8]) {
        dice::pack(self).write(bytes);
    }
}

/// Moves `at` past a `T`, and gives where that starts.
#[inline(always)]
fn pass<T: Record>(at: &mut usize) -> usize {
    *at += T::SIZE;
    *at - T::SIZE
}

macro_rules! structs {
    ($($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $ty:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[allow(missing_docs, reason = "most fields explain themselves")]
        pub struct $name { $($(#[$field_doc])* pub $field: $ty),* }

        impl Record for $name {
            const SIZE: usize = 0 $(+ <$ty>::SIZE)*;

            #[inline(always)]
            fn read(bytes: &[u8]) -> Self {
                let mut at = 0;
                Self { $($field: <$ty>::read(&bytes[pass::<$ty>(&mut at)..])),* }
            }

            fn write(self, bytes: &mut [u8]) {
                let mut at = 0;
                $(self.$field.write(&mut bytes[pass::<$ty>(&mut at)..]);)*
            }
        }
    )*};
}

/// An enum is a byte for its variant, and then that variant's fields.
macro_rules! enums {
    ($($(#[$doc:meta])* $name:ident {
        $($(#[$variant_doc:meta])* $tag:literal => $variant:ident $(($($field:ident: $ty:ty),*))?,)*
    })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[allow(missing_docs, reason = "most variants explain themselves")]
        pub enum $name { $($(#[$variant_doc])* $variant $(($($ty),*))?),* }

        impl Record for $name {
            const SIZE: usize = 1 + largest(&[$(0 $($(+ <$ty>::SIZE)*)?),*]);

            #[inline(always)]
            #[allow(unused_mut, unused_variables, reason = "some enums have no fields")]
            fn read(bytes: &[u8]) -> Self {
                let mut at = 1;
                match bytes[0] {
                    $($tag => Self::$variant $(($(<$ty>::read(&bytes[pass::<$ty>(&mut at)..])),*))?,)*
                    _ => unreachable!("only `write` makes records"),
                }
            }

            #[allow(unused_mut, unused_variables, reason = "some enums have no fields")]
            fn write(self, bytes: &mut [u8]) {
                let mut at = 1;
                match self {
                    $(Self::$variant $(($($field),*))? => {
                        bytes[0] = $tag;
                        $($($field.write(&mut bytes[pass::<$ty>(&mut at)..]);)*)?
                    })*
                }
            }
        }
    )*};
}

const fn largest(sizes: &[usize]) -> usize {
    let [first, rest @ ..] = sizes else { return 0 };
    if *first > largest(rest) { *first } else { largest(rest) }
}

structs! {
    /// Consecutive records, or bytes of the list data's text.
    Run { start: u32, count: u32, }

    /// One file.
    List { name: Run, groups: Run, parameters: Run, }

    /// A parameter of one list.
    Parameter {
        name: Run,
        /// Where its value is kept. Lists share a slot if they agree on a name and a format.
        slot: u32,
        /// The site of the error for a value of another format.
        wrong_format: u32,
    }

    /// The lines under one `@one` or `@each`.
    Group {
        method: Method,
        rolls: Amount,
        lines: Run,
        depth: Depth,
        /// If a formula sets `rolls`, the most steps that one roll takes. Otherwise 0.
        steps: u32,
        /// The site of the error for too many of them.
        too_many: u32,
    }

    /// How a group goes through its lines, where no table that was made in advance can pick among them.
    Scan {
        is_each: bool,
        /// Whether the weight of a line calls a random function.
        is_random: bool,
        uniqueness: Uniqueness,
        stretches: Run,
    }

    /// Consecutive lines of a [`Scan`]. Those from `start` up to `end`, counted from the first, take part in a roll.
    Stretch { first: u32, start: Quantity, end: Quantity, }

    /// One line of a group.
    Line {
        target: Target,
        group: u32,
        /// Its weight, or its share of [`CERTAIN`](super::CERTAIN).
        chance: Quantity,
        /// The properties of its archetype, or the arguments of its list.
        settings: Run,
    }

    /// A property on one line. For an argument, `property` is the slot of the parameter.
    Setting { property: u32, value: Given, }

    /// Something that can drop.
    Archetype { name: Run, link: Link, }

    /// One column of an alias table. The values below `threshold` are for its own line.
    Column { threshold: u32, alias: u32, }

    /// The weights of a group up to and including one line.
    RunningTotal {
        /// The sum of those that are fixed, in [`UNIT`](super::UNIT)s.
        fixed: i64,
        /// How many of those are not whole.
        fractions: u32,
        /// How many of them are formulas.
        formulas: u32,
    }
}

enums! {
    /// How much is left to do once a group has picked a line.
    Depth {
        /// Every line is an archetype with nothing more to roll.
        0 => Plain,
        /// Every line has a shortcut, from this one on.
        1 => Shallow(first: u32),
        /// Some of those shortcuts are [`Shortcut::None`].
        2 => Deep(first: u32),
    }

    /// What a line comes to, where that takes one more pick at most.
    Shortcut {
        0 => Nothing,
        /// The line drops, with nothing more to roll.
        1 => Itself,
        /// It leads to a list that is one [`Method::Tickets`] pick among plain lines, from `first` on.
        2 => Tickets(tickets: Run, first: u32),
        /// The same with [`Method::Alias`].
        3 => Alias(columns: Run, total: u32, first: u32),
        4 => None,
    }

    /// How a group chooses among its lines.
    Method {
        0 => Each,
        /// A line for each unit of weight.
        1 => Tickets(tickets: Run),
        /// Columns, and the total weight.
        2 => Alias(columns: Run, total: u32),
        /// Some weights are formulas.
        3 => Weighed(totals: Run),
        4 => Scanned(scan: u32),
    }

    /// What a group does not repeat within one roll. Lines that exclude each other are a *class*.
    Uniqueness {
        0 => None,
        1 => Lines,
        /// The class of each line is in the list data's `classes`, from `first` on.
        2 => Values(first: u32, classes: u32),
    }

    /// What the whole number of an [`Amount`] stands for.
    #[derive(Eq, PartialOrd, Ord, Hash)]
    Encoding {
        0 => Integer,
        /// A number in [`UNIT`](super::UNIT)s.
        1 => Units,
        /// The bits of a number.
        2 => Number,
        3 => Boolean,
        4 => Dice,
        /// A position in the list data's `texts`.
        5 => Text,
    }

    /// A whole number.
    Quantity {
        0 => Fixed(value: i64),
        1 => Formula(formula: u32),
        /// A formula that all rows of a `rows:` line share.
        2 => OfRow(formula: u32, row: u32),
    }

    /// A whole number that may be random.
    Amount {
        0 => Exactly(value: Quantity),
        1 => Between(low: Quantity, high: Quantity),
        2 => Dice(dice: Dice),
        /// A roll of the dice that a formula gives.
        3 => ComputedDice(packed: Quantity),
        4 => Offset(value: Quantity, by: u32),
    }

    /// What a line drops.
    Target {
        0 => Nothing,
        1 => Archetype(archetype: u32),
        2 => List(list: u32),
    }

    /// The value that a line gives a property.
    Given {
        0 => Integer(value: i32),
        1 => Number(value: f64),
        2 => Boolean(value: bool),
        3 => Text(text: Run),
        4 => Dice(dice: Dice),
        /// It is rolled for each drop, which keeps it at this position.
        5 => Rolled(position: u8, encoding: Encoding, amount: Amount),
    }

    /// What an archetype stands for in the rest of the rules.
    Link {
        0 => None,
        1 => Row(table: u32, row: u32),
    }
}

impl Run {
    /// The indices that it covers.
    #[inline(always)]
    pub fn indices(self) -> Range<u32> {
        self.start..self.start + self.count
    }
}
