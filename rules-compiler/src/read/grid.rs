//! Splits delimited text, or a workbook's tab, into rows of cells that know their place.

use crate::diagnostic::{Diagnostic, Diagnostics, Reported};
use crate::model::Row;
use crate::source::{Flaw, Snippet, Tab};
use csv_core::ReadFieldResult;

/// In order of preference: a comma turns up inside cells more often than the others do.
const SEPARATORS: [u8; 4] = *b"\t;,|";
/// The lines that decide the separator, so that adding a row cannot change it.
const SAMPLE_LINES: usize = 12;
/// What spreadsheets save in place of a value that they could not work out.
const ERRORS: &[&str] = &[
    "#N/A",
    "#DIV/0!",
    "#NAME?",
    "#NULL!",
    "#NUM!",
    "#REF!",
    "#VALUE!",
    "#SPILL!",
    "#CALC!",
    "#ERROR!",
    "#NV",
    "#WERT!",
    "#BEZUG!",
    "#ZAHL!",
    "#VALEUR!",
    "#NOM?",
    "#N/D",
    "#¡VALOR!",
    "#¡REF!",
    "#¡DIV/0!",
];

pub(super) struct Grid<'a> {
    /// A row with no cells is a blank line, or a line of separators.
    pub(super) rows: Vec<Row<'a>>,
    pub(super) separator: u8,
    /// Where each flawed cell starts, in order.
    pub(super) flaws: Vec<(u32, Flaw)>,
    /// Set if the text could not be read to its end.
    pub(super) cut_short: Option<Reported>,
}

impl<'a> Grid<'a> {
    fn end_row(&mut self, cells: &mut Vec<Snippet<'a>>) {
        while cells.last().is_some_and(|last| last.is_empty()) {
            cells.pop();
        }
        let next = Vec::with_capacity(cells.len());
        self.rows.push(Row { cells: std::mem::replace(cells, next) });
    }
}

pub(super) fn split<'a>(text: &Snippet<'a>, diagnostics: &mut Diagnostics) -> Grid<'a> {
    let (separator, mut at) = match text.as_bytes() {
        // Excel's way to name the separator.
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator, b'\n', ..] => (*separator, 6),
        _ => (choose_separator(text), 0),
    };
    let mut reader = csv_core::ReaderBuilder::new().delimiter(separator).build();
    let mut grid = Grid { rows: Vec::new(), separator, flaws: Vec::new(), cut_short: None };
    let (bytes, length, mut cells) = (text.as_bytes(), text.len(), Vec::<Snippet<'a>>::new());
    while at <= length {
        let start = at;
        let is_quoted = at < length && bytes[at] == b'"';
        at = if is_quoted { line_search(bytes, at + 1, b'"') } else { line_search(bytes, at, separator) };
        // Most cells have no quotes, or only one at each end.
        let is_simply_quoted =
            is_quoted && at + 1 < length && bytes[at] == b'"' && (bytes[at + 1] == separator || bytes[at + 1] == b'\n');
        text.push_trimmed(start + is_simply_quoted as usize..at, &mut cells);
        let [before @ .., cell] = cells.as_mut_slice() else { unreachable!("a cell was just added") };
        if is_simply_quoted {
            at += 1;
        } else if let [b'"', ..] = cell.as_bytes() {
            let quote = start + text[start..].find('"').unwrap_or_default();
            at = quote + quoted_length(&mut reader, &bytes[quote..]);
            match unquoted(text.trimmed_slice(quote..at), separator) {
                Ok(inside) => *cell = inside,
                // A quote in a comment need not be closed.
                Err(_) if before.first().is_some_and(|first| first.starts_with("# ")) => {
                    at = line_search(bytes, quote, b'\n')
                }
                Err(problem) => {
                    grid.cut_short = Some(diagnostics.report(problem));
                    break;
                }
            }
        }
        if matches!(cell.as_bytes(), [b'#', ..]) && is_error(cell) {
            grid.flaws.push((cell.span.start, Flaw::Error));
        }

        if at == length || bytes[at] == b'\n' {
            grid.end_row(&mut cells);
        }
        at += 1;
    }
    grid
}

/// The position of the first `stop` from `at` on, or else of the end of that line.
#[inline(always)]
fn line_search(bytes: &[u8], mut at: usize, stop: u8) -> usize {
    const ONES: u64 = u64::MAX / 0xff;
    // Eight bytes at a time, because the processor cannot guess where a cell ends. Only a byte of 0 borrows into its top bit.
    while let Some(&word) = bytes[at..].first_chunk() {
        let word = u64::from_le_bytes(word);
        let (stops, ends) = (word ^ (ONES * stop as u64), word ^ (ONES * b'\n' as u64));
        let found = (stops.wrapping_sub(ONES) & !stops | ends.wrapping_sub(ONES) & !ends) & (ONES << 7);
        if found != 0 {
            return at + found.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    let length = bytes.len();
    while at < length && bytes[at] != stop && bytes[at] != b'\n' {
        at += 1;
    }
    at
}

/// The cells of `tab`, whose text is `text`, from the first column that holds anything.
pub(super) fn split_tab<'a>(text: &Snippet<'a>, tab: &Tab) -> Grid<'a> {
    let mut grid = Grid { rows: Vec::new(), separator: Tab::CELL_END, flaws: tab.flaws.clone(), cut_short: None };
    let (bytes, length, mut cells, mut at) = (text.as_bytes(), text.len(), Vec::new(), 0);
    while at <= length {
        let start = at;
        while at < length && !matches!(bytes[at], Tab::FORMULA_START | Tab::ROW_END | Tab::CELL_END) {
            at += 1;
        }
        cells.push(text.trimmed_slice(start..at));
        while at < length && !matches!(bytes[at], Tab::ROW_END | Tab::CELL_END) {
            at += 1;
        }
        if at == length || bytes[at] == Tab::ROW_END {
            grid.end_row(&mut cells);
        }
        at += 1;
    }
    let margins = grid.rows.iter().filter_map(|row| row.cells.iter().position(|cell| !cell.is_empty()));
    if let Some(margin @ 1..) = margins.min() {
        grid.rows.iter_mut().for_each(|row| _ = row.cells.drain(..margin.min(row.cells.len())));
    }
    grid
}

/// Whether `text` is how a spreadsheet shows an error.
pub(super) fn is_error(text: &str) -> bool {
    ERRORS.contains(&text)
}

/// The length of the quoted cell that starts `bytes`.
fn quoted_length(reader: &mut csv_core::Reader, bytes: &[u8]) -> usize {
    let (mut length, mut unused) = (0, [0; 128]);
    reader.reset();
    loop {
        let (result, read, _) = reader.read_field(&bytes[length..], &mut unused);
        length += read;
        match result {
            ReadFieldResult::Field { .. } if read > 0 => return length - 1,
            ReadFieldResult::Field { .. } | ReadFieldResult::End => return length,
            ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
        }
    }
}

fn unquoted(raw: Snippet<'_>, separator: u8) -> Result<Snippet<'_>, Diagnostic> {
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
    let (mut lines_with, mut found) = ([0; SEPARATORS.len()], [false; SEPARATORS.len()]);
    let (mut quoted, mut records) = (false, 0);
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
            for (lines, found) in lines_with.iter_mut().zip(std::mem::take(&mut found)) {
                *lines += usize::from(found);
            }
        }
    }
    let best = SEPARATORS.into_iter().zip(lines_with).rev().max_by_key(|&(_, lines)| lines);
    best.filter(|&(_, lines)| lines * 3 > records).map_or(b',', |(separator, _)| separator)
}

#[cfg(test)]
mod tests {
    #[test]
    fn searching_by_words_finds_what_searching_by_bytes_does() {
        let text = "a,\u{1}+-é\u{80}ÿ longer than a word,\"quoted\"\n\u{b}\tend of the text, at last".as_bytes();
        for (start, stop) in (0..=text.len()).flat_map(|start| b",\"\t;".map(|stop| (start, stop))) {
            let expected = (start..text.len()).find(|&at| [stop, b'\n'].contains(&text[at])).unwrap_or(text.len());
            assert_eq!(super::line_search(text, start, stop), expected);
        }
    }
}
