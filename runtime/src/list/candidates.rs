//! The lines of a [`Scan`] that take part in one roll, and which of them exclude each other.

use super::Formulas;
use super::record::{Group, Records, Run, Scan, Uniqueness};
use crate::Error;
use crate::random::FromFn;
use core::ops::Range;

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

/// Consecutive lines among the candidates.
pub(super) struct Piece {
    /// The position of the first.
    pub(super) first: u32,
    pub(super) run: Run,
}

impl<'b> Candidates<'b> {
    pub(super) fn of(formulas: &impl Formulas<'b>, group: &Group, scan: Scan) -> Result<Self, Error> {
        let data = formulas.data();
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

    /// The lines at `positions` among the candidates.
    #[inline(always)]
    pub(super) fn pieces(&self, positions: Range<u32>) -> impl Iterator<Item = Piece> {
        let mut passed = 0;
        self.runs[..self.length].iter().filter_map(move |run| {
            let first = passed.max(positions.start);
            let start = run.start + (first - passed);
            passed += run.count;
            let count = passed.min(positions.end).saturating_sub(first);
            (count > 0).then_some(Piece { first, run: Run { start, count } })
        })
    }

    /// Those of the lines in `run`, where a formula gives the classes.
    #[inline(always)]
    pub(super) fn classes_of(&self, run: Run) -> impl Iterator<Item = u32> + use<'b> {
        let part = |classes: Records<'b, u16>| classes.part(Run { start: run.start - self.first_line, ..run });
        self.classes.map_or(Records::new(&[]), part).iter().map(u32::from)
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
    pub(super) fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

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
