//! What the references of a cell formula stand for: stats, or a table's column.

use super::Resolved;
use super::reference::{self, Reference};
use crate::base::Span;
use crate::base::diagnostic::Diagnostic;
use crate::base::id::FileId;
use crate::source::{Address, Snippet, Sources};
use crate::syntax::model::table::Table;
use crate::syntax::table::key;
use rules_runtime::case;
use std::cell::OnceCell;

pub(super) const ALLOWED: &str = "a cell formula can read the stats of its own table, ranges of them in functions \
    like `SUM`, defined names, and the cells and whole columns of tables";

/// A workbook and its plain tables.
pub(in crate::syntax) struct Workbook<'b, 'a> {
    pub(in crate::syntax) sources: &'a Sources,
    pub(super) file: FileId,
    pub(super) tables: &'b [Table<'a>],
    /// For each table, once a lookup needs it.
    keys: Vec<OnceCell<Vec<usize>>>,
}

impl<'b, 'a> Workbook<'b, 'a> {
    pub(in crate::syntax) fn new(sources: &'a Sources, file: FileId, tables: &'b [Table<'a>]) -> Self {
        Self { sources, file, tables, keys: vec![OnceCell::new(); tables.len()] }
    }
}

/// Where a spreadsheet keeps the value of one stat.
pub(in crate::syntax) struct StatCells<'a> {
    pub(in crate::syntax) name: Snippet<'a>,
    pub(in crate::syntax) row: usize,
    /// The column `Formula`, and for an input also `Default`.
    pub(in crate::syntax) columns: [Option<usize>; 2],
}

/// What a reference or a defined name stands for.
pub(super) enum Meaning {
    Cells(Reference),
    Number(f64),
}

pub(super) struct Resolver<'r, 'a> {
    pub(super) book: &'r Workbook<'r, 'a>,
    /// The tab of the formula.
    tab: FileId,
    /// By row.
    stats: &'r [StatCells<'r>],
    pub(super) tab_names: Vec<&'a str>,
    pub(super) reads: Vec<Span>,
}

impl<'r, 'a> Resolver<'r, 'a> {
    pub(super) fn new(book: &'r Workbook<'r, 'a>, tab: FileId, stats: &'r [StatCells<'r>]) -> Self {
        let tab_names = book.sources.tabs_of(book.file).map(|(_, tab)| tab.name.as_str()).collect();
        Self { book, tab, stats, tab_names, reads: Vec::new() }
    }

    pub(super) fn tab_of(&self, reference: &Reference) -> FileId {
        let mut tabs = self.book.sources.tabs_of(self.book.file);
        tabs.find(|(_, tab)| Some(&tab.name) == reference.tab.as_ref()).map_or(self.tab, |(id, _)| id)
    }

    /// What `name` stands for, if the workbook defines it.
    pub(super) fn defined(&self, name: &str, span: Span) -> Resolved<Option<Meaning>> {
        let Some(tab) = &self.book.sources.files[self.tab].tab else { return Ok(None) };
        let read = |meaning: &str| {
            let meaning = meaning.trim_start_matches("of:").trim_start_matches('=');
            match reference::parse(meaning, &self.tab_names) {
                // Without `$`, the cell that it means depends on where the name is used.
                Some((cells, "")) if is_absolute(meaning) => Some(Meaning::Cells(cells)),
                _ => meaning.parse::<f64>().ok().filter(|number| number.is_finite()).map(Meaning::Number),
            }
        };
        let meanings_for = |tab: Option<&String>| -> Vec<&String> {
            let own = self.book.sources.files[self.tab].tab.iter().flat_map(|tab| tab.defined_names.iter());
            let own = own.filter(|known| known.tab.as_ref() == tab && case::equal(&known.name, name));
            own.map(|known| &known.meaning).collect()
        };
        // A tab's own name hides the workbook's.
        let mut meanings =
            Some(meanings_for(Some(&tab.name))).filter(|own| !own.is_empty()).unwrap_or_else(|| meanings_for(None));
        // `.xls` does not tell whose a name is, but each copy of a tab has its own copy of the names that point into it.
        if meanings.len() > 1 {
            let are_all_cells = meanings.iter().all(|text| matches!(read(text), Some(Meaning::Cells(_))));
            meanings
                .retain(|text| matches!(read(text), Some(Meaning::Cells(cells)) if self.tab_of(&cells) == self.tab));
            if meanings.len() != 1 || !are_all_cells {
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

    /// The names of the stats in `cells`.
    pub(super) fn stats(&mut self, cells: &Reference, span: Span) -> Resolved<Vec<String>> {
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
            return Ok(found.iter().map(|stat| stat.name.to_string()).collect());
        };
        Err(Diagnostic::at(span, problem).help(ALLOWED))
    }

    /// A number among `cells` that belongs to none of the stats `found`, or any cell if there are none.
    fn stray_cell(&self, cells: &Reference, found: &[&StatCells<'_>]) -> Option<Address> {
        let file = &self.book.sources.files[self.tab];
        let column = *cells.columns.start();
        let others = cells.rows.clone().filter(|row| found.binary_search_by_key(row, |stat| stat.row).is_err());
        let mut others = others.map(|row| Address { row, column });
        if found.is_empty() {
            return others.next();
        }
        let mut values = others.map_while(|address| Some((address, file.cell(address)?)));
        values.find(|(_, value)| crate::syntax::number::is_number(value)).map(|(address, _)| address)
    }

    /// The names of the table in `range`, and of the column that has `number` within it.
    pub(super) fn column(&self, range: &Reference, number: usize, span: Span) -> Resolved<[&'r str; 2]> {
        let sources = self.book.sources;
        let refuse = |message: String, help: &str| Err(Diagnostic::at(span, message).help(help));
        let Some(position) = self.table_in(range) else {
            return refuse("there is no table in this range".to_owned(), ALLOWED);
        };
        let table = &self.book.tables[position];
        self.require_all_rows(table, range, span)?;
        let on_tab = |column: usize| sources.address(table.columns[column].name.span).column;
        // A key that cannot be found is reported with its table.
        let key = self.book.keys[position]
            .get_or_init(|| table.key.clone().unwrap_or_else(|| key::find(table).unwrap_or_default()));
        if on_tab(key.first().copied().unwrap_or(0)) != *range.columns.start() {
            let message = format!("this range does not start at the key of the table `{}`", table.name);
            return refuse(message, "the key is the first column, or the one with `*` before its name");
        }
        let wanted = number.checked_sub(1).and_then(|offset| range.columns.clone().nth(offset));
        match (0..table.columns.len()).find(|&column| Some(on_tab(column)) == wanted) {
            Some(column) => Ok([&table.name, &table.columns[column].name]),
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
