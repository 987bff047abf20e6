//! Reads a column's cells, and reports those that do not fit its format.

use super::format::{Basis, Settled};
use super::{Source, Typing, refer};
use crate::base::diagnostic::{Diagnostic, count};
use crate::base::id::{ColumnId, TableId};
use crate::base::limits;
use crate::check::literal;
use crate::lang::{Datum, Format};
use crate::syntax::model::cell::Cell;
use crate::syntax::model::table::Column;
use crate::syntax::table::{doubts, infer};
use crate::syntax::{date, members, number};

impl Typing<'_, '_, '_> {
    pub(super) fn read_cells(&mut self, table: TableId, column: ColumnId) {
        let Some(Source { written, mut settled }) = self.unread[table][column.index()].take() else { return };
        if let Basis::Declared(name) = settled.basis
            && refer(settled.format, name.span, &self.tables, self.diagnostics).is_err()
        {
            self.tables.all[table].damaged = true;
            settled = Settled::TEXT;
        }
        let format = settled.format;
        let rows = self.tables[table].len();
        let mut cells = Vec::with_capacity(rows);
        let mut strays = Vec::new();
        let is_text = format == Format::Text;
        let is_key = self.tables[table].key.contains(&column);
        for row in 0..rows {
            let cell = if is_text { written.text(row) } else { written.value(row) };
            let Some(cell) = cell else {
                cells.push(None);
                continue;
            };
            if is_text && let Some(text) = members::localized(&cell.text) {
                cells.push(Some(Datum::Text((*text).into())));
                continue;
            }
            let datum = literal::parse(cell.into(), format, &self.tables);
            if datum.is_none() && (is_key || !literal::means_no_row(&cell.text, format, &self.tables)) {
                strays.push(cell);
            }
            cells.push(datum);
        }

        let shown = format.is_numeric().then(|| doubts::shown(written)).transpose();
        if !self.tables[table].damaged {
            self.report_strays(&strays, table, written, settled);
            let doubts =
                if let Basis::Inferred = settled.basis { doubts::of_inferred(written, format) } else { Vec::new() };
            for problem in doubts.into_iter().chain(shown.clone().err()) {
                self.diagnostics.report(problem);
            }
        }

        let column = &mut self.tables.all[table].columns[column];
        column.format = format;
        column.cells = cells;
        column.unit = shown.ok().flatten().map(Into::into).unwrap_or_default();
        match (settled.basis, format) {
            (Basis::ListNames, _) => column.list_names = Some(written.filled().map(|cell| cell.text.span).collect()),
            (Basis::Inferred, Format::Text) => {
                column.first_non_number =
                    infer::first_non_number(written).map(|cell| (cell.text.to_string(), cell.text.span));
            }
            _ => {}
        }
    }

    fn report_strays(&mut self, strays: &[&Cell<'_>], table: TableId, column: &Column<'_>, settled: Settled<'_, '_>) {
        let name = &column.name;
        for &stray in strays.iter().take(limits::BAD_CELLS) {
            let problem =
                literal::refusal(stray.into(), settled.format, &self.tables, self.diagnostics).placed(stray.text.span);
            let problem = literal::offer_empty(problem, &stray.text, settled.format, &self.tables[table].name, name);
            self.diagnostics.report(match settled.basis {
                _ if doubts::is_formula(&stray.text) => doubts::formula(stray),
                Basis::Declared(format) => problem.related(format.span, format!("the format of `{name}`")),
                _ if number::is_number(&stray.text) || date::is_date(&stray.text) => problem,
                _ => problem
                    .related(
                        name.span,
                        format!("the rest of this column is {}", self.tables.format_name(settled.format)),
                    )
                    .help("for no value, leave the cell empty")
                    .help("if all of the column is text, add a row of formats under the header, with `STRING` for it"),
            });
        }
        if let Some(next) = strays.get(limits::BAD_CELLS) {
            let rest = count(strays.len() - limits::BAD_CELLS, "more cell");
            self.diagnostics.report(Diagnostic::at(next.text.span, format!("{rest} of `{name}` cannot be read")));
        }
    }
}
