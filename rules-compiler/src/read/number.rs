//! Numbers as spreadsheets save them: with either decimal mark, grouped digits, or a percent sign.

use crate::model::{Notation, Row};
use crate::source::Tab;

const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum NotRead {
    NotANumber,
    /// It reads as the first with a decimal point, and as the second with a decimal comma.
    Ambiguous(f64, f64),
}

#[inline]
pub(crate) fn parse(text: &str, notation: Notation) -> Result<f64, NotRead> {
    if let Some(small) = short(text.as_bytes(), matches!(notation, Notation::Point)) {
        return Ok(small);
    }
    match notation {
        Notation::Point => with_marks(text, '.', ','),
        Notation::Comma => with_marks(text, ',', '.'),
        Notation::Unsure => match (with_marks(text, '.', ','), with_marks(text, ',', '.')) {
            (Some(point), Some(comma)) if point != comma => return Err(NotRead::Ambiguous(point, comma)),
            (point, comma) => point.or(comma),
        },
    }
    .ok_or(NotRead::NotANumber)
}

/// Most cells are a few plain digits, perhaps with a point among them.
#[inline]
fn short(mut text: &[u8], may_have_point: bool) -> Option<f64> {
    if text.len() > 15 || matches!(text, [] | [b'.']) {
        return None;
    }
    // Both stay exact as `f64`, so that their quotient is rounded correctly.
    let (mut digits, mut scale) = (0_i64, 0_i64);
    while let [next, rest @ ..] = text {
        match *next {
            digit @ b'0'..=b'9' => (digits, scale) = (digits * 10 + (digit - b'0') as i64, scale * 10),
            b'.' if may_have_point && scale == 0 => scale = 1,
            _ => return None,
        }
        text = rest;
    }
    Some(if scale == 0 { digits as f64 } else { digits as f64 / scale as f64 })
}

/// Whether `text` is digits that a number would not keep, such as `007` or a long id.
#[inline]
pub(crate) fn is_code(text: &str) -> bool {
    match text.as_bytes() {
        [b'0', b'0'..=b'9', ..] => text.bytes().all(|byte| byte.is_ascii_digit()),
        digits => digits.len() > 15 && text.parse::<u128>().is_ok_and(|id| (id as f64).to_string() != text),
    }
}

/// Whether `text` is a date or a time, as a workbook gives it or as a spreadsheet saves what it took for one.
pub(crate) fn is_date(text: &str) -> bool {
    // No first part is longer than a year.
    if !text
        .as_bytes()
        .first_chunk::<5>()
        .is_some_and(|start| start.iter().any(|byte| matches!(byte, b'-' | b'.' | b'/' | b':')))
    {
        return false;
    }
    let is_digits =
        |part: &str, lengths: &[usize]| lengths.contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_month = |part: &str| MONTHS.iter().any(|month| month.eq_ignore_ascii_case(part));
    let is_padded = |part: &str| is_digits(part, &[2]);
    let day = text.split(['T', ' ']).next().unwrap_or_default();
    match (&day.split(['-', '.']).collect::<Vec<_>>()[..], &day.split(['/', ':']).collect::<Vec<_>>()[..]) {
        (&[year, month, day] | &[day, month, year], _)
            if is_digits(year, &[4]) && is_padded(month) && is_padded(day) =>
        {
            true
        }
        (&[number, month] | &[month, number], _) if is_month(month) && is_digits(number, &[1, 2]) => true,
        (_, &[hour, minute, second]) if day.contains(':') => {
            is_digits(hour, &[1, 2, 3]) && is_padded(minute) && second.len() >= 2
        }
        (_, &[first, second, year]) => is_digits(first, &[1, 2]) && is_digits(second, &[1, 2]) && is_digits(year, &[4]),
        _ => false,
    }
}

fn with_marks(text: &str, decimal: char, group: char) -> Option<f64> {
    if let [b'a'..=b'z' | b'A'..=b'Z', ..] = text.as_bytes() {
        return None;
    }
    let plain = |text: &str| text.parse::<f64>().ok().filter(|number| number.is_finite()).map(|number| number + 0.0);
    if decimal == '.'
        && let Some(number) = plain(text)
    {
        return Some(number);
    }
    let (text, exponent) = text.strip_suffix('%').map_or((text, ""), |size| (size.trim_end(), "e-2"));
    let (sign, size) = match text.strip_prefix(['-', '−', '–']) {
        Some(size) => ("-", size),
        None => ("", text.strip_prefix('+').unwrap_or(text)),
    };
    if !size.starts_with(|first: char| first.is_ascii_digit() || first == decimal) {
        return None;
    }
    let (whole, fraction) = size.split_once(decimal).unwrap_or((size, ""));
    let groups: Vec<&str> = whole.split([group, ' ', '\u{a0}', '\u{202f}', '\'', '’']).collect();
    let is_grouped_well = match groups[..] {
        // Indian grouping has pairs before the last three digits.
        [first, ref middle @ .., last] => {
            (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && last.len() == 3
                && (middle.iter().all(|group| group.len() == 3)
                    || first.len() < 3 && middle.iter().all(|group| group.len() == 2))
        }
        _ => true,
    };
    let point = if fraction.is_empty() { "" } else { "." };
    is_grouped_well.then(|| plain(&format!("{sign}{}{point}{fraction}{exponent}", groups.concat())))?
}

/// The notation that the cells of `columns` show. Each comes with whether it must hold numbers.
pub(crate) fn notation(rows: &[Row<'_>], columns: impl Iterator<Item = (usize, bool)>, separator: u8) -> Notation {
    if separator == Tab::CELL_END {
        return Notation::Point;
    }
    // Row by row, because the first rows nearly always settle it.
    let mut columns: Vec<Evidence> =
        columns.map(|(position, is_numeric)| Evidence { position, is_numeric, ..Evidence::default() }).collect();
    for (index, row) in rows.iter().enumerate() {
        for column in &mut columns {
            if let Some(cell) = row.value(column.position) {
                column.add(cell);
            }
        }
        if index % SAMPLE_ROWS == SAMPLE_ROWS - 1 {
            if columns.iter().any(|column| column.shows_point() && column.commas == 0) {
                break;
            }
            columns.retain(|column| column.numbers > 0 || column.others < SAMPLE_ROWS);
        }
    }
    // `5,5` may be an ORDEREDPAIR, unless other cells or the separator say otherwise.
    let shows_comma = |column: &Evidence| {
        column.commas > 0
            && (column.is_numeric
                || separator == b';'
                || column.pairs < column.numbers && column.others < column.numbers)
    };
    let (points, commas): (usize, usize) = (
        columns.iter().filter(|column| column.shows_point()).map(|column| column.points).sum(),
        columns.iter().filter(|column| shows_comma(column)).map(|column| column.commas).sum(),
    );
    match separator {
        _ if commas > points => Notation::Comma,
        _ if points > 0 => Notation::Point,
        b';' => Notation::Unsure,
        b'\t' if columns.iter().any(|column| column.has_ambiguous_comma) => Notation::Unsure,
        _ => Notation::Point,
    }
}

/// Enough rows to tell a column of text, or one with decimal points.
pub(crate) const SAMPLE_ROWS: usize = 100;

/// What one column's cells say about the decimal mark.
#[derive(Default)]
struct Evidence {
    position: usize,
    is_numeric: bool,
    numbers: usize,
    others: usize,
    /// The numbers that can only be read with a decimal point, and only with a decimal comma.
    points: usize,
    commas: usize,
    pairs: usize,
    has_ambiguous_comma: bool,
}

impl Evidence {
    fn add(&mut self, cell: &str) {
        if short(cell.as_bytes(), false).is_some() {
            self.numbers += 1;
            return;
        }
        match (with_marks(cell, '.', ','), with_marks(cell, ',', '.')) {
            (None, None) => return self.others += 1,
            (Some(_), None) => self.points += 1,
            (None, Some(_)) => self.commas += 1,
            (point, comma) => self.has_ambiguous_comma |= point != comma && cell.contains(','),
        }
        self.numbers += 1;
        self.pairs +=
            usize::from(cell.split_once(',').is_some_and(|(x, y)| x.parse::<f64>().and(y.parse::<f64>()).is_ok()));
    }

    fn shows_point(&self) -> bool {
        self.points > 0 && (self.others < self.numbers || self.is_numeric)
    }
}
