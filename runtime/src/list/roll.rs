//! Rolling a list. The order of the draws here is documented, and must not change.
//!
//! The way to a list's own lines can be inlined, so that its records become constants. Debug builds
//! inline less, because there each copy takes stack space at every level of nesting.

use super::amount::pass;
use super::record::{Depth, Encoding, Given, Group, Method, Run, Shortcut, Target};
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

pub(super) struct Roll<'r, F, R: ?Sized> {
    pub(super) formulas: &'r F,
    pub(super) rng: &'r mut R,
    /// How many are left for `rolls` that formulas set. The compiler has counted all others.
    steps: &'r mut u32,
}

impl<'b, F: Formulas<'b>, R: Generator + ?Sized> Roll<'_, F, R> {
    #[inline(always)]
    fn list<const N: usize>(&mut self, list: u32, sink: &mut (impl FnMut(Loot<N>) + ?Sized)) -> Result<(), Error> {
        let data = self.formulas.data();
        for index in data.lists.at(list).groups.indices() {
            let group = data.groups.at(index);
            if const { F::IS_EXTENDED }
                && let Method::Scanned(scan) = group.method
            {
                self.scan(&group, data.scans.at(scan), &mut |loot| sink(loot))?;
                continue;
            }
            let rolls = group.rolls.roll(self.formulas, self.rng)?;
            self.count_steps(&group, rolls)?;
            for _ in 0..rolls {
                let picked = match group.method {
                    Method::Each => self.each(&group, sink).map(|()| None)?,
                    Method::Tickets(tickets) => Some(pick::ticket(data.tickets.part(tickets), self.rng)),
                    Method::Alias(columns, total) => Some(pick::alias(data.columns.part(columns), total, self.rng)),
                    Method::Weighed(_) => self.formulas.weigh(index, self.rng)?,
                    Method::Scanned(_) => None,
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
    pub(super) fn count_steps(&mut self, group: &Group, rolls: i64) -> Result<(), Error> {
        *self.steps = u32::try_from(i64::from(*self.steps) - rolls * i64::from(group.steps))
            .map_err(|_| self.formulas.data().sites.error(group.too_many as usize, &[Value::Number(rolls as f64)]))?;
        Ok(())
    }

    #[inline]
    fn each<const N: usize>(&mut self, group: &Group, sink: &mut (impl FnMut(Loot<N>) + ?Sized)) -> Result<(), Error> {
        for line in group.lines.indices() {
            if self.drops(line)? {
                self.line(line, sink)?;
            }
        }
        Ok(())
    }

    /// Tries a line under `@each`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn drops(&mut self, line: u32) -> Result<bool, Error> {
        let chance = self.formulas.data().lines.at(line).chance.get(self.formulas, self.rng)? as u64;
        Ok(chance == CERTAIN.into() || chance > 0 && random::below(self.rng, CERTAIN.into()) < chance)
    }

    #[inline]
    pub(super) fn line<const N: usize>(
        &mut self,
        index: u32,
        mut sink: &mut (impl FnMut(Loot<N>) + ?Sized),
    ) -> Result<(), Error> {
        let data = self.formulas.data();
        let line = data.lines.at(index);
        match line.target {
            Target::Nothing => {}
            Target::List(list) if const { F::IS_EXTENDED } && line.settings.count > 0 => {
                self.call(list, line.settings, &mut sink)?;
            }
            Target::List(list) => self.nested(list, &mut sink)?,
            Target::Archetype(_) => {
                let mut amounts = [0; N];
                for setting in data.settings.part(line.settings).iter() {
                    if let Given::Rolled(position, encoding, amount) = setting.value {
                        let encoding = if F::IS_EXTENDED { encoding } else { Encoding::Integer };
                        encoding.store(amount.roll(self.formulas, self.rng)?, &mut amounts, position);
                    }
                }
                sink(Loot { line: index, amounts });
            }
        }
        Ok(())
    }

    /// Rolls a list that is given `arguments`.
    #[inline(never)]
    fn call<const N: usize>(&mut self, list: u32, arguments: Run, sink: &mut dyn FnMut(Loot<N>)) -> Result<(), Error> {
        let passed = pass(self.formulas, arguments, self.rng, |_, _| {})?;
        Roll { formulas: passed.as_ref().unwrap_or(self.formulas), rng: self.rng, steps: self.steps }.nested(list, sink)
    }

    /// One copy of this serves every caller with the same kind of generator.
    #[inline(never)]
    fn nested<const N: usize>(&mut self, list: u32, sink: &mut dyn FnMut(Loot<N>)) -> Result<(), Error> {
        self.list(list, sink)
    }
}
