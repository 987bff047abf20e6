//! What the references of a cell formula stand for: stats, or a table's column.

use super::reference::{self, Reference};
use super::{Piece, Rewritten};
use crate::diagnostic::Diagnostic;
use crate::formula::spelt;
use crate::id::FileId;
use crate::model::{Row, Table};
use crate::source::{Address, Snippet, Sources, Span};
use rules_runtime::case;

pub(super) const ALLOWED: &str = "a cell formula can read the stats of its own table, ranges of them in functions \
    like `SUM`, defined names, and a table on another tab through `VLOOKUP`";

/// A workbook and its plain tables.
pub(in crate::read) struct Book<'b, 'a> {
    pub(in crate::read) sources: &'a Sources,
    pub(in crate::read) file: FileId,
    pub(in crate::read) tables: &'b [Table<'a>],
}

/// Where a spreadsheet keeps the value of one stat.
pub(in crate::read) struct StatCells<'a> {
    pub(in crate::read) name: Snippet<'a>,
    pub(in crate::read) row: usize,
    /// The column `Formula`, and for an input also `Default`.
    pub(in crate::read) columns: [Option<usize>; 2],
}

pub(super) struct Resolver<'r, 'a> {
    book: &'r Book<'r, 'a>,
    /// The tab of the formula.
    tab: FileId,
    /// By row.
    stats: &'r [StatCells<'r>],
    pub(super) tab_names: Vec<&'a str>,
    pub(super) reads: Vec<Span>,
}

impl<'r, 'a> Resolver<'r, 'a> {
    pub(super) fn new(book: &'r Book<'r, 'a>, tab: FileId, stats: &'r [StatCells<'r>]) -> Self {
        let tab_names = book.sources.tabs_of(book.file).map(|(_, tab)| tab.name.as_str()).collect();
        Self { book, tab, stats, tab_names, reads: Vec::new() }
    }

    fn tab_of(&self, reference: &Reference) -> FileId {
        let mut tabs = self.book.sources.tabs_of(self.book.file);
        tabs.find(|(_, tab)| Some(&tab.name) == reference.tab.as_ref()).map_or(self.tab, |(id, _)| id)
    }

    /// What `name` stands for, if the workbook defines it.
    pub(super) fn defined(&self, name: &str, span: Span) -> Rewritten<Option<Piece>> {
        let names = self.book.sources.files[self.tab].tab.iter().flat_map(|tab| tab.defined_names.iter());
        let read = |meaning: &str| {
            let meaning = meaning.trim_start_matches("of:").trim_start_matches('=');
            match reference::parse(meaning, &self.tab_names) {
                // Without `$`, the cell that it means depends on where the name is used.
                Some((cells, "")) if is_absolute(meaning) => Some(Piece::Cells(cells, span)),
                _ => meaning.parse::<f64>().ok().map(|_| Piece::Text(format!("({meaning})"))),
            }
        };
        let mut meanings: Vec<_> = names.filter(|(known, _)| case::equal(known, name)).map(|(_, text)| text).collect();
        // Each copy of a tab has its own copy of the names that point into it.
        if meanings.len() > 1 {
            meanings
                .retain(|text| matches!(read(text), Some(Piece::Cells(cells, _)) if self.tab_of(&cells) == self.tab));
            if meanings.len() != 1 {
                let problem = Diagnostic::at(span, format!("the workbook defines `{name}` more than once"));
                return Err(problem.help("keep one definition, for the whole workbook"));
            }
        }
        let Some(meaning) = meanings.first() else { return Ok(None) };
        read(meaning).map(Some).ok_or_else(|| {
            Diagnostic::at(span, format!("the name `{name}` stands for `{meaning}`, which cannot be compiled"))
                .help("a defined name can stand for a number, or for cells of this workbook written like `$B$2`")
        })
    }

    /// The names of the stats in `cells`, with commas between them.
    pub(super) fn stats(&mut self, cells: &Reference, span: Span) -> Rewritten<String> {
        let column = *cells.columns.start();
        let from = self.stats.partition_point(|stat| stat.row < *cells.rows.start());
        let within = self.stats[from..].iter().take_while(|stat| cells.rows.contains(&stat.row));
        let found: Vec<_> = within.filter(|stat| stat.columns.contains(&Some(column))).collect();
        let problem = if self.tab_of(cells) != self.tab {
            "this refers to another tab".to_owned()
        } else if column != *cells.columns.end() {
            "a range of stats is one column wide".to_owned()
        } else if let Some(stray) = self.stray_cell(cells, &found) {
            format!("the cell {stray} is not the value of a stat")
        } else {
            self.reads.extend(found.iter().map(|stat| stat.name.span));
            return Ok(found.iter().map(|stat| spelt(&stat.name)).collect::<Vec<_>>().join(","));
        };
        Err(Diagnostic::at(span, problem).help(ALLOWED))
    }

    /// A number among `cells` that belongs to none of the stats `found`, or any cell if there are none.
    fn stray_cell(&self, cells: &Reference, found: &[&StatCells<'_>]) -> Option<Address> {
        let (file, column) = (&self.book.sources.files[self.tab], *cells.columns.start());
        let others = cells.rows.clone().filter(|row| found.binary_search_by_key(row, |stat| stat.row).is_err());
        let mut others = others.map(|row| Address { row, column });
        if found.is_empty() {
            return others.next();
        }
        let mut values = others.map_while(|address| Some((address, file.cell(address)?)));
        values.find(|(_, value)| value.parse::<f64>().is_ok()).map(|(address, _)| address)
    }

    /// The names of the table in `range`, and of the column that has `number` within it.
    pub(super) fn column(&self, range: &Reference, number: usize, span: Span) -> Rewritten<[&'r str; 2]> {
        let address = |cell: &Snippet<'_>| self.book.sources.address(cell.span);
        let row_of = |row: &Row<'_>| address(&row.cells[0]).row;
        let refuse = |message: String, help: &str| Err(Diagnostic::at(span, message).help(help));
        let tab = self.tab_of(range);
        let mut on_tab = self.book.tables.iter().filter(|table| table.name.span.file == tab);
        let Some(table) = on_tab.find(|table| table.rows.iter().any(|row| range.rows.contains(&row_of(row)))) else {
            return refuse("there is no table in this range".to_owned(), ALLOWED);
        };
        let is_formats =
            |row: &Row<'_>| row.cells.iter().any(|cell| crate::check::literal::built_in_format(cell).is_some());
        let data = &table.rows[usize::from(is_formats(&table.rows[0]))..];
        if let Some(row) = data.first().into_iter().chain(data.last()).map(row_of).find(|row| !range.rows.contains(row))
        {
            let message = format!("this range leaves out row {} of the table `{}`", row + 1, table.name);
            return refuse(message, "a lookup searches the whole table, so extend the range");
        }
        let named = || table.header.iter().filter(|name| !name.is_empty() && !name.starts_with('#'));
        let key = named().find(|name| name.starts_with('*')).or(named().next());
        if key.is_none_or(|key| address(key).column != *range.columns.start()) {
            let message = format!("this range does not start at the key of the table `{}`", table.name);
            return refuse(message, "the key is the first column, or the one with `*` before its name");
        }
        let wanted = number.checked_sub(1).and_then(|offset| range.columns.clone().nth(offset));
        match named().find(|name| Some(address(name).column) == wanted) {
            Some(column) => Ok([&table.name, column.trim_start_matches('*')]),
            None => refuse(format!("column {number} of this range is not a column of `{}`", table.name), ALLOWED),
        }
    }
}

/// Whether every row number in `reference` has its `$`.
fn is_absolute(reference: &str) -> bool {
    reference.trim_end_matches(']').split(':').all(|corner| {
        let column = corner.trim_end_matches(|last: char| last.is_ascii_digit());
        let letters = column.strip_suffix('$').or((column == corner).then_some(column));
        letters.is_some_and(|letters| letters.trim_end_matches(|last: char| last.is_ascii_uppercase()).ends_with('$'))
    })
}
