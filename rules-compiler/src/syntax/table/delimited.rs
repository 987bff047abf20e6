//! Splits CSV and its dialects into a grid. csv-core finds where each cell ends, and the cell is then that part of the source.

use super::grid::{self, Grid, Medium};
use super::{error_value, separator};
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::source::Snippet;
use crate::syntax::model::cell::{Cell, Content, Flaw, Notation};
use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

pub(super) fn split<'a>(text: &Snippet<'a>, diagnostics: &mut Diagnostics) -> Grid<'a> {
    let mut grid = Grid::new(Medium::Text { separator: b',' });
    if let Err(problem) = add_rows(text, &mut grid) {
        diagnostics.report(problem);
        grid.damaged = true;
    }
    grid
}

fn add_rows<'a>(text: &Snippet<'a>, grid: &mut Grid<'a>) -> Result<(), Diagnostic> {
    let (separator, mut at) = match text.as_bytes() {
        // Excel's way to name the separator.
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator, b'\n', ..] => (*separator, 6),
        _ => (separator::choose(text)?, 0),
    };
    grid.medium = Medium::Text { separator };
    let mut ends = CellEnds { reader: ReaderBuilder::new().delimiter(separator).build(), unused: [0; 256] };
    let bytes = text.as_bytes();
    let mut cells: Vec<Cell<'a>> = Vec::new();
    while at <= bytes.len() {
        // To csv-core, a quote after a space is a plain character.
        while at < bytes.len() && bytes[at] == b' ' && separator != b' ' {
            at += 1;
        }
        let start = at;
        at += ends.length(&bytes[start..]);
        let written = text.trimmed_slice(start..at);
        match cell(written, separator, grid) {
            Ok(cell) => cells.push(cell),
            // A quote in a comment need not be closed.
            Err(_) if cells.first().is_some_and(|first| first.text.starts_with("# ")) => {
                at = text[start..].find('\n').map_or(text.len(), |length| start + length);
            }
            Err(problem) => return Err(problem),
        }
        if at == bytes.len() || bytes[at] == b'\n' {
            grid.end_row(&mut cells);
        }
        at += 1;
    }
    Ok(())
}

struct CellEnds {
    reader: Reader,
    /// Where csv-core copies each cell.
    unused: [u8; 256],
}

impl CellEnds {
    /// The length of the cell that starts `bytes`.
    #[inline]
    fn length(&mut self, bytes: &[u8]) -> usize {
        // csv-core would pass over a blank line, and those tell a title from a header.
        if let [] | [b'\n', ..] = bytes {
            return 0;
        }
        let mut length = 0;
        loop {
            let (result, read, _) = self.reader.read_field(&bytes[length..], &mut self.unused);
            length += read;
            match result {
                ReadFieldResult::Field { .. } if read > 0 => return length - 1,
                ReadFieldResult::Field { .. } | ReadFieldResult::End => return length,
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
            }
        }
    }
}

#[inline(always)]
fn cell<'a>(written: Snippet<'a>, separator: u8, grid: &mut Grid<'a>) -> Result<Cell<'a>, Diagnostic> {
    let mut cell = match written.as_bytes() {
        [b'"', b'-', b'"'] => return Ok(Cell { text: written.slice(1..2), content: Content::QuotedDash }),
        [b'"', ..] => grid::unread(unquoted(written, separator, grid)?),
        _ => grid::unread(written),
    };
    match cell.text.as_bytes() {
        [b'#' | b'E', ..] if error_value::is_known(&cell.text) => cell.content = Content::Flawed(Flaw::Error),
        // `="007"` is how a file makes Excel keep a code's zeros.
        [b'=', b'"', b'0'..=b'9', .., b'"'] if let Some(code) = cell.text.after(1).unquoted() => {
            cell = Cell { text: code, content: Content::Text(Notation::Unsure) };
        }
        _ => {}
    }
    Ok(cell)
}

fn unquoted<'a>(written: Snippet<'a>, separator: u8, grid: &mut Grid<'a>) -> Result<Snippet<'a>, Diagnostic> {
    if let Some(inside) = written.unquoted() {
        let spaced = matches!(inside.as_bytes(), [b' ', ..] | [.., b' ']).then(|| inside.clone());
        let text = inside.trimmed();
        if let Some(spaced) = spaced {
            grid.spaced.insert(text.span, spaced);
        }
        return Ok(text);
    }
    if let Some(at) = written.find("\\\"") {
        let problem = Diagnostic::at(written.slice(at..at + 2).span, "a backslash does not escape a quote in a cell");
        return Err(problem.help("write each quote inside the cell twice: `\"\"`"));
    }
    // A cell may merely start with a quoted word, like the formula `"Sir "&Name`.
    let is_whole = written.matches('"').count().is_multiple_of(2) && !written.contains(['\n', char::from(separator)]);
    if is_whole && (!written.ends_with('"') || written.contains(['&', '+'])) {
        return Ok(written);
    }
    let problem = Diagnostic::at(written.slice(0..1).span, "this quote is not closed at the end of its cell");
    Err(problem.help("end the cell with `\"`, and write each quote inside it twice"))
}
