//! Checked tables: typed cells, and rows in the order of their key.

use crate::base::Span;
use crate::base::id::{ColumnId, TableId};
use crate::base::names::{Names, folded, with_plain_spaces};
use crate::lang::unit::Unit;
use crate::lang::{Datum, Format};
use rules_runtime::number::whole;
use rules_runtime::table::search;
use rules_runtime::{Value, number};
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::OnceLock;

#[derive(Debug)]
pub(crate) struct Tables {
    pub(crate) names: Names<TableId>,
    pub(crate) all: Vec<Table>,
}

impl std::ops::Index<TableId> for Tables {
    type Output = Table;

    fn index(&self, id: TableId) -> &Table {
        &self.all[id]
    }
}

impl Tables {
    /// A format as the rules write it.
    pub(crate) fn format_name(&self, format: Format) -> &str {
        match format {
            Format::Row(table) => &self[table].name,
            _ => format.name(),
        }
    }

    /// "a NUMBER", "a row of `Weapons`".
    pub(crate) fn described(&self, format: Format) -> String {
        let name = self.format_name(format);
        match format {
            Format::Row(_) => format!("a row of `{name}`"),
            Format::Dice => name.to_owned(),
            Format::Pair | Format::Integer => format!("an {name}"),
            _ => format!("a {name}"),
        }
    }

    /// A value as users see it, which for a row is its key.
    pub(crate) fn value(&self, datum: &Datum, format: Format) -> Option<Value> {
        let Format::Row(table) = format else { return datum.as_value() };
        let key = self[table].single_key()?;
        self.value(key.cells[datum.as_row()?].as_ref()?, key.format)
    }

    /// The inverse of [`Tables::value`].
    pub(crate) fn datum(&self, value: &Value, format: Format) -> Option<Datum> {
        Some(match format {
            Format::Number => Datum::Number(value.as_number()?),
            Format::Integer => Datum::Number(value.as_integer()?.into()),
            Format::Boolean => Datum::Boolean(value.as_boolean()?),
            Format::Text => Datum::Text(value.as_text()?.clone()),
            Format::Dice => Datum::Dice(value.as_dice()?),
            Format::Pair => Datum::Pair(value.as_pair()?),
            Format::Row(table) => {
                let key = self.datum(value, self[table].single_key()?.format)?;
                Datum::Row(self[table].search(&[&key], Search::Exact)?)
            }
        })
    }
}

/// Which row a key finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Search {
    Exact,
    /// The last key column is the greatest that is not above the key.
    AtMost,
    /// As `AtMost`, or else the least.
    AtMostOrFirst,
}

#[derive(Debug)]
pub(crate) struct Table {
    pub(crate) name: String,
    pub(crate) span: Span,
    pub(crate) column_names: Names<ColumnId>,
    pub(crate) columns: Vec<Column>,
    /// The headings of the columns that start with `#`, which are not read.
    pub(crate) notes: Vec<(String, Span)>,
    pub(crate) row_spans: Vec<Span>,
    /// Empty if the table can only be iterated.
    pub(crate) key: Vec<ColumnId>,
    /// Further names by which the rules can refer to rows, folded.
    pub(crate) other_keys: BTreeMap<String, usize>,
    /// The rows, sorted by key. Without a key, by as many leading columns as have no empty cell.
    pub(crate) sorted: Vec<usize>,
    /// Whether a problem was reported that makes its formats or key unreliable.
    pub(crate) damaged: bool,
}

impl Table {
    /// The row of a text key as rules write it.
    pub(crate) fn row_called(&self, name: &str) -> Option<usize> {
        let key = Datum::Text(with_plain_spaces(name).as_ref().into());
        self.search(&[&key], Search::Exact).or_else(|| self.other_keys.get(&folded(name)).copied())
    }

    pub(crate) fn len(&self) -> usize {
        self.row_spans.len()
    }

    pub(crate) fn key_columns(&self) -> impl Iterator<Item = &Column> + Clone {
        self.key.iter().map(|&column| &self.columns[column])
    }

    /// The key column of a table that can be referred to.
    pub(crate) fn single_key(&self) -> Option<&Column> {
        if let [column] = self.key[..] { Some(&self.columns[column]) } else { None }
    }

    /// The position of the table that a key of one column refers to.
    pub(crate) fn key_refers_to(&self) -> Option<usize> {
        if let Format::Row(table) = self.single_key()?.format { Some(table.index()) } else { None }
    }

    /// The row with exactly this key, if it is where keys that count up by one would put it.
    fn counted_row(&self, key: &[&Datum]) -> Option<usize> {
        let cells = &self.single_key()?.cells;
        let key = key.first()?.as_number()?;
        let number = |position: usize| cells[*self.sorted.get(position)?].as_ref()?.as_number();
        let position = (key - number(0)?) as usize;
        (number(position)? == key).then(|| self.sorted[position])
    }

    pub(crate) fn search(&self, key: &[&Datum], search: Search) -> Option<usize> {
        if let Some(row) = self.counted_row(key) {
            return Some(row);
        }
        let last_part = key.len().checked_sub(1)?;
        let compare = |position: usize, part: usize| {
            let cell = &self.columns[self.key[part]].cells[self.sorted[position]];
            cell.as_ref().map_or(Ordering::Less, |cell| cell.compare(key[part]))
        };
        let group =
            |position| (0..last_part).fold(Ordering::Equal, |order, part| order.then_with(|| compare(position, part)));
        let last = |position| compare(position, last_part);
        let position = match search {
            Search::Exact => search::exact(self.sorted.len(), group, last),
            Search::AtMost => search::at_most(self.sorted.len(), group, last),
            Search::AtMostOrFirst => search::at_most_or_first(self.sorted.len(), group, last),
        };
        position.map(|position| self.sorted[position])
    }

    /// How many of `columns`, from the first, hold the same keys in two rows.
    pub(crate) fn shared_columns(&self, columns: &[ColumnId], a: usize, b: usize) -> usize {
        let same = |&&column: &&ColumnId| match (&self.columns[column].cells[a], &self.columns[column].cells[b]) {
            (Some(a), Some(b)) => a.compare(b).is_eq(),
            _ => false,
        };
        columns.iter().take_while(same).count()
    }

    /// The pairs of rows that hold the same in `columns`, which [`Table::sorted`] must start with.
    pub(crate) fn repeats(&self, columns: &[ColumnId]) -> impl Iterator<Item = [usize; 2]> {
        let pairs = self.sorted.array_windows().copied();
        pairs.filter(|&[a, b]| self.shared_columns(columns, a, b) == columns.len()).map(|[a, b]| [a.min(b), a.max(b)])
    }

    /// The row with the next key in the last key column, or `row` itself if there is none.
    pub(crate) fn next_row(&self, row: usize) -> usize {
        let position = self.sorted.partition_point(|&other| self.order(&self.key, other, row).is_le());
        let group = &self.key[..self.key.len() - 1];
        self.sorted
            .get(position)
            .copied()
            .filter(|&next| self.shared_columns(group, row, next) == group.len())
            .unwrap_or(row)
    }

    pub(crate) fn order(&self, columns: &[ColumnId], a: usize, b: usize) -> Ordering {
        for &column in columns {
            let cells = self.columns[column].cells.as_slice();
            let order = match (&cells[a], &cells[b]) {
                (Some(a), Some(b)) => a.sort_order(b),
                (a, b) => a.is_some().cmp(&b.is_some()),
            };
            if order.is_ne() {
                return order;
            }
        }
        Ordering::Equal
    }
}

#[derive(Debug)]
pub(crate) struct Column {
    pub(crate) name: String,
    pub(crate) span: Span,
    pub(crate) format: Format,
    pub(crate) unit: Unit,
    pub(crate) cells: Vec<Option<Datum>>,
    /// For a `LIST` column, which is text that names random lists, the place of each cell that is filled.
    pub(crate) list_names: Option<Vec<Span>>,
    /// For a column that was taken for text but looks like amounts, the first cell that is not a number.
    pub(crate) first_non_number: Option<(String, Span)>,
    summary: OnceLock<Summary>,
    rows_by_text: OnceLock<BTreeMap<String, Vec<usize>>>,
}

/// What holds for all cells of a column.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Summary {
    pub(crate) has_blanks: bool,
    /// The least and greatest number, or zeros.
    pub(crate) low: f64,
    pub(crate) high: f64,
    /// Whether it holds numbers that can all be held as integers.
    pub(crate) is_whole: bool,
}

impl Column {
    pub(crate) fn new(name: String, span: Span, format: Format, cells: Vec<Option<Datum>>) -> Self {
        Self {
            name,
            span,
            format,
            unit: Unit::Plain,
            cells,
            list_names: None,
            first_non_number: None,
            summary: OnceLock::new(),
            rows_by_text: OnceLock::new(),
        }
    }

    /// Each text that it holds, and the rows that do.
    pub(crate) fn rows_by_text(&self) -> &BTreeMap<String, Vec<usize>> {
        self.rows_by_text.get_or_init(|| {
            let mut rows = BTreeMap::<_, Vec<_>>::new();
            for (row, cell) in self.cells.iter().enumerate() {
                if let Some(Datum::Text(text)) = cell {
                    rows.entry(text.to_string()).or_default().push(row);
                }
            }
            rows
        })
    }

    /// The cells that hold text.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().filter_map(|cell| Some(cell.as_ref()?.as_text()?.as_str()))
    }

    pub(crate) fn summary(&self) -> Summary {
        *self.summary.get_or_init(|| {
            let mut has_blanks = false;
            let mut low = f64::MAX;
            let mut high = f64::MIN;
            let mut is_whole = self.format.is_numeric();
            for cell in &self.cells {
                match *cell {
                    Some(Datum::Number(x)) => {
                        low = number::min(low, x);
                        high = number::max(high, x);
                        is_whole &= x as i64 as f64 == x && x.abs() <= whole::LIMIT as f64;
                    }
                    Some(_) => {}
                    None => has_blanks = true,
                }
            }
            let (low, high) = if low <= high { (low, high) } else { (0.0, 0.0) };
            Summary { has_blanks, low, high, is_whole }
        })
    }
}
