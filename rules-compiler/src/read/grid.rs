//! Splits delimited text into rows of cells that know their place.

use crate::diagnostic::{Diagnostic, Diagnostics, Reported};
use crate::model::Row;
use crate::source::Snippet;
use csv_core::ReadFieldResult;

/// In order of preference: a comma turns up inside cells more often than the others do.
const SEPARATORS: [u8; 4] = *b"\t;,|";
/// The lines that decide the separator, so that adding a row cannot change it.
const SAMPLE_LINES: usize = 12;

pub(super) struct Grid<'a> {
    /// A row with no cells is a blank line, or a line of separators.
    pub(super) rows: Vec<Row<'a>>,
    pub(super) separator: u8,
    /// Set if the text could not be read to its end.
    pub(super) cut_short: Option<Reported>,
}

pub(super) fn split<'a>(text: &Snippet<'a>, diagnostics: &mut Diagnostics) -> Grid<'a> {
    let (separator, mut at) = match text.as_bytes() {
        // Excel's way to name the separator.
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator, b'\n', ..] => (*separator, 6),
        _ => (choose_separator(text), 0),
    };
    let mut reader = csv_core::ReaderBuilder::new().delimiter(separator).build();
    let mut grid = Grid { rows: Vec::new(), separator, cut_short: None };
    let mut cells: Vec<Snippet<'a>> = Vec::new();
    let (bytes, mut unused) = (text.as_bytes(), [0; 1024]);
    while at < bytes.len() {
        // The reader only sees a quote that comes first in its cell.
        while at < bytes.len() && matches!(bytes[at], b' ' | b'\t') && bytes[at] != separator {
            at += 1;
        }
        if cells.is_empty() && (matches!(bytes[at..], [b'\n', ..] | [b'#', b' ', ..]) || at == bytes.len()) {
            at += text[at..].find('\n').map_or(bytes.len() - at, |end| end + 1);
            grid.rows.push(Row { cells: Vec::new() });
            continue;
        }
        let start = at;
        let (end, row_ends) = loop {
            let (result, read, _) = reader.read_field(&bytes[at..], &mut unused);
            at += read;
            match result {
                ReadFieldResult::Field { record_end } if read > 0 => break (at - 1, record_end || at == bytes.len()),
                ReadFieldResult::Field { .. } | ReadFieldResult::End => break (at, true),
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
            }
        };
        match cell(text.slice(start..end).trimmed(), separator) {
            Ok(cell) => cells.push(cell),
            Err(problem) => {
                grid.cut_short = Some(diagnostics.report(problem));
                break;
            }
        }
        if row_ends {
            cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
            let next = Vec::with_capacity(cells.len());
            grid.rows.push(Row { cells: std::mem::replace(&mut cells, next) });
        }
    }
    grid
}

fn cell(raw: Snippet<'_>, separator: u8) -> Result<Snippet<'_>, Diagnostic> {
    if !matches!(raw.as_bytes(), [b'"', ..]) {
        return Ok(raw);
    }
    if let Some(inside) = raw.unquoted() {
        return Ok(inside.trimmed());
    }
    // A cell that merely starts with a quoted word, like the formula `"Sir "&Name`.
    if raw.matches('"').count().is_multiple_of(2) && !raw.contains(['\n', char::from(separator)]) {
        return Ok(raw);
    }
    let problem = Diagnostic::at(raw.slice(0..1).span, "this quote is not closed at the end of its cell");
    Err(problem.help("end the cell with `\"`, and write each quote inside it twice"))
}

/// The separator that the most of the first lines hold outside quotes.
fn choose_separator(text: &str) -> u8 {
    let lines = text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with("# ")).take(SAMPLE_LINES);
    let (mut lines_with, mut quoted, mut records) = ([0; SEPARATORS.len()], false, 0);
    let mut found = [false; SEPARATORS.len()];
    for line in lines {
        let mut previous = b',';
        for byte in line.bytes() {
            if byte == b'"' {
                quoted = !quoted && (SEPARATORS.contains(&previous) || matches!(previous, b'"' | b' '));
            } else if let Some(which) = SEPARATORS.iter().position(|&separator| separator == byte) {
                found[which] |= !quoted;
            }
            previous = byte;
        }
        if !quoted {
            records += 1;
            lines_with
                .iter_mut()
                .zip(std::mem::take(&mut found))
                .for_each(|(lines, found)| *lines += usize::from(found));
        }
    }
    let best = SEPARATORS.into_iter().zip(lines_with).rev().max_by_key(|&(_, lines)| lines);
    best.filter(|&(_, lines)| lines * 3 > records).map_or(b',', |(separator, _)| separator)
}
