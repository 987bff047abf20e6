//! Reads a column's cells, and reports those that do not fit its format.

use super::infer::{infer, read, spoiler};
use super::{Typing, refer};
use crate::check::literal;
use crate::datum::{Datum, Format};
use crate::diagnostic::{Diagnostic, count};
use crate::id::{ColumnId, TableId, with_ids};
use crate::limits;
use crate::model::{Notation, Row};
use crate::read::number::{self, NotRead};

impl Typing<'_, '_, '_> {
    /// Fills the columns that declare no format and have nothing but numbers, as most do.
    ///
    /// It takes them all in one pass, because fetching a large table's rows costs more than reading their cells.
    pub(super) fn fill_numbers(&mut self, table: TableId) {
        let layout = &mut self.layouts[table];
        let undeclared = with_ids(&layout.columns).filter(|(_, source)| source.declared.is_none());
        let mut columns: Vec<_> =
            undeclared.map(|(id, source)| Numbers::new(id, source.position, layout.rows.len())).collect();
        for row in &layout.rows {
            let (mut rest, mut any_failed) = (columns.as_mut_slice(), false);
            while let [column, others @ ..] = rest {
                column.has_failed = !column.add(row, layout.notation);
                (any_failed, rest) = (any_failed | column.has_failed, others);
            }
            if any_failed {
                columns.retain(|column| !column.has_failed);
            }
        }
        for Numbers { id, cells, is_whole, .. } in columns {
            let column = &mut self.tables.all[table].columns[id];
            column.format =
                if is_whole && cells.iter().any(Option::is_some) { Format::Integer } else { Format::Number };
            (column.cells, layout.columns[id].is_filled) = (cells, true);
        }
    }

    pub(super) fn fill(&mut self, table: TableId, column: ColumnId) {
        let layout = &mut self.layouts[table];
        if std::mem::replace(&mut layout.columns[column].is_filled, true) {
            return;
        }
        let (source, notation) = (&layout.columns[column], layout.notation);
        let (rows, position) = (&layout.rows, source.position);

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

        // Any cell is text, so there is no need to look for strays in it.
        let suspects = if format == Format::Text { &[] } else { &cells[..] };
        let blanks = suspects.iter().enumerate().filter(|(_, cell)| cell.is_none());
        let mut strays = blanks.filter_map(|(row, _)| rows[row].value(position));
        let (heading, is_damaged) = (&self.tables[table].columns[column], self.tables[table].damaged);
        for stray in strays.by_ref().take(limits::BAD_CELLS).filter(|_| !is_damaged) {
            let problem = literal::placed_refusal(stray, format, notation, &self.tables, self.diagnostics);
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
        if declared.is_none() && format == Format::Text {
            table.columns[column].spoiler = spoiler(rows, position, notation).map(|cell| (cell.to_string(), cell.span));
        }
        (table.columns[column].format, table.columns[column].cells) = (format, cells);
    }
}

/// A column that has had nothing but numbers so far.
struct Numbers {
    id: ColumnId,
    position: usize,
    cells: Vec<Option<Datum>>,
    is_whole: bool,
    has_failed: bool,
}

impl Numbers {
    fn new(id: ColumnId, position: usize, rows: usize) -> Self {
        Self { id, position, cells: Vec::with_capacity(rows), is_whole: true, has_failed: false }
    }

    /// Adds the cell of `row`, and tells whether it is empty or a number too.
    #[inline]
    fn add(&mut self, row: &Row<'_>, notation: Notation) -> bool {
        let Some(cell) = row.value(self.position) else {
            self.cells.push(None);
            return true;
        };
        let Ok(number) = number::parse(cell, notation) else { return false };
        self.is_whole &= number as i32 as f64 == number;
        self.cells.push(Some(Datum::Number(number)));
        !number::is_code(cell)
    }
}
