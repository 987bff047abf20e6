//! References into the plain tables of a workbook. They become `Table.Column`, so that a layer can still patch those.

use super::Resolved;
use super::reference::Reference;
use super::resolve::{ALLOWED, Resolver};
use crate::base::Span;
use crate::base::diagnostic::Diagnostic;
use crate::source::{Address, ExcelTable};
use crate::syntax::formula::{Expr, ExprKind, Name};
use crate::syntax::model::table::{Column, Table};
use rules_runtime::case;

/// A range that is all of one column.
pub(super) struct WholeColumn {
    pub(super) expr: Expr,
    pub(super) table: usize,
    /// The row where the range starts.
    pub(super) first_row: usize,
    /// Whether a position in the range is the same in the table, which has neither its header nor its blank rows.
    pub(super) counts_alike: bool,
}

pub(super) fn call(name: &str, arguments: Vec<Expr>, span: Span) -> Expr {
    Expr { kind: ExprKind::Call(Name { text: name.to_owned(), span }, arguments), span }
}

fn dotted(table: &Table<'_>, column: &Column<'_>, span: Span) -> Expr {
    let owner = Expr { kind: ExprKind::Name(table.name.to_string()), span };
    Expr { kind: ExprKind::Member(Box::new(owner), Name { text: column.name.to_string(), span }), span }
}

impl<'r, 'a> Resolver<'r, 'a> {
    fn row_of(&self, span: Span) -> usize {
        self.book.sources.address(span).row
    }

    fn column_at(&self, table: &'r Table<'a>, on_tab: usize) -> Option<&'r Column<'a>> {
        table.columns.iter().find(|column| self.book.sources.address(column.name.span).column == on_tab)
    }

    /// The position of the first table that has a cell in `range`.
    pub(super) fn table_in(&self, range: &Reference) -> Option<usize> {
        self.book.tables.iter().position(|table| self.has_cell_in(table, range))
    }

    fn has_cell_in(&self, table: &Table<'_>, range: &Reference) -> bool {
        let first = || table.rows.partition_point(|&row| self.row_of(row) < *range.rows.start());
        let is_within =
            |column: &Column<'_>| range.columns.contains(&self.book.sources.address(column.name.span).column);
        table.name.span.file == self.tab_of(range)
            && table.rows.get(first()).is_some_and(|&row| range.rows.contains(&self.row_of(row)))
            && table.columns.iter().any(is_within)
    }

    /// Another table that stands above or below `table`, in the first column of `range`.
    fn stacked(&self, table: &Table<'_>, range: &Reference) -> Option<&'r Table<'a>> {
        let top = self.row_of(*table.rows.first()?);
        let bottom = self.row_of(*table.rows.last()?);
        let above = top.checked_sub(1).map(|last| *range.rows.start()..=last);
        let column = *range.columns.start();
        above.into_iter().chain([bottom + 1..=*range.rows.end()]).find_map(|rows| {
            let part = Reference { tab: range.tab.clone(), rows, columns: column..=column };
            Some(&self.book.tables[self.table_in(&part)?])
        })
    }

    /// Checks that `range` has all rows of `table`, and none of another.
    pub(super) fn require_all_rows(&self, table: &Table<'_>, range: &Reference, span: Span) -> Resolved<()> {
        if let Some(other) = self.stacked(table, range) {
            let problem = Diagnostic::at(span, format!("this range covers both `{}` and `{}`", table.name, other.name));
            return Err(problem.help("a range can only read one table, so give it the rows of one"));
        }
        let ends = table.rows.first().into_iter().chain(table.rows.last());
        let Some(row) = ends.map(|&row| self.row_of(row)).find(|row| !range.rows.contains(row)) else { return Ok(()) };
        let problem =
            Diagnostic::at(span, format!("this range leaves out row {} of the table `{}`", row + 1, table.name));
        Err(problem.help("a lookup searches the whole table, so extend the range"))
    }

    pub(super) fn whole_column(&self, range: &Reference, span: Span) -> Resolved<WholeColumn> {
        let refuse = |message: &str| Diagnostic::at(span, message).help(ALLOWED);
        let position = self.table_in(range).ok_or_else(|| refuse("there is no table in this range"))?;
        let table = &self.book.tables[position];
        self.require_all_rows(table, range, span)?;
        let column =
            self.column_at(table, *range.columns.start()).filter(|_| range.columns.start() == range.columns.end());
        let column = column.ok_or_else(|| refuse("this range must be one column of its table"))?;
        let first_row = *range.rows.start();
        let counts_alike = table.rows.last().is_some_and(|&last| self.row_of(last) + 1 == first_row + table.rows.len());
        Ok(WholeColumn { expr: dotted(table, column, span), table: position, first_row, counts_alike })
    }

    /// The cell at `address`, if it is in a table.
    pub(super) fn table_cell(&self, range: &Reference, address: Address, span: Span) -> Option<Expr> {
        let table = &self.book.tables[self.table_in(range)?];
        let row = table.rows.binary_search_by_key(&address.row, |&row| self.row_of(row)).ok()?;
        let position = Expr { kind: ExprKind::Number(row as f64 + 1.0), span };
        Some(call("INDEX", vec![dotted(table, self.column_at(table, address.column)?, span), position], span))
    }

    /// The cells of `Arms`, `Arms[Damage]` or `Arms[[#Data],[Name]:[Damage]]`, if there is such an Excel Table.
    pub(super) fn structured(&self, written: &str, span: Span) -> Resolved<Option<Reference>> {
        let (name, inside) = written.split_once('[').unwrap_or((written, ""));
        let sources = self.book.sources;
        let mut tables = sources
            .tabs_of(self.book.file)
            .flat_map(|(id, tab)| tab.excel_tables.iter().map(move |table| (id, tab, table)));
        let Some((id, tab, ExcelTable { area, .. })) = tables.find(|(.., table)| case::equal(&table.name, name)) else {
            let unknown = Diagnostic::at(span, format!("there is no Excel Table called `{name}`"));
            return if inside.is_empty() { Ok(None) } else { Err(unknown) };
        };
        let mut first_row = area.first.row + 1;
        let mut columns = Vec::new();
        for part in parts(inside) {
            let heads = |&column: &usize| {
                sources.files[id]
                    .cell(Address { row: area.first.row, column })
                    .is_some_and(|heading| case::equal(heading.trim(), &part))
            };
            match (area.first.column..=area.last.column).find(heads) {
                Some(column) => columns.push(column),
                None if part == "#All" => first_row = area.first.row,
                None if part == "#Data" => {}
                None => {
                    return Err(Diagnostic::at(span, format!("`{part}` of `{name}` cannot be compiled")).help(ALLOWED));
                }
            }
        }
        let first = columns.iter().min().copied().unwrap_or(area.first.column);
        let last = columns.iter().max().copied().unwrap_or(area.last.column);
        Ok(Some(Reference { tab: Some(tab.name.clone()), rows: first_row..=area.last.row, columns: first..=last }))
    }
}

/// The names within the brackets of a structured reference, after the first of those.
fn parts(inside: &str) -> Vec<String> {
    let mut parts = Vec::new();
    let mut part = Some(String::new());
    let mut signs = inside.chars();
    while let Some(sign) = signs.next() {
        match sign {
            '[' => part = Some(String::new()),
            ']' => parts.extend(part.take().map(|part| part.trim().to_owned()).filter(|part| !part.is_empty())),
            _ => part.iter_mut().for_each(|part| part.extend(if sign == '\'' { signs.next() } else { Some(sign) })),
        }
    }
    parts
}
