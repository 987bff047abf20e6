//! The records that a catalogue is made of.

use super::{Breakdowns, Catalog, LISTED, NONE};
use core::ops::Deref;

macro_rules! records {
    ($($(#[$doc:meta])* $name:ident in $owner:ident.$list:ident { $($(#[$field_doc:meta])* $field:ident),* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name {
            $($(#[$field_doc])* pub $field: u32),*
        }

        impl $name {
            const WORDS: usize = [$(stringify!($field)),*].len();

            /// The record as it is stored.
            pub fn words(self) -> [u32; Self::WORDS] {
                [$(self.$field),*]
            }

            #[allow(dead_code, reason = "most records are only found by their index")]
            #[inline(always)]
            pub(crate) fn all(owner: &$owner<impl Deref<Target = [u8]>>) -> impl ExactSizeIterator<Item = Self> + Clone {
                (0..owner.$list.len() / size_of::<Self>()).map(|index| Self::read(owner, index as u32))
            }

            #[inline(always)]
            #[cfg_attr(not(feature = "alloc"), allow(dead_code, reason = "only breakdowns read lines"))]
            pub(crate) fn read(owner: &$owner<impl Deref<Target = [u8]>>, index: u32) -> Self {
                let records = owner.$list.as_chunks::<4>().0.as_chunks::<{ Self::WORDS }>().0;
                let [$($field),*] = &records[index as usize];
                Self { $($field: u32::from_le_bytes(*$field)),* }
            }
        }
    )*};
}

records! {
    /// What an active object gives to a target.
    Contribution in Catalog.contributions {
        /// The target.
        target,
        /// The low half of the amount: an `i64` for a tally, and else an `f64`.
        low,
        /// The high half.
        high
    }

    /// Something that steps depend on.
    Target in Catalog.targets {
        /// A [`Fold`].
        fold,
        /// The [`Operation`](crate::Operation) that says how amounts stack, and what the fold starts from.
        operation,
        /// The first chunk with steps that depend on it. Most targets have no other.
        chunk,
        /// The low half of the mask of those steps.
        low,
        /// The high half.
        high,
        /// The first of the [`Steps`] of later chunks.
        steps,
        /// The end of those.
        steps_end
    }

    /// Some steps of one chunk.
    Steps in Catalog.steps {
        /// The chunk.
        chunk,
        /// The low half of its mask.
        low,
        /// The high half.
        high
    }

    /// What sets an object apart from one that is simply held or not.
    Traits in Catalog.traits {
        /// The most stacks or pieces.
        most,
        /// The cell that counts the game's own grants. An item has one more for each of its slots. It can be [`LISTED`].
        own_cell,
        /// The cell that counts the objects and rules that grant it.
        grantors_cell,
        /// How many ticks a grant lasts, or 0, or [`COMPUTED`](super::COMPUTED).
        duration,
        /// The cell for the ticks that are left.
        timer_cell,
        /// In an `EXCLUSIVE` scope, the cell for the game's choice. The next holds the active member.
        choice_cell,
        /// The links to the members of that scope that others can grant.
        rivals,
        /// The end of those.
        rivals_end,
        /// The links to the objects that it grants.
        grants,
        /// The end of those.
        grants_end,
        /// The links to the slots that it fits.
        slots,
        /// The end of those.
        slots_end,
        /// How many positions a piece takes.
        size,
        /// A [`Stacking`].
        stacking,
        /// 1 if it has a `WHILE` or a part in some immunity.
        is_swayed,
        /// Its [`Extras`], if it has any.
        extras
    }

    /// The traits that few objects have.
    Extras in Catalog.extras {
        /// The first [`Parameter`] of its scope.
        parameters,
        /// The end of those.
        parameters_end,
        /// The cell of the [`Gate`] of its `WHILE`.
        while_cell,
        /// The links to the other objects that are `IMMUNE` to it.
        blockers,
        /// The end of those.
        blockers_end,
        /// The links to the other objects that it is `IMMUNE` to.
        blocked,
        /// The end of those.
        blocked_end,
        /// 1 if it is `IMMUNE` to further grants of itself.
        blocks_itself
    }

    /// A value that each effect of a scope has.
    Parameter in Catalog.parameters {
        /// The label that names it.
        name,
        /// An [`Encoding`].
        encoding,
        /// The low half of its default.
        low,
        /// The high half.
        high,
        /// The low half of the least number that it can be, as an `f64`.
        least_low,
        /// The high half.
        least_high,
        /// The low half of the greatest.
        greatest_low,
        /// The high half.
        greatest_high
    }

    /// A condition that lets objects act: a `WHILE`, or the `IF` of a `GRANT`.
    Gate in Catalog.gates {
        /// The cell that is 1 while it holds.
        cell,
        /// The object whose `WHILE` it is.
        object,
        /// The links to the objects that it grants.
        grants,
        /// The end of those.
        grants_end
    }

    /// A number that play spends and refills.
    Pool in Catalog.pools {
        /// The label that names it.
        name,
        /// The low half of the `f64` that it starts from, before it is brought into its range.
        low,
        /// The high half.
        high
    }

    /// That an object is in a `GROUP`.
    Membership in Catalog.groups {
        /// The object.
        object,
        /// The label that names the group.
        group
    }

    /// One object's local that some modifier aims at.
    Instance in Breakdowns.instances {
        /// The object.
        object,
        /// The label that names the local.
        local
    }

    /// The declared modifiers of one `TYPE` on an `OPEN` variable, with which the game's own of that type compete.
    Rivalry in Catalog.rivalries {
        /// The variable, among the `OPEN` ones.
        variable,
        /// An [`Operation`](crate::Operation).
        operation,
        /// The priority, as its bits.
        priority,
        /// The label that names the type.
        kind,
        /// What the variable's code calls it.
        number
    }

    /// One step of a breakdown, if its object is active.
    Line in Breakdowns.lines {
        /// What it stands for: an `explain::Role`.
        role,
        /// The object whose modifier it is.
        object,
        /// The object that it is aimed at, which must be active too.
        owner,
        /// The label that names its source, if no object does.
        source,
        /// The label that quotes its condition.
        condition,
        /// The label that names its `TYPE`.
        kind,
        /// An [`Operation`](crate::Operation).
        operation,
        /// The priority, as its bits.
        priority,
        /// If it applies as one with its neighbours, the position of the first of them among the stat's lines.
        part,
        /// If they are summed in whole fractions, how many of those make 1. Otherwise 0.
        scale,
        /// An [`Amount`].
        amount,
        /// The low half of the amount, or its label.
        low,
        /// The high half.
        high
    }
}

impl Traits {
    /// Whether it is installed in a slot, and not granted.
    #[inline(always)]
    pub(crate) fn is_item(&self) -> bool {
        self.slots != self.slots_end
    }

    #[inline(always)]
    pub(crate) fn is_listed(&self) -> bool {
        self.own_cell == LISTED
    }

    #[inline(always)]
    pub(crate) fn stacking(&self) -> Stacking {
        Stacking::ALL[self.stacking as usize % Stacking::ALL.len()]
    }

    /// Whether it acts just while the game grants it, and has no bearing on other objects.
    #[inline(always)]
    pub(crate) fn stands_alone(&self) -> bool {
        self.grantors_cell == NONE && self.choice_cell == NONE && self.grants == self.grants_end && self.is_swayed == 0
    }
}

impl Extras {
    /// Those of most objects.
    pub const NONE: Self = Self {
        parameters: 0,
        parameters_end: 0,
        while_cell: NONE,
        blockers: 0,
        blockers_end: 0,
        blocked: 0,
        blocked_end: 0,
        blocks_itself: 0,
    };
}

/// What a further grant of an object does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stacking {
    /// It adds a stack, restarts the one timer, and replaces the values.
    #[default]
    Refresh,
    /// The same, but it adds its duration to what is left.
    Extend,
    /// It adds a stack and leaves the timer alone. Each time that runs out, one stack ends.
    Decay,
    /// It is another effect.
    Separate,
}

impl Stacking {
    const ALL: [Self; 4] = [Self::Refresh, Self::Extend, Self::Decay, Self::Separate];
}

/// How the word of a [`Parameter`] holds its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// As the bits of an `f64`.
    Number,
    /// As an `i64`.
    Integer,
    /// As 0 or 1.
    Boolean,
    /// Packed.
    Dice,
    /// As its position in its table.
    Row,
}

impl Parameter {
    #[inline(always)]
    pub(crate) fn encoding(&self) -> Encoding {
        [Encoding::Number, Encoding::Integer, Encoding::Boolean, Encoding::Dice, Encoding::Row][self.encoding as usize]
    }
}

/// How a [`Target`] gathers amounts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fold {
    /// A sum of integers. It is exact, so it can be kept up to date by adding and subtracting.
    Tally,
    /// It gathers nothing: its steps read the holdings themselves.
    Watch,
    /// A sum or a product. It is worked out afresh, so that the order of grants leaves no trace.
    Total,
    /// The greatest amount.
    Greatest,
    /// The least amount.
    Least,
    /// It is the level of a pool, which no object gives to.
    Pool,
}

/// Where a [`Line`]'s amount comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Amount {
    /// The line holds a number.
    Number,
    /// It holds 0 or 1.
    Boolean,
    /// It holds a label.
    Text,
    /// It holds packed dice.
    Dice,
    /// It holds a position in [`Breakdowns::pairs`].
    Pair,
    /// The stat's code notes it.
    Noted,
    /// The stat's code notes one for each effect of its object.
    NotedForEach,
}

impl Amount {
    #[cfg(feature = "alloc")]
    pub(crate) const ALL: [Self; 7] =
        [Self::Number, Self::Boolean, Self::Text, Self::Dice, Self::Pair, Self::Noted, Self::NotedForEach];
}
