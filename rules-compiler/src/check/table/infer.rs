//! The format of a column that declares none, and is not all numbers.

use crate::check::literal;
use crate::datum::{Datum, Format};
use crate::model::{Notation, Row};
use crate::read::number::{self, NotRead};
use crate::source::Snippet;

type Cells<'m> = [Option<&'m str>];

pub(super) fn read(written: &Cells<'_>, parse: impl Fn(&str) -> Option<Datum>) -> Vec<Option<Datum>> {
    let mut cells = Vec::with_capacity(written.len());
    for cell in written {
        cells.push(if let Some(cell) = cell { parse(cell) } else { None });
    }
    cells
}

/// The narrowest format that fits all cells, or all but a few strays.
pub(super) fn infer(written: &Cells<'_>, notation: Notation) -> (Format, Vec<Option<Datum>>) {
    let text = || (Format::Text, read(written, |cell| literal::plain(cell, Format::Text, notation)));
    let filled = written.iter().flatten().count();
    let mut nearest: Option<(usize, Format, Vec<Option<Datum>>)> = None;
    // Numbers, dice and pairs all have digits.
    let is_word = |cell: &&&str| !cell.bytes().any(|byte| byte.is_ascii_digit());
    let is_wordy = written.iter().flatten().filter(is_word).nth(filled / 4).is_some();
    if !is_wordy && written.iter().flatten().filter(|cell| is_label(cell)).nth(filled / 2).is_some() {
        return text();
    }
    let formats =
        if is_wordy { &[Format::Boolean][..] } else { &[Format::Number, Format::Boolean, Format::Dice, Format::Pair] };
    for &format in formats {
        let Some((strays, cells)) = attempt(written, filled, format, notation) else { continue };
        if nearest.as_ref().is_none_or(|&(fewest, ..)| strays < fewest) {
            nearest = Some((strays, format, cells));
        }
        if strays == 0 {
            break;
        }
    }
    match nearest {
        Some((_, Format::Number, _)) if written.iter().flatten().any(|cell| number::is_code(cell)) => text(),
        Some((_, format, cells)) => (format, cells),
        None => text(),
    }
}

/// The number of stray cells and the column, if it may be meant to have `format`.
fn attempt(
    written: &Cells<'_>,
    filled: usize,
    format: Format,
    notation: Notation,
) -> Option<(usize, Vec<Option<Datum>>)> {
    let (mut cells, mut unlike, mut slips, mut ambiguous) = (Vec::with_capacity(written.len()), 0, 0, 0);
    let mut dates = 0;
    for text in written {
        let Some(text) = text else {
            cells.push(None);
            continue;
        };
        let cell = match format {
            Format::Boolean => literal::boolean(text).map(Datum::Boolean),
            _ => literal::plain(text, format, notation),
        };
        if cell.is_none() {
            match format {
                Format::Number if number::parse(text, notation) != Err(NotRead::NotANumber) => ambiguous += 1,
                Format::Number | Format::Dice if number::is_date(text) => dates += 1,
                _ if is_slip(text) => slips += 1,
                _ => unlike += 1,
            }
            // A quarter may be anything. Up to half may be strays if they all look like slips.
            if (unlike + slips) * if unlike > 0 { 4 } else { 2 } > filled {
                return None;
            }
        }
        cells.push(cell);
    }
    // However many of them a spreadsheet has turned into dates, one number gives the column away.
    (dates == 0 || unlike + slips + dates < filled).then_some((unlike + slips + ambiguous + dates, cells))
}

/// Whether `text` looks like a mistyped number or LibreOffice's error, such as `3O` or `Err:502`.
fn is_slip(text: &str) -> bool {
    text.bytes().filter(u8::is_ascii_digit).count() * 2 >= text.len() || text.starts_with("Err:")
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

/// The first cell that is not a number, if the column starts with amounts like `5 kg` or `$12`.
pub(super) fn spoiler<'m, 'a>(rows: &[&'m Row<'a>], position: usize, notation: Notation) -> Option<&'m Snippet<'a>> {
    let mut cells = rows.iter().filter_map(|row| row.value(position));
    let is_amount = |cell: &&Snippet<'_>| {
        cell.chars().find(|next| next.is_alphanumeric()).is_some_and(|first| first.is_ascii_digit())
    };
    let sample: Vec<_> = cells.clone().take(number::SAMPLE_ROWS).collect();
    let has_amounts = sample.iter().copied().filter(is_amount).count() * 2 >= sample.len();
    cells.find(|cell| number::parse(cell, notation).is_err() || number::is_code(cell)).filter(|_| has_amounts)
}
