//! Checked tables: typed cells, and rows in the order of their key.

pub(crate) use super::column::{Column, ListColumn, Readiness};
use crate::base::Span;
use crate::base::id::{ColumnId, TableId};
use crate::base::names::{Names, folded, with_plain_spaces};
use crate::lang::{Datum, Format};
use rules_runtime::Value;
use rules_runtime::table::search;
use std::cmp::Ordering;
use std::collections::BTreeMap;

#[derive(Debug)]
pub(crate) struct Tables {
    pub(crate) names: Names<TableId>,
    pub(crate) all: Vec<Table>,
    /// The table whose rows are the languages of translations, if there are any.
    pub(crate) languages: Option<TableId>,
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
            Format::Row(table) => match self[table].kind {
                Kind::Plain => format!("a row of `{name}`"),
                Kind::Enum => format!("a member of `{name}`"),
                Kind::Record => format!("a record `{name}`"),
            },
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

    /// A member of a list or a field of a record, as a cell could write it.
    pub(crate) fn spelling(&self, datum: &Datum, format: Format) -> String {
        match (datum, format) {
            (Datum::Number(number), _) => number.to_string(),
            (Datum::Pair(pair), _) => format!("({},{})", pair.x, pair.y),
            (Datum::Text(text), _) if text.is_empty() || text.contains(|next| "|;,:=()[]{}\"".contains(next)) => {
                format!("\"{}\"", text.replace('"', "\"\""))
            }
            (&Datum::Row(row), Format::Row(table)) if self[table].kind != Kind::Record => self.row_name(table, row),
            _ => self.value(datum, format).map(|value| value.to_string()).unwrap_or_default(),
        }
    }

    /// `[a, b]`
    pub(crate) fn list_spelling(&self, members: &[Option<Datum>], format: Format) -> String {
        let spelt =
            |member: &Option<Datum>| member.as_ref().map_or("-".to_owned(), |member| self.spelling(member, format));
        format!("[{}]", members.iter().map(spelt).collect::<Vec<_>>().join(", "))
    }

    /// The key of a row, or else its number.
    pub(crate) fn row_name(&self, table: TableId, row: usize) -> String {
        let parts =
            self[table].key_columns().filter_map(|key| Some(self.spelling(key.cells[row].as_ref()?, key.format)));
        let parts: Vec<String> = parts.collect();
        if parts.is_empty() { format!("#{}", row + 1) } else { parts.join(":") }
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

/// What a table was declared as. The values of `ENUM` and `RECORD` formats are rows, so all that works for rows works for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Plain,
    Enum,
    /// It has a row for each different value. Its key is a last column without a name, which spells that value.
    Record,
}

/// A column of either sort.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Field {
    Column(ColumnId),
    List(usize),
}

#[derive(Debug)]
pub(crate) struct Table {
    pub(crate) name: String,
    pub(crate) span: Span,
    pub(crate) kind: Kind,
    pub(crate) description: Option<String>,
    /// Its columns and its lists, in the order they were written.
    pub(crate) fields: Vec<Field>,
    pub(crate) lists: Vec<ListColumn>,
    /// Those that have one value in each row.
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
    /// The cells of a column, or all members of a list.
    pub(crate) fn cells(&self, field: Field) -> &Column {
        match field {
            Field::Column(column) => &self.columns[column],
            Field::List(list) => &self.lists[list].members,
        }
    }

    pub(crate) fn list_called(&self, name: &str) -> Option<usize> {
        self.lists.iter().position(|list| rules_runtime::case::same_name(&list.members.name, name))
    }

    pub(crate) fn field_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.fields.iter().map(|&field| self.cells(field).name.as_str())
    }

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

    pub(crate) fn sort_by(&mut self, columns: &[ColumnId]) {
        let mut sorted: Vec<usize> = (0..self.len()).collect();
        sorted.sort_by(|&a, &b| self.order(columns, a, b));
        self.sorted = sorted;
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

/// The column of a scope's table that holds each object's `EXPLANATION`.
pub(crate) const EXPLANATION: &str = "Explanation";
