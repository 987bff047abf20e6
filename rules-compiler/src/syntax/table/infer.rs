//! The format of a column that declares none.

use super::intruders::is_placeholder;
use crate::lang::Format;
use crate::syntax::literal::{self, Literal};
use crate::syntax::model::cell::{Cell, Content, Shape};
use crate::syntax::model::table::Column;
use crate::syntax::{date, number};

/// The narrowest format that fits all its cells, or all but a few strays, which are then mistakes.
pub(crate) fn format(column: &Column<'_>) -> Format {
    if let Some(format) = of_numbers(column) {
        return format;
    }
    let cells: Vec<&Cell<'_>> = column.filled().collect();
    // Numbers, dice and pairs all have digits.
    let is_word =
        |cell: &&&Cell<'_>| !cell.text.bytes().any(|byte| byte.is_ascii_digit()) && !is_placeholder(&cell.text);
    if cells.iter().filter(is_word).nth(cells.len() / 4).is_some() {
        return strays(&cells, Format::Boolean).map_or(Format::Text, |_| Format::Boolean);
    }
    if cells.iter().filter(|cell| is_label(&cell.text)).nth(cells.len() / 2).is_some() || holds_lists(&cells) {
        return if are_pairs(cells.iter().copied()) { Format::Pair } else { Format::Text };
    }
    if cells.iter().all(|cell| number::is_number(&cell.text)) && !are_pairs(cells.iter().copied()) {
        return if cells.iter().any(|cell| is_code(cell)) { Format::Text } else { Format::Number };
    }
    let candidates = [Format::Number, Format::Boolean, Format::Dice, Format::Pair].into_iter();
    let fitting = candidates.filter_map(|format| Some((strays(&cells, format)?, format)));
    match fitting.min_by_key(|&(strays, _)| strays) {
        Some((_, Format::Number)) if cells.iter().any(|cell| is_code(cell)) => Format::Text,
        Some((_, format)) => format,
        None => Format::Text,
    }
}

/// The format of a column that has nothing but numbers, as most do.
fn of_numbers(column: &Column<'_>) -> Option<Format> {
    let mut numbers = 0;
    let mut list_like = 0;
    let mut is_whole = true;
    let mut has_codes = false;
    for cell in &column.cells {
        match cell.content {
            Content::Number(number) => {
                numbers += 1;
                list_like += usize::from(matches!(number.shape, Shape::ListLike));
                is_whole &= number.value as i32 as f64 == number.value;
                has_codes |= matches!(number.shape, Shape::Code | Shape::TooLong);
            }
            Content::Text(_) | Content::Flawed(_) => return None,
            Content::Empty | Content::Dash | Content::QuotedDash => {}
        }
    }
    let has_dashes = || column.cells.iter().any(|cell| cell.content == Content::QuotedDash);
    // `100,200` is as likely to be one number as two, but `1,2` is not.
    let has_short_pair = || column.filled().any(|cell| number::with_point(&cell.text).is_none());
    Some(match numbers {
        0 if has_dashes() => Format::Text,
        0 => Format::Number,
        _ if has_codes => Format::Text,
        _ if list_like == numbers && has_short_pair() && are_pairs(column.filled()) => Format::Pair,
        _ if is_whole => Format::Integer,
        _ => Format::Number,
    })
}

fn are_pairs<'c>(mut cells: impl Iterator<Item = &'c Cell<'c>>) -> bool {
    cells.all(|cell| Literal::from(cell).value(Format::Pair).is_some())
}

fn is_code(cell: &Cell<'_>) -> bool {
    cell.number().is_some_and(|number| matches!(number.shape, Shape::Code | Shape::TooLong))
}

/// Whether a cell like `1,2,3` shows that those like `1,2` and `3` are lists too.
fn holds_lists(cells: &[&Cell<'_>]) -> bool {
    let is_one = |cell: &Cell<'_>| cell.number().is_some_and(|number| number.shape == Shape::Digits);
    cells.iter().all(|cell| is_one(cell) || number::is_list(&cell.text))
        && cells.iter().any(|cell| !number::is_number(&cell.text))
}

/// How many cells do not fit `format`, unless they are too many for it to be meant.
fn strays(cells: &[&Cell<'_>], format: Format) -> Option<usize> {
    let mut in_other_notation = 0;
    let mut dates = 0;
    let mut slips = 0;
    let mut unlike = 0;
    for &cell in cells {
        let fits = match format {
            Format::Boolean => literal::boolean(&cell.text).is_some(),
            _ => Literal::from(cell).value(format).is_some(),
        };
        match format {
            _ if fits => continue,
            Format::Number if number::is_number(&cell.text) => in_other_notation += 1,
            Format::Number | Format::Dice if date::is_date(&cell.text) => dates += 1,
            _ if is_slip(&cell.text) => slips += 1,
            _ => unlike += 1,
        }
        // A quarter may be anything. Up to half may be strays if they all look like slips.
        if (unlike + slips) * if unlike > 0 { 4 } else { 2 } > cells.len() {
            return None;
        }
    }
    // However many of them a spreadsheet has turned into dates, one number gives the column away.
    let is_only_dates = dates > 0 && unlike + slips + dates == cells.len();
    (!is_only_dates).then_some(in_other_notation + dates + slips + unlike)
}

/// Whether `text` looks like a mistyped number, such as `3O`, or stands in for a missing one.
fn is_slip(text: &str) -> bool {
    text.bytes().filter(u8::is_ascii_digit).count() * 2 >= text.len() || is_placeholder(text)
}

/// Whether `text` is like `item12`, which has digits but can only be text.
fn is_label(text: &str) -> bool {
    let mut rest = match text.as_bytes() {
        [b'd' | b'D', b'0'..=b'9', ..] => return false,
        [b'a'..=b'z' | b'A'..=b'Z', rest @ ..] => rest,
        _ => return false,
    };
    while let [b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_', after @ ..] = rest {
        rest = after;
    }
    rest.is_empty() && matches!(text.as_bytes(), [.., b'0'..=b'9'])
}

/// The first cell that keeps a column of text from being numbers, if the column starts with amounts like `5 kg` or `$12`.
pub(crate) fn first_non_number<'c, 'a>(column: &'c Column<'a>) -> Option<&'c Cell<'a>> {
    let is_amount = |cell: &&Cell<'_>| {
        cell.text.chars().find(|next| next.is_alphanumeric()).is_some_and(|first| first.is_ascii_digit())
    };
    let sample = column.filled().take(crate::base::limits::SAMPLE_ROWS);
    let has_amounts = sample.clone().filter(is_amount).count() * 2 >= sample.count();
    column.filled().find(|cell| cell.number().is_none() || is_code(cell)).filter(|_| has_amounts)
}
