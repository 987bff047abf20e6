//! Numbers as spreadsheets save them: with either decimal mark, grouped digits, or a percent sign.

use crate::model::{Notation, Row};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum NotRead {
    NotANumber,
    /// It reads as the first with a decimal point, and as the second with a decimal comma.
    Ambiguous(f64, f64),
}

pub(crate) fn parse(text: &str, notation: Notation) -> Result<f64, NotRead> {
    if let Some(small) = digits(text.as_bytes()) {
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

/// Most cells are a few plain digits.
#[inline]
fn digits(mut text: &[u8]) -> Option<f64> {
    if text.is_empty() || text.len() > 15 {
        return None;
    }
    let mut number = 0_u64;
    while let [digit @ b'0'..=b'9', rest @ ..] = text {
        (number, text) = (number * 10 + (*digit - b'0') as u64, rest);
    }
    if text.is_empty() { Some(number as f64) } else { None }
}

fn with_marks(text: &str, decimal: char, group: char) -> Option<f64> {
    let plain = |text: &str| text.parse::<f64>().ok().filter(|number| number.is_finite()).map(|number| number + 0.0);
    if decimal == '.'
        && let Some(number) = plain(text)
    {
        return Some(number);
    }
    let (text, divisor) = text.strip_suffix('%').map_or((text, 1.0), |size| (size.trim_end(), 100.0));
    let (sign, size) = match text.strip_prefix(['-', '−']) {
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
    is_grouped_well.then(|| plain(&format!("{sign}{}{point}{fraction}", groups.concat())))?.map(|size| size / divisor)
}

/// The notation that the cells of `columns` show. Each comes with whether it must hold numbers.
pub(crate) fn notation(rows: &[Row<'_>], columns: impl Iterator<Item = (usize, bool)>, separator: u8) -> Notation {
    let (mut shows_comma, mut ambiguous_comma) = (false, false);
    for (column, is_numeric) in columns {
        let (mut points, mut commas, mut pairs, mut numbers, mut others) = (0, 0, 0, 0, 0);
        let mut ambiguous = false;
        for cell in rows.iter().filter_map(|row| row.value(column)) {
            // Enough has been seen of a column of text, or of one with points.
            if points >= 100 && others == 0 || others >= 100 && numbers == 0 {
                break;
            }
            if digits(cell.as_bytes()).is_some() {
                numbers += 1;
                continue;
            }
            let (point, comma) = (with_marks(cell, '.', ','), with_marks(cell, ',', '.'));
            numbers += usize::from(point.or(comma).is_some());
            others += usize::from(point.or(comma).is_none());
            points += usize::from(point.is_some() && comma.is_none());
            commas += usize::from(point.is_none() && comma.is_some());
            pairs +=
                usize::from(cell.split_once(',').is_some_and(|(x, y)| x.parse::<f64>().and(y.parse::<f64>()).is_ok()));
            ambiguous |= point.is_some() && comma.is_some() && point != comma && cell.contains(',');
        }
        if points > 0 && (others < numbers || is_numeric) {
            return Notation::Point;
        }
        // `5,5` may be an ORDEREDPAIR, unless other cells or the separator say otherwise.
        shows_comma |= commas > 0 && (is_numeric || separator == b';' || pairs < numbers && others == 0);
        ambiguous_comma |= ambiguous;
    }
    match separator {
        _ if shows_comma => Notation::Comma,
        b';' => Notation::Unsure,
        b'\t' if ambiguous_comma => Notation::Unsure,
        _ => Notation::Point,
    }
}
