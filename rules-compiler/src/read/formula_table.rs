//! A table with `Stat` and `Formula` columns, which makes the sheet of its own name.

use super::cell_formula::{self, Book, StatCells};
use super::{keyword, number, table};
use crate::check::literal;
use crate::diagnostic::{self, Diagnostic, Diagnostics, Outcome, closest, is_one_edit};
use crate::model::{Model, Notation, Row, Start, Table, Variable};
use crate::source::{Address, Snippet, Tab};
use crate::stored::StoredValue;

/// What marks a row in the column `Input`, besides a true `BOOLEAN`.
const MARKS: [&str; 6] = ["x", "*", "input", "✓", "✔", "☑"];

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Stat,
    Formula,
    Type,
    Default,
    Min,
    Max,
    Input,
    Description,
}

const COLUMNS: [(&str, Column); 8] = [
    ("Stat", Column::Stat),
    ("Formula", Column::Formula),
    ("Type", Column::Type),
    ("Default", Column::Default),
    ("Min", Column::Min),
    ("Max", Column::Max),
    ("Input", Column::Input),
    ("Description", Column::Description),
];

fn named(heading: &str) -> Option<Column> {
    keyword::find(heading.trim_start_matches('*'), &COLUMNS)
}

fn position(header: &[Snippet<'_>], column: Column) -> Option<usize> {
    header.iter().position(|name| named(name) == Some(column))
}

/// Whether the cells under `heading` are formulas, so that a cell formula is compiled.
pub(super) fn holds_formulas(heading: &str) -> bool {
    matches!(named(heading), Some(Column::Formula | Column::Min | Column::Max))
}

pub(super) fn is_header(cells: &[Snippet<'_>]) -> bool {
    position(cells, Column::Stat).is_some() && position(cells, Column::Formula).is_some()
}

/// The doubt about a header that a slip keeps from being a formula table's.
pub(super) fn near_miss(header: &[Snippet<'_>]) -> Option<Diagnostic> {
    let slip = |column: Column| match position(header, column) {
        Some(_) => Some(None),
        None => header.iter().find(|name| is_one_edit(name, COLUMNS[column as usize].0)).map(Some),
    };
    let (formula, stat) = (slip(Column::Formula)?, slip(Column::Stat)?);
    let problem = Diagnostic::at(stat.or(formula)?.span, "this is a plain table, so its formulas are only text");
    Some(problem.help("to make it a sheet, call the columns `Stat` and `Formula`"))
}

/// Keeps a row that has a reported problem, but so that [`read`] takes only its name.
pub(super) fn mark_damaged<'a>(row: &mut Row<'a>, header: &[Snippet<'a>]) {
    let span = row.span();
    row.cells.resize(header.len() + 1, Snippet::new("", span));
    row.cells[header.len()] = Snippet::new("!", span);
}

/// Reads `table`, which is on a tab of `book` if there is one.
pub(super) fn read<'a>(
    table: Table<'a>,
    book: Option<&Book<'_, 'a>>,
    model: &mut Model<'a>,
    diagnostics: &mut Diagnostics,
) {
    check_header(&table.header, diagnostics);
    let positions = COLUMNS.map(|(_, column)| position(&table.header, column));
    let numeric = [Column::Formula, Column::Default, Column::Min, Column::Max];
    let numeric = numeric.iter().filter_map(|&column| Some((positions[column as usize]?, false)));
    let notation = number::notation(&table.rows, numeric, table.separator);
    let tab = book.and_then(|book| Some((book, book.sources.files[table.name.span.file].tab.as_ref()?)));
    let mut reader =
        Reader { table: &table, positions, notation, tab, stats: Vec::new(), stored: Vec::new(), diagnostics };

    let rows: Vec<_> =
        table.rows.iter().enumerate().filter_map(|(index, row)| Some((reader.name(index, row)?, row))).collect();
    reader.stats = rows.iter().filter_map(|(name, row)| reader.stat_cells(name, row)).collect();
    let sheet = model.sheet(&table.name);
    sheet.damaged |= table.damaged;
    sheet.variables.extend(rows.into_iter().map(|(name, row)| reader.variable(name, row)));
    model.stored.extend(reader.stored);
}

struct Reader<'r, 'a> {
    table: &'r Table<'a>,
    positions: [Option<usize>; COLUMNS.len()],
    notation: Notation,
    tab: Option<(&'r Book<'r, 'a>, &'a Tab)>,
    stats: Vec<StatCells<'a>>,
    stored: Vec<StoredValue>,
    diagnostics: &'r mut Diagnostics,
}

impl<'a> Reader<'_, 'a> {
    fn cell(&self, row: &Row<'a>, column: Column) -> Option<Snippet<'a>> {
        row.value(self.positions[column as usize]?).cloned()
    }

    fn is_damaged(&self, row: &Row<'_>) -> bool {
        row.value(self.table.header.len()).is_some()
    }

    /// The name of the stat that `row` declares.
    fn name(&mut self, index: usize, row: &Row<'a>) -> Option<Snippet<'a>> {
        let is_formats = |column| self.cell(row, column).is_some_and(|cell| cell.eq_ignore_ascii_case("STRING"));
        if index == 0 && is_formats(Column::Stat) && is_formats(Column::Formula) || is_header(&row.cells) {
            return None;
        }
        let name = self.cell(row, Column::Stat);
        let mut telling = self.positions[..Column::Input as usize].iter().flatten();
        if name.is_none() && !self.is_damaged(row) && telling.any(|&column| row.value(column).is_some()) {
            self.diagnostics.report(Diagnostic::at(row.span(), "this row has no name in the column `Stat`"));
        }
        name
    }

    fn variable(&mut self, name: Snippet<'a>, row: &Row<'a>) -> Variable<'a> {
        let mut variable = Variable::new(name, self.cell(row, Column::Type), Start::Input);
        variable.default = self.cell(row, Column::Default);
        variable.description = self.cell(row, Column::Description);
        variable.notation = self.notation;
        variable.damaged = self.is_damaged(row)
            || self.add_formulas(&mut variable, row).is_err()
            || refuse_split_formula(row, &variable, self.diagnostics);
        variable
    }

    fn add_formulas(&mut self, variable: &mut Variable<'a>, row: &Row<'a>) -> Outcome<()> {
        let bounds = diagnostic::all([Column::Min, Column::Max].map(|column| self.formula(variable, row, column)));
        if self.is_marked(row).map_err(|problem| self.diagnostics.report(problem))? {
            self.add_typed_default(variable, row)?;
        } else if let Some(formula) = self.formula(variable, row, Column::Formula)? {
            variable.start = Start::Formula(formula);
        }
        let mut bounds = bounds?.into_iter();
        (variable.min, variable.max) = (bounds.next().flatten(), bounds.next().flatten());
        Ok(())
    }

    /// Whether the column `Input` marks `row`.
    fn is_marked(&self, row: &Row<'a>) -> Result<bool, Diagnostic> {
        let Some(mark) = self.cell(row, Column::Input) else { return Ok(false) };
        let is_mark = MARKS.iter().any(|known| known.eq_ignore_ascii_case(&mark));
        is_mark.then_some(true).or_else(|| literal::loose_boolean(&mark)).ok_or_else(|| {
            Diagnostic::at(mark.span, format!("`{mark}` does not say whether this stat is an input"))
                .help("write `x` or `yes` here, and the input's default in the column `Formula`")
        })
    }

    fn add_typed_default(&mut self, variable: &mut Variable<'a>, row: &Row<'a>) -> Outcome<()> {
        // `=1/3` and `=TRUE()` are ways to type a value in.
        if let Some(own) = self.cell_formula(row, Column::Formula)?.filter(|own| !own.reads.is_empty()) {
            let problem = Diagnostic::at(own.text.span, "this row is marked as an input, but it reads other stats");
            return self.diagnostics.fail(problem.help("type a value in, or clear the mark in the column `Input`"));
        }
        let Some(typed) = self.typed(row, Column::Formula)? else { return Ok(()) };
        if let Some(default) = &variable.default {
            let problem = Diagnostic::at(typed.span, format!("the input `{}` has two defaults", variable.name));
            return self.diagnostics.fail(problem.related(default.span, "the other one"));
        }
        variable.default = Some(typed);
        Ok(())
    }

    /// The formula in a cell, whether it is the spreadsheet's own or written as text.
    fn formula(&mut self, variable: &Variable<'a>, row: &Row<'a>, column: Column) -> Outcome<Option<Snippet<'a>>> {
        if let Some(cell_formula::Formula { text, reads }) = self.cell_formula(row, column)? {
            let stored = self.cell(row, column).filter(|cell| column == Column::Formula && self.flaw(cell).is_none());
            let stat = variable.name.span;
            self.stored.extend(stored.map(|cell| StoredValue { stat, text: cell.to_string(), span: cell.span, reads }));
            return Ok(Some(text));
        }
        let is_text = variable.format.as_ref().is_some_and(|format| format.eq_ignore_ascii_case("STRING"));
        match self.typed(row, column)? {
            // As a formula, `2024-01-02` would be 2021.
            Some(cell) if !is_text && number::is_date(&cell) => {
                self.diagnostics.fail(literal::date(&cell).placed(cell.span))
            }
            cell => Ok(cell),
        }
    }

    fn flaw(&self, cell: &Snippet<'_>) -> Option<Diagnostic> {
        Some(table::flawed(cell, self.tab?.1.flaw(cell.span.start)?))
    }

    /// The value that a cell shows.
    fn typed(&mut self, row: &Row<'a>, column: Column) -> Outcome<Option<Snippet<'a>>> {
        let cell = self.cell(row, column);
        cell.as_ref().and_then(|cell| self.flaw(cell)).map_or(Ok(cell), |problem| self.diagnostics.fail(problem))
    }

    fn address(&self, row: &Row<'_>, column: Column) -> Option<Address> {
        let (sources, heading) = (self.tab?.0.sources, &self.table.header[self.positions[column as usize]?]);
        Some(Address { row: sources.address(row.cells[0].span).row, column: sources.address(heading.span).column })
    }

    fn stat_cells(&self, name: &Snippet<'a>, row: &Row<'a>) -> Option<StatCells<'a>> {
        let value = self.address(row, Column::Formula)?;
        let is_blank = self.cell(row, Column::Formula).is_none() && self.tab?.1.formula(value).is_none();
        let default = self.address(row, Column::Default).filter(|_| is_blank);
        Some(StatCells {
            name: name.clone(),
            row: value.row,
            columns: [Some(value), default].map(|cell| Some(cell?.column)),
        })
    }

    fn cell_formula(&mut self, row: &Row<'a>, column: Column) -> Outcome<Option<cell_formula::Formula>> {
        let Some(((book, tab), address)) = self.tab.zip(self.address(row, column)) else { return Ok(None) };
        let Some(range) = tab.formula(address) else { return Ok(None) };
        let formula = book.sources.whole(self.table.name.span.file).slice(range);
        cell_formula::rewrite(&formula, book, &self.stats).map(Some).map_err(|problem| self.diagnostics.report(problem))
    }
}

/// Notices a formula that lost its tail to the next cells, for want of quotes.
fn refuse_split_formula(row: &Row<'_>, variable: &Variable<'_>, diagnostics: &mut Diagnostics) -> bool {
    let Start::Formula(formula) = &variable.start else { return false };
    let unclosed = |text: &str| text.matches('(').count() as isize - text.matches(')').count() as isize;
    let later = row.cells.iter().filter(|cell| cell.span > formula.span);
    let is_split = unclosed(formula) > 0 && later.map(|cell| unclosed(cell)).sum::<isize>() == -unclosed(formula);
    if is_split {
        let problem = Diagnostic::at(formula.span, "this formula is cut off at a separator");
        diagnostics.report(problem.help("put quotes around the whole formula"));
    }
    is_split
}

fn check_header(header: &[Snippet<'_>], diagnostics: &mut Diagnostics) {
    for (index, name) in header.iter().enumerate().filter(|(_, name)| !name.is_empty() && !name.starts_with('#')) {
        if let Some(column) = named(name) {
            if let Some(first) = position(&header[..index], column) {
                let problem = Diagnostic::at(name.span, format!("there are two columns called `{name}`"));
                diagnostics.report(problem.related(header[first].span, "the first one"));
            }
            continue;
        }
        let missing = COLUMNS.iter().filter(|(_, column)| position(header, *column).is_none());
        let problem = Diagnostic::at(name.span, format!("a formula table has no column `{name}`"));
        let notes = "start a column's name with `#` to mark it as notes";
        match closest(name, missing.map(|&(known, _)| known)) {
            Some(known) => _ = diagnostics.report(problem.help(format!("did you mean `{known}`?")).help(notes)),
            None => diagnostics.warn(problem.label("ignored").help(notes)),
        }
    }
}
