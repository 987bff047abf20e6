//! Dates and times, which spreadsheets make of entries like `1-2`.

use crate::base::diagnostic::Diagnostic;

const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// Whether `text` is a date or a time, as a workbook gives it or as a spreadsheet saves what it took for one.
pub(crate) fn is_date(text: &str) -> bool {
    // No first part is longer than a year.
    let is_divider = |byte: &u8| matches!(byte, b'-' | b'.' | b'/' | b':');
    if !text.as_bytes().first_chunk::<5>().is_some_and(|start| start.iter().any(is_divider)) {
        return false;
    }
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

/// Whether `text` is like `20-50`, `3/4` or `16:9`: with smaller numbers, a spreadsheet would have made a date of it.
pub(super) fn is_prone(text: &str) -> bool {
    let is_number = |part: &str| is_digits(part.trim(), &[1, 2, 3]);
    text.split_once(['-', '–', '/', ':']).is_some_and(|(first, second)| is_number(first) && is_number(second))
}

fn is_digits(part: &str, lengths: &[usize]) -> bool {
    lengths.contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit())
}

/// The problem of a date where something else belongs.
pub(crate) fn unwanted(text: &str) -> Diagnostic {
    Diagnostic::general(format!("the spreadsheet turned this cell into the date or time `{text}`"))
        .help("it does that to entries like `1-2`, `3/4` and `1.5`: set the cell's format to text, and type it again")
}
