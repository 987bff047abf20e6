//! A table with `Stat` and `Formula` columns, which makes the sheet of its own name.

use super::cell_formula::{self, CellFormula, StatCells, Workbook};
use super::formula::Dialect;
use super::table::error_value;
use super::{date, keyword, literal};
use crate::base::Span;
use crate::base::diagnostic::{self, Diagnostic, Diagnostics, Outcome, closest, is_one_edit};
use crate::source::{Address, Snippet, Tab};
use crate::syntax::model::cell::{Cell, Content};
use crate::syntax::model::formula::Amount;
use crate::syntax::model::stored::StoredValue;
use crate::syntax::model::table::Table;
use crate::syntax::model::{Model, Start, Variable};
use std::collections::HashSet;

pub(super) struct FormulaTable<'a> {
    pub(super) table: Table<'a>,
    /// The rows that have a reported problem, of which only the name is read.
    pub(super) damaged_rows: HashSet<Span>,
}

/// What marks a row in the columns `Input`, `Pool` and `Open`, besides a true `BOOLEAN`.
const MARKS: [&str; 5] = ["x", "*", "✓", "✔", "☑"];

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
    Pool,
    Regen,
    Open,
    Alias,
}

const COLUMNS: [(&str, Column); 12] = [
    ("Stat", Column::Stat),
    ("Formula", Column::Formula),
    ("Type", Column::Type),
    ("Default", Column::Default),
    ("Min", Column::Min),
    ("Max", Column::Max),
    ("Input", Column::Input),
    ("Description", Column::Description),
    ("Pool", Column::Pool),
    ("Regen", Column::Regen),
    ("Open", Column::Open),
    ("Alias", Column::Alias),
];

fn named(heading: &str) -> Option<Column> {
    keyword::find(heading.trim_start_matches('*'), &COLUMNS)
}

fn position(table: &Table<'_>, column: Column) -> Option<usize> {
    table.columns.iter().position(|own| named(&own.name) == Some(column))
}

/// Whether the cells under `heading` are formulas, so that a cell formula is compiled.
pub(super) fn holds_formulas(heading: &str) -> bool {
    matches!(named(heading), Some(Column::Formula | Column::Min | Column::Max | Column::Regen))
}

pub(super) fn is_header<'h, 'a: 'h>(headings: impl Iterator<Item = &'h Snippet<'a>> + Clone) -> bool {
    [Column::Stat, Column::Formula].iter().all(|&column| headings.clone().any(|name| named(name) == Some(column)))
}

/// The doubt about a header that a slip keeps from being a formula table's.
pub(super) fn near_miss<'h, 'a: 'h>(headings: impl Iterator<Item = &'h Snippet<'a>> + Clone) -> Option<Diagnostic> {
    let slip = |column: Column| match headings.clone().any(|name| named(name) == Some(column)) {
        true => Some(None),
        false => headings.clone().find(|name| is_one_edit(name, COLUMNS[column as usize].0)).map(Some),
    };
    let formula = slip(Column::Formula)?;
    let stat = slip(Column::Stat)?;
    let problem = Diagnostic::at(stat.or(formula)?.span, "this is a plain table, so its formulas are only text");
    Some(problem.help("to make it a sheet, call the columns `Stat` and `Formula`"))
}

/// For each row, whether its stat is a number. A default like `5,10` of any other says nothing of the decimal mark.
pub(super) fn rows_of_numbers(table: &Table<'_>) -> Vec<bool> {
    let types = position(table, Column::Type).map(|types| &table.columns[types]);
    let is_numeric = |name: &Cell<'_>| literal::built_in_format(&name.text).is_some_and(|format| format.is_numeric());
    (0..table.rows.len()).map(|row| types.and_then(|types| types.value(row)).is_none_or(is_numeric)).collect()
}

/// Reads a formula table, which is on a tab of `book` if there is one.
pub(super) fn read<'a>(
    FormulaTable { table, damaged_rows }: &FormulaTable<'a>,
    book: Option<&Workbook<'_, 'a>>,
    model: &mut Model<'a>,
    diagnostics: &mut Diagnostics,
) {
    check_header(table, diagnostics);
    let positions = COLUMNS.map(|(_, column)| position(table, column));
    let tab = book.and_then(|book| Some((book, book.sources.files[table.name.span.file].tab.as_ref()?)));
    let mut reader = Reader { table, damaged_rows, positions, tab, stats: Vec::new(), stored: Vec::new(), diagnostics };

    let rows: Vec<_> = (0..table.rows.len()).filter_map(|row| Some((reader.name(row)?, row))).collect();
    reader.stats = rows.iter().filter_map(|(name, row)| reader.stat_cells(name, *row)).collect();
    let sheet = model.sheet(&table.name);
    sheet.damaged |= table.damaged;
    sheet.variables.extend(rows.into_iter().map(|(name, row)| reader.variable(name, row)));
    model.stored.extend(reader.stored);
}

struct Reader<'r, 'a> {
    table: &'r Table<'a>,
    damaged_rows: &'r HashSet<Span>,
    positions: [Option<usize>; COLUMNS.len()],
    tab: Option<(&'r Workbook<'r, 'a>, &'a Tab)>,
    stats: Vec<StatCells<'a>>,
    stored: Vec<StoredValue>,
    diagnostics: &'r mut Diagnostics,
}

impl<'r, 'a> Reader<'r, 'a> {
    fn cell(&self, row: usize, column: Column) -> Option<&'r Cell<'a>> {
        let is_text = column == Column::Default && self.is_text(row);
        let cells = &self.table.columns[self.positions[column as usize]?];
        if is_text { cells.text(row) } else { cells.value(row) }
    }

    fn text(&self, row: usize, column: Column) -> Option<Snippet<'a>> {
        Some(self.cell(row, column)?.text.clone())
    }

    fn is_text(&self, row: usize) -> bool {
        self.cell(row, Column::Type).is_some_and(|format| format.text.eq_ignore_ascii_case("STRING"))
    }

    fn is_damaged(&self, row: usize) -> bool {
        self.damaged_rows.contains(&self.table.rows[row])
    }

    /// The name of the stat that `row` declares.
    fn name(&mut self, row: usize) -> Option<Snippet<'a>> {
        let holds =
            |column, word: &str| self.cell(row, column).is_some_and(|cell| cell.text.eq_ignore_ascii_case(word));
        let is_formats = row == 0 && holds(Column::Stat, "STRING") && holds(Column::Formula, "STRING");
        if is_formats || holds(Column::Stat, "Stat") && holds(Column::Formula, "Formula") {
            return None;
        }
        let name = self.text(row, Column::Stat);
        let mut telling = COLUMNS[..Column::Input as usize].iter();
        if name.is_none() && !self.is_damaged(row) && telling.any(|&(_, column)| self.cell(row, column).is_some()) {
            self.diagnostics.report(Diagnostic::at(self.table.rows[row], "this row has no name in the column `Stat`"));
        }
        name
    }

    fn variable(&mut self, name: Snippet<'a>, row: usize) -> Variable<'a> {
        let mut variable = Variable::new(name, self.text(row, Column::Type), Start::Input);
        variable.default = self.cell(row, Column::Default).cloned();
        variable.description = self.text(row, Column::Description);
        variable.aliases = self.text(row, Column::Alias).map(|aliases| aliases.parts(b'|')).unwrap_or_default();
        variable.damaged = self.is_damaged(row)
            || self.refuse_split_cell(row).is_err()
            || self.add_formulas(&mut variable, row).is_err();
        variable
    }

    fn add_formulas(&mut self, variable: &mut Variable<'a>, row: usize) -> Outcome<()> {
        let bounds = diagnostic::all([Column::Min, Column::Max].map(|column| self.formula(variable, row, column)));
        variable.is_open = self.is_marked(row, Column::Open)?;
        variable.regen = self.formula(variable, row, Column::Regen)?;
        let is_pool = self.is_marked(row, Column::Pool)?;
        if is_pool {
            variable.start = Start::Pool;
        }
        if self.is_marked(row, Column::Input)? || is_pool {
            self.add_typed_default(variable, row)?;
        } else if let Some(formula) = self.formula(variable, row, Column::Formula)? {
            variable.start = Start::Formula(formula);
        }
        let mut bounds = bounds?.into_iter();
        variable.min = bounds.next().flatten();
        variable.max = bounds.next().flatten();
        Ok(())
    }

    /// Whether `column` marks `row`, which its own name does too.
    fn is_marked(&mut self, row: usize, column: Column) -> Outcome<bool> {
        let Some(mark) = self.text(row, column) else { return Ok(false) };
        let is_mark = MARKS.iter().chain([&COLUMNS[column as usize].0]).any(|known| known.eq_ignore_ascii_case(&mark));
        is_mark.then_some(true).or_else(|| literal::loose_boolean(&mark)).ok_or_else(|| {
            let (meaning, help) = match column {
                Column::Input => {
                    ("an input", "write `x` or `yes` here, and the input's default in the column `Formula`")
                }
                Column::Pool => ("a pool", "write `x` or `yes` here, and its range in the columns `Min` and `Max`"),
                _ => ("open", "write `x` or `yes` here"),
            };
            let problem = Diagnostic::at(mark.span, format!("`{mark}` does not say whether this stat is {meaning}"));
            self.diagnostics.report(problem.help(help))
        })
    }

    fn add_typed_default(&mut self, variable: &mut Variable<'a>, row: usize) -> Outcome<()> {
        // `=1/3` and `=TRUE()` are ways to type a value in.
        if let Some(own) = self.cell_formula(row, Column::Formula)?.filter(|own| !own.reads.is_empty()) {
            let problem =
                Diagnostic::at(own.formula.text.span, "this row is marked as an input, but it reads other stats");
            return self.diagnostics.fail(problem.help("type a value in, or clear the mark in the column `Input`"));
        }
        let Some(typed) = self.typed(row, Column::Formula)? else { return Ok(()) };
        if let Some(default) = &variable.default {
            let problem = Diagnostic::at(typed.text.span, format!("the input `{}` has two defaults", variable.name));
            return self.diagnostics.fail(problem.related(default.text.span, "the other one"));
        }
        variable.default = Some(typed);
        Ok(())
    }

    /// The formula in a cell, whether it is the spreadsheet's own or written as text.
    fn formula(&mut self, variable: &mut Variable<'a>, row: usize, column: Column) -> Outcome<Option<Amount<'a>>> {
        if let Some(CellFormula { formula, reads }) = self.cell_formula(row, column)? {
            let result = self.cell(row, column).filter(|cell| !matches!(cell.content, Content::Flawed(_)));
            if let (Some(result), Column::Formula) = (result, column) {
                variable.stored = result.number();
                let stat = variable.name.span;
                self.stored.push(StoredValue { stat, text: result.text.to_string(), span: result.text.span, reads });
            }
            return Ok(Some(formula.into()));
        }
        match self.typed(row, column)? {
            // As a formula, `2024-01-02` would be 2021.
            Some(Cell { text, .. }) if !self.is_text(row) && date::is_date(&text) => {
                self.diagnostics.fail(date::unwanted(&text).placed(text.span))
            }
            cell => Ok(cell.map(|cell| Amount::read_whole_cell(cell, Dialect::Common))),
        }
    }

    /// The value that a cell shows.
    fn typed(&mut self, row: usize, column: Column) -> Outcome<Option<Cell<'a>>> {
        match self.cell(row, column) {
            Some(&Cell { ref text, content: Content::Flawed(flaw) }) => {
                self.diagnostics.fail(error_value::problem(text, flaw))
            }
            cell => Ok(cell.cloned()),
        }
    }

    /// Where a cell is on its tab. One that is merged down is where its merge starts.
    fn address(&self, row: usize, column: Column) -> Option<Address> {
        let sources = self.tab?.0.sources;
        let heading = &self.table.columns[self.positions[column as usize]?].name;
        let within_row = self.cell(row, column).map_or(self.table.rows[row], |cell| cell.text.span);
        Some(Address { row: sources.address(within_row).row, column: sources.address(heading.span).column })
    }

    fn stat_cells(&self, name: &Snippet<'a>, row: usize) -> Option<StatCells<'a>> {
        let (book, tab) = self.tab?;
        let value = self.address(row, Column::Formula)?;
        let is_blank = self.cell(row, Column::Formula).is_none() && tab.formula(value).is_none();
        let default = self.address(row, Column::Default).filter(|_| is_blank);
        Some(StatCells {
            name: name.clone(),
            row: book.sources.address(self.table.rows[row]).row,
            columns: [Some(value), default].map(|cell| Some(cell?.column)),
        })
    }

    fn cell_formula(&mut self, row: usize, column: Column) -> Outcome<Option<CellFormula>> {
        let Some(((book, tab), address)) = self.tab.zip(self.address(row, column)) else { return Ok(None) };
        let Some(range) = tab.formula(address) else { return Ok(None) };
        let formula = book.sources.whole(self.table.name.span.file).slice(range);
        cell_formula::read(&formula, book, &self.stats).map(Some).map_err(|problem| self.diagnostics.report(problem))
    }

    /// Notices a formula or a number that lost its tail to the next cells, for want of quotes.
    fn refuse_split_cell(&mut self, row: usize) -> Outcome<()> {
        if self.tab.is_some() {
            return Ok(());
        }
        for (position, column) in self.table.columns.iter().enumerate() {
            let holds_amounts = holds_formulas(&column.name) || named(&column.name) == Some(Column::Default);
            let Some(cell) = column.value(row).filter(|_| holds_amounts) else { continue };
            let later =
                self.table.columns[position + 1..].iter().filter_map(|column| Some((column, column.value(row)?)));
            let unclosed = |text: &str| text.matches('(').count() as isize - text.matches(')').count() as isize;
            let open = unclosed(&cell.text);
            if open > 0 && later.clone().map(|(_, later)| unclosed(&later.text)).sum::<isize>() == -open {
                let problem = Diagnostic::at(cell.text.span, "this formula is cut off at a separator");
                return self.diagnostics.fail(problem.help("put quotes around the whole formula"));
            }
            let Some((next_column, next)) = later.clone().next() else { continue };
            let takes_digits = match named(&next_column.name) {
                Some(Column::Default) => self.cell(row, Column::Formula).is_none(),
                next => matches!(
                    next,
                    Some(
                        Column::Formula
                            | Column::Min
                            | Column::Max
                            | Column::Input
                            | Column::Pool
                            | Column::Regen
                            | Column::Open
                    )
                ),
            };
            if !takes_digits && is_split_number(&cell.text, &next.text) {
                let message = format!("`{}` is cut off at a separator, before `{}`", cell.text, next.text);
                let problem = Diagnostic::at(cell.text.span.to(next.text.span), message);
                return self
                    .diagnostics
                    .fail(problem.help("write a number with a decimal point, and no other separators"));
            }
        }
        Ok(())
    }
}

/// Whether a cell ends in a digit, and the `next` one goes on with the digits of a formula and not with prose.
fn is_split_number(cell: &Snippet<'_>, next: &Snippet<'_>) -> bool {
    let after_digits = next.trim_start_matches(|digit: char| digit.is_ascii_digit());
    cell.span.end + 1 == next.span.start
        && cell.ends_with(|last: char| last.is_ascii_digit())
        && after_digits.len() < next.len()
        && (matches!(after_digits, "" | "%") || after_digits.starts_with(['*', '/', '+', ')', '^']))
}

fn check_header(table: &Table<'_>, diagnostics: &mut Diagnostics) {
    for (index, name) in table.columns.iter().map(|column| &column.name).enumerate() {
        if let Some(column) = named(name) {
            if let Some(first) = position(table, column).filter(|&first| first < index) {
                let problem = Diagnostic::at(name.span, format!("there are two columns called `{name}`"));
                diagnostics.report(problem.related(table.columns[first].name.span, "the first one"));
            }
            continue;
        }
        // Many a column of notes is called nearly like one of the later ones.
        let missing = COLUMNS[..Column::Pool as usize].iter().filter(|(_, column)| position(table, *column).is_none());
        let problem = Diagnostic::at(name.span, format!("a formula table has no column `{name}`"));
        let notes = "start a column's name with `#` to mark it as notes";
        match closest(name, missing.map(|&(known, _)| known)) {
            Some(known) => _ = diagnostics.report(problem.help(format!("did you mean `{known}`?")).help(notes)),
            None => diagnostics.warn(problem.label("ignored").help(notes)),
        }
    }
}
