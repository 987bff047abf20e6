//! Rolling a group that is `unique`, or whose rows or their weights depend on the parameters.

use super::candidates::{Candidates, MOST_CLASSES, Taken};
use super::record::{Group, Scan, Uniqueness};
use super::roll::Roll;
use super::urn::Urn;
use super::{Formulas, Loot};
use crate::Error;
use crate::random::Generator;

/// Up to this many classes, a roll needs little of the stack.
const FEW_CLASSES: usize = 1024;

impl<'b, F: Formulas<'b>, R: Generator + ?Sized> Roll<'_, F, R> {
    #[inline(never)]
    pub(super) fn scan<const N: usize>(
        &mut self,
        group: &Group,
        scan: Scan,
        sink: &mut dyn FnMut(Loot<N>),
    ) -> Result<(), Error> {
        let classes = scan.uniqueness.classes(group.lines.count);
        let mut rolls = group.rolls.roll(self.formulas, self.rng)?;
        if let Some(classes) = classes.filter(|_| !scan.is_each) {
            rolls = rolls.min(classes.into());
        }
        self.count_steps(group, rolls)?;
        if rolls == 0 {
            return Ok(());
        }
        let candidates = Candidates::of(self.formulas, group, scan)?;
        let mut run = |taken: Taken<'_>| match scan.is_each {
            true => self.try_each(&candidates, rolls, taken, sink),
            false => self.pick_from(&candidates, scan, rolls, taken, sink),
        };
        match classes {
            None => run(Taken(&mut [])),
            Some(classes) if classes as usize <= FEW_CLASSES => run(Taken(&mut [0; FEW_CLASSES / 64])),
            Some(_) => with_room_for_all(&mut run),
        }
    }

    fn try_each<const N: usize>(
        &mut self,
        candidates: &Candidates<'b>,
        rolls: i64,
        mut taken: Taken<'_>,
        sink: &mut dyn FnMut(Loot<N>),
    ) -> Result<(), Error> {
        for line in (0..rolls).flat_map(|_| candidates.lines()) {
            let class = candidates.class(line);
            if !taken.has(class) && self.drops(line)? {
                taken.add(class);
                self.line(line, sink)?;
            }
        }
        Ok(())
    }

    fn pick_from<const N: usize>(
        &mut self,
        candidates: &Candidates<'b>,
        scan: Scan,
        rolls: i64,
        mut taken: Taken<'_>,
        sink: &mut dyn FnMut(Loot<N>),
    ) -> Result<(), Error> {
        let mut urn = Urn::new(self.formulas, candidates);
        for roll in 1..=rolls {
            if scan.is_random {
                urn.fill(self.rng.next_u64(), &taken)?;
            } else if roll == 1 {
                urn.fill(0, &taken)?;
            }
            let Some(pick) = urn.pick(&taken, self.rng)? else { continue };
            let class = candidates.class(pick.line);
            match scan.uniqueness {
                _ if scan.is_random || roll == rolls => {}
                Uniqueness::None => {}
                Uniqueness::Lines => urn.remove(pick),
                Uniqueness::Values(..) => urn.remove_class(class)?,
            }
            taken.add(class);
            self.line(pick.line, sink)?;
        }
        Ok(())
    }
}

#[inline(never)]
fn with_room_for_all(run: &mut dyn FnMut(Taken<'_>) -> Result<(), Error>) -> Result<(), Error> {
    run(Taken(&mut [0; MOST_CLASSES / 64]))
}
