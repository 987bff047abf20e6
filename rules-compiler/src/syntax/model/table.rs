//! A table whose header, rows and notation are settled.

use super::cell::{Cell, Content};
use super::schema::ColumnOptions;
use crate::base::Span;
use crate::lang::table::Kind;
use crate::source::Snippet;
use crate::source::schema::member_format;
use rules_runtime::case;
use std::collections::{BTreeMap, HashMap};

/// The name of the table whose keys are the languages of translations.
pub(crate) const LANGUAGES: &str = "Language";

#[derive(Debug)]
pub(crate) struct Table<'a> {
    pub(crate) name: Snippet<'a>,
    pub(crate) kind: Kind,
    pub(crate) description: Option<Snippet<'a>>,
    pub(crate) columns: Vec<Column<'a>>,
    /// The headings of the columns that start with `#`, which are not read.
    pub(crate) notes: Vec<Snippet<'a>>,
    /// Where each row is written.
    pub(crate) rows: Vec<Span>,
    /// The positions of the key's columns, of which a table that can only be iterated has none. Merging settles it.
    pub(crate) key: Option<Vec<usize>>,
    /// Further names by which the rules can refer to rows, each with its row.
    pub(crate) other_keys: Vec<(String, usize)>,
    /// The columns that stand for the values within Lua's nested tables.
    pub(crate) nested: Vec<Nested<'a>>,
    pub(crate) hints: Vec<Hint>,
    /// The cells that have spaces just inside their quotes, by the place of the text without those.
    pub(crate) spaced: HashMap<Span, Snippet<'a>>,
    /// The key of a `STARTTABLE` block is its first column.
    pub(crate) is_block: bool,
    /// Whether its rows are the objects of a scope. Its first column then holds their names.
    pub(crate) is_scope: bool,
    /// Whether a problem was reported that leaves its shape in doubt.
    pub(crate) damaged: bool,
}

/// How else a part of a table could be read. It is only shown if an error points there.
#[derive(Clone, Debug)]
pub(crate) struct Hint {
    pub(crate) span: Span,
    pub(crate) help: String,
}

#[derive(Debug)]
pub(crate) struct Column<'a> {
    pub(crate) name: Snippet<'a>,
    /// The `*` that makes it a part of the key.
    pub(crate) key_mark: Option<Span>,
    /// Its cell in the row of formats.
    pub(crate) format: Option<Snippet<'a>>,
    /// By row. Empty cells at the end may be left out.
    pub(crate) cells: Vec<Cell<'a>>,
    /// Set if it is a list whose members have a cell each. It has, by row, those after the one in `cells`.
    pub(crate) further: Option<BTreeMap<usize, Vec<Cell<'a>>>>,
    /// The signs that a file declares to stand between the members of a list. They hold for the cells of that file.
    pub(crate) separators: Vec<Snippet<'a>>,
    /// Whether its table writes fractions with a comma.
    pub(crate) has_decimal_commas: bool,
    pub(crate) told: ColumnOptions<'a>,
}

/// A column that is also a member of a list, or a field of a record: `tint_2`, or `jump_charge`.
#[derive(Clone, Debug)]
pub(crate) struct Nested<'a> {
    pub(crate) column: Snippet<'a>,
    /// The way to its value, from the row.
    pub(crate) path: Vec<Step<'a>>,
}

#[derive(Clone, Debug)]
pub(crate) enum Step<'a> {
    Field(Snippet<'a>),
    /// From 1.
    Member(usize),
}

impl<'a> Table<'a> {
    pub(crate) fn new(name: Snippet<'a>) -> Self {
        Self {
            name,
            kind: Kind::Plain,
            description: None,
            columns: Vec::new(),
            notes: Vec::new(),
            rows: Vec::new(),
            key: None,
            other_keys: Vec::new(),
            nested: Vec::new(),
            hints: Vec::new(),
            spaced: HashMap::new(),
            is_block: false,
            is_scope: false,
            damaged: false,
        }
    }

    /// The table of a scope that has none of its own, with only a column for the objects' names.
    pub(crate) fn of_scope(name: &Snippet<'a>, heading: &'static str) -> Self {
        let columns = vec![Column::new(Snippet::new(heading, name.span))];
        Self { columns, key: Some(vec![0]), is_scope: true, ..Self::new(name.clone()) }
    }

    /// The position of the column called `name`.
    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| case::same_name(&column.name, name))
    }

    /// The position of the column called `name`, which is added if need be.
    pub(crate) fn position_or_new(&mut self, name: &Snippet<'a>) -> usize {
        self.position(name).unwrap_or_else(|| {
            self.columns.push(Column::new(name.clone()));
            self.columns.len() - 1
        })
    }
}

impl<'a> Column<'a> {
    pub(crate) fn new(name: Snippet<'a>) -> Self {
        Self {
            name,
            key_mark: None,
            format: None,
            cells: Vec::new(),
            further: None,
            separators: Vec::new(),
            has_decimal_commas: false,
            told: ColumnOptions::default(),
        }
    }

    pub(crate) fn is_list(&self) -> bool {
        self.further.is_some() || self.told.from.is_some() || self.format.as_deref().and_then(member_format).is_some()
    }

    /// The filled cells that stand in `row`, of which only a list can have several.
    pub(crate) fn cells_of(&self, row: usize) -> impl Iterator<Item = &Cell<'a>> {
        self.value(row).into_iter().chain(self.further.iter().filter_map(move |further| further.get(&row)).flatten())
    }

    /// The name of the column that it translates, and the language.
    pub(crate) fn translates(&self) -> Option<(Snippet<'a>, Snippet<'a>)> {
        translated(&self.name)
    }

    /// The cell in `row`, unless it is empty or a dash.
    #[inline]
    pub(crate) fn value(&self, row: usize) -> Option<&Cell<'a>> {
        self.cells.get(row).filter(|cell| cell.is_filled())
    }

    /// The cell in `row`, as a column of text has it.
    #[inline]
    pub(crate) fn text(&self, row: usize) -> Option<&Cell<'a>> {
        self.cells.get(row).filter(|cell| !matches!(cell.content, Content::Empty | Content::Dash))
    }

    pub(crate) fn filled(&self) -> impl Iterator<Item = &Cell<'a>> + Clone {
        self.cells.iter().filter(|cell| cell.is_filled())
    }

    /// Sets a cell, below the last one if need be.
    pub(crate) fn put(&mut self, row: usize, cell: Cell<'a>) {
        if let Some(old) = self.cells.get_mut(row) {
            *old = cell;
            return;
        }
        if self.cells.len() < row {
            self.cells.resize(row, Cell { text: Snippet::new("", cell.text.span), content: Content::Empty });
        }
        self.cells.push(cell);
    }
}

/// Splits `Name@de`.
pub(crate) fn translated<'a>(name: &Snippet<'a>) -> Option<(Snippet<'a>, Snippet<'a>)> {
    let (original, language) = name.split_around("@")?;
    let mut parts = language.split(['-', '_']);
    // Three letters are more often a word, as in `Icon@big`.
    let is_language = |code: &str| {
        code.len() == 2 && code.bytes().all(|byte| byte.is_ascii_alphabetic())
            || ["fil", "yue", "haw", "ast", "ckb"].iter().any(|known| known.eq_ignore_ascii_case(code))
    };
    let is_code = parts.next().is_some_and(is_language)
        && parts.all(|part| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric()));
    (is_code && !original.is_empty()).then_some((original, language))
}
