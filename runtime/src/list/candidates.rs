//! The lines of a [`Scan`] that take part in one roll, and which of them exclude each other.

use super::record::{Group, Records, Run, Scan, Uniqueness};
use super::{Formulas, ListData};
use crate::Error;
use crate::random::FromFn;

/// The most `rows:` lines of one group whose rows depend on a parameter.
pub const MOST_WINDOWS: usize = 8;
/// The most lines, or values, that `unique` tells apart in one group.
pub const MOST_CLASSES: usize = 1 << 16;

pub(super) struct Candidates<'b> {
    /// Each window, and the other lines around them.
    runs: [Run; MOST_WINDOWS * 2 + 1],
    length: usize,
    first_line: u32,
    /// For each line of the group, unless each is a class by itself.
    classes: Option<Records<'b, u16>>,
}

impl<'b> Candidates<'b> {
    pub(super) fn of(formulas: &impl Formulas<'b>, group: &Group, scan: Scan) -> Result<Self, Error> {
        let data: &ListData<'b> = formulas.data();
        let mut runs = [Run { start: 0, count: 0 }; MOST_WINDOWS * 2 + 1];
        // The compiler has made sure that no window is random.
        let rng = &mut FromFn(|| 0);
        for (run, stretch) in runs.iter_mut().zip(data.stretches.part(scan.stretches).iter()) {
            let start = stretch.start.get(formulas, rng)? as u32;
            let end = stretch.end.get(formulas, rng)? as u32;
            *run = Run { start: stretch.first + start, count: end - start };
        }
        let classes = match scan.uniqueness {
            Uniqueness::Values(start, _) => Some(data.classes.part(Run { start, count: group.lines.count })),
            Uniqueness::None | Uniqueness::Lines => None,
        };
        Ok(Self { runs, length: scan.stretches.count as usize, first_line: group.lines.start, classes })
    }

    #[inline]
    pub(super) fn count(&self) -> u32 {
        self.runs[..self.length].iter().map(|run| run.count).sum()
    }

    /// From the top.
    #[inline]
    pub(super) fn lines(&self) -> impl Iterator<Item = u32> {
        self.runs[..self.length].iter().flat_map(|run| run.indices())
    }

    #[inline]
    pub(super) fn class(&self, line: u32) -> u32 {
        let position = line - self.first_line;
        self.classes.map_or(position, |classes| classes.at(position).into())
    }
}

impl Uniqueness {
    /// How many classes a group of so many `lines` has, if it is unique at all.
    #[inline]
    pub fn classes(self, lines: u32) -> Option<u32> {
        match self {
            Self::None => None,
            Self::Lines => Some(lines),
            Self::Values(_, classes) => Some(classes),
        }
    }
}

/// A bit for each class that one roll has used. It has none for a group that may repeat its lines.
pub(super) struct Taken<'t>(pub(super) &'t mut [u64]);

impl Taken<'_> {
    #[inline]
    pub(super) fn has(&self, class: u32) -> bool {
        self.0.get(class as usize / 64).is_some_and(|word| word >> (class % 64) & 1 != 0)
    }

    #[inline]
    pub(super) fn add(&mut self, class: u32) {
        if let Some(word) = self.0.get_mut(class as usize / 64) {
            *word |= 1 << (class % 64);
        }
    }
}
