//! Dice taken apart, to be added up or read.

use super::{Dice, packing};

/// The equal dice in a roll: the `2d6` of `1d8+2d6+3`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Kind {
    /// How many there are.
    pub count: u32,
    /// How many sides each has.
    pub sides: u32,
}

impl Kind {
    #[inline]
    pub(super) fn is_allowed(self) -> bool {
        self.count <= Dice::LIMIT && (1..=Dice::LIMIT).contains(&self.sides)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Pool {
    /// From the fewest sides to the most.
    kinds: [Kind; packing::MOST_KINDS],
    length: usize,
    pub(super) bonus: i64,
}

impl Pool {
    #[inline]
    pub(super) fn of(dice: Dice) -> Self {
        let Some(kind) = dice.only_kind() else { return packing::decode(dice) };
        let mut pool = Self { length: usize::from(kind.count > 0), bonus: dice.bonus.into(), ..Self::default() };
        pool.kinds[0] = kind;
        pool
    }

    #[inline]
    pub(super) fn largest_first(self) -> impl ExactSizeIterator<Item = Kind> + Clone {
        (0..self.length).rev().map(move |position| self.kinds[position])
    }

    /// Fails if no `Dice` could hold the result.
    pub(super) fn add(&mut self, kind: Kind) -> Option<()> {
        if kind.count == 0 {
            return Some(());
        }
        let position = self.kinds[..self.length].partition_point(|known| known.sides < kind.sides);
        if position == self.length || self.kinds[position].sides != kind.sides {
            self.kinds.get_mut(position..=self.length)?.rotate_right(1);
            self.kinds[position] = Kind { count: 0, ..kind };
            self.length += 1;
        }
        let known = &mut self.kinds[position];
        known.count = known.count.checked_add(kind.count)?;
        known.is_allowed().then_some(())
    }

    pub(super) fn dice(&self) -> Option<Dice> {
        let bonus = i32::try_from(self.bonus).ok()?;
        let kinds = &self.kinds[..self.length];
        if self.length < 2 {
            return Dice::new(self.kinds[0].count, self.kinds[0].sides, bonus);
        }
        let count: u32 = kinds.iter().map(|kind| kind.count).sum();
        let highest: u32 = kinds.iter().map(|kind| kind.count * kind.sides).sum();
        let is_allowed = count <= Dice::LIMIT && bonus.checked_add_unsigned(highest).is_some();
        packing::encode(kinds, bonus).filter(|_| is_allowed)
    }
}
