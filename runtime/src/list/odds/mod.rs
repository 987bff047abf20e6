//! The expected number of each archetype in one roll of a list, as an exact fraction.

mod fraction;
#[cfg(feature = "alloc")]
mod routes;
#[cfg(feature = "alloc")]
mod unique;

pub use fraction::{Exact, Odds};

use super::record::{Amount, Group, Method, Quantity, Target, Uniqueness};
use super::{CERTAIN, Formulas, UNIT};
use crate::error::Cause;
use crate::random::{FromFn, Generator};
use crate::{Dice, Error, dice};

/// Visits each archetype that `list` can drop. `shares` is a `None` for each group of the list data.
///
/// Each line is read once for each set of arguments, however many routes lead to it.
pub fn odds<'b, F: Formulas<'b>, T: Exact>(
    formulas: &F,
    list: u32,
    shares: &mut [Option<T>],
    mut visit: impl FnMut(u32, T),
) -> Result<(), Error> {
    let reader = Reader { formulas, list };
    let data = formulas.data();
    #[cfg(feature = "alloc")]
    if const { F::IS_EXTENDED } && routes::are_needed(data) {
        return routes::odds(&reader, &mut visit);
    }
    reader.reach(list, &T::ratio(1, 1), shares)?;
    let mut lines = data.by_target.iter().map(|line| data.lines.at(line)).peekable();
    while let Some(target) = lines.peek().map(|line| line.target) {
        let mut sum: Option<T> = None;
        while let Some(line) = lines.next_if(|line| line.target == target) {
            let Some(share) = &shares[line.group as usize] else { continue };
            let chance @ 1.. = reader.settled(line.chance)? else { continue };
            if matches!(target, Target::List(_)) && line.settings.count > 0 {
                return Err(reader.refusal(Cause::OddsNeedAlloc));
            }
            let part = share.times(&T::ratio(chance, UNIT as u64));
            sum =
                Some(reader.fitting(if let Some(sum) = sum { part.and_then(|part| sum.plus(&part)) } else { part })?);
        }
        match (target, sum) {
            (Target::List(list), Some(sum)) => reader.reach(list, &sum, shares)?,
            (Target::Archetype(archetype), Some(sum)) => visit(archetype, sum),
            _ => {}
        }
    }
    Ok(())
}

/// How often a group is rolled.
#[derive(Clone, Copy)]
struct Rolls {
    least: u64,
    most: u64,
    /// Without any, each number is as likely.
    #[cfg_attr(not(feature = "alloc"), expect(dead_code, reason = "only `unique` needs more than the mean"))]
    dice: Option<Dice>,
}

/// Works out the formulas that decide the odds of `list`.
struct Reader<'r, F> {
    formulas: &'r F,
    list: u32,
}

impl<'b, F: Formulas<'b>> Reader<'_, F> {
    /// Notes that `list` is rolled this many `times` on average.
    /// `shares` has, for each group that is rolled at all, the odds of a line for each unit of its chance.
    fn reach<T: Exact>(&self, list: u32, times: &T, shares: &mut [Option<T>]) -> Result<(), Error> {
        let data = self.formulas.data();
        for index in data.lists.at(list).groups.indices() {
            let group = data.groups.at(index);
            let rolls @ Rolls { most: 1.., .. } = self.rolls(group.rolls)? else { continue };
            let total @ 1.. = self.total(&group)? else { continue };
            shares[index as usize] = Some(self.fitting(times.times(&rolls.per_unit(total)))?);
        }
        Ok(())
    }

    fn rolls(&self, amount: Amount) -> Result<Rolls, Error> {
        let of_dice = |dice: Dice| Rolls { least: dice.min() as u64, most: dice.max() as u64, dice: Some(dice) };
        Ok(match amount {
            Amount::Exactly(value) | Amount::Offset(value, _) => {
                let rolls = self.settled(value)?;
                Rolls { least: rolls, most: rolls, dice: None }
            }
            Amount::Between(low, high) => Rolls { least: self.settled(low)?, most: self.settled(high)?, dice: None },
            Amount::Dice(dice) => of_dice(dice),
            Amount::ComputedDice(packed) => of_dice(dice::unpack(self.settled(packed)? as i64)),
        })
    }

    fn total(&self, group: &Group) -> Result<u64, Error> {
        let data = self.formulas.data();
        match group.method {
            Method::Each => Ok(CERTAIN.into()),
            Method::Scanned(scan) if F::IS_EXTENDED && self.needs_room(scan) => Err(self.refusal(Cause::OddsNeedAlloc)),
            _ => data.lines.part(group.lines).iter().map(|line| self.settled(line.chance)).sum(),
        }
    }

    /// Whether a line's odds take more than its own weight and the total of its group.
    fn needs_room(&self, scan: u32) -> bool {
        let data = self.formulas.data();
        let scan = data.scans.at(scan);
        let mut stretches = data.stretches.part(scan.stretches).iter();
        scan.uniqueness != Uniqueness::None || stretches.any(|stretch| !matches!(stretch.end, Quantity::Fixed(_)))
    }

    /// The value of a quantity that must not depend on a generator.
    fn settled(&self, quantity: Quantity) -> Result<u64, Error> {
        self.without_draws(|rng| quantity.get(self.formulas, rng)).map(|value| value as u64)
    }

    fn without_draws<V>(&self, work: impl FnOnce(&mut dyn Generator) -> Result<V, Error>) -> Result<V, Error> {
        let mut has_drawn = false;
        let value = work(&mut FromFn(|| {
            has_drawn = true;
            0
        }));
        if has_drawn { Err(self.refusal(Cause::RandomOdds)) } else { value }
    }

    fn fitting<T>(&self, result: Option<T>) -> Result<T, Error> {
        result.ok_or_else(|| self.refusal(Cause::OddsTooFine))
    }

    fn refusal(&self, cause: Cause) -> Error {
        let data = self.formulas.data();
        cause.error(&[data.kept(data.lists.at(self.list).name).into()])
    }
}

impl Rolls {
    /// The odds of a line for each [`UNIT`] of its chance, in a group that may repeat it.
    fn per_unit<T: Exact>(self, total: u64) -> T {
        T::ratio((self.least + self.most) * UNIT as u64, total * 2)
    }
}
