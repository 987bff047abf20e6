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

impl Address {
    /// Reads `B2` or `$B$2`, in either case.
    fn parse(text: &str) -> Option<Self> {
        let text = text.trim().replace('$', "").to_ascii_uppercase();
        let (letters, digits) = text.split_at(text.find(|next: char| !next.is_ascii_uppercase())?);
        let row = digits.parse::<usize>().ok()?.checked_sub(1)?;
        Some(Self { row, column: Self::column_of(letters)? })
    }

    /// The column that these capitals stand for.
    pub(crate) fn column_of(letters: &str) -> Option<usize> {
        let number = || letters.bytes().fold(0, |number, letter| number * 26 + usize::from(letter - b'A') + 1);
        (1..=3).contains(&letters.len()).then(|| number() - 1)
    }
}

/// As spreadsheets write it: `B2`.
impl Display for Address {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let places = std::iter::successors(Some(self.column), |column| (column / 26).checked_sub(1));
        let letters: Vec<char> = places.map(|place| char::from(b'A' + (place % 26) as u8)).collect();
        write!(f, "{}{}", letters.iter().rev().collect::<String>(), self.row + 1)
    }
}

/// A rectangle of cells.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Area {
    pub(crate) first: Address,
    pub(crate) last: Address,
}

impl Area {
    /// Reads `B2:G7`, or one cell.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (a, b) = text.split_once(':').unwrap_or((text, text));
        let [a, b] = [Address::parse(a)?, Address::parse(b)?];
        let first = Address { row: a.row.min(b.row), column: a.column.min(b.column) };
        Some(Self { first, last: Address { row: a.row.max(b.row), column: a.column.max(b.column) } })
    }
}

impl Display for Area {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.first, self.last)
    }
}

/// Cells that Excel's "Format as Table" has given a name.
#[derive(Clone, Debug)]
pub(crate) struct ExcelTable {
    pub(crate) name: String,
    /// With its header, but without its row of totals.
    pub(crate) area: Area,
    pub(crate) has_totals: bool,
}

/// Whether `name` is one of `words`, and then at most a number.
pub(crate) fn is_default_name(name: &str, words: &[&str]) -> bool {
    let word = name.trim_end_matches(|last: char| last.is_ascii_digit()).trim_end_matches([' ', '_']);
    // A plain word could be anybody's choice, but scripts leave `Sheet` without a number.
    words.iter().any(|known| rules_runtime::case::equal(known, word)) && (word.len() < name.len() || name == "Sheet")
}

/// What a cell's text does not tell of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "workbooks"), expect(dead_code))]
pub(crate) enum Special {
    /// Text that could be taken for one of the workbook's numbers.
    Text,
    /// Such as `#DIV/0!`.
    Error,
    /// A formula that was saved without its result.
    Uncalculated,
}

/// A name that a workbook gives to cells or to a number.
#[derive(Debug)]
pub(crate) struct DefinedName {
    pub(crate) name: String,
    pub(crate) meaning: String,
    /// The only tab that sees it, if it is not for the whole workbook.
    pub(crate) tab: Option<String>,
}

/// What a tab's text does not tell. That text holds each cell's value, and then its formula if it has one.
#[derive(Clone, Debug)]
pub(crate) struct Tab {
    pub(crate) name: String,
    /// Where each cell formula is in the text, by address.
    pub(super) formulas: Vec<(Address, Range<usize>)>,
    /// Where each special cell starts in the text, in order.
    pub(crate) specials: Vec<(u32, Special)>,
    pub(crate) merges: Vec<Area>,
    pub(crate) excel_tables: Vec<ExcelTable>,
    /// Whether its kind of file does not tell which numbers are shown as percentages.
    pub(crate) hides_percentages: bool,
    /// Those of its whole workbook.
    pub(crate) defined_names: Arc<[DefinedName]>,
}

impl Tab {
    // Cells may hold tabs and line ends, so ASCII's own separators stand between them.
    pub(crate) const FORMULA_START: u8 = 0x1d;
    pub(crate) const ROW_END: u8 = 0x1e;
    pub(crate) const CELL_END: u8 = 0x1f;

    #[cfg(feature = "workbooks")]
    pub(super) fn new(name: String) -> Self {
        Self {
            name,
            formulas: Vec::new(),
            specials: Vec::new(),
            merges: Vec::new(),
            excel_tables: Vec::new(),
            hides_percentages: false,
            defined_names: Arc::default(),
        }
    }

    /// Where the formula of the cell at `address` is in the text.
    pub(crate) fn formula(&self, address: Address) -> Option<Range<usize>> {
        let found = self.formulas.binary_search_by_key(&address, |(address, _)| *address).ok()?;
        Some(self.formulas[found].1.clone())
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
