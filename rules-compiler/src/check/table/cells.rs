//! Reads a column's cells, and infers its format if it declares none.

use super::{Typing, refer};
use crate::check::literal;
use crate::datum::{Datum, Format};
use crate::diagnostic::{Diagnostic, count};
use crate::id::{ColumnId, TableId};
use crate::limits;
use crate::model::{Notation, Row};
use crate::read::number::{self, NotRead};

type Cells<'m> = [Option<&'m str>];

impl Typing<'_, '_, '_> {
    pub(super) fn fill(&mut self, table: TableId, column: ColumnId) {
        let layout = &mut self.layouts[table];
        if std::mem::replace(&mut layout.columns[column].is_filled, true) {
            return;
        }
        let (source, notation) = (&layout.columns[column], layout.notation);
        let (rows, position) = (&layout.rows, source.position);
        if source.declared.is_none()
            && let Some(numbers) = only_numbers(rows, position, notation)
        {
            let column = &mut self.tables.all[table].columns[column];
            (column.format, column.cells) = numbers;
            return;
        }
        let mut written = Vec::with_capacity(rows.len());
        for row in rows {
            written.push(row.value(position).map(|cell| &**cell));
        }
        let declared = source.declared;
        let is_usable =
            declared.is_none_or(|(format, text)| refer(format, text.span, &self.tables, self.diagnostics).is_ok());
        let (format, cells) = match declared {
            Some((format, _)) if is_usable => {
                (format, read(&written, |cell| literal::parse(cell, format, notation, &self.tables)))
            }
            Some(_) => (Format::Text, read(&written, |cell| literal::plain(cell, Format::Text, notation))),
            None => infer(&written, notation),
        };

        let blanks = cells.iter().enumerate().filter(|(_, cell)| cell.is_none());
        let mut strays = blanks.filter_map(|(row, _)| rows[row].value(position));
        let (heading, is_damaged) = (&self.tables[table].columns[column], self.tables[table].damaged);
        for stray in strays.by_ref().take(limits::BAD_CELLS).filter(|_| !is_damaged) {
            let problem = literal::refusal(stray, format, notation, &self.tables).placed(stray.span);
            self.diagnostics.report(match declared {
                Some((_, text)) => problem.related(text.span, format!("the format of `{}`", heading.name)),
                None if number::parse(stray, notation).is_err_and(|why| why != NotRead::NotANumber) => problem,
                None => problem
                    .related(heading.span, format!("the rest of this column is {}", self.tables.format_name(format)))
                    .help("if the column holds text, add a row of formats under the header, with `STRING` for it"),
            });
        }
        if let Some(next) = strays.next().filter(|_| !is_damaged) {
            let rest = count(strays.count() + 1, "more cell");
            self.diagnostics.report(Diagnostic::at(next.span, format!("{rest} of `{}` cannot be read", heading.name)));
        }

        let table = &mut self.tables.all[table];
        table.damaged |= !is_usable;
        if declared.is_some_and(|(format, text)| format == Format::Text && &**text == super::layout::LIST) {
            table.columns[column].list_names =
                Some(rows.iter().filter_map(|row| Some(row.value(position)?.span)).collect());
        }
        (table.columns[column].format, table.columns[column].cells) = (format, cells);
    }
}

/// The column at `position`, if it has nothing but numbers. Most have, and this takes one pass.
fn only_numbers(rows: &[&Row<'_>], position: usize, notation: Notation) -> Option<(Format, Vec<Option<Datum>>)> {
    let (mut cells, mut is_filled, mut is_whole) = (Vec::with_capacity(rows.len()), false, true);
    for row in rows {
        let Some(cell) = row.value(position) else {
            cells.push(None);
            continue;
        };
        let Ok(number) = number::parse(cell, notation) else { return None };
        if is_code(cell) {
            return None;
        }
        (is_filled, is_whole) = (true, is_whole && number as i32 as f64 == number);
        cells.push(Some(Datum::Number(number)));
    }
    Some((if is_filled && is_whole { Format::Integer } else { Format::Number }, cells))
}

fn read(written: &Cells<'_>, parse: impl Fn(&str) -> Option<Datum>) -> Vec<Option<Datum>> {
    let mut cells = Vec::with_capacity(written.len());
    for cell in written {
        cells.push(if let Some(cell) = cell { parse(cell) } else { None });
    }
    cells
}

/// Where [`only_numbers`] fails: the narrowest format that fits all cells, or all but a few strays.
fn infer(written: &Cells<'_>, notation: Notation) -> (Format, Vec<Option<Datum>>) {
    let text = || (Format::Text, read(written, |cell| literal::plain(cell, Format::Text, notation)));
    let filled = written.iter().flatten().count();
    let mut nearest: Option<(usize, Format, Vec<Option<Datum>>)> = None;
    // Numbers, dice and pairs all have digits.
    let is_word = |cell: &&&str| !cell.bytes().any(|byte| byte.is_ascii_digit());
    let is_wordy = written.iter().flatten().filter(is_word).nth(filled / 4).is_some();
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
        Some((_, Format::Number, _)) if written.iter().flatten().any(|cell| is_code(cell)) => text(),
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

/// Whether `text` is digits that a number would not keep, such as `007` or a long id.
pub(crate) fn is_code(text: &str) -> bool {
    match text.as_bytes() {
        [b'0', b'0'..=b'9', ..] => text.bytes().all(|byte| byte.is_ascii_digit()),
        digits => digits.len() > 15 && text.parse::<u128>().is_ok_and(|id| (id as f64).to_string() != text),
    }
}

/// Whether `text` looks like a mistyped number or LibreOffice's error, such as `3O` or `Err:502`.
fn is_slip(text: &str) -> bool {
    text.bytes().filter(u8::is_ascii_digit).count() * 2 >= text.len() || text.starts_with("Err:")
}
