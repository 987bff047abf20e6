//! Settles the decimal mark of each column, and reads its numbers.
//!
//! A column's own cells decide. Only where they leave it open do the other columns count, and then never a single cell.

use super::formats;
use super::grid::Medium;
use crate::syntax::model::cell::{Cell, Content, Notation, Shape};
use crate::syntax::model::table::Column;
use crate::syntax::number::{self, Marks};

/// `is_exempt` tells the rows whose cells say nothing of how numbers are written.
pub(super) fn settle(columns: &mut [Column<'_>], medium: Medium, is_exempt: impl Fn(usize) -> bool) {
    let evidence: Vec<Evidence> = columns.iter().map(|column| Evidence::of(column, &is_exempt)).collect();
    let rows = columns.iter().map(|column| column.cells.len()).max().unwrap_or(0);
    let shared = shared_mark(&evidence, medium, rows);
    for (column, evidence) in columns.iter_mut().zip(&evidence) {
        let notation = evidence.own_mark().unwrap_or_else(|| evidence.open_mark(shared, medium));
        let commas_are_decimal = notation == Notation::Comma
            && shared.map_or(evidence.suits_decimal_commas(medium), |mark| mark == notation);
        column.has_decimal_commas =
            shared.map_or(medium == Medium::Text { separator: b';' }, |mark| mark == Notation::Comma);
        for cell in &mut column.cells {
            read(cell, notation, commas_are_decimal);
        }
    }
}

#[inline]
fn read(cell: &mut Cell<'_>, notation: Notation, commas_are_decimal: bool) {
    if !matches!(cell.content, Content::Text(_)) {
        return;
    }
    cell.content = Content::of(&cell.text, notation);
    if let (Content::Number(number), Notation::Comma) = (&mut cell.content, notation)
        && cell.text.contains(',')
        && number::is_list(&cell.text)
    {
        // With three digits on each side it could still be two ids, however the file writes its fractions.
        let is_two_ids = number.shape == Shape::ListLike && number::marks(&cell.text) == Some(Marks::Either);
        number.shape = if commas_are_decimal && !is_two_ids { Shape::Marked } else { Shape::ListLike };
    }
}

/// The mark that the table as a whole shows beyond doubt.
fn shared_mark(columns: &[Evidence], medium: Medium, rows: usize) -> Option<Notation> {
    let numeric = columns.iter().filter(|column| column.is_numeric());
    let points: usize = numeric.clone().map(|column| column.points).sum();
    let doubtful_commas = |column: &Evidence| if column.suits_decimal_commas(medium) { column.pairs } else { 0 };
    let sure_commas: usize = numeric.clone().map(|column| column.commas).sum();
    let commas = sure_commas + numeric.map(doubtful_commas).sum::<usize>();
    let enough = rows.clamp(1, 2);
    match (points >= enough, commas >= enough) {
        (true, _) if sure_commas < enough => Some(Notation::Point),
        (false, true) => Some(Notation::Comma),
        _ => None,
    }
}

/// How many cells of each kind one column has.
#[derive(Default)]
struct Evidence {
    /// Whether the row of formats makes it a column of numbers, if that says anything.
    is_declared_numeric: Option<bool>,
    /// `250`
    plain: usize,
    /// `2.5`, which is only a number with a decimal point.
    points: usize,
    /// `2,05` or `1.250,5`, which is only one with a decimal comma.
    commas: usize,
    /// `2,5`, which is a number with a decimal comma, or else two numbers.
    pairs: usize,
    /// `100,200,300`, which is a number with a decimal point, or else a list.
    lists: usize,
    /// `1.250`, which is a number with either mark.
    open_points: usize,
    /// `1,250`, likewise.
    open_commas: usize,
    others: usize,
}

impl Evidence {
    fn of(column: &Column<'_>, is_exempt: impl Fn(usize) -> bool) -> Self {
        let is_numeric = |format: &str| formats::plain(format).is_some_and(|format| format.is_numeric());
        let mut evidence = Self { is_declared_numeric: column.format.as_deref().map(is_numeric), ..Self::default() };
        for (row, cell) in column.cells.iter().enumerate() {
            match cell.content {
                Content::Text(_) if !is_exempt(row) => evidence.add(&cell.text),
                Content::Number(_) => evidence.plain += 1,
                _ => {}
            }
        }
        evidence
    }

    #[inline]
    fn add(&mut self, text: &str) {
        let kind = match number::marks(text) {
            None => &mut self.others,
            Some(Marks::Any) => &mut self.plain,
            Some(Marks::Point) if number::is_list(text) => &mut self.lists,
            Some(Marks::Point) => &mut self.points,
            Some(Marks::Comma) if number::is_list(text) => &mut self.pairs,
            Some(Marks::Comma) => &mut self.commas,
            Some(Marks::Either) if text.contains(',') => &mut self.open_commas,
            Some(Marks::Either) => &mut self.open_points,
        };
        *kind += 1;
    }

    fn is_numeric(&self) -> bool {
        let numbers = self.plain + self.points + self.commas + self.pairs + self.open_points + self.open_commas;
        self.is_declared_numeric.unwrap_or(self.others <= numbers)
    }

    /// Whether `2,5` is one number here, as far as the column and its kind of file tell.
    fn suits_decimal_commas(&self, medium: Medium) -> bool {
        self.is_declared_numeric == Some(true)
            || self.commas > 0
            || match medium {
                // A spreadsheet only writes `;` because its numbers have commas.
                Medium::Text { separator: b';' } => true,
                Medium::Text { separator: b',' } | Medium::Workbook => false,
                // A column of nothing but pairs is a column of pairs.
                Medium::Text { .. } => self.plain > 0,
            }
    }

    /// The mark that most of its telling cells have. The others are then refused one by one.
    fn own_mark(&self) -> Option<Notation> {
        match (self.points + self.lists, self.commas + self.pairs) {
            (0, 0) => None,
            (points, commas) if commas > points => Some(Notation::Comma),
            _ => Some(Notation::Point),
        }
    }

    /// The mark of a column that does not show its own.
    fn open_mark(&self, shared: Option<Notation>, medium: Medium) -> Notation {
        match (medium, shared) {
            _ if self.open_points > 0 && self.open_commas > 0 => Notation::Unsure,
            (_, Some(mark)) => mark,
            (Medium::Text { separator: b',' }, None) => Notation::Point,
            (Medium::Text { separator: b';' }, None) => Notation::Unsure,
            (Medium::Workbook, None) if self.open_points > 0 => Notation::Unsure,
            _ if self.open_commas > 0 => Notation::Unsure,
            _ => Notation::Point,
        }
    }
}
