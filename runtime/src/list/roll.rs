//! Rolling a list. The order of the draws here is documented, and must not change.
//!
//! The way to a list's own lines can be inlined, so that its records become constants. Debug builds
//! inline less, because there each copy takes stack space at every level of nesting.

use super::record::{Amount, Depth, Given, Group, Method, Shortcut, Target};
use super::{CERTAIN, Formulas, Loot, pick};
use crate::random::{self, Generator};
use crate::{Error, Value};

/// The most lines that one roll of a list may pick or try, and the most that formulas may add to them.
pub const STEPS: u32 = 1_000_000;

/// Rolls `list`, and hands each drop to `sink`. An `INLINED` roll is quicker to run, and slower to build.
#[inline(always)]
pub fn roll<'b, const N: usize, const INLINED: bool>(
    formulas: &impl Formulas<'b>,
    list: u32,
    rng: &mut (impl Generator + ?Sized),
    mut sink: impl FnMut(Loot<N>),
) -> Result<(), Error> {
    let mut roll = Roll { formulas, rng, steps: &mut { STEPS } };
    if const { INLINED && !cfg!(debug_assertions) } { roll.list(list, &mut sink) } else { roll.nested(list, &mut sink) }
}

/// Rolls a list that drops at most one thing.
#[inline(always)]
pub fn generate<'b, const N: usize, const INLINED: bool>(
    formulas: &impl Formulas<'b>,
    list: u32,
    rng: &mut (impl Generator + ?Sized),
) -> Result<Option<Loot<N>>, Error> {
    let mut dropped = None;
    roll::<N, INLINED>(formulas, list, rng, |loot| dropped = Some(loot))?;
    Ok(dropped)
}

struct Roll<'r, F, R: ?Sized> {
    formulas: &'r F,
    rng: &'r mut R,
    /// How many are left for `rolls` that formulas set. The compiler has counted all others.
    steps: &'r mut u32,
}

impl<'b, F: Formulas<'b>, R: Generator + ?Sized> Roll<'_, F, R> {
    #[inline(always)]
    fn list<const N: usize>(&mut self, list: u32, sink: &mut (impl FnMut(Loot<N>) + ?Sized)) -> Result<(), Error> {
        let data = self.formulas.data();
        for index in data.lists.at(list).groups.indices() {
            let group = data.groups.at(index);
            for _ in 0..self.rolls(&group)? {
                let picked = match group.method {
                    Method::Each => self.each(&group, sink).map(|()| None)?,
                    Method::Tickets(tickets) => Some(pick::ticket(data.tickets.part(tickets), self.rng)),
                    Method::Alias(columns, total) => Some(pick::alias(data.columns.part(columns), total, self.rng)),
                    Method::Weighed(_) => self.formulas.weigh(index, self.rng)?,
                };
                let Some(position) = picked else { continue };
                let line = group.lines.start + position;
                let shortcut = match group.depth {
                    Depth::Plain => Shortcut::Itself,
                    Depth::Shallow(first) | Depth::Deep(first) => data.shortcuts.at(first + position),
                };
                let line = match shortcut {
                    Shortcut::Itself => line,
                    Shortcut::Tickets(tickets, first) => first + pick::ticket(data.tickets.part(tickets), self.rng),
                    Shortcut::Alias(columns, total, first) => {
                        first + pick::alias(data.columns.part(columns), total, self.rng)
                    }
                    // Without this call, the generator and the sink stay in registers.
                    Shortcut::None if matches!(group.depth, Depth::Deep(_)) => {
                        self.line(line, sink)?;
                        continue;
                    }
                    Shortcut::Nothing | Shortcut::None => continue,
                };
                sink(Loot { line, amounts: [0; N] });
            }
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn rolls(&mut self, group: &Group) -> Result<i64, Error> {
        let rolls = self.amount(group.rolls)?;
        *self.steps = u32::try_from(i64::from(*self.steps) - rolls * i64::from(group.steps))
            .map_err(|_| self.formulas.data().sites.error(group.too_many as usize, &[Value::Number(rolls as f64)]))?;
        Ok(rolls)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn amount(&mut self, amount: Amount) -> Result<i64, Error> {
        Ok(match amount {
            Amount::Exactly(value) => value.get(self.formulas, self.rng)?,
            Amount::Between(low, high) => {
                let low = low.get(self.formulas, self.rng)?;
                let high = high.get(self.formulas, self.rng)?;
                random::between(self.rng, low, high)
            }
            Amount::Dice(dice) => dice.roll(self.rng).into(),
        })
    }

    #[inline]
    fn each<const N: usize>(&mut self, group: &Group, sink: &mut (impl FnMut(Loot<N>) + ?Sized)) -> Result<(), Error> {
        for line in group.lines.indices() {
            let chance = self.formulas.data().lines.at(line).chance.get(self.formulas, self.rng)? as u64;
            if chance == CERTAIN.into() || chance > 0 && random::below(self.rng, CERTAIN.into()) < chance {
                self.line(line, sink)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn line<const N: usize>(&mut self, index: u32, mut sink: &mut (impl FnMut(Loot<N>) + ?Sized)) -> Result<(), Error> {
        let data = self.formulas.data();
        let line = data.lines.at(index);
        match line.target {
            Target::Nothing => {}
            Target::List(list) => self.nested(list, &mut sink)?,
            Target::Archetype(_) => {
                let mut amounts = [0; N];
                for setting in data.settings.part(line.settings).iter() {
                    if let Given::Rolled(position, amount) = setting.value {
                        amounts[usize::from(position)] = self.amount(amount)? as i32;
                    }
                }
                sink(Loot { line: index, amounts });
            }
        }
        Ok(())
    }

    /// One copy of this serves every caller with the same kind of generator.
    #[inline(never)]
    fn nested<const N: usize>(&mut self, list: u32, sink: &mut dyn FnMut(Loot<N>)) -> Result<(), Error> {
        self.list(list, sink)
    }
}
