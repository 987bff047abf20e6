//! One tab of a workbook, laid out as text so that its cells have spans like any other source.

use std::fmt::{self, Display, Formatter};
use std::ops::Range;
use std::sync::Arc;

/// The place of a cell. Both parts count from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Address {
    pub(crate) row: usize,
    pub(crate) column: usize,
}

/// As spreadsheets write it: `B2`.
impl Display for Address {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let places = std::iter::successors(Some(self.column), |column| (column / 26).checked_sub(1));
        let letters: Vec<char> = places.map(|place| char::from(b'A' + (place % 26) as u8)).collect();
        write!(f, "{}{}", letters.iter().rev().collect::<String>(), self.row + 1)
    }
}

/// Why a cell holds no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    /// Such as `#DIV/0!`.
    Error,
    /// A formula that was saved without its result.
    #[cfg_attr(not(feature = "workbooks"), expect(dead_code))]
    Uncalculated,
}

/// What a tab's text does not tell. That text holds each cell's value, and then its formula if it has one.
#[derive(Clone, Debug)]
pub(crate) struct Tab {
    pub(crate) name: String,
    /// Where each cell formula is in the text, by address.
    pub(super) formulas: Vec<(Address, Range<usize>)>,
    /// Where each flawed cell starts in the text, in order.
    pub(crate) flaws: Vec<(u32, Flaw)>,
    /// The names that its workbook defines, and what they stand for.
    pub(crate) defined_names: Arc<[(String, String)]>,
}

impl Tab {
    // Cells may hold tabs and line ends, so ASCII's own separators stand between them.
    pub(crate) const FORMULA_START: u8 = 0x1d;
    pub(crate) const ROW_END: u8 = 0x1e;
    pub(crate) const CELL_END: u8 = 0x1f;

    /// Where the formula of the cell at `address` is in the text.
    pub(crate) fn formula(&self, address: Address) -> Option<Range<usize>> {
        let found = self.formulas.binary_search_by_key(&address, |(address, _)| *address).ok()?;
        Some(self.formulas[found].1.clone())
    }

    /// Why the cell that starts at `offset` holds no value.
    pub(crate) fn flaw(&self, offset: u32) -> Option<Flaw> {
        Some(self.flaws[self.flaws.binary_search_by_key(&offset, |&(start, _)| start).ok()?].1)
    }

    /// `text` with a line for each row, and every character at the same offset.
    pub(crate) fn legible(text: &str) -> String {
        let shown = |character: char| match u8::try_from(character) {
            Ok(Self::ROW_END) => '\n',
            Ok(Self::CELL_END) => '|',
            Ok(Self::FORMULA_START | b'\n') => ' ',
            _ => character,
        };
        text.chars().map(shown).collect()
    }
}
