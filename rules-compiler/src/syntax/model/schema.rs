//! What `COLUMN` and `CHECK` say of tables that other files hold.

use super::formula::Formula;
use crate::source::Snippet;
use rules_runtime::case;
use std::collections::BTreeSet;
use std::sync::Arc;

#[derive(Debug)]
pub(crate) struct ColumnLine<'a> {
    pub(crate) table: Snippet<'a>,
    pub(crate) name: Snippet<'a>,
    pub(crate) format: Option<Snippet<'a>>,
    pub(crate) options: ColumnOptions<'a>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ColumnOptions<'a> {
    /// What each cell is worked out by.
    pub(crate) value: Option<Formula<'a>>,
    /// The column of another table whose rows it lists.
    pub(crate) from: Option<Snippet<'a>>,
    pub(crate) range: Option<Range<'a>>,
    /// The `YES` or `NO` of its `UNIQUE`, and which of them that is.
    pub(crate) unique: Option<(Snippet<'a>, bool)>,
    /// The files that its cells can name.
    pub(crate) files: Option<Arc<BTreeSet<String>>>,
    /// What its cells write for no value.
    pub(crate) empty: Vec<Snippet<'a>>,
    /// What a record has for this field where its cell leaves that out.
    pub(crate) default: Option<Snippet<'a>>,
    pub(crate) description: Option<Snippet<'a>>,
}

/// Both ends are included.
#[derive(Clone, Debug)]
pub(crate) struct Range<'a> {
    pub(crate) written: Snippet<'a>,
    pub(crate) ends: [Option<Formula<'a>>; 2],
}

impl ColumnOptions<'_> {
    /// Whether the column is computed, or its values are checked.
    pub(crate) fn has_rules(&self) -> bool {
        self.value.is_some() || self.range.is_some() || self.unique.is_some() || self.files.is_some()
    }

    pub(crate) fn means_empty(&self, text: &str) -> bool {
        self.empty.iter().any(|word| case::equal(word, text))
    }

    /// What `later` leaves out stays as it was.
    pub(crate) fn patch(&mut self, later: Self) {
        self.value = later.value.or(self.value.take());
        self.from = later.from.or(self.from.take());
        self.range = later.range.or(self.range.take());
        self.unique = later.unique.or(self.unique.take());
        self.files = later.files.or(self.files.take());
        if !later.empty.is_empty() {
            self.empty = later.empty;
        }
        self.default = later.default.or(self.default.take());
        self.description = later.description.or(self.description.take());
    }
}

#[derive(Debug)]
pub(crate) struct Check<'a> {
    /// Without one, it is worked out once.
    pub(crate) table: Option<Snippet<'a>>,
    pub(crate) condition: Formula<'a>,
    pub(crate) explanation: Option<Snippet<'a>>,
}

/// An `EXPLANATION` and its translations.
#[derive(Debug, Default)]
pub(crate) struct Explanation<'a> {
    pub(crate) original: Option<Snippet<'a>>,
    /// Each language, and the text in it.
    pub(crate) translations: Vec<(Snippet<'a>, Snippet<'a>)>,
}
